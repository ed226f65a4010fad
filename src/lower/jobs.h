/* Jobs: the operations on whole tensors that a program needs, and where their tensors lie.
 *
 * They are planned before fusion. To fusion a job's results are leaves, and the operands that are
 * not yet in memory are sinks, like the outputs. */
#ifndef WEFT_LOWER_JOBS_H
#define WEFT_LOWER_JOBS_H

#include "lower/buffers.h"

/* A value that fusion must store in a given home. */
typedef struct weft_sink {
    const weft_node *parts[2]; /* the second is NULL for a real value */
    weft_home home;
    bool is_private; /* a job is about to change it */
    int stage;       /* of an output: the last in which to store it */
    struct weft_root *roots[2];
} weft_sink;

typedef struct weft_job weft_job;

/* Where a job finds a tensor. The home's layout has that tensor's shape and type. */
typedef struct weft_operand {
    weft_home home;
    bool is_conjugate; /* what lies there is the tensor's conjugate */
    weft_sink *sink;   /* that stores it, */
    weft_job *maker;   /* or the job that does, or neither */
} weft_operand;

struct weft_job {
    const weft_node *node;
    const void *details;
    const weft_request *request;
    weft_operand *operands;
    weft_home results[WEFT_MAX_RESULTS];
    unsigned own_results; /* a bit for each that has a temporary to itself */
    int rank, stage;
    bool is_decided, is_wanted;

    /* Of a kind that updates its first operand, as a link in a chain of such jobs: */
    int links;                   /* up to and including itself */
    int input, output;           /* that the chain starts from and ends in, or -1 */
    bool is_continued;           /* a job that is wanted updates its result */
    const weft_memory *replaced; /* what held the operand, if the job takes over that memory */
};

typedef struct weft_jobs {
    weft_job **items; /* those that are wanted */
    int count, capacity;
    weft_buffers *buffers;
    weft_nodes nodes;               /* that the outputs need, operands first */
    WEFT_LIST(weft_sink *) outputs; /* but for those that a job writes itself */
    weft_map by_node, sinks;
} weft_jobs;

/* `homes` says where each output goes. `copying` holds the nodes that may not update in place. */
void weft_jobs_plan(weft_jobs *jobs, weft_buffers *buffers, const weft_home *homes,
                    const weft_map *copying);
/* The job of a BULK node. */
weft_job *weft_jobs_find(const weft_jobs *jobs, const weft_node *node);
/* Has the job run before the roots of `stage`. */
void weft_job_precede(weft_job *job, int stage);
/* Whether the job's chain leads from an input to an output in the very same memory. */
bool weft_job_is_in_place(const weft_request *request, const weft_job *job);

#endif
