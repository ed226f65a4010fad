/* Arrays from Python's numbers and nested sequences. */
#include <inttypes.h>
#include <math.h>

#include "base/integer.h"
#include "ops/array.h"
#include "ops/known.h"
#include "ops/loose.h"
#include "ops/promote.h"

/* Lists can share their members, so a short program can describe an enormous one. */
enum { MOST_LEAVES = 1 << 24 };

/* A nested sequence, flattened down to the members that are not sequences. */
typedef struct nest {
    weft_scope *scope;
    weft_shape shape;
    WEFT_LIST(const weft_value *) leaves;
    bool is_literal;
} nest;

static const weft_shape *leaf_shape(weft_scope *scope, const weft_value *value)
{
    static const weft_shape scalar = {0};
    if (value->mask)
        WEFT_REFUSE(scope->arena,
                    "the shape of x[mask] depends on data, so it serves only in "
                    "x[mask] = f(y[mask]); use where(mask, x, fill) or a reduction's where=mask");
    if (value->kind != WEFT_VALUE_ARRAY && !weft_value_is_number(value))
        WEFT_REFUSE(scope->arena, "expected an array or a number, but got %s",
                    weft_value_describe(scope, value));
    return value->node ? value->node->shape : &scalar;
}

int64_t weft_value_length(weft_scope *scope, const weft_value *array)
{
    return leaf_shape(scope, array)->extents[0];
}

static _Noreturn void refuse_ragged(const nest *nest, const weft_value *member, int depth)
{
    weft_arena *arena = nest->scope->arena;
    WEFT_REFUSE(arena, "a ragged list is not an array: it holds %s where shape %s is expected",
                weft_value_describe(nest->scope, member),
                weft_format_shape(arena, nest->shape.rank - depth, nest->shape.extents + depth));
}

static void collect(nest *nest, const weft_value *value, int depth, int *budget)
{
    const weft_shape *shape = &nest->shape;
    if (--*budget < 0)
        WEFT_REFUSE(nest->scope->arena, "a list of more than %d members is too long to be an array",
                    MOST_LEAVES);
    if (weft_value_is_sequence(value)) {
        if (depth == shape->rank || value->count != shape->extents[depth])
            refuse_ragged(nest, value, depth);
        for (int i = 0; i < value->count; i++)
            collect(nest, value->items[i], depth + 1, budget);
        return;
    }
    weft_shape rest = weft_shape_between(shape, depth, shape->rank);
    if (!weft_shape_equal(leaf_shape(nest->scope, value), &rest))
        refuse_ragged(nest, value, depth);
    nest->is_literal &= !value->node;
    WEFT_PUSH(nest->scope->arena, nest->leaves, value);
}

static nest flatten(weft_scope *scope, const weft_value *sequence)
{
    nest nest = {.scope = scope, .is_literal = true};
    const weft_value *first = sequence;
    for (; weft_value_is_sequence(first) && first->count; first = first->items[0])
        weft_shape_append(scope, &nest.shape, first->count);
    if (weft_value_is_sequence(first))
        weft_shape_append(scope, &nest.shape, 0);
    else
        weft_shape_extend(scope, &nest.shape, leaf_shape(scope, first));
    int budget = MOST_LEAVES;
    collect(&nest, sequence, 0, &budget);
    return nest;
}

weft_type weft_value_natural_type(weft_scope *scope, const weft_value *value)
{
    if (weft_value_is_sequence(value)) {
        nest nest = flatten(scope, value);
        weft_type type = nest.leaves.count ? WEFT_BOOL : WEFT_F64;
        weft_promotion leaves = {0};
        WEFT_EACH (leaf, nest.leaves)
            type = weft_promotion_add(&leaves, weft_value_natural_type(scope, *leaf),
                                      (*leaf)->node && (*leaf)->node->has_field_data);
        return type;
    }
    leaf_shape(scope, value);
    switch (value->kind) {
    case WEFT_VALUE_BOOL: return WEFT_BOOL;
    case WEFT_VALUE_INT: return value->integer > INT64_MAX ? WEFT_U64 : WEFT_I64;
    case WEFT_VALUE_FLOAT: return WEFT_F64;
    case WEFT_VALUE_COMPLEX: return WEFT_C128;
    default: return value->node->type;
    }
}

static const char *number_text(weft_scope *scope, const weft_value *number)
{
    weft_integer magnitude = number->integer < 0 ? -number->integer : number->integer;
    if (!weft_value_is_integer(number) || magnitude > UINT64_MAX)
        return weft_format(scope->arena, "%.20g", weft_value_real_part(number));
    return weft_format(scope->arena, "%s%" PRIu64, number->integer < 0 ? "-" : "",
                       (uint64_t)magnitude);
}

static weft_number fitting_integer(weft_scope *scope, const weft_value *number, weft_type type)
{
    weft_integer integer = number->integer;
    bool is_huge = !(fabs(weft_value_real_part(number)) < 0x1p100);
    if (number->kind == WEFT_VALUE_FLOAT && !is_huge)
        integer = (weft_integer)number->real;
    if (is_huge || integer < weft_integer_lowest(type) || integer > weft_integer_highest(type))
        WEFT_REFUSE(scope->arena,
                    "%s is out of bounds for %s, which holds %" PRId64 " to %" PRIu64
                    "; use a wider type, as with astype()",
                    number_text(scope, number), weft_type_name(type),
                    (int64_t)weft_integer_lowest(type), (uint64_t)weft_integer_highest(type));
    return (weft_number){.integer = (int64_t)integer};
}

/* The real or imaginary part of a Python number, as a value of the real `type`. */
static weft_number literal_part(weft_scope *scope, const weft_value *number, weft_type type,
                                int part)
{
    double real = part ? number->imaginary : weft_value_real_part(number);
    if (type == WEFT_BOOL)
        return (weft_number){.integer = real != 0 || number->imaginary != 0};
    if (weft_type_is(type, WEFT_KIND_INTEGER))
        return fitting_integer(scope, number, type);
    return weft_number_cast((weft_number){.real = real}, WEFT_F64, type);
}

static void check_not_complex(weft_scope *scope, const weft_value *number, weft_type type)
{
    if (number->kind == WEFT_VALUE_COMPLEX && weft_type_is(type, WEFT_KIND_NUMBER))
        WEFT_REFUSE(scope->arena, "a complex number cannot become %s; take its .real or its abs()",
                    weft_type_name(type));
}

static const weft_node *literal_table(weft_scope *scope, const weft_value *const *numbers,
                                      const weft_shape *shape, weft_type type)
{
    int64_t count = weft_shape_size(shape);
    weft_type real = weft_types[type].part;
    const weft_node *parts[2] = {0};
    for (int part = 0; part <= weft_type_is_complex(type); part++) {
        weft_number *table = WEFT_ALLOCATE(scope->arena, weft_number, count);
        for (int64_t i = 0; i < count; i++) {
            check_not_complex(scope, numbers[i], type);
            table[i] = literal_part(scope, numbers[i], real, part);
        }
        parts[part] = count == 1 ? weft_node_constant(&scope->dag, real, shape, table[0])
                                 : weft_node_table(&scope->dag, real, shape, table);
    }
    return parts[1] ? weft_node_complex(&scope->dag, parts[0], parts[1]) : parts[0];
}

static const weft_node *convert_sequence(weft_scope *scope, const weft_value *value, weft_type type)
{
    nest nest = flatten(scope, value);
    if (!weft_shape_size(&nest.shape))
        return weft_array_full(scope, type, &nest.shape, 0);
    if (nest.is_literal)
        return literal_table(scope, nest.leaves.items, &nest.shape, type);
    const weft_node **members = WEFT_ALLOCATE(scope->arena, const weft_node *, value->count);
    for (int i = 0; i < value->count; i++)
        members[i] = weft_array_expand(scope, weft_value_convert(scope, value->items[i], type), 1);
    return weft_array_concatenate(scope, value->count, members, 0);
}

const weft_node *weft_value_convert(weft_scope *scope, const weft_value *value, weft_type type)
{
    if (weft_value_is_sequence(value))
        return convert_sequence(scope, value, type);
    const weft_shape *shape = leaf_shape(scope, value);
    if (!value->node)
        return literal_table(scope, &value, shape, type);
    check_not_complex(scope, value, type);
    if (value->loose)
        return weft_loose_convert(scope, value, type);
    bool narrows = weft_type_is(type, WEFT_KIND_INTEGER) && type != WEFT_I64;
    if (narrows && value->is_weak && value->node->type == WEFT_I64)
        return weft_loose_narrow(scope, value->node, type);
    if (narrows && value->kind == WEFT_VALUE_INT) {
        fitting_integer(scope, value, type);
        weft_known_confine(scope, value->node, (int64_t)weft_integer_lowest(type),
                           type == WEFT_U64 ? INT64_MAX : (int64_t)weft_integer_highest(type));
    }
    return weft_array_cast(scope, value->node, type);
}

const weft_node *weft_value_as_node(weft_scope *scope, const weft_value *value)
{
    return weft_value_convert(scope, value, weft_value_natural_type(scope, value));
}
