/* The functions that both Python and NumPy have. On Python's numbers alone they are Python's. */
#include <string.h>

#include "ops/builtin.h"
#include "ops/loose.h"
#include "ops/promote.h"
#include "ops/python.h"

static bool are_weak(weft_scope *scope, int count, const weft_value *const *values, bool are_real)
{
    for (int i = 0; i < count; i++)
        if (!weft_value_is_weak(values[i]) ||
            (are_real && weft_type_is_complex(weft_value_natural_type(scope, values[i]))))
            return false;
    return count > 0;
}

/* `name` is NumPy's for the op, which serves where only a run knows an operand. */
static const weft_value *apply(weft_scope *scope, weft_op op, const char *name, const weft_value *a,
                               const weft_value *b)
{
    if (weft_value_is_number(a) && (!b || weft_value_is_number(b)))
        return weft_python_apply(scope, op, a, b);
    return weft_loose_apply(scope, a->is_weak ? a : b, op, a, b)
               ?: weft_python_item(scope, weft_builtin_run(scope, name, b ? 2 : 1,
                                                           (const weft_value *[]){a, b}));
}

static const weft_value *sum(weft_scope *scope, const weft_value *terms)
{
    if (!weft_value_is_sequence(terms) || !are_weak(scope, terms->count, terms->items, false))
        return NULL;
    const weft_value *total = weft_value_int(scope, 0);
    for (int i = 0; i < terms->count; i++)
        total = weft_ops_binary(scope, "+", total, terms->items[i]);
    return total;
}

static bool are_scalars(int count, const weft_value *const *values)
{
    for (int i = 0; i < count; i++)
        if (!weft_value_is_number(values[i]) && (!values[i]->node || values[i]->node->shape->rank))
            return false;
    return count > 1;
}

/* Of other scalars, NumPy's min() or max() would take a second that is an integer for an axis. */
static const weft_value *extreme(weft_scope *scope, const char *name, int count,
                                 const weft_value *const *values)
{
    bool is_listed = count == 1 && weft_value_is_sequence(values[0]), is_min = name[1] == 'i';
    if (is_listed) {
        count = values[0]->count;
        values = values[0]->items;
    }
    bool is_weak = (is_listed || count > 1) && are_weak(scope, count, values, true);
    if (!is_weak && (is_listed || !are_scalars(count, values)))
        return NULL;
    if (!is_weak && count == 2 && weft_value_is_integer(values[1]))
        WEFT_REFUSE(scope->arena,
                    "%s(): its second argument is an axis, and %s has none; to compare two values, "
                    "use %simum()",
                    name, weft_value_describe(scope, values[0]), name);
    const char *function = is_min ? "minimum" : "maximum";
    const weft_value *pair[] = {values[0], NULL};
    for (int i = 1; i < count; i++) {
        pair[1] = values[i];
        pair[0] = is_weak
                      ? apply(scope, is_min ? WEFT_OP_MIN : WEFT_OP_MAX, function, pair[0], pair[1])
                      : weft_builtin_run(scope, function, 2, pair);
    }
    return pair[0];
}

static const weft_value *rounded(weft_scope *scope, const weft_value *number)
{
    if (number->is_weak && number->loose)
        return weft_loose_round(scope, number, WEFT_OP_RINT);
    if (weft_value_natural_type(scope, number) == WEFT_F64)
        number = apply(scope, WEFT_OP_RINT, "rint", number, NULL);
    return weft_python_cast(scope, number, WEFT_I64);
}

const weft_value *weft_python_shortcut(weft_scope *scope, const char *name,
                                       const weft_arguments *arguments)
{
    int count = arguments->count;
    const weft_value *const *values = arguments->values;
    for (int i = 0; arguments->keywords && i < count; i++)
        if (arguments->keywords[i])
            return NULL;
    if (!strcmp(name, "sum") && count == 1)
        return sum(scope, values[0]);
    if (!strcmp(name, "min") || !strcmp(name, "max"))
        return extreme(scope, name, count, values);
    if (!are_weak(scope, count, values, !strcmp(name, "round")))
        return NULL;
    if (!strcmp(name, "abs") && count == 1)
        return apply(scope, WEFT_OP_ABS, "abs", weft_ops_unary(scope, "+", values[0]), NULL);
    if (!strcmp(name, "pow") && count == 2)
        return weft_ops_binary(scope, "**", values[0], values[1]);
    return !strcmp(name, "round") && count == 1 ? rounded(scope, values[0]) : NULL;
}
