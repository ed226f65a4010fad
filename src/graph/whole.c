/* From the node of one site to the whole node of every site, by giving each node the site axes. */
#include "graph/sites.h"

typedef struct lifter {
    weft_dag *dag;
    const weft_sites *sites; /* interned */
} lifter;

/* Where a node's whole node is remembered. */
static const weft_node **place_of(const lifter *l, const weft_node *node)
{
    const void *key[] = {node, l->sites};
    return (const weft_node **)weft_map_at(l->dag->arena, &l->dag->wholes, key, sizeof key);
}

static void name_axes(weft_dag *dag, const weft_shape *shape, const weft_index **axes)
{
    for (int axis = 0; axis < shape->rank; axis++)
        axes[axis] = weft_dag_axis(dag, shape, axis);
}

/* A plain node is the same at every site, and a half reads its own sites of a whole lattice. */
static const weft_node *lift_leaf(const lifter *l, const weft_node *node, const weft_shape *shape)
{
    const weft_index *map[WEFT_MAX_AXES];
    name_axes(l->dag, shape, map);
    if (!node->sites)
        return weft_node_view(l->dag, node, shape, map + l->sites->dimensions);
    if (node->sites != l->sites)
        map[weft_sites_axis(l->sites, 0)] = weft_sites_local_x(&l->dag->pool, l->sites);
    return weft_node_view(l->dag, node->whole, shape, map);
}

/* A VIEW or a GATHER. */
static const weft_node *lift_view(const lifter *l, const weft_node *node, const weft_shape *shape,
                                  const weft_node *const *operands)
{
    int dimensions = l->sites->dimensions;
    const weft_node *operand = operands[node->count - 1];
    const weft_index *axes[WEFT_MAX_AXES + 1] = {0}, *map[WEFT_MAX_AXES];
    name_axes(l->dag, shape, axes);
    axes[shape->rank] = weft_index_axis(&l->dag->pool, shape->rank, node->constant.integer);
    name_axes(l->dag, shape, map);
    for (int axis = dimensions; axis < operand->shape->rank; axis++)
        map[axis] =
            weft_index_substitute(&l->dag->pool, node->map[axis - dimensions], axes + dimensions);
    if (node->kind == WEFT_NODE_GATHER)
        return weft_node_gather(l->dag, operand, operands[0], node->constant.integer, map);
    return weft_node_view(l->dag, operand, shape, map);
}

/* Local axes fold in index order, so that a site's value does not depend on the layout. */
static const weft_node *lift_reduce(const lifter *l, const weft_node *node,
                                    const weft_node *const *operands)
{
    weft_reducer reducer = *node->reducer;
    reducer.in_order = true;
    return weft_node_reduce(l->dag, &reducer, node->axes << l->sites->dimensions, node->count,
                            operands);
}

/* Its operands are done. */
static const weft_node *lift(const lifter *l, const weft_node *node)
{
    weft_arena *arena = l->dag->arena;
    weft_shape shape = weft_sites_shape(arena, l->sites, node->shape);
    if (!node->sites || node->kind == WEFT_NODE_SITE)
        return lift_leaf(l, node, &shape);
    const weft_node **operands = WEFT_ALLOCATE(arena, const weft_node *, node->count);
    for (int k = 0; k < node->count; k++)
        operands[k] = *place_of(l, node->operands[k]);
    weft_node copy = *node;
    copy.shape = &shape;
    copy.operands = operands;
    switch (node->kind) {
    case WEFT_NODE_VIEW:
    case WEFT_NODE_GATHER: return lift_view(l, node, &shape, operands);
    case WEFT_NODE_REDUCE: return lift_reduce(l, node, operands);
    case WEFT_NODE_CALL:
        for (int k = node->callee->input_count; k < node->count; k++)
            operands[k] = node->operands[k]; /* the context is not a field */
        return weft_node_intern(l->dag, copy);
    case WEFT_NODE_MAP:
    case WEFT_NODE_RESULT:
    case WEFT_NODE_COMPLEX:
    case WEFT_NODE_MATERIALIZE: return weft_node_intern(l->dag, copy);
    default:
        WEFT_REFUSE(arena, "%s cannot run on each site of a field; use as_tensor() first",
                    weft_node_describe(arena, node));
    }
}

const weft_node *weft_node_whole(weft_dag *dag, const weft_node *node, const weft_sites *sites)
{
    lifter l = {dag, weft_dag_intern(dag, sites, sizeof *sites)};
    WEFT_CHECK(dag->arena,
               weft_sites_join(dag->arena, l.sites, node->sites)->subset == sites->subset);
    weft_nodes stack = {0};
    WEFT_PUSH(dag->arena, stack, node);
    while (stack.count) {
        const weft_node *top = stack.items[stack.count - 1], **place = place_of(&l, top);
        int height = stack.count;
        for (int k = 0; !*place && top->sites && k < top->count; k++)
            if (!*place_of(&l, top->operands[k]))
                WEFT_PUSH(dag->arena, stack, top->operands[k]);
        if (stack.count > height)
            continue;
        if (!*place)
            *place = lift(&l, top);
        stack.count--;
    }
    return *place_of(&l, node);
}

const weft_node *weft_node_site(weft_dag *dag, const weft_node *whole, const weft_sites *sites,
                                bool has_field_data)
{
    if (whole->kind == WEFT_NODE_COMPLEX)
        return weft_node_complex(dag,
                                 weft_node_site(dag, whole->operands[0], sites, has_field_data),
                                 weft_node_site(dag, whole->operands[1], sites, has_field_data));
    weft_shape local = {.rank = whole->shape->rank - sites->dimensions};
    for (int axis = 0; axis < local.rank; axis++)
        local.extents[axis] = whole->shape->extents[sites->dimensions + axis];
    return weft_node_intern(dag, (weft_node){WEFT_NODE_SITE, whole->type, &local, .whole = whole,
                                             .sites = weft_dag_intern(dag, sites, sizeof *sites),
                                             .has_field_data = has_field_data});
}
