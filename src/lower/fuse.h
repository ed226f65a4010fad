/* Fusion: which nodes are stored, and when. Everything else is computed where it is used.
 *
 * Each stored value is a root. Stages count down: a root loads what roots of higher stages stored,
 * and roots of one stage are independent, so they may share a kernel. A job runs just before
 * the roots of its stage. */
#ifndef WEFT_LOWER_FUSE_H
#define WEFT_LOWER_FUSE_H

#include "lower/estimate.h"
#include "lower/jobs.h"

typedef struct weft_root {
    const weft_node *node; /* NULL for the zero imaginary part of a real value */
    const weft_shape *shape;
    weft_home homes[WEFT_MAX_STATE]; /* one, or one for each member of a fold that is used */
    bool is_sink;                    /* its home was given */
    bool is_private;                 /* nothing may load it, since a job is about to change it */
    int stage;
    const weft_index *const *at; /* its variable for each axis */
    const weft_loops *loops;
    uint32_t unrolled; /* axes that have no variable, and are 0 in `at` */
    int shared_loops;  /* how many of them enclose its folds; -1 if it has none */
    bool is_wide;      /* whether those fold the fastest axis */
    int64_t weight;
    int parameters; /* with every node that it has yet to decide on */
} weft_root;

/* What fusion knows of a node. */
typedef struct weft_placement {
    weft_estimate estimate;
    const weft_root *root; /* that stores it for lower stages to load, if any */
    WEFT_LIST(struct weft_demand *) demands;
    int rank;         /* in the order of the graph */
    unsigned members; /* of a fold: a bit for each that is used */
} weft_placement;

typedef struct weft_fusion {
    weft_buffers *buffers;
    weft_jobs *jobs;
    weft_map placements, demands;
    WEFT_LIST(weft_root *) roots;
    int traffic_stage; /* of the earliest traffic between ranks so far */
} weft_fusion;

/* Makes the roots, and gives each job its stage. */
void weft_fuse(weft_fusion *fusion, weft_jobs *jobs);

static inline weft_placement *weft_placement_of(const weft_fusion *fusion, const weft_node *node)
{
    return weft_map_find(&fusion->placements, node);
}

#endif
