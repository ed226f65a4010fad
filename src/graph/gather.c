/* The constructor of gathers, which looks through views to what lies in memory. */
#include "graph/graph.h"

/* A view is stored, and not looked through, if the joint map would be heavier than this. */
enum { HEAVIEST_MAP = 32 };

static bool is_in_memory(const weft_node *a)
{
    return a->kind == WEFT_NODE_INPUT || a->kind == WEFT_NODE_TABLE ||
           a->kind == WEFT_NODE_OUTCOME || a->kind == WEFT_NODE_MATERIALIZE;
}

static bool look_through(weft_dag *dag, const weft_node *view, const weft_index *const *map,
                         const weft_index **joint)
{
    for (int axis = 0; axis < view->operands[0]->shape->rank; axis++) {
        joint[axis] = weft_index_substitute(&dag->pool, view->map[axis], map);
        if (joint[axis]->weight > HEAVIEST_MAP)
            return false;
    }
    return true;
}

const weft_node *weft_node_gather(weft_dag *dag, const weft_node *a, const weft_node *position,
                                  int64_t count, const weft_index *const *map)
{
    const weft_index *joint[WEFT_MAX_AXES];
    if (a->kind == WEFT_NODE_COMPLEX)
        return weft_node_complex(dag, weft_node_gather(dag, a->operands[0], position, count, map),
                                 weft_node_gather(dag, a->operands[1], position, count, map));
    if (a->kind == WEFT_NODE_CONSTANT || !weft_shape_size(position->shape))
        return weft_node_constant(dag, a->type, position->shape, a->constant);
    if (a->kind == WEFT_NODE_VIEW && look_through(dag, a, map, joint))
        return weft_node_gather(dag, a->operands[0], position, count, joint);
    /* What a field is made of shows only once it is whole. */
    const weft_node *operands[] = {position,
                                   a->sites || is_in_memory(a) ? a : weft_node_materialize(dag, a)};
    map = weft_dag_intern(dag, (const void *)map, (size_t)a->shape->rank * sizeof(void *));
    return weft_node_intern(dag, (weft_node){WEFT_NODE_GATHER, a->type, position->shape, 2,
                                             operands, .constant = {count}, .map = map});
}
