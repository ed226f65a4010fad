/* The built-ins that are Python's and not NumPy's: those that make and walk sequences. */
#include <limits.h>
#include <string.h>

#include "base/integer.h"
#include "lang/evaluator.h"
#include "ops/custom.h"
#include "ops/python.h"

typedef const weft_value *python_function(weft_evaluator *evaluator, int count,
                                          const weft_value *const *values);

typedef struct python_builtin {
    weft_object object;
    const char *name;
    python_function *function;
    int least, most;            /* arguments */
    const char *second_keyword; /* the only keyword that it takes, if any */
    /* In place of those four, for one that reads its own keywords. */
    const weft_value *(*call)(weft_evaluator *evaluator, const weft_arguments *arguments);
} python_builtin;

static const char range_mark[] = "a range";

bool weft_python_is_range(const weft_value *value)
{
    return value->kind == WEFT_VALUE_LIST && value->string == range_mark;
}

static const weft_value *python_range(weft_evaluator *evaluator, int count,
                                      const weft_value *const *values)
{
    int64_t bounds[3] = {0, 0, 1};
    for (int at = 0; at < count; at++)
        bounds[count == 1 ? 1 : at] =
            weft_value_as_int(evaluator->scope, values[at], "an argument of range()");
    weft_integer start = bounds[0], stop = bounds[1], step = bounds[2];
    if (!step)
        WEFT_REFUSE(evaluator->arena, "the step of range() cannot be 0");
    weft_integer length = (stop - start + step + (step > 0 ? -1 : 1)) / step;
    if (length < 0)
        length = 0;
    weft_evaluator_spend(evaluator, length < INT_MAX ? (int64_t)length : INT_MAX);

    const weft_value **items = WEFT_ALLOCATE(evaluator->arena, const weft_value *, (size_t)length);
    for (int at = 0; at < length; at++)
        items[at] = weft_value_int(evaluator->scope, start + at * step);
    weft_value range = {
        .kind = WEFT_VALUE_LIST, .string = range_mark, .count = (int)length, .items = items};
    return WEFT_DUPLICATE(evaluator->arena, weft_value, &range, 1);
}

static const weft_value *python_len(weft_evaluator *evaluator, int count,
                                    const weft_value *const *values)
{
    (void)count;
    const weft_value *value = values[0];
    if (weft_value_is_sequence(value))
        return weft_value_int(evaluator->scope, value->count);
    if (value->kind != WEFT_VALUE_ARRAY || !value->node->shape->rank)
        WEFT_REFUSE(evaluator->arena,
                    "len() needs a tuple, a list or an array with an axis, not %s",
                    weft_value_describe(evaluator->scope, value));
    return weft_value_int(evaluator->scope, weft_value_length(evaluator->scope, value));
}

static const weft_value *python_list(weft_evaluator *evaluator, int count,
                                     const weft_value *const *values)
{
    return count ? weft_collect_as(evaluator, WEFT_VALUE_LIST, values[0])
                 : weft_value_sequence(evaluator->scope, WEFT_VALUE_LIST, 0, NULL);
}

static const weft_value *python_tuple(weft_evaluator *evaluator, int count,
                                      const weft_value *const *values)
{
    const weft_value *list = python_list(evaluator, count, values);
    return weft_value_sequence(evaluator->scope, WEFT_VALUE_TUPLE, list->count, list->items);
}

static const weft_value *python_slice(weft_evaluator *evaluator, int count,
                                      const weft_value *const *values)
{
    const weft_value *bounds[3] = {weft_value_none(), weft_value_none(), weft_value_none()};
    for (int at = 0; at < count; at++)
        bounds[count == 1 ? 1 : at] = values[at];
    return weft_value_sequence(evaluator->scope, WEFT_VALUE_SLICE, 3, bounds);
}

static const weft_value *python_reversed(weft_evaluator *evaluator, int count,
                                         const weft_value *const *values)
{
    (void)count;
    weft_value_list items = weft_collect(evaluator, values[0]), reversed = {0};
    while (items.count)
        WEFT_PUSH(evaluator->arena, reversed, items.items[--items.count]);
    return weft_iterator_over(evaluator, reversed);
}

static const weft_value *python_enumerate(weft_evaluator *evaluator, int count,
                                          const weft_value *const *values)
{
    weft_scope *scope = evaluator->scope;
    weft_integer number =
        count == 2 ? weft_value_as_int(scope, values[1], "the start of enumerate()") : 0;
    weft_value_list items = weft_collect(evaluator, values[0]);
    WEFT_EACH (item, items) {
        const weft_value *pair[] = {weft_value_int(scope, number++), *item};
        *item = weft_value_sequence(scope, WEFT_VALUE_TUPLE, 2, pair);
    }
    return weft_iterator_over(evaluator, items);
}

static const weft_value *python_zip(weft_evaluator *evaluator, int count,
                                    const weft_value *const *values)
{
    weft_iterator **iterators = WEFT_ALLOCATE(evaluator->arena, weft_iterator *, (size_t)count);
    const weft_value **row = WEFT_ALLOCATE(evaluator->arena, const weft_value *, (size_t)count);
    for (int at = 0; at < count; at++)
        iterators[at] = weft_iterate(evaluator, values[at]);
    for (weft_value_list rows = {0};;) {
        int filled = 0;
        while (filled < count && (row[filled] = weft_iterator_next(evaluator, iterators[filled])))
            filled++;
        if (!count || filled < count)
            return weft_iterator_over(evaluator, rows);
        WEFT_PUSH(evaluator->arena, rows,
                  weft_value_sequence(evaluator->scope, WEFT_VALUE_TUPLE, count, row));
    }
}

static const weft_value *python_sum(weft_evaluator *evaluator, int count,
                                    const weft_value *const *values)
{
    const weft_value *total = count == 2 ? values[1] : weft_value_int(evaluator->scope, 0);
    weft_iterator *terms = weft_iterate(evaluator, values[0]);
    for (const weft_value *term; (term = weft_iterator_next(evaluator, terms));)
        total = weft_ops_binary(evaluator->scope, "+", total, term);
    return total;
}

/* A plain scalar as a weak number. */
static const weft_value *python_number(weft_evaluator *evaluator, int count,
                                       const weft_value *const *values)
{
    (void)count;
    const weft_node *node = values[0]->node;
    return node && !node->shape->rank && !node->sites
               ? weft_python_item(evaluator->scope, values[0])
               : values[0];
}

static const weft_value *call(weft_evaluator *evaluator, const python_builtin *builtin,
                              const weft_arguments *arguments)
{
    int count = arguments->count;
    for (int at = 0; at < count; at++) {
        const char *keyword = arguments->keywords[at];
        if (keyword &&
            (at != 1 || !builtin->second_keyword || strcmp(keyword, builtin->second_keyword) != 0))
            WEFT_REFUSE(evaluator->arena, "%s() does not take the keyword '%s' here", builtin->name,
                        keyword);
    }
    if (count < builtin->least || count > builtin->most) {
        int bound = count < builtin->least ? builtin->least : builtin->most;
        WEFT_REFUSE(evaluator->arena, "%s() takes at %s %d argument%s, but got %d", builtin->name,
                    count < bound ? "least" : "most", bound, bound == 1 ? "" : "s", count);
    }
    return builtin->function(evaluator, count, arguments->values);
}

typedef struct combiner {
    weft_evaluator *evaluator;
    const weft_value *function;
} combiner;

static const weft_value *combine(void *data, const weft_value *a, const weft_value *b)
{
    const combiner *c = data;
    int position = c->evaluator->source->position;
    const weft_value *result =
        weft_call(c->evaluator, c->function,
                  &(weft_arguments){2, (const weft_value *[]){a, b}, (const char *[]){NULL, NULL}});
    c->evaluator->source->position = position;
    return result;
}

static const weft_value *call_reduce(weft_evaluator *evaluator, const weft_arguments *arguments)
{
    if (!arguments->count || arguments->keywords[0] ||
        (arguments->values[0]->kind != WEFT_VALUE_OPAQUE &&
         arguments->values[0]->kind != WEFT_VALUE_BUILTIN))
        WEFT_REFUSE(evaluator->arena, "reduce() needs a function first, as in "
                                      "reduce(lambda a, b: a + b, x, 0, axis=0)");
    weft_arguments rest = {arguments->count - 1, arguments->values + 1, arguments->keywords + 1};
    return weft_custom_reduce(evaluator->scope, combine,
                              &(combiner){evaluator, arguments->values[0]}, &rest);
}

/* It adds up a list's arrays one by one, and is otherwise the language's sum(). */
static const weft_value *call_jit_sum(weft_evaluator *evaluator, const weft_arguments *arguments)
{
    bool is_pythons = arguments->count && weft_value_is_sequence(arguments->values[0]);
    for (int at = 0; at < arguments->count; at++)
        is_pythons &= !arguments->keywords[at] || !strcmp(arguments->keywords[at], "start");
    return is_pythons ? weft_python_sum(evaluator, arguments)
                      : weft_call(evaluator, weft_ops_find(evaluator->scope, "sum"), arguments);
}

static const python_builtin builtins[] = {
    {WEFT_OBJECT_PYTHON_BUILTIN, "range", python_range, 1, .most = 3},
    {WEFT_OBJECT_PYTHON_BUILTIN, "len", python_len, 1, .most = 1},
    {WEFT_OBJECT_PYTHON_BUILTIN, "list", python_list, 0, .most = 1},
    {WEFT_OBJECT_PYTHON_BUILTIN, "tuple", python_tuple, 0, .most = 1},
    {WEFT_OBJECT_PYTHON_BUILTIN, "slice", python_slice, 1, .most = 3},
    {WEFT_OBJECT_PYTHON_BUILTIN, "reversed", python_reversed, 1, .most = 1},
    {WEFT_OBJECT_PYTHON_BUILTIN, "enumerate", python_enumerate, 1, 2, .second_keyword = "start"},
    {WEFT_OBJECT_PYTHON_BUILTIN, "zip", python_zip, 0, .most = INT_MAX},
    {WEFT_OBJECT_PYTHON_BUILTIN, "reduce", .call = call_reduce},
    /* What weft.jit writes for Python's own sum(), and around a function of `math`. The underscore
     * keeps them out of the language's list of names. */
    {WEFT_OBJECT_PYTHON_BUILTIN, "_python_sum", .call = call_jit_sum},
    {WEFT_OBJECT_PYTHON_BUILTIN, "_python_number", python_number, 1, .most = 1},
};

const char *weft_python_name(int position)
{
    return position < WEFT_LENGTH(builtins) && *builtins[position].name != '_'
               ? builtins[position].name
               : NULL;
}

const weft_value *weft_python_find(weft_arena *arena, const char *name)
{
    for (int row = 0; row < WEFT_LENGTH(builtins); row++)
        if (!strcmp(name, builtins[row].name))
            return weft_object_value(arena, &builtins[row].object, "a function");
    return NULL;
}

const weft_value *weft_python_call(weft_evaluator *evaluator, const weft_value *callee,
                                   const weft_arguments *arguments)
{
    const python_builtin *builtin = callee->opaque;
    return builtin->call ? builtin->call(evaluator, arguments)
                         : call(evaluator, builtin, arguments);
}

const weft_value *weft_python_sum(weft_evaluator *evaluator, const weft_arguments *arguments)
{
    static const python_builtin sum = {WEFT_OBJECT_PYTHON_BUILTIN, "sum", python_sum, 1, 2,
                                       .second_keyword = "start"};
    return call(evaluator, &sum, arguments);
}
