/* Saving a job's outputs where -o says. */
#ifndef WEFT_COMMAND_SAVE_H
#define WEFT_COMMAND_SAVE_H

#include "job.h"

/* Refuses a planned job whose outputs could not all be saved, before any time is spent on it. */
void weft_save_check(const weft_job *job);
void weft_save_outputs(const weft_job *job);

#endif
