/* What every form of report says about a program, its steps and its slots. */
#ifndef WEFT_PROGRAM_SUMMARY_H
#define WEFT_PROGRAM_SUMMARY_H

#include "program/report.h"

extern const char *const weft_step_kinds[], *const weft_slot_kinds[], *const weft_accesses[];

typedef struct weft_cost {
    double flops, bytes;
} weft_cost;

typedef struct weft_totals {
    int kernels, calls, copies;
    weft_cost cost; /* of the kernels and the matrix products */
} weft_totals;

weft_cost weft_step_cost(const weft_program *program, const weft_step *step);
weft_totals weft_program_totals(const weft_program *program);
bool weft_step_is_upload(const weft_program *program, const weft_step *copy);
const char *weft_slot_name(const weft_slot *slot);

/* Each is one line: "cuda:0 (sm_90): 2 kernels, no temporaries", "step 1: kernel, 4 tasks, ..."
 * and "float32 (2, 3), input". */
const char *weft_report_summary(weft_arena *arena, const weft_report *report);
const char *weft_step_summary(weft_arena *arena, const weft_report *report, int number);
const char *weft_slot_summary(weft_arena *arena, const weft_slot *slot);

#endif
