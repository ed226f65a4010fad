/* The graph's constructors, which intern each node and fold what is plainly constant. */
#include "graph/graph.h"

#include <string.h>

#include "base/integer.h"
#include "graph/sites.h"

/* Two views become one unless their joint map would be heavier than this. */
enum { HEAVIEST_MAP = 32 };

static const weft_shape no_axes;

void weft_dag_start(weft_dag *dag, weft_arena *arena)
{
    *dag = (weft_dag){.arena = arena, .pool = {.arena = arena}};
}

const weft_index *weft_dag_axis(weft_dag *dag, const weft_shape *shape, int axis)
{
    return weft_index_axis(&dag->pool, axis, shape->extents[axis]);
}

const void *weft_dag_intern(weft_dag *dag, const void *bytes, size_t size)
{
    if (!size)
        return NULL;
    void **place = weft_map_at(dag->arena, &dag->attributes, bytes, size);
    if (!*place)
        *place = weft_duplicate(dag->arena, bytes, 1, size);
    return *place;
}

static const weft_shape *intern_shape(weft_dag *dag, const weft_shape *shape)
{
    weft_shape clean;
    memset(&clean, 0, sizeof clean);
    clean.rank = shape->rank;
    int64_t size = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        clean.extents[axis] = shape->extents[axis];
        size = weft_checked_multiply(dag->arena, size, weft_greatest(shape->extents[axis], 1));
    }
    weft_checked_multiply(dag->arena, size, 64); /* room for its bytes, and for rounding up */
    return weft_dag_intern(dag, &clean, sizeof clean);
}

static void inherit_sites(weft_arena *arena, weft_node *node)
{
    if (node->kind == WEFT_NODE_SITE)
        return;
    node->sites = NULL;
    node->has_field_data = false;
    for (int k = 0; k < node->count; k++) {
        node->sites = weft_sites_join(arena, node->sites, node->operands[k]->sites);
        node->has_field_data |= node->operands[k]->has_field_data;
    }
}

const weft_node *weft_node_intern(weft_dag *dag, weft_node node)
{
    node.shape = intern_shape(dag, node.shape);
    node.operands = weft_dag_intern(dag, node.operands, (size_t)node.count * sizeof(void *));
    inherit_sites(dag->arena, &node);
    const uint64_t key[] = {
        node.kind | node.type << 8 | node.op << 16 | (uint64_t)node.axes << 32,
        (uint64_t)node.number << 32 | (uint64_t)node.part,
        (uint64_t)node.constant.integer,
        (uintptr_t)node.shape,
        (uintptr_t)node.operands | (uintptr_t)node.whole,
        (uintptr_t)node.sites | node.has_field_data,
        (uintptr_t)node.table | (uintptr_t)node.map | (uintptr_t)node.reducer |
            (uintptr_t)node.bulk | (uintptr_t)node.callee,
    };
    void **place = weft_map_at(dag->arena, &dag->nodes, key, sizeof key);
    if (!*place) {
        weft_node_verify(dag->arena, &node);
        *place = WEFT_DUPLICATE(dag->arena, weft_node, &node, 1);
    }
    return *place;
}

/* A value that lies in memory: `node` itself, or one like it for each part if it is complex. */
static const weft_node *intern_parts(weft_dag *dag, weft_node node)
{
    weft_type type = node.type;
    node.type = weft_types[type].part;
    const weft_node *real = weft_node_intern(dag, node);
    node.part = 1;
    return weft_type_is(type, WEFT_KIND_COMPLEX)
               ? weft_node_complex(dag, real, weft_node_intern(dag, node))
               : real;
}

const weft_node *weft_node_input(weft_dag *dag, int number, weft_type type, const weft_shape *shape)
{
    return intern_parts(dag, (weft_node){WEFT_NODE_INPUT, type, shape, .number = number});
}

const weft_node *weft_node_scalar(weft_dag *dag, int number, weft_type type)
{
    return intern_parts(dag, (weft_node){WEFT_NODE_SCALAR, type, &no_axes, .number = number});
}

const weft_node *weft_node_constant(weft_dag *dag, weft_type type, const weft_shape *shape,
                                    weft_number value)
{
    return weft_node_intern(dag, (weft_node){WEFT_NODE_CONSTANT, type, shape, .constant = value});
}

const weft_node *weft_node_table(weft_dag *dag, weft_type type, const weft_shape *shape,
                                 const weft_number *values)
{
    int64_t size = weft_shape_size(shape), same = 0;
    while (same < size && values[same].integer == values[0].integer)
        same++;
    if (same == size)
        return weft_node_constant(dag, type, shape, size ? values[0] : (weft_number){0});
    const weft_number *table = weft_dag_intern(dag, values, (size_t)size * sizeof *values);
    return weft_node_intern(dag, (weft_node){WEFT_NODE_TABLE, type, shape, .table = table});
}

const weft_node *weft_node_index(weft_dag *dag, weft_type type, const weft_shape *shape,
                                 const weft_index *index)
{
    if (weft_index_is_constant(index)) {
        weft_number number = weft_number_cast((weft_number){index->constant}, WEFT_I64, type);
        return weft_node_constant(dag, type, shape, number);
    }
    return weft_node_lasting_index(dag, type, shape, index, NULL);
}

const weft_node *weft_node_lasting_index(weft_dag *dag, weft_type type, const weft_shape *shape,
                                         const weft_index *index, const weft_node *key)
{
    const weft_index *const *map = weft_dag_intern(dag, &index, sizeof(void *));
    return weft_node_intern(dag,
                            (weft_node){WEFT_NODE_INDEX, type, shape, .map = map, .whole = key});
}

static const weft_node *apply(weft_dag *dag, weft_op op, weft_type type,
                              const weft_node *const *operands)
{
    return weft_node_intern(dag, (weft_node){WEFT_NODE_MAP, type, operands[0]->shape,
                                             weft_ops[op].arity, operands, .op = op});
}

const weft_node *weft_node_map(weft_dag *dag, weft_op op, const weft_node *a, const weft_node *b,
                               const weft_node *c)
{
    const weft_node *operands[] = {a, b, c};
    WEFT_CHECK(dag->arena, weft_ops[op].result != WEFT_RESULT_GIVEN);
    if (op == WEFT_OP_SELECT && (b == c || a->kind == WEFT_NODE_CONSTANT))
        return b == c || a->constant.integer ? b : c;
    bool is_test = weft_ops[op].result == WEFT_RESULT_BOOL;
    return apply(dag, op, is_test ? WEFT_BOOL : operands[weft_ops[op].arity - 1]->type, operands);
}

const weft_node *weft_node_add_product(weft_dag *dag, const weft_node *a, const weft_node *b,
                                       const weft_node *sum)
{
    const weft_node *operands[] = {a, b, sum};
    return weft_node_intern(
        dag, (weft_node){WEFT_NODE_MAP, a->type, a->shape, 3, operands, WEFT_OP_FMA, .number = 1});
}

static const weft_node *cast_table(weft_dag *dag, const weft_node *a, weft_type type)
{
    size_t size = (size_t)weft_shape_size(a->shape);
    weft_number *values = WEFT_ALLOCATE(dag->arena, weft_number, size);
    for (size_t k = 0; k < size; k++)
        values[k] = weft_number_cast(a->table[k], a->type, type);
    return weft_node_table(dag, type, a->shape, values);
}

static const weft_node *cast_complex(weft_dag *dag, const weft_node *a, weft_type type)
{
    weft_type part = weft_types[type].part;
    bool from_complex = a->kind == WEFT_NODE_COMPLEX;
    const weft_node *real = weft_node_cast(dag, from_complex ? a->operands[0] : a, part);
    if (type != WEFT_BOOL && !weft_type_is(type, WEFT_KIND_COMPLEX))
        return real;
    const weft_node *imaginary = from_complex
                                     ? weft_node_cast(dag, a->operands[1], part)
                                     : weft_node_constant(dag, part, a->shape, (weft_number){0});
    return type == WEFT_BOOL ? weft_node_map(dag, WEFT_OP_OR, real, imaginary, NULL)
                             : weft_node_complex(dag, real, imaginary);
}

static bool is_retyped(const weft_node *a)
{
    return a->kind == WEFT_NODE_MAP && a->op == WEFT_OP_CAST && a->number;
}

bool weft_node_is_rounded(const weft_node *a)
{
    while (a->kind == WEFT_NODE_VIEW)
        a = a->operands[0];
    return weft_types[a->type].computed == a->type || a->kind == WEFT_NODE_INPUT ||
           a->kind == WEFT_NODE_OUTCOME || a->kind == WEFT_NODE_EITHER ||
           a->kind == WEFT_NODE_CONSTANT || a->kind == WEFT_NODE_TABLE ||
           (a->kind == WEFT_NODE_MAP && a->op == WEFT_OP_CAST && !is_retyped(a));
}

const weft_node *weft_node_retype(weft_dag *dag, const weft_node *a, weft_type type)
{
    if (is_retyped(a) && a->operands[0]->type == type)
        return a->operands[0];
    return weft_node_intern(
        dag, (weft_node){WEFT_NODE_MAP, type, a->shape, 1, &a, WEFT_OP_CAST, .number = 1});
}

const weft_node *weft_node_cast(weft_dag *dag, const weft_node *a, weft_type type)
{
    if (a->type == type && weft_node_is_rounded(a))
        return a;
    if (a->kind == WEFT_NODE_COMPLEX || weft_type_is(type, WEFT_KIND_COMPLEX))
        return cast_complex(dag, a, type);
    if (a->kind == WEFT_NODE_CONSTANT)
        return weft_node_constant(dag, type, a->shape,
                                  weft_number_cast(a->constant, a->type, type));
    return a->kind == WEFT_NODE_TABLE ? cast_table(dag, a, type)
                                      : apply(dag, WEFT_OP_CAST, type, &a);
}

const weft_node *weft_node_bitcast(weft_dag *dag, const weft_node *a, weft_type type)
{
    return a->type == type ? a : apply(dag, WEFT_OP_BITCAST, type, &a);
}

static bool is_identity(weft_dag *dag, const weft_node *a, const weft_shape *shape,
                        const weft_index *const *map)
{
    bool same = weft_shape_equal(a->shape, shape);
    for (int axis = 0; same && axis < shape->rank; axis++)
        same = map[axis] == weft_dag_axis(dag, shape, axis);
    return same;
}

/* Writes `outer` read through `map` into `joint`, and says whether that is light enough to keep. */
static bool compose(weft_dag *dag, int count, const weft_index *const *outer,
                    const weft_index *const *map, const weft_index **joint)
{
    for (int k = 0; k < count; k++) {
        joint[k] = weft_index_substitute(&dag->pool, outer[k], map);
        if (joint[k]->weight > HEAVIEST_MAP)
            return false;
    }
    return true;
}

const weft_node *weft_node_view(weft_dag *dag, const weft_node *a, const weft_shape *shape,
                                const weft_index *const *map)
{
    const weft_index *joint[WEFT_MAX_AXES];
    if (a->kind == WEFT_NODE_COMPLEX)
        return weft_node_complex(dag, weft_node_view(dag, a->operands[0], shape, map),
                                 weft_node_view(dag, a->operands[1], shape, map));
    /* A view of nothing can only stand where it is never selected. */
    if (weft_shape_size(shape) == 0 || weft_shape_size(a->shape) == 0)
        return weft_node_constant(dag, a->type, shape, (weft_number){0});
    if (a->kind == WEFT_NODE_CONSTANT)
        return weft_node_constant(dag, a->type, shape, a->constant);
    if (is_identity(dag, a, shape, map))
        return a;
    if (a->kind == WEFT_NODE_INDEX && compose(dag, 1, a->map, map, joint))
        return a->whole ? weft_node_lasting_index(dag, a->type, shape, joint[0], a->whole)
                        : weft_node_index(dag, a->type, shape, joint[0]);
    if (a->kind == WEFT_NODE_VIEW && compose(dag, a->operands[0]->shape->rank, a->map, map, joint))
        return weft_node_view(dag, a->operands[0], shape, joint);
    map = weft_dag_intern(dag, map, (size_t)a->shape->rank * sizeof(void *));
    return weft_node_intern(dag, (weft_node){WEFT_NODE_VIEW, a->type, shape, 1, &a, .map = map});
}

const weft_node *weft_node_parameter(weft_dag *dag, int number, weft_type type)
{
    return weft_node_intern(dag,
                            (weft_node){WEFT_NODE_PARAMETER, type, &no_axes, .number = number});
}

const weft_node *weft_node_reduce(weft_dag *dag, const weft_reducer *reducer, uint32_t axes,
                                  int count, const weft_node *const *operands)
{
    const weft_shape *whole = operands[0]->shape;
    weft_shape kept = {0};
    for (int axis = 0; axis < whole->rank; axis++)
        if (!(axes & weft_bit(axis)))
            kept.extents[kept.rank++] = whole->extents[axis];
    reducer = weft_dag_intern(dag, reducer, sizeof *reducer);
    return weft_node_intern(dag, (weft_node){WEFT_NODE_REDUCE, reducer->identity[0]->type, &kept,
                                             count, operands, .axes = axes, .reducer = reducer});
}

const weft_node *weft_node_result(weft_dag *dag, const weft_node *fold, int member)
{
    const weft_node *identity = fold->reducer->identity[member];
    if (weft_shape_size(fold->operands[0]->shape) == 0)
        return weft_node_constant(dag, identity->type, fold->shape, identity->constant);
    return weft_node_intern(dag, (weft_node){WEFT_NODE_RESULT, identity->type, fold->shape, 1,
                                             &fold, .number = member});
}

const weft_node *weft_node_call(weft_dag *dag, const weft_callee *callee, int count,
                                const weft_node *const *operands)
{
    weft_shape shape = *operands[0]->shape;
    shape.extents[shape.rank - 1] = callee->output_total;
    return weft_node_intern(
        dag, (weft_node){WEFT_NODE_CALL, callee->type, &shape, count, operands, .callee = callee});
}

const weft_node *weft_node_complex(weft_dag *dag, const weft_node *real, const weft_node *imaginary)
{
    const weft_node *parts[] = {real, imaginary};
    weft_type type = real->type == WEFT_F32 ? WEFT_C64 : WEFT_C128;
    return weft_node_intern(
        dag, (weft_node){WEFT_NODE_COMPLEX, type, real->shape, 2, parts, .number = 0});
}

const weft_node *weft_node_materialize(weft_dag *dag, const weft_node *a)
{
    if (a->kind == WEFT_NODE_COMPLEX)
        return weft_node_complex(dag, weft_node_materialize(dag, a->operands[0]),
                                 weft_node_materialize(dag, a->operands[1]));
    if (a->kind == WEFT_NODE_MATERIALIZE || weft_shape_size(a->shape) == 0)
        return a;
    return weft_node_intern(
        dag, (weft_node){WEFT_NODE_MATERIALIZE, a->type, a->shape, 1, &a, .number = 0});
}

const weft_node *weft_node_settle(weft_dag *dag, const weft_node *a)
{
    if (a->kind == WEFT_NODE_COMPLEX)
        return weft_node_complex(dag, weft_node_settle(dag, a->operands[0]),
                                 weft_node_settle(dag, a->operands[1]));
    if (weft_shape_size(a->shape) <= 1)
        return a;
    return weft_node_intern(
        dag, (weft_node){WEFT_NODE_MATERIALIZE, a->type, a->shape, 1, &a, .number = 1});
}

const weft_node *weft_node_bulk(weft_dag *dag, const weft_bulk *bulk, int count,
                                const weft_node *const *operands)
{
    weft_bulk clean = {bulk->kind, bulk->count, bulk->name,
                       .details = weft_dag_intern(dag, bulk->details, bulk->detail_bytes),
                       .detail_bytes = bulk->detail_bytes};
    for (int k = 0; k < count; k++)
        if (operands[k]->sites)
            WEFT_REFUSE(dag->arena, "%s works on whole tensors, not on a field; use as_tensor()",
                        bulk->name);
    for (int k = 0; k < bulk->count; k++) {
        clean.types[k] = bulk->types[k];
        clean.shapes[k] = intern_shape(dag, bulk->shapes[k]);
    }
    return weft_node_intern(dag, (weft_node){WEFT_NODE_BULK, WEFT_BOOL, &no_axes, count, operands,
                                             .bulk = weft_dag_intern(dag, &clean, sizeof clean)});
}

const weft_node *weft_node_outcome(weft_dag *dag, const weft_node *bulk, int result)
{
    weft_type type = bulk->bulk->types[result];
    const weft_shape *shape = bulk->bulk->shapes[result];
    if (weft_shape_size(shape) == 0)
        return weft_node_cast(dag, weft_node_constant(dag, WEFT_BOOL, shape, (weft_number){0}),
                              type);
    return intern_parts(dag,
                        (weft_node){WEFT_NODE_OUTCOME, type, shape, 1, &bulk, .number = result});
}

const weft_node *weft_node_either(weft_dag *dag, const weft_node *fused, const weft_node *outcome)
{
    if (outcome->kind == WEFT_NODE_COMPLEX)
        return weft_node_complex(dag,
                                 weft_node_either(dag, fused->operands[0], outcome->operands[0]),
                                 weft_node_either(dag, fused->operands[1], outcome->operands[1]));
    if (outcome->kind != WEFT_NODE_OUTCOME)
        return fused;
    const weft_node *forms[] = {fused, outcome};
    return weft_node_intern(
        dag, (weft_node){WEFT_NODE_EITHER, fused->type, fused->shape, 2, forms, .number = 0});
}
