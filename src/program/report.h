/* Reports on a step program, as text for people, as JSON and for Graphviz. */
#ifndef WEFT_PROGRAM_REPORT_H
#define WEFT_PROGRAM_REPORT_H

#include "program/program.h"

/* What a GPU's compiler says that a kernel needs. All zero where a compiler does not say. */
typedef struct weft_usage {
    int32_t registers;    /* for each work-item */
    int32_t spill_bytes;  /* of registers stored to memory, for each work-item */
    int32_t shared_bytes; /* for each group */
} weft_usage;

/* What a report adds to one kernel's step. NULL text is left out. */
typedef struct weft_step_note {
    const char *ir, *source;
    weft_launch launch;
    weft_usage usage;
} weft_step_note;

typedef struct weft_report {
    const weft_program *program;
    const char *device, *target;
    const char *path, *reason;   /* NULL unless the device chooses whether to compile */
    const char *graph;           /* or NULL */
    const weft_step_note *notes; /* one for each step */
} weft_report;

void weft_report_print(weft_text *text, const weft_report *report);
void weft_report_print_json(weft_text *text, const weft_report *report);
void weft_report_print_dot(weft_text *text, const weft_report *report);

#endif
