/* Python's operators and subscripts on tuples, lists and strings, and equality of any values. */
#include <string.h>

#include "ops/builtin.h"
#include "ops/python.h"

enum { LONGEST_SEQUENCE = 1 << 22, DEEPEST_COMPARISON = 64 };

static int64_t slice_end(weft_scope *scope, const weft_value *end, int64_t length, bool is_forward,
                         int64_t otherwise)
{
    int64_t at = otherwise;
    if (!weft_value_is_none(end)) {
        at = weft_value_as_int(scope, end, "a slice's bound");
        at += at < 0 ? length : 0;
    }
    return is_forward ? weft_clamp(at, 0, length) : weft_clamp(at, -1, length - 1);
}

weft_range weft_python_slice(weft_scope *scope, const weft_value *slice, int64_t length)
{
    const weft_value *const *items = slice->items;
    int64_t step =
        weft_value_is_none(items[2]) ? 1 : weft_value_as_int(scope, items[2], "a slice's step");
    if (!step)
        WEFT_REFUSE(scope->arena, "a slice's step cannot be zero");
    int64_t start = slice_end(scope, items[0], length, step > 0, step > 0 ? 0 : length);
    int64_t stop = slice_end(scope, items[1], length, step > 0, step > 0 ? length : -1);
    int64_t count = weft_ceil_divide(step > 0 ? stop - start : start - stop, weft_magnitude(step));
    return (weft_range){start, step, weft_greatest(count, 0)};
}

static const weft_value **new_items(weft_scope *scope, int64_t count)
{
    if (count > LONGEST_SEQUENCE)
        WEFT_REFUSE(scope->arena,
                    "a list or string would be longer than the limit of %d; use an array",
                    LONGEST_SEQUENCE);
    return WEFT_ALLOCATE(scope->arena, const weft_value *, count);
}

static const weft_value *sequence_of(weft_scope *scope, weft_value_kind kind, int64_t count,
                                     const weft_value **items)
{
    weft_value sequence = {kind, .count = (int)count, .items = items};
    return WEFT_DUPLICATE(scope->arena, weft_value, &sequence, 1);
}

/* `sequence`, with `removed` members from `at` on replaced by those of `inserted`. */
static const weft_value *splice(weft_scope *scope, const weft_value *sequence, int64_t at,
                                int64_t removed, const weft_value *inserted)
{
    int64_t count = sequence->count - removed + inserted->count, end = at + inserted->count;
    const weft_value **items = new_items(scope, count);
    for (int64_t i = 0; i < count; i++)
        items[i] = i < at    ? sequence->items[i]
                   : i < end ? inserted->items[i - at]
                             : sequence->items[i - end + at + removed];
    return sequence_of(scope, sequence->kind, count, items);
}

static const weft_value *repeat(weft_scope *scope, const weft_value *sequence,
                                const weft_value *times)
{
    int64_t copies = weft_value_as_int(scope, times, "the number of copies");
    int64_t count = sequence->count * weft_clamp(copies, 0, LONGEST_SEQUENCE + 1);
    const weft_value **items = new_items(scope, count);
    for (int64_t i = 0; i < count; i++)
        items[i] = sequence->items[i % sequence->count];
    return sequence_of(scope, sequence->kind, count, items);
}

static const weft_value *join_strings(weft_scope *scope, const char *a, const char *b)
{
    if (strlen(a) + strlen(b) > LONGEST_SEQUENCE)
        WEFT_REFUSE(scope->arena, "a string would be longer than the limit of %d",
                    LONGEST_SEQUENCE);
    return weft_value_string(scope, weft_format(scope->arena, "%s%s", a, b));
}

static bool is_numeric(const weft_value *value)
{
    return weft_value_is_number(value) || value->kind == WEFT_VALUE_ARRAY;
}

typedef struct comparison {
    weft_scope *scope;
    int depth, budget;
} comparison;

static bool are_equal(comparison *c, const weft_value *a, const weft_value *b);

/* The first position at which two sequences differ, or at which one ends. */
static int first_difference(comparison *c, const weft_value *a, const weft_value *b)
{
    c->budget -= a->count;
    if (++c->depth > DEEPEST_COMPARISON || c->budget < 0)
        WEFT_REFUSE(c->scope->arena, "these lists are too large or too deeply nested to compare");
    int i = 0;
    while (i < a->count && i < b->count &&
           (a->items[i] == b->items[i] || are_equal(c, a->items[i], b->items[i])))
        i++;
    c->depth--;
    return i;
}

static bool are_equal(comparison *c, const weft_value *a, const weft_value *b)
{
    weft_type left, right;
    if (is_numeric(a) && is_numeric(b))
        return weft_value_as_truth(c->scope, weft_ops_binary(c->scope, "==", a, b),
                                   "a comparison of members");
    if (a->kind == WEFT_VALUE_TYPE || b->kind == WEFT_VALUE_TYPE)
        return weft_value_names_type(a, &left) && weft_value_names_type(b, &right) && left == right;
    if (a->kind != b->kind)
        return false;
    if (a->kind == WEFT_VALUE_STRING)
        return !strcmp(a->string, b->string);
    return a->count == b->count && first_difference(c, a, b) == a->count && a->type == b->type &&
           a->builtin == b->builtin && a->opaque == b->opaque;
}

static const weft_value *compare(weft_scope *scope, weft_op op, const weft_value *a,
                                 const weft_value *b)
{
    comparison c = {scope, .budget = 4 * LONGEST_SEQUENCE};
    if (op == WEFT_OP_EQ || op == WEFT_OP_NE)
        return weft_value_bool(are_equal(&c, a, b) == (op == WEFT_OP_EQ));
    while (a->kind == b->kind && weft_value_is_sequence(a)) {
        int i = first_difference(&c, a, b);
        if (i == a->count || i == b->count)
            return weft_value_bool(a->count < b->count + (op == WEFT_OP_LE));
        a = a->items[i];
        b = b->items[i];
    }
    if (a->kind == WEFT_VALUE_STRING && b->kind == WEFT_VALUE_STRING)
        return weft_value_bool(strcmp(a->string, b->string) < (op == WEFT_OP_LE));
    if (is_numeric(a) && is_numeric(b))
        return weft_ops_binary(scope, op == WEFT_OP_LE ? "<=" : "<", a, b);
    return NULL;
}

const weft_value *weft_python_combine(weft_scope *scope, weft_op op, const weft_value *a,
                                      const weft_value *b)
{
    if (weft_ops[op].result == WEFT_RESULT_BOOL)
        return compare(scope, op, a, b);
    if (op == WEFT_OP_ADD && a->kind == b->kind && weft_value_is_sequence(a))
        return splice(scope, a, a->count, 0, b);
    if (op == WEFT_OP_ADD && a->kind == b->kind && a->kind == WEFT_VALUE_STRING)
        return join_strings(scope, a->string, b->string);
    if (op == WEFT_OP_MUL && weft_value_is_sequence(a) && weft_value_is_integer(b))
        return repeat(scope, a, b);
    if (op == WEFT_OP_MUL && weft_value_is_sequence(b) && weft_value_is_integer(a))
        return repeat(scope, b, a);
    return NULL;
}

static int64_t member_position(weft_scope *scope, const weft_value *sequence, const weft_value *key)
{
    if (weft_value_is_sequence(key))
        WEFT_REFUSE(scope->arena,
                    "%s takes one integer or slice; to index several axes, make it an "
                    "array with array()",
                    weft_value_describe(scope, sequence));
    int64_t at = weft_value_as_int(scope, key, "the index of a list or tuple");
    if (at < -sequence->count || at >= sequence->count)
        WEFT_REFUSE(scope->arena, "index %lld is out of range for %s", (long long)at,
                    weft_value_describe(scope, sequence));
    return at < 0 ? at + sequence->count : at;
}

const weft_value *weft_python_get_item(weft_scope *scope, const weft_value *sequence,
                                       const weft_value *key)
{
    if (key->kind != WEFT_VALUE_SLICE)
        return sequence->items[member_position(scope, sequence, key)];
    weft_range range = weft_python_slice(scope, key, sequence->count);
    const weft_value **items = new_items(scope, range.count);
    for (int64_t i = 0; i < range.count; i++)
        items[i] = sequence->items[range.start + i * range.step];
    return sequence_of(scope, sequence->kind, range.count, items);
}

const weft_value *weft_python_set_item(weft_scope *scope, const weft_value *list,
                                       const weft_value *key, const weft_value *item)
{
    if (key->kind != WEFT_VALUE_SLICE)
        return splice(scope, list, member_position(scope, list, key), 1,
                      &(weft_value){.count = 1, .items = &item});
    weft_range range = weft_python_slice(scope, key, list->count);
    item = weft_value_as_sequence(scope, item, "what is assigned to a list's slice");
    if (range.step == 1)
        return splice(scope, list, range.start, range.count, item);
    if (item->count != range.count)
        WEFT_REFUSE(scope->arena, "cannot assign %d values to a stepped slice of %lld", item->count,
                    (long long)range.count);
    const weft_value **items =
        WEFT_DUPLICATE(scope->arena, const weft_value *, list->items, list->count);
    for (int i = 0; i < item->count; i++)
        items[range.start + i * range.step] = item->items[i];
    return sequence_of(scope, list->kind, list->count, items);
}

const weft_value *weft_python_overwrite(weft_scope *scope, const weft_value *list,
                                        const weft_value *key, const weft_value *item)
{
    if (key->kind == WEFT_VALUE_SLICE)
        return weft_python_set_item(scope, list, key, item);
    ((const weft_value **)list->items)[member_position(scope, list, key)] = item;
    return list;
}
