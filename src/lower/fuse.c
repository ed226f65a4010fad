/* One pass from the outputs to the inputs. Each node knows by then every place where it is wanted,
 * and is stored if computing it at all of them would cost more, or would overfill a kernel. */
#include "lower/fuse.h"

#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "graph/traffic.h"
#include "kernel/survey.h"
#include "lower/call.h"
#include "lower/passes.h"
#include "lower/places.h"
#include "lower/traffic.h"

enum {
    MAX_DEPTH = 200,       /* of nodes in a kernel, which later passes walk recursively */
    MAX_INDEX_WEIGHT = 96, /* of the place where a view is read */
    MAX_NESTING = 24,      /* of loops around a fold */
    MAX_PASSES = 4,        /* along a row, that may each compute a costly node again */
    FREE_COST = 8, /* of an element that is always better computed again than kept in memory */
    KERNEL_COST = 1 << 14, /* of one more launch, in plain ops on one element */
};

/* The loops around a place, from the innermost out. */
typedef struct enclosure {
    const struct enclosure *outer;
    int position, depth;
    int64_t extent;
    bool is_fold;
} enclosure;

/* A root wants a node's element at `at`. */
typedef struct weft_demand {
    weft_root *root;
    const enclosure *loops;
    int depth;
    uint64_t variables;
    uint64_t passes; /* bit k: in a loop whose result goes through k folds on its way to the root */
    const weft_index *at[];
} demand;

static weft_arena *arena_of(const weft_fusion *fusion)
{
    return fusion->buffers->builder->arena;
}

static const enclosure *enclose(weft_arena *arena, const enclosure *outer, const weft_loops *loops,
                                bool is_fold)
{
    WEFT_EACH (loop, *loops) {
        enclosure inner = {outer, (int)loop->position, outer ? outer->depth + 1 : 1, loop->extent,
                           is_fold};
        outer = WEFT_DUPLICATE(arena, enclosure, &inner, 1);
    }
    return outer;
}

static void want(weft_fusion *fusion, const weft_node *node, weft_root *root,
                 const weft_index *const *at, const enclosure *loops, int depth, uint64_t passes)
{
    node = weft_buffers_resolve(fusion->buffers, node);
    if (node->kind == WEFT_NODE_CONSTANT)
        return;
    weft_arena *arena = arena_of(fusion);
    int rank = node->shape->rank;
    const void *key[2 + WEFT_MAX_AXES] = {node, root};
    for (int axis = 0; axis < rank; axis++)
        key[2 + axis] = at[axis];
    void **place = weft_map_at(arena, &fusion->demands, key, (size_t)(2 + rank) * sizeof *key);
    demand *d = *place;
    if (!d) {
        *place = d = weft_allocate(arena, 1, sizeof *d + (size_t)rank * sizeof(void *));
        *d = (demand){.root = root, .loops = loops};
        for (int axis = 0; axis < rank; axis++) {
            d->at[axis] = at[axis];
            d->variables |= at[axis]->variables;
        }
        WEFT_PUSH(arena, weft_placement_of(fusion, node)->demands, d);
        const void *any_place[] = {root, node};
        void **counted = weft_map_at(arena, &fusion->demands, any_place, sizeof any_place);
        root->parameters += !*counted;
        *counted = root;
    }
    d->depth = (int)weft_greatest(d->depth, depth);
    d->passes |= passes;
    if (loops && (!d->loops || loops->depth > d->loops->depth))
        d->loops = loops;
}

/* The loops that are left around a demand once it is hoisted out of those that it ignores. */
static const enclosure *hoisted(const demand *d)
{
    const enclosure *loops = d->loops;
    while (loops && !(d->variables & weft_bit(loops->position)))
        loops = loops->outer;
    return loops;
}

static double evaluations(const demand *d)
{
    double count = 1;
    for (const enclosure *loop = hoisted(d); loop; loop = loop->outer)
        if (loop->extent > (loop->is_fold ? WEFT_SMALL_EXTENT : WEFT_LOCAL_EXTENT) ||
            d->variables & weft_bit(loop->position))
            count *= (double)loop->extent;
    return count;
}

/* How many of the root's own loops enclose a demand, or -1 if it stays inside a fold's. */
static int root_level(const demand *d)
{
    const enclosure *loops = hoisted(d);
    if (!loops)
        return 0;
    return loops->is_fold ? -1 : loops->depth;
}

static bool has_loops(const weft_fusion *fusion, const weft_node *node)
{
    return node->kind == WEFT_NODE_REDUCE && !weft_placement_of(fusion, node)->estimate.is_unrolled;
}

/* A fold that encloses other work makes each row one task, so there must be rows enough. */
static bool fold_fits(const weft_fusion *fusion, const weft_node *node, const demand *d)
{
    const enclosure *loops = hoisted(d);
    int level = root_level(d);
    if (loops && loops->depth + node->operands[0]->shape->rank > MAX_NESTING)
        return false;
    bool is_wide = weft_placement_of(fusion, node)->estimate.is_wide;
    if (level >= 0 && d->root->shared_loops >= 0 &&
        (level != d->root->shared_loops || is_wide != d->root->is_wide))
        return false;
    if (loops == d->loops && level >= 0)
        return true;
    double rows = 1, length = 1;
    for (const enclosure *loop = d->loops; loop; loop = loop->outer)
        *(loops && loop->depth <= loops->depth ? &rows : &length) *= (double)loop->extent;
    length = fmax(length, (double)weft_axes_size(node->operands[0]->shape, node->axes));
    return weft_fold_pieces(fusion->buffers->request->target->is_gpu, is_wide, rows, length) == 1;
}

static int64_t weight_of(const weft_fusion *fusion, const weft_node *node)
{
    if (node->kind != WEFT_NODE_REDUCE)
        return node->kind == WEFT_NODE_MAP ? weft_op_weight(node->op) : 0;
    int64_t steps = weft_fold_turns(fusion, node) * node->reducer->count;
    return has_loops(fusion, node) ? weft_greatest(40, steps) : steps;
}

static bool is_own(const demand *d)
{
    return d->depth == 0;
}

/* Folds that wait for each other cannot share a loop. So in a chain of normalisations, each would
 * compute the whole chain before it. */
static bool is_repeated_too_often(const weft_placement *placement, const demand *d)
{
    int passes = __builtin_popcountll(d->passes);
    return passes > MAX_PASSES && hoisted(d) == d->loops &&
           (passes - MAX_PASSES) * placement->estimate.cost > WEFT_TEMPORARY_COST;
}

/* Whether the node can be computed at every demand, within the limits of a kernel. */
static bool fits(const weft_fusion *fusion, const weft_node *node)
{
    const weft_placement *placement = weft_placement_of(fusion, node);
    weft_map added = {0};
    WEFT_EACH (each, placement->demands) {
        const demand *d = *each;
        if (is_own(d))
            continue;
        int64_t *weight = weft_map_find(&added, d->root);
        if (!weight) {
            weight = WEFT_DUPLICATE(arena_of(fusion), int64_t, &d->root->weight, 1);
            weft_map_put(arena_of(fusion), &added, d->root, weight);
        }
        *weight += weight_of(fusion, node);
        bool grows = node->kind != WEFT_NODE_VIEW;
        if (d->depth > MAX_DEPTH || (grows && *weight > WEFT_MAX_WEIGHT) ||
            d->root->parameters + node->count - 1 >= WEFT_MAX_PARAMETERS)
            return false;
        if (grows && is_repeated_too_often(placement, d))
            return false;
        for (int axis = 0; !grows && axis < node->shape->rank; axis++)
            if (d->at[axis]->weight > MAX_INDEX_WEIGHT)
                return false;
        if (has_loops(fusion, node) && !fold_fits(fusion, node, d))
            return false;
    }
    return true;
}

static bool repays_storing(const weft_fusion *fusion, const weft_node *node)
{
    const weft_placement *placement = weft_placement_of(fusion, node);
    double size = (double)weft_shape_size(node->shape), count = 0;
    weft_map seen = {0};
    WEFT_EACH (each, placement->demands) {
        const demand *d = *each;
        uintptr_t key[1 + WEFT_MAX_AXES] = {(uintptr_t)d->root->stage};
        memcpy(key + 1, (const void *)d->at, (size_t)node->shape->rank * sizeof *key);
        void **place = weft_map_at(arena_of(fusion), &seen, key,
                                   (size_t)(1 + node->shape->rank) * sizeof *key);
        count += *place ? 0 : evaluations(d);
        *place = *each;
    }
    return count > size && (count - size) * (placement->estimate.cost - FREE_COST) >
                               size * WEFT_TEMPORARY_COST + KERNEL_COST;
}

/* Whether a user's function within the node would meet more points than it has. Each pass over a
 * point counts, but not each element that the point gives. */
static bool repeats_a_call(const weft_fusion *fusion, const weft_node *node)
{
    const weft_placement *placement = weft_placement_of(fusion, node);
    uint32_t points = placement->estimate.points;
    double count = 0;
    weft_map seen = {0};
    WEFT_EACH (each, placement->demands) {
        demand d = {.loops = (*each)->loops};
        uintptr_t key[2 + WEFT_MAX_AXES] = {(uintptr_t)(*each)->root->stage, (*each)->passes};
        for (int axis = 0; axis < node->shape->rank; axis++) {
            key[2 + axis] = points & weft_bit(axis) ? (uintptr_t)(*each)->at[axis] : 0;
            d.variables |= points & weft_bit(axis) ? (*each)->at[axis]->variables : 0;
        }
        void **place = weft_map_at(arena_of(fusion), &seen, key, sizeof key);
        double turns = *place ? 0 : __builtin_popcountll((*each)->passes);
        for (const enclosure *loop = hoisted(&d); loop; loop = loop->outer)
            turns *= (double)loop->extent;
        count += turns;
        *place = *each;
    }
    return points && count > (double)weft_axes_size(node->shape, points);
}

/* A stored value's own estimate no longer tells of the calls that make it. */
static uint32_t shared_axes(const weft_fusion *fusion, const weft_node *node)
{
    node = node ? weft_buffers_resolve(fusion->buffers, node) : NULL;
    if (node && node->kind == WEFT_NODE_MATERIALIZE)
        node = node->operands[0];
    return node ? weft_placement_of(fusion, node)->estimate.shared : 0;
}

static weft_root *add_root(weft_fusion *fusion, const weft_node *node, const weft_shape *shape,
                           const double *strides)
{
    weft_builder *builder = fusion->buffers->builder;
    const weft_index **at = WEFT_ALLOCATE(builder->arena, const weft_index *, shape->rank);
    uint32_t unrolled = shared_axes(fusion, node);
    for (int axis = 0; axis < shape->rank; axis++)
        at[axis] = weft_index_constant(builder->pool, 0);
    weft_loops loops = weft_loops_over(builder->pool, shape, strides, ~unrolled, at);
    weft_root *root = WEFT_ALLOCATE(builder->arena, weft_root, 1);
    *root = (weft_root){node,
                        shape,
                        .at = at,
                        .loops = weft_loops_intern(builder, &loops),
                        .unrolled = unrolled,
                        .shared_loops = -1};
    WEFT_PUSH(builder->arena, fusion->roots, root);
    const enclosure *around = enclose(builder->arena, NULL, &loops, false);
    const weft_index *place[WEFT_MAX_AXES];
    for (int64_t turn = 0; node && weft_root_turn(builder->pool, root, turn, place); turn++)
        want(fusion, node, root, place, around, 0, 1);
    return root;
}

/* A temporary whose axes lie in the order of the root's loops. */
static weft_home add_temporary(weft_fusion *fusion, const weft_root *root, weft_type type)
{
    weft_layout layout = {.type = weft_types[type].computed, .shape = *root->shape};
    for (int axis = 0; axis < root->shape->rank; axis++) {
        const weft_atom *variable = weft_index_as_variable(root->at[axis]);
        if (root->unrolled & weft_bit(axis))
            layout.strides[axis] = 2 * WEFT_MAX_AXES - axis;
        for (int k = 0; variable && k < root->loops->count; k++)
            if (root->loops->items[k].position == variable->position)
                layout.strides[axis] = root->loops->count - k;
    }
    layout = weft_layout_packed(&layout);
    return weft_buffers_temporary(fusion->buffers, &layout);
}

static weft_root *add_temporary_root(weft_fusion *fusion, const weft_node *node)
{
    const weft_placement *placement = weft_placement_of(fusion, node);
    weft_root *root = add_root(fusion, node, node->shape, placement->estimate.strides);
    if (node->kind != WEFT_NODE_REDUCE)
        root->homes[0] = add_temporary(fusion, root, node->type);
    for (int k = 0; k < WEFT_MAX_STATE; k++)
        if (placement->members & weft_bit(k))
            root->homes[k] = add_temporary(fusion, root, node->reducer->identity[k]->type);
    return root;
}

/* The root of a sink that holds exactly the node's values, so that others can load it. */
static weft_root *find_sink_root(const weft_placement *placement, const weft_node *node)
{
    WEFT_EACH (d, placement->demands)
        if (is_own(*d) && !(*d)->root->is_private &&
            weft_types[(*d)->root->homes[0].layout->type].part == node->type &&
            weft_types[node->type].computed == node->type)
            return (*d)->root;
    return NULL;
}

/* The highest stage that wants the node, and whether all of it wants just what `root` stores. */
static int highest_stage(const weft_placement *placement, const weft_root *root, bool *is_aligned)
{
    int stage = -1;
    WEFT_EACH (d, placement->demands)
        if ((*d)->root != root)
            stage = (int)weft_greatest(stage, (*d)->root->stage);
    *is_aligned = stage > 0;
    WEFT_EACH (d, placement->demands)
        if ((*d)->root->stage == stage)
            *is_aligned &= !memcmp((const void *)(*d)->at, (const void *)root->at,
                                   (size_t)root->shape->rank * sizeof(void *));
    return stage;
}

static void decide(weft_fusion *fusion, const weft_node *node)
{
    weft_placement *placement = weft_placement_of(fusion, node);
    weft_root *root = find_sink_root(placement, node);
    bool is_barrier = node->kind == WEFT_NODE_MATERIALIZE || !fits(fusion, node) ||
                      ((root || node->callee) && repeats_a_call(fusion, node));
    bool is_stored = is_barrier || (node->kind != WEFT_NODE_VIEW && repays_storing(fusion, node));
    if (!root && !is_stored)
        return;
    root = root ? root : add_temporary_root(fusion, node);
    /* Where the earliest stage computes each element anyway, it stores them as it goes. */
    bool is_aligned;
    int stage = highest_stage(placement, root, &is_aligned);
    is_aligned &= !is_barrier;
    if (is_aligned || is_stored || root->stage > stage) {
        root->stage = (int)weft_greatest(root->stage, stage + !is_aligned);
        placement->root = root;
    }
}

static void pass_to_fields(weft_fusion *fusion, const weft_node *call, const demand *d)
{
    weft_pool *pool = fusion->buffers->builder->pool;
    int last = call->shape->rank - 1;
    const weft_index *at[WEFT_MAX_AXES];
    memcpy((void *)at, (const void *)d->at, (size_t)last * sizeof *at);
    for (int field = 0; field < call->callee->input_count; field++) {
        for (int k = 0; k < call->callee->input_sizes[field]; k++) {
            at[last] = weft_index_constant(pool, k);
            want(fusion, call->operands[field], d->root, at, d->loops, d->depth + 1, d->passes);
        }
    }
    if (!call->callee->has_context_operand)
        return;
    /* The context lies in memory, so its first element stands for all. */
    at[0] = weft_index_constant(pool, 0);
    const weft_node *context = weft_call_context(fusion->buffers, call, &(weft_home){0});
    for (int axis = 1; axis < context->shape->rank; axis++)
        at[axis] = at[0];
    want(fusion, context, d->root, at, d->loops, d->depth + 1, d->passes);
}

static void pass_to_operands(weft_fusion *fusion, const weft_node *node, const demand *d)
{
    weft_arena *arena = arena_of(fusion);
    const weft_index *source[WEFT_MAX_AXES];
    const weft_index *const *at = node->kind == WEFT_NODE_VIEW || node->reducer ? source : d->at;
    const enclosure *loops = d->loops;
    if (node->kind == WEFT_NODE_VIEW)
        weft_view_source(fusion->buffers->builder->pool, node, d->at, source);
    if (node->kind == WEFT_NODE_GATHER) {
        /* Its source lies in memory, so any one element stands for them all. */
        for (int axis = 0; axis < node->operands[1]->shape->rank; axis++)
            source[axis] = weft_index_constant(fusion->buffers->builder->pool, 0);
        want(fusion, node->operands[0], d->root, at, loops, d->depth + 1, d->passes);
        want(fusion, node->operands[1], d->root, source, loops, d->depth + 1, d->passes);
        return;
    }
    if (node->kind == WEFT_NODE_RESULT)
        weft_placement_of(fusion, node->operands[0])->members |= 1U << node->number;
    if (has_loops(fusion, node) && root_level(d) >= 0) {
        if (d->root->shared_loops < 0 || root_level(d) < d->root->shared_loops)
            d->root->shared_loops = root_level(d);
        d->root->is_wide = weft_placement_of(fusion, node)->estimate.is_wide;
    }
    uint64_t passes = d->passes;
    if (has_loops(fusion, node))
        passes = weft_bit((int)weft_least(64 - __builtin_clzll(passes), 63));
    for (int64_t turn = 0; turn < (node->reducer ? weft_fold_turns(fusion, node) : 1); turn++) {
        if (node->reducer) {
            weft_loops own = weft_fold_source(fusion, node, d->at, turn, source);
            loops = own.count ? enclose(arena, hoisted(d), &own, true) : loops;
        }
        for (int k = 0; k < node->count; k++)
            want(fusion, node->operands[k], d->root, at, loops, d->depth + 1, passes);
    }
}

static void place(weft_fusion *fusion, const weft_node *node)
{
    const weft_placement *placement = weft_placement_of(fusion, node);
    bool is_leaf = !node->count || node->kind == WEFT_NODE_OUTCOME;
    if (!is_leaf && node->kind != WEFT_NODE_RESULT && placement->demands.count)
        decide(fusion, node);
    weft_map settled = {0};
    WEFT_EACH (each, placement->demands) {
        weft_root *root = (*each)->root;
        if (node->kind == WEFT_NODE_OUTCOME)
            weft_job_precede(weft_jobs_find(fusion->jobs, node->operands[0]), root->stage);
        if (is_leaf || (placement->root && root->stage < placement->root->stage)) {
            root->weight++;
            continue;
        }
        root->weight += weight_of(fusion, node);
        root->parameters -= !weft_map_find(&settled, root);
        weft_map_put(arena_of(fusion), &settled, root, root);
        (node->callee ? pass_to_fields : pass_to_operands)(fusion, node, *each);
    }
}

/* Has a sink stored by the end of `stage`. */
static void want_sink(weft_fusion *fusion, weft_sink *sink, int stage)
{
    weft_home home = sink->home;
    double strides[WEFT_MAX_AXES];
    for (int axis = 0; axis < home.layout->shape.rank; axis++)
        strides[axis] = fabs((double)home.layout->strides[axis]);
    int parts = weft_type_is(home.layout->type, WEFT_KIND_COMPLEX) ? 2 : 1;
    for (home.part = 0; home.part < parts; home.part++) {
        weft_root **root = &sink->roots[home.part];
        if (!*root) {
            *root = add_root(fusion, sink->parts[home.part], sink->parts[0]->shape, strides);
            (*root)->homes[0] = home;
            (*root)->is_sink = true;
            (*root)->is_private = sink->is_private;
        }
        (*root)->stage = (int)weft_greatest((*root)->stage, stage);
    }
}

/* All that reads the job's results has its stage by now. */
static void place_job(weft_fusion *fusion, weft_job *job)
{
    if (weft_node_is_traffic(job->node)) {
        weft_job_precede(job, fusion->traffic_stage);
        fusion->traffic_stage = job->stage;
    }
    for (int k = 0; k < job->node->count; k++) {
        if (job->operands[k].sink)
            want_sink(fusion, job->operands[k].sink, job->stage + 1);
        if (job->operands[k].maker)
            weft_job_precede(job->operands[k].maker, job->stage);
    }
}

static weft_estimate estimate(weft_fusion *fusion, const weft_node *node)
{
    if (node->kind == WEFT_NODE_OUTCOME) {
        const weft_layout *layout = weft_buffers_leaf(fusion->buffers, node).layout;
        double *strides = WEFT_ALLOCATE(arena_of(fusion), double, layout->shape.rank);
        for (int axis = 0; axis < layout->shape.rank; axis++)
            strides[axis] = fabs((double)layout->strides[axis]);
        return (weft_estimate){1, .strides = strides};
    }
    const weft_estimate *operands[WEFT_MAX_POINT_FIELDS + 1];
    for (int k = 0; k < node->count; k++)
        operands[k] = &weft_placement_of(fusion, node->operands[k])->estimate;
    return weft_estimate_node(arena_of(fusion), fusion->buffers->request, node, operands);
}

/* An EITHER node shares the placement of the form that was picked. */
static void add_placement(weft_fusion *fusion, const weft_node *node, int rank)
{
    weft_placement *placement =
        weft_placement_of(fusion, weft_buffers_resolve(fusion->buffers, node));
    if (!placement) {
        placement = WEFT_ALLOCATE(arena_of(fusion), weft_placement, 1);
        placement->estimate = estimate(fusion, node);
        placement->rank = rank;
    }
    weft_map_put(arena_of(fusion), &fusion->placements, node, placement);
}

void weft_fuse(weft_fusion *fusion, weft_jobs *jobs)
{
    *fusion = (weft_fusion){.buffers = jobs->buffers, .jobs = jobs};
    weft_nodes nodes = jobs->nodes;
    for (int k = 0; k < nodes.count; k++)
        if (!nodes.items[k]->bulk)
            add_placement(fusion, nodes.items[k], k);
    weft_traffic_prepare(fusion);
    WEFT_EACH (sink, jobs->outputs)
        want_sink(fusion, *sink, (*sink)->stage);
    for (int k = nodes.count - 1; k >= 0; k--) {
        const weft_node *node = nodes.items[k];
        if (node->bulk)
            place_job(fusion, weft_jobs_find(jobs, node));
        else if (node->kind != WEFT_NODE_EITHER)
            place(fusion, node);
    }
}
