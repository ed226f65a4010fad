/* The export command. */
#ifndef WEFT_COMMAND_EXPORT_H
#define WEFT_COMMAND_EXPORT_H

#include "job.h"

void weft_export_job(weft_job *job);

#endif
