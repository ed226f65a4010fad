/* reduce(): a fold whose reducer is a user's expression. */
#include "ops/compose.h"
#include "ops/custom.h"
#include "ops/known.h"
#include "ops/promote.h"

/* Later passes walk a reducer's expression recursively, and copy it for each accumulator. */
enum { MOST_NODES = 200 };

/* The members of the state, or of the operands: one for each real part of each array. */
typedef struct members {
    int count;
    term items[WEFT_MAX_STATE];
} members;

typedef struct reduction {
    weft_op_call call;
    bool is_tuple;
    int count;
    term arrays[WEFT_MAX_STATE];
} reduction;

static void add_member(const reduction *r, members *list, term value)
{
    bool is_complex = weft_type_is_complex(value->type);
    if (list->count + is_complex >= WEFT_MAX_STATE)
        weft_call_refuse(&r->call, "it folds at most %d real arrays; a complex one counts twice",
                         WEFT_MAX_STATE);
    list->items[list->count++] = weft_array_real(value);
    if (is_complex)
        list->items[list->count++] = im(value);
}

static weft_type working_type(term array)
{
    return weft_type_is_complex(array->type) ? array->type : weft_types[array->type].computed;
}

/* The inverse of add_member(): one value, or a tuple of them. */
static const weft_value *gather(const reduction *r, const members *list, term *values)
{
    weft_scope *s = r->call.scope;
    for (int k = 0, next = 0; k < r->count; k++) {
        values[k] = list->items[next++];
        if (weft_type_is_complex(r->arrays[k]->type))
            values[k] = pair(s, values[k], list->items[next++]);
    }
    return r->is_tuple ? weft_value_of_arrays(s, WEFT_VALUE_TUPLE, r->count, values)
                       : weft_value_array(s, values[0]);
}

/* Reads a value that holds a scalar for each array, in that array's type. */
static members read_scalars(const reduction *r, const weft_value *value, const char *role)
{
    weft_scope *s = r->call.scope;
    if (r->is_tuple && (!weft_value_is_sequence(value) || value->count != r->count))
        weft_call_refuse(&r->call, "%s must be a tuple of %d, one for each array, not %s", role,
                         r->count, weft_value_describe(s, value));
    members list = {0};
    for (int k = 0; k < r->count; k++) {
        const weft_value *item = r->is_tuple ? value->items[k] : value;
        weft_type type = working_type(r->arrays[k]);
        term given = weft_value_as_node(s, item);
        bool is_weak_integer = weft_value_is_integer(item) && weft_type_is(type, WEFT_KIND_BITS);
        if (given->shape->rank || !(is_weak_integer || weft_ops_can_cast(given->type, type)))
            weft_call_refuse(&r->call, "%s must be a scalar that casts to the array's %s, not %s",
                             role, weft_type_name(r->arrays[k]->type),
                             weft_value_describe(s, item));
        add_member(r, &list, weft_value_convert(s, item, type));
    }
    return list;
}

static members read_arrays(reduction *r)
{
    weft_scope *s = r->call.scope;
    const weft_value *given = weft_call_value(&r->call, "a");
    r->is_tuple = given->kind == WEFT_VALUE_TUPLE;
    r->count = r->is_tuple ? given->count : 1;
    if (r->count < 1 || r->count > WEFT_MAX_STATE)
        weft_call_refuse(&r->call, "it folds 1 to %d arrays, not %d", WEFT_MAX_STATE, r->count);
    weft_shape shape = {0};
    for (int k = 0; k < r->count; k++) {
        r->arrays[k] = weft_value_as_node(s, r->is_tuple ? given->items[k] : given);
        shape = weft_shape_broadcast(s, &shape, r->arrays[k]->shape);
    }
    members operands = {0};
    for (int k = 0; k < r->count; k++) {
        term wide = weft_array_cast(s, r->arrays[k], working_type(r->arrays[k]));
        add_member(r, &operands, weft_array_broadcast(s, wide, &shape));
    }
    return operands;
}

static void read_identity(const reduction *r, weft_reducer *reducer)
{
    members identity = read_scalars(r, weft_call_value(&r->call, "identity"), "the identity");
    for (int k = 0; k < identity.count; k++) {
        reducer->identity[k] = weft_known_table(r->call.scope, identity.items[k]);
        if (!reducer->identity[k])
            weft_call_refuse(&r->call,
                             "the identity must be a constant, and not come from an input");
    }
}

/* Checks the function's expression, and gives it the plain parameters that all reducers share. */
static void take_expression(const reduction *r, weft_reducer *reducer, const members *results,
                            int mark)
{
    weft_scope *s = r->call.scope;
    weft_nodes nodes = weft_nodes_in_order(s->arena, results->count, results->items);
    if (nodes.count > MOST_NODES)
        weft_call_refuse(&r->call, "its function has %d operations, and may have at most %d",
                         nodes.count, MOST_NODES);
    weft_map copies = {0};
    WEFT_EACH (node, nodes) {
        weft_node copy = **node;
        bool is_argument = copy.kind == WEFT_NODE_PARAMETER && copy.part == mark;
        if (copy.kind != WEFT_NODE_MAP && copy.kind != WEFT_NODE_CONSTANT && !is_argument)
            weft_call_refuse(&r->call, "its function may use only its two arguments, constants and "
                                       "element-wise operations; apply anything else to the array");
        term operands[3];
        for (int k = 0; k < copy.count; k++)
            operands[k] = weft_map_find(&copies, copy.operands[k]);
        copy.operands = operands;
        copy.part = 0;
        weft_map_put(s->arena, &copies, *node, weft_node_intern(&s->dag, copy));
    }
    for (int k = 0; k < results->count; k++)
        reducer->step[k] = reducer->merge[k] = weft_map_find(&copies, results->items[k]);
}

/* The arguments carry a mark that no other call's have, since a callback can keep its own. */
static void read_function(const reduction *r, weft_combiner_call *function, void *data,
                          weft_reducer *reducer)
{
    weft_scope *s = r->call.scope;
    int mark = (int)s->dag.nodes.count;
    const weft_value *sides[2];
    for (int side = 0; side < 2; side++) {
        members parameters = {(int)reducer->count, {0}};
        for (int k = 0; k < parameters.count; k++) {
            weft_node marked = *weft_node_parameter(&s->dag, side * parameters.count + k,
                                                    reducer->identity[k]->type);
            marked.part = mark;
            parameters.items[k] = weft_node_intern(&s->dag, marked);
        }
        sides[side] = gather(r, &parameters, (term[WEFT_MAX_STATE]){0});
    }
    members results = read_scalars(r, function(data, sides[0], sides[1]), "its function's result");
    take_expression(r, reducer, &results, mark);
}

const weft_value *weft_custom_reduce(weft_scope *scope, weft_combiner_call *combine, void *data,
                                     const weft_arguments *arguments)
{
    static const weft_builtin form = {"reduce", "a, identity, axis=0, keepdims=False", NULL, 0};
    reduction r = {0};
    weft_call_bind(&r.call, scope, &form, arguments);
    members operands = read_arrays(&r), results = {operands.count, {0}};
    weft_axes axes = weft_call_axes(&r.call, "axis", operands.items[0]->shape->rank);
    weft_reducer reducer = {"reduce", .count = operands.count};
    read_identity(&r, &reducer);
    read_function(&r, combine, data, &reducer);

    term fold = weft_node_reduce(&scope->dag, &reducer, axes, operands.count, operands.items);
    for (int k = 0; k < results.count; k++)
        results.items[k] = weft_node_result(&scope->dag, fold, k);
    term values[WEFT_MAX_STATE] = {0};
    gather(&r, &results, values);
    for (int k = 0; k < r.count; k++)
        values[k] = weft_array_expand(scope, weft_array_cast(scope, values[k], r.arrays[k]->type),
                                      weft_call_flag(&r.call, "keepdims") ? axes : 0);
    return r.is_tuple ? weft_value_of_arrays(scope, WEFT_VALUE_TUPLE, r.count, values)
                      : weft_value_array(scope, values[0]);
}
