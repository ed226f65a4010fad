/* Plans: their ports, their life, and what can be asked of them. */
#include "api/plan.h"

#include <stdlib.h>
#include <string.h>

#include "api/field.h"
#include "api/host_scalars.h"
#include "api/variant.h"
#include "api/watch.h"
#include "ops/ops.h"
#include "runtime/memory.h"
#include "runtime/overlap.h"

enum { REMEMBERED_VARIANTS = 64 };

static void destroy(void *object)
{
    weft_plan *plan = object;
    for (int k = 0; k < WEFT_RESIDENT_VARIANTS; k++)
        weft_release(plan->residents[k]);
    weft_recent_clear(&plan->variants);
    weft_arena_release(&plan->arena);
    weft_release(plan->places);
    weft_release(plan->owner);
    if (plan->holds_context)
        weft_context_release(plan->context);
    free(plan);
}

weft_target weft_plan_target(const weft_context *context)
{
    weft_target target = context->device->target;
    if (!context->vectorize)
        target.vector_bytes = 0;
    return target;
}

typedef struct definition {
    weft_plan *plan;
    void (*define)(weft_plan *plan, const void *data);
    const void *data;
} definition;

static void run_definition(void *data)
{
    definition *d = data;
    d->define(d->plan, d->data);
}

weft_plan *weft_plan_make(weft_context *context, void (*define)(weft_plan *plan, const void *data),
                          const void *data)
{
    weft_failure failure;
    weft_plan *plan = malloc(sizeof *plan);
    if (!plan) {
        weft_out_of_memory(&failure);
        weft_context_fail(context, &failure);
        return NULL;
    }
    *plan =
        (weft_plan){.entry.counted = {1, destroy},
                    .context = context,
                    .target = weft_plan_target(context),
                    .threads = context->threads,
                    .customs = context->customs,
                    .variants = {.capacity = REMEMBERED_VARIANTS, .matches = weft_variant_fits}};
    if (weft_try(&plan->arena, &failure, run_definition, &(definition){plan, define, data})) {
        weft_context_fail(context, &failure);
        destroy(plan);
        return NULL;
    }
    return plan;
}

weft_plan *weft_plan_hand_out(weft_plan *plan)
{
    if (plan) {
        plan->holds_context = true;
        weft_retain(plan->context);
    }
    return plan;
}

void weft_plan_release(weft_plan *plan)
{
    weft_release(plan);
}

/* ---- Ports */

weft_plan_output weft_plan_output_of(weft_scope *scope, const char *name, const weft_value *value)
{
    const weft_node *node = weft_field_narrow(scope, weft_value_as_node(scope, value));
    const weft_sites *sites = node->sites;
    return (weft_plan_output){name, sites ? weft_node_whole(&scope->dag, node, sites) : node,
                              sites};
}

/* Returns the plan's own copy of the name. Of two ports with one name, the first is found. */
static const char *name_port(weft_plan *plan, int port, const char *name)
{
    bool is_output = port >= plan->input_count;
    weft_map *ports = is_output ? &plan->output_ports : &plan->input_ports;
    void **place = weft_map_at(&plan->arena, ports, name, strlen(name));
    if (!*place)
        *place = WEFT_DUPLICATE(&plan->arena, int, &port, 1);
    else if (!is_output)
        WEFT_REFUSE(&plan->arena, "input '%s' is bound twice", name);
    const char *copy = weft_format(&plan->arena, "%s", name);
    WEFT_PUSH(&plan->arena, plan->expected, (weft_expected){copy, is_output, port});
    return copy;
}

/* Only Intel's devices let a kernel choose the size of its sub-groups. */
static void take_points(weft_plan *plan, const weft_point_uses *points)
{
    plan->points = *points;
    int size = points->subgroup_size;
    if (!size || plan->target.shuffles != WEFT_SHUFFLES_INTEL)
        return;
    if (!(plan->target.subgroup_sizes & (unsigned)size))
        WEFT_REFUSE(&plan->arena, "%s has no sub-groups of %d", plan->context->device->name, size);
    plan->target.subgroup_size = size;
}

void weft_plan_set_ports(weft_plan *plan, const weft_scope *scope, int count,
                         const weft_plan_output *outputs)
{
    if (scope->points)
        take_points(plan, scope->points);
    weft_arena *arena = &plan->arena;
    plan->has_lattice = scope->lattices.count;
    plan->input_count = scope->inputs.count;
    weft_input *inputs = WEFT_DUPLICATE(arena, weft_input, scope->inputs.items, plan->input_count);
    for (int k = 0; k < plan->input_count; k++)
        inputs[k].name = name_port(plan, k, inputs[k].name);
    plan->inputs = inputs;

    plan->output_count = count;
    plan->outputs = WEFT_DUPLICATE(arena, weft_plan_output, outputs, count);
    plan->sketches = WEFT_ALLOCATE(arena, weft_tensor, count);
    plan->result_port = -1;
    for (int k = 0; k < count; k++) {
        const weft_node *node = outputs[k].node;
        plan->outputs[k].name = name_port(plan, plan->input_count + k, outputs[k].name);
        weft_failure failure;
        weft_shape shape = weft_plan_output_natural_shape(arena, &outputs[k]);
        if (weft_tensor_sketch(&plan->sketches[k], plan->context, node->type, &shape, &failure))
            WEFT_REFUSE(arena, "output '%s' cannot be stored: %s", outputs[k].name,
                        failure.message);
    }
}

void weft_plan_complete(weft_plan *plan, weft_scope *scope, bool takes_all)
{
    weft_watch_add_checks(plan, scope, takes_all);
    weft_host_scalars_plan(plan, scope);
}

typedef struct built_graph {
    weft_scope *scope;
    weft_counted *owner;
    int count;
    const weft_plan_output *outputs;
} built_graph;

static void define_from_graph(weft_plan *plan, const void *data)
{
    const built_graph *graph = data;
    plan->owner = weft_retain(graph->owner);
    weft_plan_set_ports(plan, graph->scope, graph->count, graph->outputs);
    weft_plan_complete(plan, graph->scope, false);
    if (plan->output_ports.count != (size_t)graph->count)
        WEFT_REFUSE(&plan->arena, "two outputs have the same name");
    if (graph->count == 1)
        plan->result_port = plan->input_count;
}

weft_plan *weft_plan_from_scope(weft_context *context, weft_scope *scope, weft_counted *owner,
                                int count, const weft_plan_output *outputs)
{
    if (weft_context_status(context))
        return NULL;
    built_graph graph = {scope, owner, count, outputs};
    return weft_plan_hand_out(weft_plan_make(context, define_from_graph, &graph));
}

int weft_plan_find_port(const weft_plan *plan, const weft_argument *argument)
{
    if (!argument->name)
        return plan->result_port;
    const weft_map *ports =
        weft_argument_is_output(argument) ? &plan->output_ports : &plan->input_ports;
    const int *port = weft_map_get(ports, argument->name, strlen(argument->name));
    return port ? *port : -1;
}

static bool repeats_input(const weft_argument *arguments, size_t last)
{
    for (size_t k = 0; k < last; k++)
        if (!weft_argument_is_output(&arguments[k]) &&
            !strcmp(arguments[k].name, arguments[last].name))
            return true;
    return false;
}

bool weft_plan_accepts(const weft_plan *plan, const weft_argument *arguments, size_t count)
{
    weft_failure failure;
    if (!plan || weft_arguments_check(plan->context, arguments, count, &failure))
        return false;
    int bound = 0, highest = -1;
    for (size_t k = 0; k < count; k++) {
        if (weft_argument_is_output(&arguments[k]))
            continue;
        int port = weft_plan_find_port(plan, &arguments[k]);
        if (port < 0 || !weft_argument_suits(&arguments[k], &plan->inputs[port]) ||
            (port <= highest && repeats_input(arguments, k)))
            return false;
        highest = port > highest ? port : highest;
        bound++;
    }
    return bound == plan->input_count && weft_uses_are_current(&plan->points);
}

const char *weft_plan_port_name(const weft_plan *plan, int port)
{
    int output = port - plan->input_count;
    return output < 0 ? plan->inputs[port].name : plan->outputs[output].name;
}

void weft_plan_check_output(weft_arena *arena, const weft_plan *plan, int output,
                            const weft_tensor *tensor)
{
    const char *name = plan->outputs[output].name;
    const weft_node *value = plan->outputs[output].node;
    const weft_layout *layout = &tensor->layout;
    const weft_shape *shape = &plan->sketches[output].layout.shape;
    weft_type type = tensor->field ? tensor->field->storage.type : layout->type;
    if (tensor->field)
        weft_field_check_output(arena, &plan->outputs[output], tensor->field);
    else if (!weft_shape_equal(shape, &layout->shape))
        WEFT_REFUSE(arena, "output '%s' has shape %s, but its tensor has shape %s", name,
                    weft_shape_format(arena, shape), weft_shape_format(arena, &layout->shape));
    if (!weft_ops_can_cast(value->type, type))
        WEFT_REFUSE(arena,
                    "output '%s' is %s, which the same_kind rule does not cast to its %s's %s; "
                    "use astype() in the program",
                    name, weft_types[value->type].name, tensor->field ? "field" : "tensor",
                    weft_types[type].name);
    if (weft_may_overlap_itself(layout))
        WEFT_REFUSE(arena, "output '%s' overlaps itself, with shape %s and strides %s", name,
                    weft_shape_format(arena, &layout->shape),
                    weft_format_shape(arena, layout->shape.rank, layout->strides));
}

/* ---- Outputs */

static const weft_tensor *sketch_of(const weft_plan *plan, int output)
{
    return plan && output >= 0 && output < plan->output_count ? &plan->sketches[output] : NULL;
}

int weft_plan_output_count(const weft_plan *plan)
{
    return plan ? plan->output_count : 0;
}

bool weft_plan_result_is_tuple(const weft_plan *plan)
{
    return plan && plan->result_is_tuple;
}

const char *weft_plan_output_name(const weft_plan *plan, int output)
{
    return sketch_of(plan, output) ? plan->outputs[output].name : NULL;
}

weft_type weft_plan_output_type(const weft_plan *plan, int output)
{
    return weft_tensor_type(sketch_of(plan, output));
}

int weft_plan_output_rank(const weft_plan *plan, int output)
{
    return weft_tensor_rank(sketch_of(plan, output));
}

const int64_t *weft_plan_output_shape(const weft_plan *plan, int output)
{
    return weft_tensor_shape(sketch_of(plan, output));
}
