/* Holding indices in range, and the word that reports one that was not. Its low bits are the index,
 * and its high bits rank the checks, so that the greatest word tells of the first failure. */
#include "ops/checks.h"

#include <inttypes.h>

#include "ops/compose.h"
#include "ops/known.h"
#include "ops/ranks.h"

enum { INDEX_BITS = 40, MOST_CHECKS = (1 << (63 - INDEX_BITS)) - 1 };
static const int64_t largest_reported = ((int64_t)1 << (INDEX_BITS - 1)) - 1;
/* No index has these low bits. */
static const int64_t failed_condition = ((int64_t)1 << INDEX_BITS) - 1;

static term integer_like(weft_scope *s, term model, int64_t value)
{
    return weft_node_constant(&s->dag, model->type, model->shape, (weft_number){value});
}

static term as_unsigned(weft_scope *s, term a)
{
    return weft_node_bitcast(&s->dag, a, a->type == WEFT_I32 ? WEFT_U32 : WEFT_U64);
}

static weft_check add_check(weft_scope *scope, term key, weft_check check)
{
    const weft_check *known = weft_map_find(&scope->checked, key);
    if (known)
        return *known;
    if (scope->checks.count == MOST_CHECKS)
        WEFT_REFUSE(scope->arena, "a program can have at most %d index arrays", MOST_CHECKS);
    known = WEFT_DUPLICATE(scope->arena, weft_check, &check, 1);
    weft_map_put(scope->arena, &scope->checked, key, known);
    WEFT_PUSH(scope->arena, scope->checks, known);
    return check;
}

const weft_node *weft_check_condition(weft_scope *scope, const weft_node *is_good,
                                      const weft_node *guarded, const char *message)
{
    if (!weft_known_is_everywhere(scope, is_good, true))
        add_check(scope, is_good, (weft_check){NULL, is_good, guarded, message});
    return guarded;
}

weft_check weft_check_index(weft_scope *scope, const weft_node *index, int64_t extent,
                            const char *place)
{
    bool is_narrow = weft_types[index->type].size <= 4 && index->type != WEFT_U32;
    index = weft_array_cast(scope, index, is_narrow && extent <= INT32_MAX ? WEFT_I32 : WEFT_I64);
    term from_end = plus(scope, index, integer_like(scope, index, extent));
    term at = as_unsigned(scope, choose(scope, is_under(scope, index, 0), from_end, index));
    term last = integer_like(scope, at, extent - 1);
    term held = weft_node_bitcast(&scope->dag, combine(scope, WEFT_OP_MIN, at, last), index->type);
    return add_check(scope, held, (weft_check){index, at_most(scope, at, last), held, place});
}

/* No axis is empty, so 0 is a good index, and can stand for "none is bad". */
static term word_of(weft_scope *s, const weft_check *check, int number)
{
    term index = check->index ?: weft_array_full(s, WEFT_I32, check->is_good->shape, 1);
    term bad = as_unsigned(s, choose(s, check->is_good, like(s, index, 0), index));
    bad = weft_array_fold(s, WEFT_OP_MAX, bad, weft_axes_below(bad->shape->rank));
    if (bad->sites)
        bad = weft_ranks_fold(s, WEFT_OP_MAX, weft_node_whole(&s->dag, bad, bad->sites), bad->sites,
                              -1);
    bad = weft_array_cast(s, weft_node_bitcast(&s->dag, bad, index->type), WEFT_I64);
    bad = combine(s, WEFT_OP_MIN, bad, integer_like(s, bad, largest_reported));
    bad = combine(s, WEFT_OP_MAX, bad, integer_like(s, bad, -largest_reported));
    int64_t rank = (int64_t)(MOST_CHECKS - number) << INDEX_BITS;
    int64_t bias = check->index ? largest_reported : failed_condition - 1;
    return choose(s, is_zero(s, bad), bad, plus(s, bad, integer_like(s, bad, rank + bias)));
}

weft_checks weft_checks_gather(weft_scope *scope, int count, const weft_node *const *outputs,
                               int earlier)
{
    weft_checks checks = {0};
    weft_map needed = {0};
    weft_nodes nodes = weft_nodes_in_order(scope->arena, outputs ? count : 0, outputs), words = {0};
    WEFT_EACH (node, nodes)
        weft_map_put(scope->arena, &needed, *node, *node);
    WEFT_EACH (each, scope->checks) {
        term held = (*each)->held;
        if (outputs && !held->sites && !weft_map_find(&needed, held))
            continue;
        WEFT_PUSH(scope->arena, words, word_of(scope, *each, words.count));
        WEFT_PUSH(scope->arena, checks.places, (*each)->place);
    }
    if (!words.count)
        return checks;
    checks.word = weft_node_input(&scope->dag, earlier, WEFT_I64, &(weft_shape){0});
    WEFT_EACH (word, words)
        checks.word = combine(scope, WEFT_OP_MAX, checks.word, *word);
    return checks;
}

weft_status weft_checks_fail(int64_t word, const char *const *places, weft_failure *failure)
{
    int64_t index = word % ((int64_t)1 << INDEX_BITS) - largest_reported;
    const char *place = places[MOST_CHECKS - (word >> INDEX_BITS)];
    if ((word & failed_condition) == failed_condition)
        return weft_fail(failure, WEFT_ERROR_INPUT, "%s", place);
    if (weft_magnitude(index) == largest_reported)
        return weft_fail(failure, WEFT_ERROR_INPUT, "an index is far out of range for %s", place);
    return weft_fail(failure, WEFT_ERROR_INPUT, "index %" PRId64 " is out of range for %s", index,
                     place);
}
