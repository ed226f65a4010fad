/* The builder's literals: numbers, strings, types, tuples and slices. */
#include "api/builder.h"
#include "ops/builtin.h"

enum { LONGEST_TUPLE = 1 << 24 };

static const weft_value *make_literal(const weft_build *build, const weft_arguments *operands)
{
    (void)operands;
    weft_arena *arena = &build->graph->arena;
    weft_value *value = WEFT_DUPLICATE(arena, weft_value, build->data, 1);
    if (value->kind == WEFT_VALUE_TYPE && !weft_type_name(value->type))
        WEFT_REFUSE(arena, "%d is not a weft_type", (int)value->type);
    if (value->kind == WEFT_VALUE_STRING) {
        weft_build_require(build, value->string, "a string");
        value->string = weft_format(arena, "%s", value->string);
    }
    return value;
}

static const weft_expr *literal(weft_graph *graph, weft_value value)
{
    return weft_build_run((weft_build){graph, make_literal, .data = &value});
}

const weft_expr *weft_graph_bool(weft_graph *graph, bool value)
{
    return literal(graph, *weft_value_bool(value));
}

const weft_expr *weft_graph_int(weft_graph *graph, int64_t value)
{
    return literal(graph, (weft_value){WEFT_VALUE_INT, .integer = value});
}

const weft_expr *weft_graph_real(weft_graph *graph, double value)
{
    return literal(graph, (weft_value){WEFT_VALUE_FLOAT, .real = value});
}

const weft_expr *weft_graph_complex(weft_graph *graph, double re, double im)
{
    return literal(graph, (weft_value){WEFT_VALUE_COMPLEX, .real = re, .imaginary = im});
}

const weft_expr *weft_graph_string(weft_graph *graph, const char *text)
{
    return literal(graph, (weft_value){WEFT_VALUE_STRING, .string = text});
}

const weft_expr *weft_graph_type(weft_graph *graph, weft_type type)
{
    return literal(graph, (weft_value){WEFT_VALUE_TYPE, .type = type});
}

const weft_expr *weft_graph_none(weft_graph *graph)
{
    return literal(graph, *weft_value_none());
}

const weft_expr *weft_graph_ellipsis(weft_graph *graph)
{
    return literal(graph, *weft_value_ellipsis());
}

static const weft_value *make_tuple(const weft_build *build, const weft_arguments *items)
{
    return weft_value_sequence(&build->graph->scope, WEFT_VALUE_TUPLE, items->count, items->values);
}

const weft_expr *weft_graph_tuple(weft_graph *graph, const weft_expr *const *items, size_t count)
{
    return weft_build_run((weft_build){graph, make_tuple, .operands = items, .count = count});
}

typedef struct integers {
    const int64_t *items;
    size_t count;
} integers;

static const weft_value *make_ints(const weft_build *build, const weft_arguments *operands)
{
    (void)operands;
    const integers *given = build->data;
    if (given->count > LONGEST_TUPLE || (given->count && !given->items))
        WEFT_REFUSE(&build->graph->arena, "the list of %zu integers is %s", given->count,
                    given->items ? "too long" : "NULL");
    return weft_value_of_ints(&build->graph->scope, (int)given->count, given->items);
}

const weft_expr *weft_graph_ints(weft_graph *graph, const int64_t *items, size_t count)
{
    return weft_build_run((weft_build){graph, make_ints, .data = &(integers){items, count}});
}

static const weft_value *make_slice(const weft_build *build, const weft_arguments *parts)
{
    return weft_value_sequence(&build->graph->scope, WEFT_VALUE_SLICE, parts->count, parts->values);
}

static const weft_expr *slice_part(weft_graph *graph, int64_t part)
{
    return part == WEFT_OPEN ? weft_graph_none(graph) : weft_graph_int(graph, part);
}

const weft_expr *weft_graph_slice(weft_graph *graph, int64_t start, int64_t stop, int64_t step)
{
    const weft_expr *parts[] = {slice_part(graph, start), slice_part(graph, stop),
                                slice_part(graph, step)};
    return weft_build_run((weft_build){graph, make_slice, .operands = parts, .count = 3});
}
