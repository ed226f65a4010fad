/* From a call's arguments to nodes. A field is first given the shape (components, points...), or on
 * a lattice (components,). A CALL node has the components last, so that sites can go in front. */
#include "point/call.h"

#include <inttypes.h>
#include <string.h>

#include "graph/details.h"
#include "ops/custom.h"
#include "ops/fields.h"
#include "ops/known.h"
#include "ops/promote.h"
#include "point/uses.h"

/* A constant context up to this size is in the kernel's text, and a larger one is a table. */
enum { COMPILED_BYTES = 4096 };

typedef struct calling {
    const weft_op_call *call;
    weft_scope *scope;
    const weft_custom *custom;
    const weft_description *description;
    const weft_function *function; /* NULL for a pointer */
    const weft_value *given;
    weft_callee callee;
    const weft_sites *sites;
    weft_shape points;
    const weft_node *inputs[WEFT_MAX_POINT_FIELDS];
    const weft_node *context; /* with one axis; NULL if there is none, or it is compiled in */
} calling;

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* float32 if every array is that or narrower, and otherwise float64. */
static weft_type precision_of(const calling *c)
{
    if (c->description->type != WEFT_BOOL)
        return c->description->type;
    if (!c->function)
        return WEFT_F64;
    weft_type type = weft_promote_values(c->scope, c->given->count, c->given->items);
    return weft_types[type].computed == WEFT_F32 ? WEFT_F32 : WEFT_F64;
}

static const weft_node *read_argument(const calling *c, int k)
{
    const weft_node *node = weft_value_as_node(c->scope, c->given->items[k]);
    if (weft_type_is_complex(node->type))
        weft_call_refuse(c->call, "argument %d is complex; pass its real and imaginary parts", k);
    return node;
}

static void check_count(const calling *c, int wanted)
{
    int count = c->given->count;
    if (wanted > 0 && count != wanted)
        weft_call_refuse(c->call, "it takes %d input%s, but got %d", wanted, plural(wanted), count);
    if (count < 1 || count > WEFT_MAX_POINT_FIELDS)
        weft_call_refuse(c->call, "a point function takes 1 to %d inputs, not %d",
                         WEFT_MAX_POINT_FIELDS, count);
}

static const weft_node *make_call(calling *c, const weft_node **operands)
{
    int count = c->callee.input_count;
    if (c->context)
        operands[count++] = weft_node_materialize(&c->scope->dag, c->context);
    return weft_node_call(&c->scope->dag, weft_uses_callee(c->scope, c->description, &c->callee),
                          count, operands);
}

/* ---- A plain scalar function */

/* A float that has no type of its own takes `weak`. */
static weft_type argument_type(const calling *c, int k, weft_type weak)
{
    weft_type type = read_argument(c, k)->type;
    if (type == WEFT_F64 && weft_value_is_weak(c->given->items[k]))
        return weak;
    return type == WEFT_BOOL ? WEFT_I32 : weft_types[type].computed;
}

/* The definition that a compiler will call, or NULL if a macro makes it. */
static const weft_c_signature *choose_overload(const calling *c)
{
    const weft_c_signature *best = NULL;
    weft_type types[WEFT_MAX_POINT_FIELDS];
    int count = (int)weft_least(c->given->count, WEFT_MAX_POINT_FIELDS);
    for (int k = 0; k < count; k++)
        types[k] = argument_type(c, k, c->callee.scalar_type);
    WEFT_EACH (overload, c->function->overloads)
        if (!best ||
            weft_c_signature_fit(overload, count, types) > weft_c_signature_fit(best, count, types))
            best = overload;
    return best;
}

static weft_type result_type(const calling *c, const weft_c_signature *signature)
{
    if (signature && signature->result == WEFT_C128)
        weft_call_refuse(c->call, "'%s' returns a complex number; give each part a function",
                         c->callee.symbol);
    if (signature && signature->model)
        return argument_type(c, signature->model - 1, c->callee.scalar_type);
    return signature && signature->result != WEFT_UNTYPED ? (weft_type)signature->result
                                                          : c->callee.scalar_type;
}

static const weft_value *call_plain(calling *c)
{
    weft_scope *s = c->scope;
    weft_callee *callee = &c->callee;
    if (weft_call_has(c->call, "outputs") || weft_call_has(c->call, "context"))
        weft_call_refuse(c->call, "'%s' is a plain function of numbers, with no outputs or context",
                         callee->symbol);
    const weft_c_signature *signature = choose_overload(c);
    check_count(c, signature ? signature->arity : 0);
    weft_type type = result_type(c, signature);
    callee->type = type == WEFT_BOOL ? WEFT_I32 : type;
    callee->is_plain = callee->output_count = callee->output_total = callee->output_sizes[0] = 1;
    callee->input_count = callee->input_total = c->given->count;
    for (int k = 0; k < callee->input_count; k++) {
        const weft_node *node = read_argument(c, k);
        bool is_double = type == WEFT_F64 || (signature && signature->parameters[k] == WEFT_F64);
        callee->input_types[k] = argument_type(c, k, is_double ? WEFT_F64 : callee->scalar_type);
        callee->input_sizes[k] = 1;
        c->inputs[k] = weft_array_cast(s, node, callee->input_types[k]);
        c->points = weft_shape_broadcast(s, &c->points, node->shape);
    }
    if (!weft_shape_size(&c->points))
        return weft_call_return(c->call, weft_array_full(s, type, &c->points, 0));
    for (int k = 0; k < callee->input_count; k++)
        c->inputs[k] = weft_array_expand(s, weft_array_broadcast(s, c->inputs[k], &c->points),
                                         weft_axes_of(c->points.rank));
    const weft_node *result = weft_array_reshape(s, make_call(c, c->inputs), &c->points);
    return weft_call_return(c->call, weft_array_cast(s, result, type));
}

/* ---- Fields and the context */

static int check_size(const calling *c, const char *role, int field, int64_t size)
{
    if (size < 1 || size > WEFT_MAX_COMPONENTS)
        weft_call_refuse(c->call, "%s %d has %" PRId64 " components, and a field can have 1 to %d",
                         role, field, size, WEFT_MAX_COMPONENTS);
    return (int)size;
}

static void read_input(calling *c, int k)
{
    const weft_node *node = weft_array_cast(c->scope, read_argument(c, k), c->callee.type);
    const weft_shape *given = node->shape;
    node = c->sites ? weft_array_ravel(c->scope, node)
                    : weft_array_at_least(c->scope, node, given->rank ? 2 : 1);
    int64_t size = node->shape->extents[0];
    const weft_point_fields *declared = &c->description->inputs;
    if (declared->count && size != declared->sizes[k])
        weft_call_refuse(c->call,
                         "input '%s' has %d component%s, but its argument has the shape %s",
                         declared->names[k], declared->sizes[k], plural(declared->sizes[k]),
                         weft_shape_format(c->scope->arena, given));
    c->callee.input_types[k] = c->callee.type;
    c->callee.input_total += c->callee.input_sizes[k] = check_size(c, "input", k, size);
    weft_shape points = weft_shape_between(node->shape, 1, node->shape->rank);
    for (int axis = 1; axis <= weft_least(points.rank, c->points.rank); axis++) {
        int64_t a = points.extents[points.rank - axis],
                b = c->points.extents[c->points.rank - axis];
        if (a != b && a != 1 && b != 1)
            weft_call_refuse(c->call,
                             "input %d has the shape %s, but the points before it have the shape "
                             "%s; each argument is (components, points)",
                             k, weft_shape_format(c->scope->arena, given),
                             weft_shape_format(c->scope->arena, &c->points));
    }
    c->points = weft_shape_broadcast(c->scope, &c->points, &points);
    c->inputs[k] = node;
}

static weft_shape field_shape(const calling *c, int64_t size)
{
    weft_shape shape = {1, {size}};
    weft_shape_extend(c->scope, &shape, &c->points);
    return shape;
}

static void read_inputs(calling *c)
{
    check_count(c, c->description->inputs.count);
    c->callee.input_count = c->given->count;
    for (int k = 0; k < c->given->count; k++)
        c->sites = weft_sites_join(c->scope->arena, c->sites, weft_value_sites(c->given->items[k]));
    for (int k = 0; k < c->given->count; k++)
        read_input(c, k);
    for (int k = 0; k < c->given->count; k++) {
        weft_shape shape = field_shape(c, c->callee.input_sizes[k]);
        weft_axes missing = weft_axes_below(shape.rank - c->inputs[k]->shape->rank) << 1;
        c->inputs[k] = weft_array_broadcast(
            c->scope, weft_array_expand(c->scope, c->inputs[k], missing), &shape);
    }
}

static void read_outputs(calling *c)
{
    const weft_point_fields *declared = &c->description->outputs;
    weft_ints sizes = {0};
    if (weft_call_has(c->call, "outputs"))
        sizes = weft_call_ints(c->call, "outputs");
    else if (!declared->count && !c->description->writes_context)
        weft_call_refuse(c->call, "give the size of each output, as in outputs=[6]");
    if (sizes.items && declared->count && sizes.count != declared->count)
        weft_call_refuse(c->call, "it has %d output%s, but `outputs` lists %d", declared->count,
                         plural(declared->count), sizes.count);
    int count = c->callee.output_count = declared->count ? declared->count : sizes.count;
    if ((!count && !c->description->writes_context) || count > WEFT_MAX_POINT_FIELDS)
        weft_call_refuse(c->call, "a point function has 1 to %d outputs, not %d",
                         WEFT_MAX_POINT_FIELDS, count);
    for (int k = 0; k < count; k++) {
        int size = sizes.items ? check_size(c, "output", k, sizes.items[k]) : declared->sizes[k];
        if (declared->count && size != declared->sizes[k])
            weft_call_refuse(c->call, "output '%s' has %d component%s, not %d", declared->names[k],
                             declared->sizes[k], plural(declared->sizes[k]), size);
        c->callee.output_total += c->callee.output_sizes[k] = size;
    }
    if (c->callee.input_total + c->callee.output_total > 2 * WEFT_MAX_COMPONENTS)
        weft_call_refuse(c->call, "its fields have more than %d components in all",
                         2 * WEFT_MAX_COMPONENTS);
}

static void take_constant(calling *c, const uint8_t *bytes, size_t size)
{
    c->callee.context_bytes = (int64_t)size;
    if (c->function && size <= COMPILED_BYTES) {
        c->callee.constant = weft_dag_intern(&c->scope->dag, bytes, size);
        return;
    }
    weft_shape shape = {1, {weft_ceil_divide((int64_t)size, 8)}};
    weft_number *words = WEFT_ALLOCATE(c->scope->arena, weft_number, (size_t)shape.extents[0]);
    memcpy(words, bytes, size);
    c->context = weft_node_table(&c->scope->dag, WEFT_U64, &shape, words);
    c->callee.context_bytes = 8 * shape.extents[0];
}

/* The context's elements in C order, in a real type that is stored as it is computed. */
static const weft_node *flatten(weft_scope *s, const weft_node *node)
{
    if (node->kind == WEFT_NODE_COMPLEX) {
        const weft_node *parts[2];
        for (int k = 0; k < 2; k++)
            parts[k] =
                weft_array_expand(s, weft_array_ravel(s, node->operands[k]), weft_axes_of(1));
        node = weft_array_concatenate(s, 2, parts, 1);
    } else if (weft_types[node->type].computed != node->type) {
        node = weft_node_bitcast(&s->dag, node, WEFT_U16);
    }
    return weft_array_ravel(s, node);
}

static void read_context_argument(calling *c)
{
    const weft_node *given = weft_value_as_node(c->scope, weft_call_value(c->call, "context"));
    if (given->sites)
        weft_call_refuse(c->call, "the context is the same at every site, so it cannot be a field");
    if (c->description->writes_context &&
        weft_types[weft_types[given->type].computed].part != given->type)
        weft_call_refuse(c->call, "a writable context cannot be %s", weft_types[given->type].name);
    const weft_node *flat = flatten(c->scope, given);
    size_t count = (size_t)flat->shape->extents[0], size = weft_type_size(flat->type);
    const weft_node *known =
        count && !c->description->writes_context ? weft_known_table(c->scope, flat) : NULL;
    if (!known) {
        c->context = count ? flat : NULL;
        c->callee.context_bytes = (int64_t)(count * size);
        return;
    }
    uint8_t *bytes = weft_allocate(c->scope->arena, count, size);
    for (size_t k = 0; k < count; k++)
        weft_number_store(bytes + k * size, known->table ? known->table[k] : known->constant,
                          flat->type);
    take_constant(c, bytes, count * size);
}

static void read_context(calling *c)
{
    const weft_description *d = c->description;
    if (d->constant && weft_call_has(c->call, "context"))
        weft_call_refuse(c->call, "its context was registered as constant, so a call gives none");
    if (d->constant)
        take_constant(c, d->constant, d->constant_bytes);
    else if (weft_call_has(c->call, "context"))
        read_context_argument(c);
    if (!c->callee.context_bytes &&
        (d->writes_context || (c->function && c->function->needs_context)))
        weft_call_refuse(c->call, "it uses its context; pass one, as in context=c");
    c->callee.has_context_operand = c->context != NULL;
    c->callee.writes_context = d->writes_context;
}

/* ---- The three ways to run */

/* The first axis becomes the last, or the last the first. */
static const weft_node *turn(weft_scope *s, const weft_node *node, bool to_last)
{
    int rank = node->shape->rank, order[WEFT_MAX_AXES];
    for (int axis = 0; axis < rank; axis++)
        order[axis] = (axis + (to_last ? 1 : rank - 1)) % rank;
    return weft_array_transpose(s, node, order);
}

static void call_fused(calling *c, const weft_node **results)
{
    const weft_node *operands[WEFT_MAX_POINT_FIELDS + 1];
    for (int k = 0; k < c->callee.input_count; k++)
        operands[k] = turn(c->scope, c->inputs[k], true);
    const weft_node *all = turn(c->scope, make_call(c, operands), false);
    for (int k = 0, first = 0; k < c->callee.output_count; first += c->callee.output_sizes[k++])
        results[k] = weft_array_slice(c->scope, all, 0, first, 1, c->callee.output_sizes[k]);
}

/* A step of its own has fields of the shape (components, Q), with a lattice's sites in order. */
static const weft_node *to_rows(const calling *c, const weft_node *field)
{
    if (c->sites)
        field = turn(c->scope, weft_node_whole(&c->scope->dag, field, c->sites), false);
    int64_t size = field->shape->extents[0];
    return weft_array_reshape(c->scope, field,
                              &(weft_shape){2, {size, weft_shape_size(field->shape) / size}});
}

static const weft_node *from_rows(const calling *c, const weft_node *rows)
{
    weft_shape shape = field_shape(c, rows->shape->extents[0]);
    if (!c->sites)
        return weft_array_reshape(c->scope, rows, &shape);
    shape = weft_sites_shape(c->scope->arena, c->sites, &shape);
    return weft_node_site(&c->scope->dag,
                          weft_array_reshape(c->scope, turn(c->scope, rows, true), &shape),
                          c->sites, true);
}

static const weft_custom_op *pointer_op(const calling *c, int operands, int results)
{
    weft_pointer_call call = {c->description, c->callee.input_count, c->callee.output_count,
                              c->context != NULL};
    weft_custom_op op = {.input_count = operands,
                         .output_count = results,
                         .data = WEFT_DUPLICATE(c->scope->arena, weft_pointer_call, &call, 1),
                         .run = c->custom->op.run};
    return WEFT_DUPLICATE(c->scope->arena, weft_custom_op, &op, 1);
}

/* The context is the first operand, and its changed copy the first result. */
static void call_in_bulk(calling *c, const weft_node **results)
{
    const weft_callee *callee = &c->callee;
    int has_context = c->context != NULL, changes = callee->writes_context;
    WEFT_CHECK(c->scope->arena, callee->input_count > 0 && (c->context || !changes));
    const weft_node *operands[1 + WEFT_MAX_POINT_FIELDS] = {c->context};
    for (int k = 0; k < callee->input_count; k++)
        operands[has_context + k] = to_rows(c, c->inputs[k]);
    weft_bulk bulk = {WEFT_BULK_CUSTOM, changes + callee->output_count, .name = callee->name};
    weft_shape shapes[WEFT_MAX_POINT_FIELDS];
    if (changes) {
        bulk.types[0] = c->context->type;
        bulk.shapes[0] = c->context->shape;
    }
    for (int k = 0; k < callee->output_count; k++) {
        shapes[k] =
            (weft_shape){2, {callee->output_sizes[k], operands[has_context]->shape->extents[1]}};
        bulk.types[changes + k] = callee->type;
        bulk.shapes[changes + k] = &shapes[k];
    }
    int count = has_context + callee->input_count;
    weft_points_details points = {c->function ? weft_uses_callee(c->scope, c->description, callee)
                                              : NULL};
    weft_custom_details custom = {c->function ? NULL : pointer_op(c, count, bulk.count)};
    bulk.kind = c->function ? WEFT_BULK_POINTS : WEFT_BULK_CUSTOM;
    bulk.details = c->function ? (const void *)&points : &custom;
    bulk.detail_bytes = c->function ? sizeof points : sizeof custom;
    const weft_node *node = weft_node_bulk(&c->scope->dag, &bulk, count, operands);
    for (int k = 0; k < callee->output_count; k++)
        results[k] = from_rows(c, weft_node_outcome(&c->scope->dag, node, changes + k));
    if (changes)
        results[callee->output_count] = weft_node_outcome(&c->scope->dag, node, 0);
}

static const weft_value *call_on_fields(calling *c)
{
    weft_callee *callee = &c->callee;
    int type = c->function ? c->function->field_type : WEFT_UNTYPED;
    callee->type = type == WEFT_UNTYPED ? callee->scalar_type : (weft_type)type;
    callee->is_checking = c->description->is_checking || weft_call_flag(c->call, "check");
    if (!weft_type_is(callee->type, WEFT_KIND_FLOAT))
        weft_call_refuse(c->call, "the fields of '%s' must be of float or double", callee->symbol);
    if (callee->is_checking && !c->function)
        weft_call_refuse(c->call, "checking needs the function's source, and this is a pointer");
    read_inputs(c);
    read_outputs(c);
    read_context(c);
    const weft_node *results[WEFT_MAX_POINT_FIELDS + 1];
    results[callee->output_count] = c->context;
    if (!weft_shape_size(&c->points)) {
        for (int k = 0; k < callee->output_count; k++) {
            weft_shape shape = field_shape(c, callee->output_sizes[k]);
            results[k] = weft_array_full(c->scope, callee->type, &shape, 0);
        }
    } else {
        (c->function && !callee->writes_context ? call_fused : call_in_bulk)(c, results);
    }
    int count = callee->output_count;
    if (callee->writes_context) {
        const weft_node *given = weft_value_as_node(c->scope, weft_call_value(c->call, "context"));
        results[count] = weft_array_reshape(c->scope, results[count], given->shape);
        count++;
    }
    return count == 1 && !callee->writes_context
               ? weft_call_return(c->call, results[0])
               : weft_value_of_arrays(c->scope, WEFT_VALUE_TUPLE, count, results);
}

const weft_value *weft_point_call(const weft_op_call *call)
{
    calling c = {call, call->scope, weft_custom_named(call->scope, call->name),
                 .given = call->values[0]};
    c.description = &((const weft_registered *)c.custom->op.data)->description;
    if (c.description->symbol)
        c.function = weft_uses_function(c.scope, c.description);
    c.callee =
        (weft_callee){c.custom->name, c.description->symbol, .scalar_type = precision_of(&c)};
    if (!c.function)
        return call_on_fields(&c);
    c.callee.unit = &c.function->unit;
    c.callee.cost = c.function->cost;
    bool has_fields = c.description->outputs.count || c.description->writes_context ||
                      weft_call_has(call, "outputs");
    bool is_plain = c.function->form == WEFT_FORM_PLAIN ||
                    (c.function->form == WEFT_FORM_UNKNOWN && !has_fields);
    return is_plain ? call_plain(&c) : call_on_fields(&c);
}
