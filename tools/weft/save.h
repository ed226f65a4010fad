/* Saving a job's outputs where -o says. */
#ifndef WEFT_COMMAND_SAVE_H
#define WEFT_COMMAND_SAVE_H

#include "job.h"

typedef struct weft_destination weft_destination;

typedef struct weft_destinations {
    weft_destination *items;
    size_t count;
} weft_destinations;

/* Refuses a planned job whose outputs could not all be saved, before any time is spent on it. */
weft_destinations weft_save_prepare(const weft_job *job);
/* Releases `all` too. The job's own inputs are replaced last, so that a failure spares them. */
void weft_save_outputs(const weft_job *job, weft_destinations all);

#endif
