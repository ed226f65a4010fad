/* Drawing a step program for Graphviz: a box for each step, and an oval for each buffer. */
#include "program/summary.h"

static const char *const fills[] = {[WEFT_SLOT_INPUT] = "#dbeafe",
                                    [WEFT_SLOT_SCALAR] = "#dbeafe",
                                    [WEFT_SLOT_OUTPUT] = "#dcfce7",
                                    [WEFT_SLOT_CONSTANT] = "#ffffff",
                                    [WEFT_SLOT_TEMPORARY] = "#fef3c7"};

/* Graphviz reads both backslash escapes and HTML's entities in a quoted label. */
static void add_escaped(weft_text *text, const char *string)
{
    for (int length; *string; string += length ? length : 1) {
        length = weft_character_length(string);
        if (!length || (unsigned char)*string < ' ')
            weft_text_add(text, "?");
        else if (*string == '"' || *string == '\\')
            weft_text_print(text, "\\%c", *string);
        else if (*string == '&')
            weft_text_add(text, "&amp;");
        else
            weft_text_append(text, string, (size_t)length);
    }
}

/* A buffer is drawn again each time that it is written, so the drawing has no cycles. */
static void draw_slot(weft_text *text, const weft_program *program, int number, int version)
{
    const weft_slot *slot = &program->slots.items[number];
    weft_text_print(text, "    buffer%d_%d [fillcolor=\"%s\", label=\"", number, version,
                    fills[slot->kind]);
    add_escaped(text, weft_slot_name(slot));
    weft_text_print(text, "\\n%s\"];\n", weft_slot_summary(text->arena, slot));
}

static void draw_step(weft_text *text, const weft_report *report, int number, int *versions)
{
    const weft_program *program = report->program;
    const weft_step *step = &program->steps.items[number];
    weft_text_print(text, "    step%d [shape=box, label=\"", number + 1);
    add_escaped(text, weft_step_summary(text->arena, report, number));
    weft_text_add(text, "\"];\n");
    WEFT_EACH (use, step->uses) {
        if (!(use->access & WEFT_READ))
            continue;
        if (!versions[use->slot])
            draw_slot(text, program, use->slot, ++versions[use->slot]);
        weft_text_print(text, "    buffer%d_%d -> step%d;\n", use->slot, versions[use->slot],
                        number + 1);
    }
    WEFT_EACH (use, step->uses) {
        if (!(use->access & WEFT_WRITE))
            continue;
        int version = ++versions[use->slot];
        draw_slot(text, program, use->slot, version);
        weft_text_print(text, "    step%d -> buffer%d_%d;\n", number + 1, use->slot, version);
        if (version > 1 && !(use->access & WEFT_READ))
            weft_text_print(text, "    buffer%d_%d -> buffer%d_%d [style=dotted];\n", use->slot,
                            version - 1, use->slot, version);
    }
}

void weft_report_print_dot(weft_text *text, const weft_report *report)
{
    weft_text_add(text, "digraph plan {\n    label=\"");
    add_escaped(text, weft_report_summary(text->arena, report));
    weft_text_add(text, "\";\n    labelloc=t;\n    fontname=Helvetica;\n"
                        "    node [fontname=Helvetica, style=filled, fillcolor=\"#f3f4f6\"];\n");
    int *versions = WEFT_ALLOCATE(text->arena, int, report->program->slots.count);
    for (int number = 0; number < report->program->steps.count; number++)
        draw_step(text, report, number, versions);
    weft_text_add(text, "}\n");
}
