/* Tasks: a program's steps while their order and their buffers may still change. */
#ifndef WEFT_LOWER_TASKS_H
#define WEFT_LOWER_TASKS_H

#include "lower/buffers.h"

typedef struct weft_task {
    weft_nest *nest;                        /* that is yet to be scheduled, or NULL */
    const weft_nest *source;                /* that fusion gave, before its loops changed */
    const struct weft_own_product *product; /* whose kernel is yet to be built, or NULL */
    weft_step step;                         /* but for its uses */
    weft_parameters parameters;
    const struct weft_job *job; /* that it is part of, if any */
    bool is_fused;              /* fusion made it, so it follows the rules in alias.c */
} weft_task;

typedef struct weft_tasks {
    weft_task *items;
    int count, capacity;
    weft_buffers *buffers;
} weft_tasks;

/* A nest as it stands, with its loops unchanged. */
void weft_tasks_add_nest(weft_tasks *tasks, weft_nest nest);
/* A nest whose loops are first simplified, and whose long folds are cut. */
void weft_tasks_add_fused(weft_tasks *tasks, weft_nest nest);
/* The homes have one shape. */
void weft_tasks_add_copy(weft_tasks *tasks, weft_home from, weft_home to);
/* Any other step, such as a kernel that is already scheduled. Its uses will be `parameters`. */
void weft_tasks_add_step(weft_tasks *tasks, weft_step step, weft_parameters parameters);
/* A step that reads some tensors and writes others. `homes` lists the first and then the second. */
void weft_tasks_add_call(weft_tasks *tasks, weft_step step, int reads, int writes,
                         const weft_home *homes);

#endif
