/* The reducers: what a fold keeps, how it takes in an element, and how two folds merge. */
#include "ops/compose.h"
#include "ops/promote.h"

/* Up to two complex terms and an index, laid out as real ones. */
typedef struct parts {
    int count;
    term items[WEFT_MAX_STATE];
} parts;

static parts split(term first, term second)
{
    parts result = {0};
    term terms[] = {first, second};
    for (int i = 0; i < 2 && terms[i]; i++) {
        result.items[result.count++] = weft_array_real(terms[i]);
        if (weft_type_is_complex(terms[i]->type))
            result.items[result.count++] = im(terms[i]);
    }
    return result;
}

static void store(term *members, term first, term second)
{
    parts all = split(first, second);
    for (int i = 0; i < all.count; i++)
        members[i] = all.items[i];
}

/* The next parameter of a reducer, which takes two numbers if it is complex. */
static term parameter(weft_scope *s, int *number, weft_type type)
{
    weft_type part = weft_types[type].part;
    term real = weft_node_parameter(&s->dag, (*number)++, part);
    return part == type ? real : pair(s, real, weft_node_parameter(&s->dag, (*number)++, part));
}

static term reduce(weft_scope *s, const weft_reducer *reducer, weft_axes axes, term first,
                   term second)
{
    parts operands = split(first, second);
    return weft_node_reduce(&s->dag, reducer, axes, operands.count, operands.items);
}

static term first_result(weft_scope *s, term fold, weft_type type)
{
    term real = weft_node_result(&s->dag, fold, 0);
    return weft_type_is_complex(type) ? pair(s, real, weft_node_result(&s->dag, fold, 1)) : real;
}

const weft_node *weft_array_identity(weft_scope *scope, weft_op op, weft_type type)
{
    static const weft_shape scalar = {0};
    if (op == WEFT_OP_ADD || op == WEFT_OP_MUL)
        return weft_array_full(scope, type, &scalar, op == WEFT_OP_MUL);
    weft_type part = weft_types[type].part;
    weft_number end = op == WEFT_OP_MAX ? weft_number_lowest(part) : weft_number_highest(part);
    term real = weft_node_constant(&scope->dag, part, &scalar, end);
    return part == type ? real : pair(scope, real, real);
}

/* Whether `a` is strictly the better extreme. A NaN beats every number, and nothing beats a NaN. */
static term beats(weft_scope *s, weft_op op, term a, term b)
{
    term low = op == WEFT_OP_MAX ? b : a, high = op == WEFT_OP_MAX ? a : b;
    if (weft_type_is(a->type, WEFT_KIND_BITS))
        return below(s, low, high);
    return both(s, untrue(s, at_most(s, high, low)), equal(s, b, b));
}

/* Folds pairs of a value and its position. The identity's position, 0, survives only if no element
 * beats the identity, and then the first element is indeed the answer. */
static term fold_with_position(weft_scope *s, weft_op op, term a, weft_axes axes)
{
    weft_type counter = weft_shape_count(a->shape, axes) <= INT32_MAX ? WEFT_I32 : WEFT_I64;
    int next = 0;
    term best = parameter(s, &next, a->type), best_at = parameter(s, &next, counter);
    weft_reducer reducer = {op == WEFT_OP_MAX ? "argmax" : "argmin", .count = next, .exact = true};
    term other = parameter(s, &next, a->type), other_at = parameter(s, &next, counter);
    store(reducer.identity, weft_array_identity(s, op, a->type), like(s, best_at, 0));

    term wins = beats(s, op, other, best);
    store(reducer.step, choose(s, wins, other, best), choose(s, wins, other_at, best_at));
    term ties_earlier = both(s, untrue(s, beats(s, op, best, other)), below(s, other_at, best_at));
    wins = either(s, wins, ties_earlier);
    store(reducer.merge, choose(s, wins, other, best), choose(s, wins, other_at, best_at));

    return reduce(s, &reducer, axes, a, weft_array_count(s, counter, a->shape, axes));
}

/* The bits of an int32 that are left beside a bool or an integer and its sign. */
static int spare_bits(weft_type type)
{
    if (!weft_type_is(type, WEFT_KIND_BITS) || weft_types[type].size > 2)
        return 0;
    return 31 - (type == WEFT_BOOL ? 1 : 8 * weft_types[type].size);
}

static bool count_fits_beside(term a, weft_axes axes)
{
    return spare_bits(a->type) && weft_shape_count(a->shape, axes) <= 1 << spare_bits(a->type);
}

/* A narrow integer and its position share one word, the position in the spare bits and
 * counting down for a maximum. The first extreme element then has the extreme word. */
static term locate_in_words(weft_scope *s, weft_op op, term a, weft_axes axes)
{
    int shift = spare_bits(a->type), low_bits = (1 << shift) - 1,
        reversal = op == WEFT_OP_MAX ? low_bits : 0;
    term position = weft_array_count(s, WEFT_I32, a->shape, axes);
    term value = weft_array_cast(s, a, WEFT_I32);
    term words = either(s, combine(s, WEFT_OP_SHL, value, like(s, value, shift)),
                        combine(s, WEFT_OP_XOR, position, like(s, position, reversal)));
    term best = weft_array_fold(s, op, words, axes);
    return both(s, combine(s, WEFT_OP_XOR, best, like(s, best, reversal)), like(s, best, low_bits));
}

/* Whether the result is empty, or each of its elements folds nothing. */
static bool is_trivial(term a)
{
    return !weft_shape_size(a->shape);
}

static term identity_without(weft_scope *s, weft_op op, weft_type type, term a, weft_axes axes)
{
    weft_shape shape = weft_shape_without(a->shape, axes);
    return weft_array_broadcast(s, weft_array_identity(s, op, type), &shape);
}

const weft_node *weft_array_locate(weft_scope *scope, weft_op op, const weft_node *a,
                                   weft_axes axes)
{
    if (is_trivial(a) || weft_shape_count(a->shape, axes) == 1)
        return identity_without(scope, WEFT_OP_ADD, WEFT_I64, a, axes);
    if (count_fits_beside(a, axes))
        return weft_array_cast(scope, locate_in_words(scope, op, a, axes), WEFT_I64);
    a = weft_array_cast(scope, a, spare_bits(a->type) ? WEFT_I32 : weft_types[a->type].computed);
    term fold = fold_with_position(scope, op, a, axes);
    term position = weft_node_result(&scope->dag, fold, (int)fold->reducer->count - 1);
    return weft_array_cast(scope, position, WEFT_I64);
}

static const char *fold_name(weft_op op, weft_type type)
{
    if (type == WEFT_BOOL)
        return op == WEFT_OP_ADD || op == WEFT_OP_MAX ? "any" : "all";
    return op == WEFT_OP_ADD ? "sum" : op == WEFT_OP_MUL ? "prod" : weft_ops[op].name;
}

/* A constant whose zeros a contraction drops has at most this many elements. */
enum { SMALL_CONSTANT = 256 };

static term beneath_views(term a)
{
    while (a->kind == WEFT_NODE_VIEW || (a->kind == WEFT_NODE_MAP && a->count == 1))
        a = a->operands[0];
    return a;
}

static bool is_small_constant(term a)
{
    if (a->kind == WEFT_NODE_COMPLEX)
        return is_small_constant(re(a)) && is_small_constant(im(a));
    a = a->kind == WEFT_NODE_VIEW ? a->operands[0] : a;
    return a->kind == WEFT_NODE_CONSTANT ||
           (a->kind == WEFT_NODE_TABLE && weft_shape_size(a->shape) <= SMALL_CONSTANT);
}

/* How well a factor suits the second place: a constant best, and then plain data. */
static int plainness(term a)
{
    weft_node_kind kind = beneath_views(weft_array_real(a))->kind;
    return is_small_constant(a) ? 2 : kind != WEFT_NODE_MAP && kind != WEFT_NODE_RESULT;
}

static term add_real_product(weft_scope *s, term a, term b, term sum, bool drops_zeros)
{
    term added = weft_node_add_product(&s->dag, a, b, sum);
    return drops_zeros ? choose(s, equal(s, b, like(s, b, 0)), sum, added) : added;
}

/* Both parts take the terms with b's real part first. So the sums for i * a are those for a,
 * swapped and negated, and a kernel that wants both computes one. */
static term add_product(weft_scope *s, term a, term b, term sum, bool drops_zeros)
{
    if (!weft_type_is_complex(a->type))
        return add_real_product(s, a, b, sum, drops_zeros);
    term real = add_real_product(s, re(a), re(b), re(sum), drops_zeros);
    term imaginary = add_real_product(s, im(a), re(b), im(sum), drops_zeros);
    term negated = weft_node_map(&s->dag, WEFT_OP_NEG, im(a), NULL, NULL);
    return pair(s, add_real_product(s, negated, im(b), real, drops_zeros),
                add_real_product(s, re(a), im(b), imaginary, drops_zeros));
}

/* Folds `a` by `op`, or if there is a `factor`, adds up their products. */
static term fold_values(weft_scope *s, weft_op op, term a, term factor, weft_axes axes)
{
    bool is_extreme = op == WEFT_OP_MIN || op == WEFT_OP_MAX;
    if (is_extreme && weft_type_is_complex(a->type))
        return first_result(s, fold_with_position(s, op, a, axes), a->type);
    int next = 0;
    term state = parameter(s, &next, a->type);
    weft_reducer reducer = {factor ? "dot" : fold_name(op, a->type), .count = next,
                            .exact = is_extreme || weft_type_is(a->type, WEFT_KIND_BITS)};
    term element = parameter(s, &next, a->type), merged = combine(s, op, state, element);
    store(reducer.identity, weft_array_identity(s, op, a->type), NULL);
    store(reducer.merge, merged, NULL);
    bool drops_zeros =
        factor && is_small_constant(factor) && weft_shape_count(a->shape, axes) <= SMALL_CONSTANT;
    term step =
        factor ? add_product(s, element, parameter(s, &next, a->type), state, drops_zeros) : merged;
    store(reducer.step, step, NULL);
    return first_result(s, reduce(s, &reducer, axes, a, factor), a->type);
}

/* A sum of widened bools or small integers has twice the lanes where 32 bits cannot overflow. */
static term working_form(weft_scope *s, weft_op op, term a, weft_axes axes)
{
    bool is_widened = a->kind == WEFT_NODE_MAP && a->op == WEFT_OP_CAST &&
                      (a->type == WEFT_I64 || a->type == WEFT_U64);
    if (op == WEFT_OP_ADD && is_widened && count_fits_beside(a->operands[0], axes))
        return weft_array_cast(s, a->operands[0], WEFT_I32);
    return weft_array_cast(s, a, weft_types[a->type].computed);
}

const weft_node *weft_array_fold(weft_scope *scope, weft_op op, const weft_node *a, weft_axes axes)
{
    if (is_trivial(a))
        return identity_without(scope, op, a->type, a, axes);
    /* NumPy's sums start from +0, so that none is -0. */
    if (!axes)
        return op == WEFT_OP_ADD ? plus(scope, like(scope, a, 0), a) : a;
    term folded = fold_values(scope, op, working_form(scope, op, a, axes), NULL, axes);
    return weft_array_cast(scope, folded, a->type);
}

const weft_node *weft_array_fold_products(weft_scope *scope, const weft_node *a, const weft_node *b,
                                          weft_axes axes)
{
    if (!axes)
        return times(scope, a, b);
    if (is_trivial(a) || weft_type_is(a->type, WEFT_KIND_BITS))
        return weft_array_fold(scope, WEFT_OP_ADD, times(scope, a, b), axes);
    bool swaps = plainness(a) > plainness(b);
    term sum = fold_values(scope, WEFT_OP_ADD, swaps ? b : a, swaps ? a : b, axes);
    /* An unrolled sum does not start from +0. With a small constant the sign of a zero may change,
     * unless it would show how each rank fused and unrolled the program. */
    bool keeps_sign = scope->lattices.count || !is_small_constant(swaps ? a : b);
    return keeps_sign ? plus(scope, like(scope, sum, 0), sum) : sum;
}
