/* Graphs: their life, their inputs and plans, and how a failed call becomes poison. */
#include "api/builder.h"

#include <stdlib.h>
#include <string.h>

#include "api/context.h"
#include "api/plan.h"
#include "api/ranks.h"
#include "lattice/lattice.h"
#include "ops/promote.h"

enum { MOST_OPERANDS = 1 << 24 };

static const char out_of_memory[] = "out of memory while building an expression";

static void destroy(void *object)
{
    weft_graph *graph = object;
    weft_arena_release(&graph->arena);
    weft_context_release(graph->context);
    free(graph);
}

weft_graph *weft_graph_new(weft_context *context)
{
    weft_graph *graph = context ? malloc(sizeof *graph) : NULL;
    if (!graph) {
        weft_error_set(context, WEFT_ERROR_MEMORY, out_of_memory);
        return NULL;
    }
    *graph = (weft_graph){
        .counted = {1, destroy},
        .context = weft_context_retain(context),
        .out_of_memory = {graph, .status = WEFT_ERROR_MEMORY, .message = out_of_memory},
    };
    weft_scope_start(&graph->scope, &graph->arena);
    graph->scope.grid = &context->grid;
    return graph;
}

void weft_graph_release(weft_graph *graph)
{
    weft_release(graph);
}

/* ---- Making an expression */

typedef struct attempt {
    const weft_build *build;
    weft_failure failure;
    const weft_expr *result;
} attempt;

void weft_build_require(const weft_build *build, const void *pointer, const char *what)
{
    if (!pointer)
        WEFT_REFUSE(&build->graph->arena, "%s is NULL", what);
}

static void make_value(void *data)
{
    attempt *a = data;
    const weft_build *build = a->build;
    weft_arena *arena = &build->graph->arena;
    if (build->count > MOST_OPERANDS || (build->count && !build->operands))
        WEFT_REFUSE(arena, "the list of %zu expressions is %s", build->count,
                    build->operands ? "too long" : "NULL");
    const weft_value **values = WEFT_ALLOCATE(arena, const weft_value *, build->count);
    const char **keywords = WEFT_ALLOCATE(arena, const char *, build->count);
    for (size_t i = 0; i < build->count; i++) {
        const weft_expr *operand = build->operands[i];
        if (!operand || operand->graph != build->graph)
            WEFT_REFUSE(arena, "an expression %s",
                        operand ? "belongs to another graph" : "is NULL");
        if (!operand->value) {
            a->result = operand;
            return;
        }
        if (operand->keyword && !build->takes_keywords)
            WEFT_REFUSE(arena,
                        "the keyword '%s' can stand only in a function's arguments or a "
                        "plan's outputs",
                        operand->keyword);
        values[i] = operand->value;
        keywords[i] = operand->keyword;
    }
    weft_arguments operands = {(int)build->count, values, keywords};
    weft_expr made = {build->graph, .value = build->make(build, &operands)};
    made.keyword = build->keyword ? weft_format(arena, "%s", build->keyword) : NULL;
    a->result = WEFT_DUPLICATE(arena, weft_expr, &made, 1);
}

static void make_poison(void *data)
{
    attempt *a = data;
    weft_graph *graph = a->build->graph;
    weft_expr poison = {graph, .status = a->failure.status,
                        .message = weft_format(&graph->arena, "%s", a->failure.message)};
    a->result = WEFT_DUPLICATE(&graph->arena, weft_expr, &poison, 1);
}

const weft_expr *weft_build_run(weft_build build)
{
    for (size_t i = 0; !build.graph && build.operands && i < build.count; i++)
        build.graph = build.operands[i] ? build.operands[i]->graph : NULL;
    if (!build.graph)
        return NULL;
    weft_arena *arena = &build.graph->arena;
    attempt a;
    a.build = &build;
    a.result = &build.graph->out_of_memory;
    if (weft_try(arena, &a.failure, make_value, &a))
        weft_try(arena, &a.failure, make_poison, &a);
    return a.result;
}

/* ---- Inputs and plans */

static const weft_value *make_input(const weft_build *build, const weft_arguments *operands)
{
    (void)operands;
    weft_graph *graph = build->graph;
    const weft_argument *argument = build->data;
    weft_failure failure;
    if (weft_arguments_check(graph->context, argument, 1, &failure))
        weft_raise(&graph->arena, failure.status, "%s", failure.message);
    if (weft_argument_is_output(argument))
        WEFT_REFUSE(&graph->arena, "an input is made by WEFT_IN or a scalar's macro; outputs are "
                                   "named in weft_graph_plan()");
    weft_input input = weft_argument_as_input(argument);
    input.name = weft_format(&graph->arena, "%s", input.name);
    void **place = weft_map_at(&graph->arena, &graph->input_names, input.name, strlen(input.name));
    if (*place)
        WEFT_REFUSE(&graph->arena, "the graph has an input '%s' already", input.name);
    *place = graph;
    return weft_storage_add_input(&graph->scope, &input);
}

const weft_expr *weft_graph_input(weft_graph *graph, weft_argument argument)
{
    return weft_build_run((weft_build){graph, make_input, .data = &argument});
}

static const weft_value *make_outputs(const weft_build *build, const weft_arguments *operands)
{
    weft_scope *scope = &build->graph->scope;
    if (!operands->count)
        WEFT_REFUSE(scope->arena, "a plan needs at least one output");
    weft_plan_output *outputs = WEFT_ALLOCATE(scope->arena, weft_plan_output, operands->count);
    for (int i = 0; i < operands->count; i++) {
        const char *name = operands->keywords[i];
        if (!name && operands->count > 1)
            WEFT_REFUSE(scope->arena, "output %d has no name; give it one with weft_keyword()", i);
        outputs[i] = weft_plan_output_of(scope, name ? name : "result", operands->values[i]);
    }
    weft_value list = {WEFT_VALUE_OPAQUE, .string = "a list of outputs", .opaque = outputs};
    return WEFT_DUPLICATE(scope->arena, weft_value, &list, 1);
}

weft_plan *weft_graph_plan(weft_graph *graph, const weft_expr *const *outputs, size_t count)
{
    if (!graph)
        return NULL;
    const weft_expr *list = weft_build_run(
        (weft_build){graph, make_outputs, NULL, outputs, count, .takes_keywords = true});
    weft_plan *plan = NULL;
    if (list->value)
        plan = weft_plan_from_scope(graph->context, &graph->scope, &graph->counted, (int)count,
                                    list->value->opaque);
    else
        weft_error_set(graph->context, list->status, list->message);
    return graph->scope.lattices.count ? weft_on_every_rank(graph->context, plan, 0) : plan;
}

/* ---- Questions */

const char *weft_expr_error(const weft_expr *expr)
{
    return expr ? expr->message : "the expression is NULL";
}

int weft_expr_rank(const weft_expr *expr)
{
    const weft_value *value = expr ? expr->value : NULL;
    if (value && value->node && !value->mask)
        return value->node->shape->rank;
    return value && weft_value_is_number(value) ? 0 : -1;
}

const int64_t *weft_expr_shape(const weft_expr *expr)
{
    return weft_expr_rank(expr) > 0 ? expr->value->node->shape->extents : NULL;
}

weft_type weft_expr_type(const weft_expr *expr)
{
    return weft_expr_rank(expr) < 0 ? WEFT_BOOL
                                    : weft_value_natural_type(&expr->graph->scope, expr->value);
}
