/* Printing a step program as text and as JSON. */
#include "program/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/integer.h"

static const char *const step_kinds[] = {[WEFT_STEP_KERNEL] = "kernel",
                                         [WEFT_STEP_LIBRARY] = "library",
                                         [WEFT_STEP_CUSTOM] = "custom",
                                         [WEFT_STEP_COPY] = "copy"};
static const char *const accesses[] = {
    [WEFT_READ] = "read", [WEFT_WRITE] = "write", [WEFT_READ_WRITE] = "read-write"};
static const char *const slot_kinds[] = {[WEFT_SLOT_INPUT] = "input",
                                         [WEFT_SLOT_SCALAR] = "scalar",
                                         [WEFT_SLOT_OUTPUT] = "output",
                                         [WEFT_SLOT_CONSTANT] = "constant",
                                         [WEFT_SLOT_TEMPORARY] = "temporary"};

typedef struct totals {
    int kernels, calls, copies;
    double flops, bytes; /* of the kernels and the matrix products */
} totals;

static double product_bytes(const weft_product *p)
{
    double elements = ((double)p->rows + p->columns) * p->inner + (double)p->rows * p->columns;
    return elements * p->batch * weft_types[p->type].size;
}

static totals add_up(const weft_program *program)
{
    totals sum = {0};
    WEFT_EACH (step, program->steps) {
        sum.copies += step->kind == WEFT_STEP_COPY;
        sum.calls += step->kind == WEFT_STEP_LIBRARY || step->kind == WEFT_STEP_CUSTOM;
        sum.flops += step->product ? weft_product_flops(step->product) : 0;
        sum.bytes += step->product ? product_bytes(step->product) : 0;
        if (step->kind != WEFT_STEP_KERNEL)
            continue;
        sum.kernels++;
        sum.flops += weft_kernel_launch(step->kernel)->flops;
        sum.bytes += weft_kernel_launch(step->kernel)->bytes;
    }
    return sum;
}

static bool is_upload(const weft_program *program, const weft_step *copy)
{
    return program->slots.items[copy->uses.items[0].slot].on_host;
}

static int64_t copied_bytes(const weft_program *program, const weft_step *copy)
{
    return weft_slot_bytes(&program->slots.items[copy->uses.items[is_upload(program, copy)].slot]);
}

static const char *slot_name(const weft_slot *slot)
{
    return slot->name ? slot->name : slot_kinds[slot->kind];
}

/* ---- Text */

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

static void print_indented(weft_text *text, const char *lines)
{
    if (!lines)
        return;
    weft_text_add(text, "\n");
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        weft_text_add(text, length ? "    " : "");
        weft_text_append(text, lines, length);
        weft_text_add(text, "\n");
        lines += length + (lines[length] == '\n');
    }
}

static void print_use(weft_text *text, const weft_slot *slot, weft_access access, int name_width)
{
    const weft_layout *layout = &slot->layout;
    weft_text_print(text, "    %-10s  %-*s  %s", accesses[access], name_width, slot_name(slot),
                    weft_types[layout->type].name);
    if (slot->kind != WEFT_SLOT_SCALAR)
        weft_text_print(text, " %s", weft_shape_format(text->arena, &layout->shape));
    weft_layout usual = weft_layout_contiguous(layout->type, &layout->shape);
    for (int axis = 0; axis < layout->shape.rank; axis++) {
        if (layout->shape.extents[axis] > 1 && layout->strides[axis] != usual.strides[axis]) {
            weft_text_print(text, ", strides %s",
                            weft_format_shape(text->arena, layout->shape.rank, layout->strides));
            break;
        }
    }
    weft_text_print(text, ", %s%s\n", slot_kinds[slot->kind], slot->on_host ? " on the host" : "");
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

static void print_step(weft_text *text, const weft_report *report, int number)
{
    const weft_program *program = report->program;
    const weft_step *step = &program->steps.items[number];
    weft_text_print(text, "\nstep %d: %s, ", number + 1, step_kinds[step->kind]);
    if (step->kind == WEFT_STEP_KERNEL)
        print_launch(text, weft_kernel_launch(step->kernel), &report->notes[number].usage);
    else if (step->kind == WEFT_STEP_LIBRARY)
        print_product(text, step->product);
    else if (step->kind == WEFT_STEP_CUSTOM)
        weft_text_add(text, step->name);
    else
        weft_text_print(text, "%s to the %s",
                        scaled(text->arena, (double)copied_bytes(program, step), "B"),
                        is_upload(program, step) ? "device" : "host");
    weft_text_add(text, "\n");

    int64_t width = 0;
    WEFT_EACH (use, step->uses)
        width = weft_greatest(width, (int64_t)strlen(slot_name(&program->slots.items[use->slot])));
    WEFT_EACH (use, step->uses)
        print_use(text, &program->slots.items[use->slot], use->access, (int)weft_least(width, 24));
    print_indented(text, report->notes[number].ir);
    print_indented(text, report->notes[number].source);
}

void weft_report_print(weft_text *text, const weft_report *report)
{
    const weft_program *program = report->program;
    totals sum = add_up(program);
    weft_text_print(text, "%s (%s): %s, ", report->device, report->target,
                    counted(text->arena, sum.kernels, "kernel", "kernels"));
    if (sum.calls)
        weft_text_print(text, "%s, ", counted(text->arena, sum.calls, "call", "calls"));
    if (sum.copies)
        weft_text_print(text, "%s, ", counted(text->arena, sum.copies, "copy", "copies"));
    weft_text_print(text, "%s temporaries\n",
                    program->temporary_bytes
                        ? scaled(text->arena, (double)program->temporary_bytes, "B of")
                        : "no");
    print_indented(text, report->graph);
    for (int number = 0; number < program->steps.count; number++)
        print_step(text, report, number);
}

/* ---- JSON */

/* The length of the UTF-8 character at `bytes`, or 0 if there is none. */
static int character_length(const unsigned char *bytes)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    int length = bytes[0] < 0xc0 ? 0 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0xffU >> length);
    for (int k = 1; k < length; k++) {
        if ((bytes[k] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[k] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static void json_string(weft_text *text, const char *before, const char *key, const char *string)
{
    if (!string)
        return;
    weft_text_print(text, "%s\"%s\": \"", before, key);
    while (*string) {
        unsigned char first = (unsigned char)*string;
        int length = character_length((const unsigned char *)string);
        if (!length)
            weft_text_add(text, "\\ufffd");
        else if (first == '"' || first == '\\' || first == '\n')
            weft_text_print(text, "\\%c", first == '\n' ? 'n' : first);
        else if (first < ' ')
            weft_text_print(text, "\\u%04x", first);
        else
            weft_text_append(text, string, (size_t)length);
        string += length ? length : 1;
    }
    weft_text_add(text, "\"");
}

static void json_integers(weft_text *text, const char *key, int count, const int64_t *items)
{
    weft_text_print(text, ", \"%s\": [", key);
    for (int k = 0; k < count; k++)
        weft_text_print(text, "%s%" PRId64, k ? ", " : "", items[k]);
    weft_text_add(text, "]");
}

static void json_use(weft_text *text, const weft_slot *slot, weft_access access)
{
    const weft_layout *layout = &slot->layout;
    json_string(text, "{", "name", slot_name(slot));
    json_string(text, ", ", "access", accesses[access]);
    json_string(text, ", ", "kind", slot_kinds[slot->kind]);
    json_string(text, ", ", "place", slot->on_host ? "host" : "device");
    json_string(text, ", ", "type", weft_types[layout->type].name);
    json_integers(text, "shape", layout->shape.rank, layout->shape.extents);
    json_integers(text, "strides", layout->shape.rank, layout->strides);
    if (slot->kind == WEFT_SLOT_TEMPORARY)
        weft_text_print(text, ", \"offset\": %" PRId64, slot->offset);
    weft_text_add(text, "}");
}

static void json_launch(weft_text *text, const weft_launch *launch, const weft_usage *usage)
{
    weft_text_print(text, ", \"tasks\": %" PRId64 ", \"lanes\": %d", launch->tasks, launch->lanes);
    weft_text_print(text, ", \"flops\": %.0f, \"bytes\": %.0f", launch->flops, launch->bytes);
    if (launch->group_size)
        weft_text_print(text, ", \"group_size\": %d", launch->group_size);
    if (usage->registers)
        weft_text_print(text, ", \"registers\": %d, \"spill_bytes\": %d, \"shared_bytes\": %d",
                        usage->registers, usage->spill_bytes, usage->shared_bytes);
}

static void json_product(weft_text *text, const weft_product *p)
{
    weft_text_print(text, ", \"batch\": %d, \"rows\": %d, \"inner\": %d, \"columns\": %d", p->batch,
                    p->rows, p->inner, p->columns);
    weft_text_print(text, ", \"flops\": %.0f, \"bytes\": %.0f", weft_product_flops(p),
                    product_bytes(p));
}

static void json_step(weft_text *text, const weft_report *report, int number)
{
    const weft_program *program = report->program;
    const weft_step *step = &program->steps.items[number];
    json_string(text, "{", "kind", step_kinds[step->kind]);
    if (step->kind == WEFT_STEP_KERNEL)
        json_launch(text, weft_kernel_launch(step->kernel), &report->notes[number].usage);
    else if (step->kind == WEFT_STEP_LIBRARY)
        json_product(text, step->product);
    else if (step->kind == WEFT_STEP_CUSTOM)
        json_string(text, ", ", "name", step->name);
    else
        weft_text_print(text, ", \"to\": \"%s\", \"bytes\": %" PRId64,
                        is_upload(program, step) ? "device" : "host", copied_bytes(program, step));
    weft_text_add(text, ", \"buffers\": [");
    WEFT_EACH (use, step->uses) {
        weft_text_add(text, use == step->uses.items ? "\n    " : ",\n    ");
        json_use(text, &program->slots.items[use->slot], use->access);
    }
    weft_text_add(text, "]");
    json_string(text, ",\n   ", "ir", report->notes[number].ir);
    json_string(text, ",\n   ", "source", report->notes[number].source);
    weft_text_add(text, "}");
}

void weft_report_print_json(weft_text *text, const weft_report *report)
{
    const weft_program *program = report->program;
    totals sum = add_up(program);
    json_string(text, "{", "device", report->device);
    json_string(text, ", ", "target", report->target);
    weft_text_print(text, ", \"kernels\": %d, \"copies\": %d, \"temporary_bytes\": %" PRId64,
                    sum.kernels, sum.copies, program->temporary_bytes);
    weft_text_print(text, ", \"flops\": %.0f, \"bytes\": %.0f", sum.flops, sum.bytes);
    json_string(text, ",\n ", "graph", report->graph);
    weft_text_add(text, ",\n \"steps\": [");
    for (int number = 0; number < program->steps.count; number++) {
        weft_text_add(text, number ? ",\n  " : "\n  ");
        json_step(text, report, number);
    }
    weft_text_add(text, "]}\n");
}
