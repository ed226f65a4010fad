/* Arrays made of several pieces: clamped views, chosen between by position. */
#include "graph/details.h"
#include "ops/compose.h"

enum {
    MOST_CHOSEN = 24, /* pieces that one kernel chooses between */
    MOST_LENGTHS = 8  /* among pieces that are stored, since each length takes a kernel */
};

const weft_node *weft_array_predicate(weft_scope *scope, const weft_shape *shape,
                                      const weft_index *index, int64_t bound)
{
    return weft_node_index(&scope->dag, WEFT_BOOL, shape,
                           weft_index_at_least(&scope->dag.pool, index, bound));
}

/* `a` moved to `start` within a longer axis. Its first and last elements fill the rest. */
static const weft_node *spread(weft_scope *scope, const weft_node *a, int axis, int64_t start,
                               int64_t step, int64_t extent)
{
    weft_pool *pool = &scope->dag.pool;
    const weft_index *at = weft_index_affine(pool, weft_index_axis(pool, axis, extent), 1, -start);
    at = weft_index_divide(pool, at, step);
    return weft_array_reindex(scope, a, axis, extent,
                              weft_index_clamp(pool, at, 0, a->shape->extents[axis] - 1));
}

const weft_node *weft_array_place(weft_scope *scope, const weft_node *a, const int64_t *starts,
                                  const int64_t *steps, const weft_node *background)
{
    if (!weft_shape_size(a->shape))
        return background;
    weft_pool *pool = &scope->dag.pool;
    const weft_shape *shape = background->shape;
    term is_before[WEFT_MAX_AXES] = {0}, is_past[WEFT_MAX_AXES] = {0},
         is_between[WEFT_MAX_AXES] = {0};
    int rank = shape->rank;
    for (int axis = 0; axis < rank; axis++) {
        int64_t count = a->shape->extents[axis], start = starts[axis];
        int64_t step = steps && count > 1 ? steps[axis] : 1;
        if (step < 0) {
            a = weft_array_slice(scope, a, axis, count - 1, -1, count);
            start += (count - 1) * step;
            step = -step;
        }
        a = spread(scope, a, axis, start, step, shape->extents[axis]);
        const weft_index *at = weft_dag_axis(&scope->dag, shape, axis);
        at = weft_index_affine(pool, at, 1, -start);
        is_before[axis] = weft_array_predicate(scope, shape, weft_index_affine(pool, at, -1, 0), 1);
        is_past[axis] = weft_array_predicate(scope, shape, at, (count - 1) * step + 1);
        is_between[axis] = weft_array_predicate(scope, shape, weft_index_modulo(pool, at, step), 1);
    }
    for (int axis = rank - 1; axis >= 0; axis--) {
        a = choose(scope, is_between[axis], background, a);
        a = choose(scope, is_past[axis], background, a);
        a = choose(scope, is_before[axis], background, a);
    }
    return a;
}

typedef struct piece {
    const weft_node *own;
    const weft_node *node; /* spread over the whole result */
    int64_t start;
} piece;

/* A balanced tree, so that a position passes few tests however many pieces there are. */
static const weft_node *choose_piece(weft_scope *scope, const piece *pieces, int count, int axis)
{
    if (count == 1)
        return pieces->node;
    int half = count / 2;
    const weft_shape *shape = pieces->node->shape;
    const weft_index *at = weft_dag_axis(&scope->dag, shape, axis);
    return choose(scope, weft_array_predicate(scope, shape, at, pieces[half].start),
                  choose_piece(scope, pieces + half, count - half, axis),
                  choose_piece(scope, pieces, half, axis));
}

static bool have_few_lengths(weft_arena *arena, const piece *pieces, int count)
{
    weft_map shapes = {0};
    int lengths = 0;
    for (int i = 0; i < count; i++) {
        lengths += !weft_map_find(&shapes, pieces[i].own->shape);
        weft_map_put(arena, &shapes, pieces[i].own->shape, pieces);
    }
    return lengths <= MOST_LENGTHS;
}

/* Choosing between many pieces takes many kernels, and each would pass over the whole result. */
static const weft_node *store_pieces(weft_scope *scope, const piece *pieces, int count, int axis)
{
    size_t bytes = sizeof(weft_join_details) + (size_t)count * sizeof(int64_t);
    weft_join_details *details = weft_allocate(scope->arena, 1, bytes);
    const weft_node **operands = WEFT_ALLOCATE(scope->arena, const weft_node *, count);
    details->axis = axis;
    for (int i = 0; i < count; i++) {
        details->starts[i] = pieces[i].start;
        operands[i] = pieces[i].own;
    }
    const weft_node *model = pieces->node;
    weft_bulk join = {WEFT_BULK_JOIN, 1, "join", {model->type}, {model->shape}, details, bytes};
    return weft_node_outcome(&scope->dag, weft_node_bulk(&scope->dag, &join, count, operands), 0);
}

static const weft_node *join_unrounded(weft_scope *scope, int count, const weft_node *const *pieces,
                                       int axis)
{
    const weft_node **wide = WEFT_ALLOCATE(scope->arena, const weft_node *, count);
    for (int i = 0; i < count; i++)
        wide[i] = weft_node_retype(&scope->dag, pieces[i], WEFT_F32);
    return weft_node_retype(&scope->dag, weft_array_concatenate(scope, count, wide, axis),
                            pieces[0]->type);
}

const weft_node *weft_array_concatenate(weft_scope *scope, int count,
                                        const weft_node *const *pieces, int axis)
{
    int64_t extent = 0, start = 0;
    for (int i = 0; i < count; i++)
        extent = weft_checked_add(scope->arena, extent, pieces[i]->shape->extents[axis]);
    weft_shape shape = weft_shape_with_extent(scope, pieces[0]->shape, axis, extent);
    if (!weft_shape_size(&shape))
        return weft_array_full(scope, pieces[0]->type, &shape, 0);
    piece *placed = WEFT_ALLOCATE(scope->arena, piece, count);
    int used = 0;
    for (int i = 0; i < count; i++) {
        int64_t length = pieces[i]->shape->extents[axis];
        if (length)
            placed[used++] =
                (piece){pieces[i], spread(scope, pieces[i], axis, start, 1, extent), start};
        start += length;
    }
    const weft_node *chosen = choose_piece(scope, placed, used, axis);
    if (used <= MOST_CHOSEN || chosen->sites || !have_few_lengths(scope->arena, placed, used))
        return chosen;
    for (int i = 0; i < count; i++)
        if (!weft_node_is_rounded(pieces[i]))
            return join_unrounded(scope, count, pieces, axis);
    return weft_node_either(&scope->dag, chosen, store_pieces(scope, placed, used, axis));
}
