/* A hand-built kernel as a function in programs. */
#include "api/custom.h"
#include "api/kernel.h"
#include "draft/binding.h"
#include "graph/details.h"
#include "ops/known.h"
#include "ops/promote.h"

typedef struct calling {
    const weft_op_call *call;
    weft_bound bound;
    const weft_value *values[WEFT_MAX_DECLARATIONS]; /* by position; NULL where none is passed */
    const weft_node *nodes[WEFT_MAX_DECLARATIONS];   /* the operands, by position */
    const weft_node *result;
    weft_bulk bulk;
    weft_shape shapes[WEFT_MAX_RESULTS];
} calling;

/* The arguments that a call passes, by position. */
static uint64_t passed_arguments(const weft_interface *interface)
{
    uint64_t passed = 0;
    for (int k = 0; k < interface->count; k++)
        if (interface->formals[k].declared.access & WEFT_READ)
            passed = (passed | weft_bit(k)) & ~weft_formal_scalars(&interface->formals[k]);
    return passed;
}

static void match_values(calling *c)
{
    const weft_interface *interface = &c->bound.draft->interface;
    const weft_value *given = c->call->values[0];
    uint64_t passed = passed_arguments(interface);
    weft_text names = {.arena = c->bound.arena};
    int count = 0;
    for (int k = 0; k < interface->count; k++) {
        if (!(passed & weft_bit(k)))
            continue;
        weft_text_print(&names, "%s%s", count ? ", " : "", interface->formals[k].declared.name);
        c->values[k] = count < given->count ? given->items[count] : NULL;
        count++;
    }
    if (count != given->count)
        WEFT_REFUSE(c->bound.arena, "it takes (%s), but got %d argument%s",
                    weft_text_string(&names), given->count, given->count == 1 ? "" : "s");
}

/* A size may change between runs, within the range that the kernel takes it to have. */
static bool confine_size(calling *c, int position)
{
    const weft_value *value = c->values[position];
    weft_assumption assumed = c->bound.draft->assumptions[position];
    return value->kind == WEFT_VALUE_INT && value->node && value->integer >= assumed.low &&
           value->integer <= assumed.high &&
           weft_known_confine(c->call->scope, value->node, assumed.low, assumed.high);
}

/* A scalar that changes between runs, or comes from an array, is an operand with no axes. */
static void take_scalar(calling *c, int position, bool is_fixed)
{
    weft_scope *scope = c->call->scope;
    const weft_declaration *declared = &c->bound.draft->interface.formals[position].declared;
    const weft_value *value = c->values[position];
    bool is_real = weft_type_is(declared->type, WEFT_KIND_FLOAT);
    const char *role = weft_format(scope->arena, "'%s'", declared->name);
    weft_type type = weft_value_natural_type(scope, value);
    if (weft_type_is_complex(type) || (!is_real && weft_type_is(type, WEFT_KIND_FLOAT)) ||
        (!weft_value_is_number(value) && weft_value_as_node(scope, value)->shape->rank))
        WEFT_REFUSE(scope->arena, "type mismatch: %s is a scalar of type %s, but is given %s", role,
                    weft_type_name(declared->type), weft_value_describe(scope, value));
    if (!is_fixed && weft_types[declared->type].size == 8 &&
        c->bound.draft->sizes & weft_bit(position))
        is_fixed = !confine_size(c, position);
    if (is_real && weft_value_is_literal(value))
        weft_bind_scalar(&c->bound, position, WEFT_F64,
                         (weft_number){.real = weft_value_real_part(value)});
    else if (is_fixed || (weft_value_is_literal(value) && value->integer <= INT64_MAX))
        weft_bind_scalar(&c->bound, position, WEFT_I64,
                         (weft_number){weft_value_as_int(scope, value, role)});
    else
        c->nodes[position] = weft_value_convert(scope, value, declared->type);
}

static void take_operands(calling *c)
{
    const weft_interface *interface = &c->bound.draft->interface;
    uint64_t fixed = weft_draft_fixed_scalars(c->bound.draft);
    for (int k = 0; k < interface->count; k++) {
        if (!c->values[k])
            continue;
        if (!interface->formals[k].declared.is_buffer) {
            take_scalar(c, k, fixed & weft_bit(k));
            continue;
        }
        const weft_node *node = c->nodes[k] = weft_value_as_node(c->call->scope, c->values[k]);
        if (node->sites)
            WEFT_REFUSE(c->bound.arena, "'%s' is a field, but a kernel takes plain tensors",
                        interface->formals[k].declared.name);
        weft_bind_buffer(&c->bound, k, node->type, node->shape);
    }
}

/* With no declared shape, a result has that of its own operand, or else of the first buffer read.
 */
static void describe_results(calling *c)
{
    const weft_interface *interface = &c->bound.draft->interface;
    const weft_node *first = NULL;
    for (int k = interface->count - 1; k >= 0; k--)
        first = c->nodes[k] && interface->formals[k].declared.is_buffer ? c->nodes[k] : first;
    for (int k = 0; k < interface->count; k++) {
        const weft_declaration *declared = &interface->formals[k].declared;
        if (!(declared->access & WEFT_WRITE))
            continue;
        const weft_node *model = c->nodes[k] ? c->nodes[k] : first;
        if (!declared->shape && !model)
            WEFT_REFUSE(c->bound.arena, "nothing gives the shape of '%s': declare it",
                        declared->name);
        weft_shape shape = declared->shape ? weft_bound_shape(&c->bound, k) : *model->shape;
        weft_shape_extend(c->call->scope, &c->shapes[c->bulk.count], &shape);
        c->bulk.shapes[c->bulk.count] = &c->shapes[c->bulk.count];
        c->bulk.types[c->bulk.count++] = declared->type;
    }
}

static void make_node(void *data)
{
    calling *c = data;
    match_values(c);
    take_operands(c);
    describe_results(c);
    weft_bound_launch(&c->bound);
    int total = c->bound.draft->interface.count, count = 0;
    c->bulk.detail_bytes = sizeof(weft_kernel_details) + (size_t)total * sizeof(weft_number);
    weft_kernel_details *details = weft_allocate(c->bound.arena, 1, c->bulk.detail_bytes);
    *details = (weft_kernel_details){&c->bound.draft->kernel, c->bound.known};
    for (int k = 0; k < total; k++) {
        details->scalars[k] = c->bound.scalars[k];
        if (c->nodes[k])
            c->nodes[count++] = c->nodes[k];
    }
    c->bulk.details = details;
    c->result = weft_node_bulk(&c->call->scope->dag, &c->bulk, count, c->nodes);
}

static const weft_value *call_kernel(const weft_op_call *call)
{
    weft_scope *scope = call->scope;
    const weft_custom *custom = (const weft_custom *)weft_custom_find(scope, call->name)->builtin;
    const weft_kernel_owner *owner = custom->op.data;
    calling c = {call,
                 {.arena = scope->arena, .draft = weft_draft_of(owner->kernel)},
                 .bulk = {WEFT_BULK_KERNEL, .name = custom->name}};
    weft_failure failure;
    if (weft_try(scope->arena, &failure, make_node, &c))
        weft_raise(scope->arena, failure.status, "%s(): %s", call->name, failure.message);
    const weft_node *results[WEFT_MAX_RESULTS] = {0};
    for (int k = 0; k < c.bulk.count; k++)
        results[k] = weft_node_outcome(&scope->dag, c.result, k);
    return c.bulk.count == 1 ? weft_call_return(call, results[0])
                             : weft_value_of_arrays(scope, WEFT_VALUE_TUPLE, c.bulk.count, results);
}

weft_status weft_kernel_register(weft_kernel *kernel, const char *name)
{
    weft_status status = weft_kernel_finish(kernel);
    if (status)
        return status;
    weft_kernel_owner *owner = weft_kernel_owner_of(kernel);
    int results = 0;
    WEFT_EACH (parameter, kernel->parameters)
        results += parameter->access != WEFT_READ;
    weft_failure failure;
    weft_custom_op op = {.data = owner, .release = weft_release};
    weft_builtin function = {.signature = "*tensors", call_kernel};
    if (results < 1 || results > WEFT_MAX_RESULTS)
        status = weft_fail(&failure, WEFT_ERROR_INPUT,
                           "kernel '%s' writes %d buffers, but an op has from 1 to %d results",
                           kernel->name, results, WEFT_MAX_RESULTS);
    if (status ||
        weft_custom_add(owner->context, name ? name : kernel->name, &op, &function, &failure))
        return weft_context_fail(owner->context, &failure);
    weft_retain(owner);
    return WEFT_OK;
}
