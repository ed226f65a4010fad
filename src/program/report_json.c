/* Printing a step program as JSON. */
#include "program/summary.h"

#include <inttypes.h>

static void json_string(weft_text *text, const char *before, const char *key, const char *string)
{
    if (!string)
        return;
    weft_text_print(text, "%s\"%s\": \"", before, key);
    while (*string) {
        unsigned char first = (unsigned char)*string;
        int length = weft_character_length(string);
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
    json_string(text, "{", "name", weft_slot_name(slot));
    json_string(text, ", ", "access", weft_accesses[access]);
    json_string(text, ", ", "kind", weft_slot_kinds[slot->kind]);
    json_string(text, ", ", "place", slot->on_host ? "host" : "device");
    json_string(text, ", ", "type", weft_types[layout->type].name);
    json_integers(text, "shape", layout->shape.rank, layout->shape.extents);
    json_integers(text, "strides", layout->shape.rank, layout->strides);
    if (slot->kind == WEFT_SLOT_TEMPORARY)
        weft_text_print(text, ", \"offset\": %" PRId64, slot->offset);
    weft_text_add(text, "}");
}

static void json_cost(weft_text *text, weft_cost cost)
{
    weft_text_print(text, ", \"flops\": %.0f, \"bytes\": %.0f", cost.flops, cost.bytes);
}

static void json_launch(weft_text *text, const weft_launch *launch, const weft_usage *usage)
{
    weft_text_print(text, ", \"tasks\": %" PRId64 ", \"lanes\": %d", launch->tasks, launch->lanes);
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
}

static void json_step(weft_text *text, const weft_report *report, int number)
{
    const weft_program *program = report->program;
    const weft_step *step = &program->steps.items[number];
    json_string(text, "{", "kind", weft_step_kinds[step->kind]);
    if (step->kind == WEFT_STEP_KERNEL)
        json_launch(text, &report->notes[number].launch, &report->notes[number].usage);
    else if (step->kind == WEFT_STEP_LIBRARY)
        json_product(text, step->product);
    else if (step->traffic)
        weft_text_print(text, ", \"messages\": %d",
                        weft_traffic_messages(step->traffic, step->kind == WEFT_STEP_HALO));
    else if (step->kind == WEFT_STEP_CUSTOM)
        json_string(text, ", ", "name", step->name);
    else
        json_string(text, ", ", "to", weft_step_is_upload(program, step) ? "device" : "host");
    json_cost(text, weft_step_cost(program, step));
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
    weft_totals sum = weft_program_totals(program);
    json_string(text, "{", "device", report->device);
    json_string(text, ", ", "target", report->target);
    json_string(text, ", ", "path", report->path);
    json_string(text, ", ", "reason", report->reason);
    weft_text_print(text, ", \"kernels\": %d, \"copies\": %d, \"temporary_bytes\": %" PRId64,
                    sum.kernels, sum.copies, program->temporary_bytes);
    json_cost(text, sum.cost);
    json_string(text, ",\n ", "graph", report->graph);
    weft_text_add(text, ",\n \"steps\": [");
    for (int number = 0; number < program->steps.count; number++) {
        weft_text_add(text, number ? ",\n  " : "\n  ");
        json_step(text, report, number);
    }
    weft_text_add(text, "]}\n");
}
