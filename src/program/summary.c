/* Adding up a program's costs, and putting each of its parts in one line. */
#include "program/summary.h"

#include <inttypes.h>

#include "base/integer.h"

const char *const weft_step_kinds[] = {
    [WEFT_STEP_KERNEL] = "kernel", [WEFT_STEP_LIBRARY] = "library",
    [WEFT_STEP_CUSTOM] = "custom", [WEFT_STEP_HALO] = "halo",
    [WEFT_STEP_WAIT] = "wait",     [WEFT_STEP_ALL_REDUCE] = "all-reduce",
    [WEFT_STEP_COPY] = "copy"};
const char *const weft_accesses[] = {
    [WEFT_READ] = "read", [WEFT_WRITE] = "write", [WEFT_READ_WRITE] = "read-write"};
const char *const weft_slot_kinds[] = {[WEFT_SLOT_INPUT] = "input",
                                       [WEFT_SLOT_SCALAR] = "scalar",
                                       [WEFT_SLOT_OUTPUT] = "output",
                                       [WEFT_SLOT_CONSTANT] = "constant",
                                       [WEFT_SLOT_TEMPORARY] = "temporary"};

static double product_bytes(const weft_product *p)
{
    double elements = ((double)p->rows + p->columns) * p->inner + (double)p->rows * p->columns;
    return elements * p->batch * weft_types[p->type].size;
}

bool weft_step_is_upload(const weft_program *program, const weft_step *copy)
{
    return program->slots.items[copy->uses.items[0].slot].on_host;
}

weft_cost weft_step_cost(const weft_program *program, const weft_step *step)
{
    if (step->kind == WEFT_STEP_KERNEL) {
        const weft_launch *launch = weft_kernel_launch(step->kernel);
        return (weft_cost){launch->flops, launch->bytes};
    }
    if (step->kind == WEFT_STEP_LIBRARY)
        return (weft_cost){weft_product_flops(step->product), product_bytes(step->product)};
    if (step->traffic)
        return (weft_cost){
            .bytes = (double)weft_traffic_bytes(step->traffic, step->kind != WEFT_STEP_WAIT)};
    if (step->kind != WEFT_STEP_COPY)
        return (weft_cost){0};
    int on_device = step->uses.items[weft_step_is_upload(program, step)].slot;
    return (weft_cost){.bytes = (double)weft_slot_bytes(&program->slots.items[on_device])};
}

weft_totals weft_program_totals(const weft_program *program)
{
    weft_totals sum = {0};
    WEFT_EACH (step, program->steps) {
        sum.kernels += step->kind == WEFT_STEP_KERNEL;
        sum.copies += step->kind == WEFT_STEP_COPY;
        sum.calls += step->kind == WEFT_STEP_LIBRARY || step->kind == WEFT_STEP_CUSTOM;
        if (step->kind != WEFT_STEP_KERNEL && step->kind != WEFT_STEP_LIBRARY)
            continue;
        weft_cost cost = weft_step_cost(program, step);
        sum.cost.flops += cost.flops;
        sum.cost.bytes += cost.bytes;
    }
    return sum;
}

const char *weft_slot_name(const weft_slot *slot)
{
    return slot->name ? slot->name : weft_slot_kinds[slot->kind];
}

static const char *counted(weft_arena *arena, int64_t count, const char *one, const char *many)
{
    return weft_format(arena, "%" PRId64 " %s", count, count == 1 ? one : many);
}

/* Three figures and a decimal prefix, as in "12.6 MB". */
static const char *scaled(weft_arena *arena, double amount, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    int prefix = 0;
    for (; amount >= 999.5 && prefix + 1 < WEFT_LENGTH(prefixes); prefix++)
        amount /= 1000;
    return weft_format(arena, "%.3g %s%s", amount, prefixes[prefix], unit);
}

const char *weft_report_summary(weft_arena *arena, const weft_report *report)
{
    const weft_program *program = report->program;
    weft_totals sum = weft_program_totals(program);
    weft_text text = {.arena = arena};
    weft_text_print(&text, "%s (%s): %s, ", report->device, report->target,
                    counted(arena, sum.kernels, "kernel", "kernels"));
    if (sum.calls)
        weft_text_print(&text, "%s, ", counted(arena, sum.calls, "call", "calls"));
    if (sum.copies)
        weft_text_print(&text, "%s, ", counted(arena, sum.copies, "copy", "copies"));
    weft_text_print(
        &text, "%s temporaries",
        program->temporary_bytes ? scaled(arena, (double)program->temporary_bytes, "B of") : "no");
    return text.bytes;
}

static void print_launch(weft_text *text, const weft_launch *launch, const weft_usage *usage)
{
    weft_arena *arena = text->arena;
    if (launch->group_size > 1)
        weft_text_print(text, "%s of %d", counted(arena, launch->tasks, "group", "groups"),
                        launch->group_size);
    else
        weft_text_add(text, counted(arena, launch->tasks, "task", "tasks"));
    weft_text_print(text, ", %s, %s, %s", counted(arena, launch->lanes, "lane", "lanes"),
                    scaled(arena, launch->flops, "flop"), scaled(arena, launch->bytes, "B"));
    if (usage->registers)
        weft_text_print(text, ", %d registers, %s of spills, %s shared", usage->registers,
                        scaled(arena, usage->spill_bytes, "B"),
                        scaled(arena, usage->shared_bytes, "B"));
}

static void print_product(weft_text *text, const weft_product *p)
{
    weft_text_print(text, "%s of %d x %d by %d x %d, %s",
                    counted(text->arena, p->batch, "product", "products"), p->rows, p->inner,
                    p->inner, p->columns, scaled(text->arena, weft_product_flops(p), "flop"));
}

static void print_traffic(weft_text *text, const weft_step *step, double bytes)
{
    const weft_traffic *traffic = step->traffic;
    weft_text_add(text, scaled(text->arena, bytes, "B"));
    if (step->kind == WEFT_STEP_ALL_REDUCE)
        return;
    bool is_sent = step->kind == WEFT_STEP_HALO;
    weft_text_print(
        text, " %s in %s, along direction%s", is_sent ? "sent" : "received",
        counted(text->arena, weft_traffic_messages(traffic, is_sent), "message", "messages"),
        traffic->directions & (traffic->directions - 1) ? "s" : "");
    for (unsigned rest = traffic->directions; rest; rest &= rest - 1)
        weft_text_print(text, "%s %d", rest == traffic->directions ? "" : ",", __builtin_ctz(rest));
}

const char *weft_step_summary(weft_arena *arena, const weft_report *report, int number)
{
    const weft_program *program = report->program;
    const weft_step *step = &program->steps.items[number];
    weft_text text = {.arena = arena};
    weft_text_print(&text, "step %d: %s, ", number + 1, weft_step_kinds[step->kind]);
    if (step->kind == WEFT_STEP_KERNEL)
        print_launch(&text, &report->notes[number].launch, &report->notes[number].usage);
    else if (step->kind == WEFT_STEP_LIBRARY)
        print_product(&text, step->product);
    else if (step->traffic)
        print_traffic(&text, step, weft_step_cost(program, step).bytes);
    else if (step->kind == WEFT_STEP_CUSTOM)
        weft_text_add(&text, step->name);
    else
        weft_text_print(&text, "%s to the %s",
                        scaled(arena, weft_step_cost(program, step).bytes, "B"),
                        weft_step_is_upload(program, step) ? "device" : "host");
    return text.bytes;
}

const char *weft_slot_summary(weft_arena *arena, const weft_slot *slot)
{
    const weft_layout *layout = &slot->layout;
    weft_text text = {.arena = arena};
    weft_text_add(&text, weft_types[layout->type].name);
    if (slot->kind != WEFT_SLOT_SCALAR)
        weft_text_print(&text, " %s", weft_shape_format(arena, &layout->shape));
    weft_layout usual = weft_layout_contiguous(layout->type, &layout->shape);
    for (int axis = 0; axis < layout->shape.rank; axis++) {
        if (layout->shape.extents[axis] > 1 && layout->strides[axis] != usual.strides[axis]) {
            weft_text_print(&text, ", strides %s",
                            weft_format_shape(arena, layout->shape.rank, layout->strides));
            break;
        }
    }
    weft_text_print(&text, ", %s%s", weft_slot_kinds[slot->kind],
                    slot->on_host ? " on the host" : "");
    return text.bytes;
}
