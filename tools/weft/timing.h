/* `weft time`: a job's first call, and its later runs. */
#ifndef WEFT_COMMAND_TIMING_H
#define WEFT_COMMAND_TIMING_H

#include "job.h"

/* Plans and runs a job that has started, and prints its times. */
void weft_time_job(weft_job *job);

#endif
