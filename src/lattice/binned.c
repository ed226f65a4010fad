/* A sum that is exactly associative and commutative, after Demmel and Nguyen's binned sums.
 *
 * The bits that a float64 can have, from 2^-1074 up, are cut into bins at fixed places. A term adds
 * its own bits in each bin, with its sign, to that bin's integer, and no bin carries into another.
 * The state keeps only the highest few bins that any term has reached. A bin that is dropped would
 * have been dropped in any other order too, so the state depends on the set of terms alone.
 *
 * At least 84 bits below the largest term's leading one are kept, and 2^35 terms fit. */
#include "lattice/field.h"

enum { BINS = 4, BIN_BITS = 28, FRACTION_BITS = 52, LOWEST_EXPONENT = -1074, BIAS = 1023 };

/* n * RECIPROCAL >> RECIPROCAL_BITS is n / BIN_BITS, for the place n of any bit. */
enum { RECIPROCAL_BITS = 16, RECIPROCAL = (1 << RECIPROCAL_BITS) / BIN_BITS + 1 };

/* The members of a state: the highest bin's number, the bins from there down, and the sum of the
 * terms that are not finite. */
enum { TOP, FIRST_BIN, SPECIAL = FIRST_BIN + BINS, MEMBERS };

static term with(weft_scope *s, weft_op op, term a, int64_t number)
{
    return combine(s, op, a, weft_node_constant(&s->dag, a->type, a->shape, (weft_number){number}));
}

static term as(weft_scope *s, term a, weft_type type)
{
    return weft_node_bitcast(&s->dag, a, type);
}

/* Shifts in zeros, which every vector unit can do. */
static term shifted_right(weft_scope *s, term a, term count)
{
    return as(s, combine(s, WEFT_OP_SHR, as(s, a, WEFT_U64), as(s, count, WEFT_U64)), WEFT_I64);
}

static term bits_from(weft_scope *s, term a, int first)
{
    return shifted_right(s, a, like(s, a, first));
}

static term low_bits(weft_scope *s, term a, int count)
{
    return with(s, WEFT_OP_AND, a, (int64_t)(weft_bit(count) - 1));
}

/* A state's bins, once its highest is `top`. */
static void realign(weft_scope *s, const term *state, term top, term *bins)
{
    term rise = minus(s, top, state[TOP]);
    for (int bin = 0; bin < BINS; bin++) {
        bins[bin] = like(s, top, 0);
        for (int from = 0; from <= bin; from++)
            bins[bin] = choose(s, with(s, WEFT_OP_EQ, rise, bin - from), state[FIRST_BIN + from],
                               bins[bin]);
    }
}

static void add_term(weft_scope *s, const term *state, term value, term *next)
{
    term bits = as(s, value, WEFT_I64), sign = negated(s, bits_from(s, bits, 63));
    term magnitude = low_bits(s, bits, 63);
    /* The place of the significand's last bit, which is the same for the two lowest exponents. */
    term exponent = bits_from(s, magnitude, FRACTION_BITS);
    term place = with(s, WEFT_OP_SUB, with(s, WEFT_OP_MAX, exponent, 1), 1);
    term significand = minus(s, magnitude, with(s, WEFT_OP_SHL, place, FRACTION_BITS));
    term leading = with(s, WEFT_OP_ADD, place, FRACTION_BITS);
    term highest = bits_from(s, with(s, WEFT_OP_MUL, leading, RECIPROCAL), RECIPROCAL_BITS);

    next[TOP] = combine(s, WEFT_OP_MAX, state[TOP], highest);
    realign(s, state, next[TOP], next + FIRST_BIN);
    term offset = minus(s, place, with(s, WEFT_OP_MUL, next[TOP], BIN_BITS));
    for (int bin = 0; bin < BINS; bin++) {
        /* A shift by a negative count gives 0, so one of these two is the share. */
        term up = with(s, WEFT_OP_ADD, offset, (int64_t)bin * BIN_BITS);
        term share = either(s, combine(s, WEFT_OP_SHL, significand, up),
                            shifted_right(s, significand, negated(s, up)));
        share = minus(s, combine(s, WEFT_OP_XOR, low_bits(s, share, BIN_BITS), sign), sign);
        next[FIRST_BIN + bin] = plus(s, next[FIRST_BIN + bin], share);
    }
    next[SPECIAL] =
        plus(s, state[SPECIAL], choose(s, is_finite(s, value), like(s, value, 0), value));
}

static void add_states(weft_scope *s, const term *a, const term *b, term *sum)
{
    term bins[2][BINS];
    sum[TOP] = combine(s, WEFT_OP_MAX, a[TOP], b[TOP]);
    realign(s, a, sum[TOP], bins[0]);
    realign(s, b, sum[TOP], bins[1]);
    for (int bin = 0; bin < BINS; bin++)
        sum[FIRST_BIN + bin] = plus(s, bins[0][bin], bins[1][bin]);
    sum[SPECIAL] = plus(s, a[SPECIAL], b[SPECIAL]);
}

static term power_of_two(weft_scope *s, term exponent)
{
    return as(s, with(s, WEFT_OP_SHL, with(s, WEFT_OP_ADD, exponent, BIAS), FRACTION_BITS),
              WEFT_F64);
}

/* The bins' total in units of the lowest. Carrying leaves digits that are exact as floats, and each
 * smaller than any sum of those above it, so each addition's rounding error is known exactly. */
static term total_of_bins(weft_scope *s, const term *bins)
{
    term digits[BINS], carry = like(s, bins[0], 0);
    for (int bin = BINS - 1; bin >= 0; bin--) {
        term value = plus(s, bins[bin], carry);
        digits[bin] = low_bits(s, value, BIN_BITS);
        carry = with(s, WEFT_OP_SHR, value, BIN_BITS);
    }
    term sum = scaled(s, weft_array_cast(s, carry, WEFT_F64), ldexp(1, BINS * BIN_BITS));
    term error = like(s, sum, 0);
    for (int bin = 0; bin < BINS; bin++) {
        term digit = scaled(s, weft_array_cast(s, digits[bin], WEFT_F64),
                            ldexp(1, (BINS - 1 - bin) * BIN_BITS));
        term next = plus(s, sum, digit);
        error = plus(s, error, minus(s, digit, minus(s, next, sum)));
        sum = next;
    }
    return plus(s, sum, error);
}

/* The lowest bin's unit may lie below the least float, so it is applied in two halves. */
static term value_of(weft_scope *s, const term *state)
{
    term unit = with(s, WEFT_OP_ADD, with(s, WEFT_OP_MUL, state[TOP], BIN_BITS),
                     LOWEST_EXPONENT - (BINS - 1) * BIN_BITS);
    term root = power_of_two(s, with(s, WEFT_OP_SHR, unit, 1));
    term sum = times(s, times(s, total_of_bins(s, state + FIRST_BIN), root), root);
    return choose(s, is_zero(s, state[SPECIAL]), sum, state[SPECIAL]);
}

_Static_assert(BIN_BITS % 2 == 0 && LOWEST_EXPONENT % 2 == 0, "a unit has an exact square root");

/* A state as it travels between ranks. */
typedef struct record {
    int64_t top, bins[BINS];
    double special;
} record;

_Static_assert(sizeof(record) == MEMBERS * sizeof(int64_t), "a record holds a state's members");

/* add_states(), for the all-reduce. */
static void merge_records(void *into, const void *from)
{
    record *a = into;
    const record *both[] = {a, from};
    record sum = {weft_greatest(a->top, both[1]->top), .special = a->special + both[1]->special};
    for (int k = 0; k < 2; k++)
        for (int64_t rise = sum.top - both[k]->top, bin = rise; bin < BINS; bin++)
            sum.bins[bin] += both[k]->bins[bin - rise];
    *a = sum;
}

/* Turns this rank's states, one after another, into those of all ranks. */
static void merge_ranks(weft_scope *s, const weft_sites *sites, int kept, int count, term *members)
{
    for (int k = 0; k < count; k++)
        members[k] = weft_ranks_pad(s, as(s, members[k], WEFT_I64), sites, kept);
    weft_ranks_merge(s, count, members, merge_records, MEMBERS);
    for (int k = SPECIAL; k < count; k += MEMBERS)
        members[k] = as(s, members[k], WEFT_F64);
}

static void fold_terms(weft_scope *scope, term a, weft_axes axes, term *state)
{
    weft_reducer reducer = {"binned sum", .count = MEMBERS, .exact = true};
    term other[MEMBERS];
    for (int k = 0; k < MEMBERS; k++) {
        weft_type type = k == SPECIAL ? WEFT_F64 : WEFT_I64;
        state[k] = weft_node_parameter(&scope->dag, k, type);
        other[k] = weft_node_parameter(&scope->dag, MEMBERS + k, type);
        reducer.identity[k] = like(scope, state[k], 0);
    }
    add_term(scope, state, weft_node_parameter(&scope->dag, MEMBERS, WEFT_F64), reducer.step);
    add_states(scope, state, other, reducer.merge);
    term fold = weft_node_reduce(&scope->dag, &reducer, axes, 1, &a);
    for (int k = 0; k < MEMBERS; k++)
        state[k] = weft_node_result(&scope->dag, fold, k);
}

term weft_binned_sum(weft_scope *scope, term a, const weft_sites *sites, int kept)
{
    weft_axes axes = weft_site_axes(sites, kept);
    if (!axes || !weft_shape_size(a->shape))
        return weft_ranks_fold(scope, WEFT_OP_ADD, a, sites, kept);
    weft_sites all = weft_sites_undivided(sites);
    weft_shape lattice = weft_sites_shape(scope->arena, &all, &(weft_shape){0});
    if (weft_shape_count(&lattice, axes) >= (int64_t)weft_bit(63 - BIN_BITS))
        WEFT_REFUSE(scope->arena, "a sum over sites takes fewer than 2**%d of them", 63 - BIN_BITS);
    bool is_complex = weft_type_is_complex(a->type);
    term members[2 * MEMBERS];
    fold_terms(scope, weft_array_real(a), axes, members);
    if (is_complex)
        fold_terms(scope, im(a), axes, members + MEMBERS);
    if (weft_sites_are_divided(sites))
        merge_ranks(scope, sites, kept, is_complex ? 2 * MEMBERS : MEMBERS, members);
    term real = value_of(scope, members);
    return is_complex ? pair(scope, real, value_of(scope, members + MEMBERS)) : real;
}
