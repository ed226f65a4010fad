/* A job: the program, inputs, plan and outputs that eval, explain, time and export share. */
#ifndef WEFT_COMMAND_JOB_H
#define WEFT_COMMAND_JOB_H

#include "options.h"

#include <weft/lattice.h>

typedef struct weft_binding {
    char *name;
    char *file;          /* the resolved path of an input's, if it has one */
    weft_tensor *tensor; /* NULL for a scalar; for a field, an output's copy once it is fetched */
    weft_field *field;
} weft_binding;

typedef struct weft_job {
    const weft_options *options;
    weft_context *context;
    weft_place place; /* of every tensor */
    char *program;
    weft_lattice *lattice; /* from --lattice */
    weft_plan *plan;
    weft_binding *bindings; /* the inputs, and then the outputs */
    size_t input_count, count;
    weft_argument *arguments;          /* one for each binding */
    size_t result_first, result_count; /* the bindings that the result fills, if it is wanted */
} weft_job;

/* Reads the program and the inputs. */
void weft_job_start(weft_job *job, const weft_options *options, weft_context *context,
                    weft_place place);
/* Plans for the values that -o asks for, or else for the result. */
void weft_job_plan(weft_job *job);
/* Gives each output a tensor, for runs that write to the same memory. */
void weft_job_allocate_outputs(weft_job *job);
/* The same for the outputs that are fields alone. */
void weft_job_allocate_fields(weft_job *job);
void weft_job_run(weft_job *job);
/* The tensor of the output with that binding. A field is first copied, in natural order. */
const weft_tensor *weft_job_fetch(const weft_job *job, size_t output);
void weft_job_release(weft_job *job);

/* The output called by the first `length` bytes of `name`, or NULL. */
const weft_binding *weft_job_find_output(const weft_job *job, const char *name, size_t length);
/* Whether an input came from the file with this resolved path. */
bool weft_job_reads(const weft_job *job, const char *file);

#endif
