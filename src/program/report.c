/* Printing a step program as text. */
#include "program/summary.h"

#include <string.h>

#include "base/integer.h"

enum { WIDEST_NAME = 24 };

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

static void print_step(weft_text *text, const weft_report *report, int number)
{
    const weft_slot *slots = report->program->slots.items;
    const weft_step *step = &report->program->steps.items[number];
    weft_text_print(text, "\n%s\n", weft_step_summary(text->arena, report, number));
    int64_t width = 0;
    WEFT_EACH (use, step->uses)
        width = weft_greatest(width, (int64_t)strlen(weft_slot_name(&slots[use->slot])));
    WEFT_EACH (use, step->uses)
        weft_text_print(text, "    %-10s  %-*s  %s\n", weft_accesses[use->access],
                        (int)weft_least(width, WIDEST_NAME), weft_slot_name(&slots[use->slot]),
                        weft_slot_summary(text->arena, &slots[use->slot]));
    print_indented(text, report->notes[number].ir);
    print_indented(text, report->notes[number].source);
}

void weft_report_print(weft_text *text, const weft_report *report)
{
    weft_text_print(text, "%s\n", weft_report_summary(text->arena, report));
    if (report->path)
        weft_text_print(text, "path: %s, because %s\n", report->path, report->reason);
    print_indented(text, report->graph);
    for (int number = 0; number < report->program->steps.count; number++)
        print_step(text, report, number);
}
