/* Which values, and so which blocks, are the same across a group or a sub-group. */
#include "draft/state.h"

/* Where the two parts of a work-item's index stand while an index is examined. */
enum { SUBGROUP_POSITION = WEFT_MAX_VARIABLES - 2, MEMBER_POSITION };

typedef struct analysis {
    weft_draft *d;
    weft_map spreads; /* of values, bound variables, private memory and blocks; they only grow */
    const weft_index *item;
    weft_spread found; /* among the variables of the index being examined */
    bool has_grown;
} analysis;

static weft_spread wider(weft_spread a, weft_spread b)
{
    return a > b ? a : b;
}

static weft_spread spread_of(const analysis *a, const void *thing)
{
    const weft_spread *known = weft_map_find(&a->spreads, thing);
    return known ? *known : WEFT_PER_GROUP;
}

static void widen(analysis *a, const void *thing, weft_spread spread)
{
    if (spread <= spread_of(a, thing))
        return;
    weft_map_put(a->d->arena, &a->spreads, thing,
                 WEFT_DUPLICATE(a->d->arena, weft_spread, &spread, 1));
    a->has_grown = true;
}

static const weft_index *split_item(void *data, const weft_atom *leaf)
{
    analysis *a = data;
    if (leaf == weft_index_as_variable(a->d->item))
        return a->item;
    a->found = wider(a->found, spread_of(a, leaf));
    return weft_index_of_atom(a->d->builder.pool, leaf);
}

/* The spread of floor(index / divisor). */
static weft_spread index_spread(analysis *a, const weft_index *index, int64_t divisor)
{
    if (!index || !index->count)
        return WEFT_PER_GROUP;
    weft_pool *pool = a->d->builder.pool;
    a->found = WEFT_PER_GROUP;
    uint64_t variables =
        weft_index_divide(pool, weft_index_rewrite(pool, index, split_item, a), divisor)->variables;
    if (variables & weft_bit(MEMBER_POSITION))
        return WEFT_PER_ITEM;
    return wider(a->found,
                 variables & weft_bit(SUBGROUP_POSITION) ? WEFT_PER_SUBGROUP : WEFT_PER_GROUP);
}

/* 0 < limit depends only on the sign of (limit - 1) / n, for any n. So `item < 32` is the same
 * across a sub-group of 32. */
static weft_spread sign_spread(analysis *a, const weft_index *limit)
{
    const weft_index *index = weft_index_affine(a->d->builder.pool, limit, 1, -1);
    weft_spread by_group = index_spread(a, index, weft_draft_items(a->d));
    weft_spread by_subgroup = index_spread(a, index, weft_draft_subgroup_size(a->d));
    return by_group < by_subgroup ? by_group : by_subgroup;
}

static weft_spread value_spread(analysis *a, const weft_ir *value)
{
    const weft_ir *const *operands = value->operands;
    if (value->kind == WEFT_IR_SNIPPET)
        return WEFT_PER_ITEM;
    if (value->kind == WEFT_IR_OP && value->op == WEFT_OP_LT &&
        operands[1]->kind == WEFT_IR_INDEX && operands[0]->kind == WEFT_IR_CONSTANT &&
        !operands[0]->constant.integer)
        return sign_spread(a, operands[1]->index);
    weft_spread spread = wider(index_spread(a, value->index, 1), spread_of(a, value->memory));
    for (int k = 0; k < value->count; k++)
        spread = wider(spread, spread_of(a, operands[k]));
    bool is_agreed =
        weft_map_find(&a->d->agreed, value) ||
        (value->kind == WEFT_IR_FROM_MEMBER && spread_of(a, operands[1]) < WEFT_PER_ITEM);
    return is_agreed && spread == WEFT_PER_ITEM ? WEFT_PER_SUBGROUP : spread;
}

static void analyse(analysis *a, const weft_block *block, weft_spread control)
{
    widen(a, block, control);
    WEFT_EACH (statement, block->statements) {
        const weft_ir *value = statement->value;
        const weft_memory *memory = statement->memory;
        if (statement->kind == WEFT_STATEMENT_DEFINE) {
            widen(a, value, value_spread(a, value));
            if (value->kind == WEFT_IR_PLACE && value->memory->space == WEFT_SPACE_PRIVATE)
                widen(a, value->memory, WEFT_PER_ITEM);
            continue;
        }
        if (statement->kind == WEFT_STATEMENT_BIND) {
            widen(a, statement->index->terms[0].atom, spread_of(a, value));
            continue;
        }
        weft_spread spread =
            wider(wider(control, spread_of(a, value)),
                  wider(index_spread(a, statement->index, 1), index_spread(a, statement->end, 1)));
        if (statement->body)
            analyse(a, statement->body, wider(spread, spread_of(a, memory)));
        else if (statement->kind == WEFT_STATEMENT_STORE && memory->space == WEFT_SPACE_PRIVATE)
            widen(a, memory, spread);
    }
}

/* A loop's count of turns needs no spread of its own: work-items that are in a loop together are in
 * the same turn. */
void weft_draft_check_meetings(weft_draft *d)
{
    if (!d->meetings.count || weft_draft_items(d) == 1)
        return;
    weft_pool *pool = d->builder.pool;
    int members = weft_draft_subgroup_size(d);
    analysis a = {d, .has_grown = true,
                  .item = weft_index_add_scaled(
                      pool, weft_index_axis(pool, MEMBER_POSITION, members), members,
                      weft_index_axis(pool, SUBGROUP_POSITION, weft_draft_items(d) / members))};
    while (a.has_grown) {
        a.has_grown = false;
        analyse(&a, d->body, WEFT_PER_GROUP);
    }
    WEFT_EACH (meeting, d->meetings) {
        d->builder.line = meeting->line;
        weft_spread allowed = members == weft_draft_items(d) ? WEFT_PER_SUBGROUP : meeting->spread;
        if (spread_of(&a, meeting->block) > allowed &&
            (meeting->spread == WEFT_PER_GROUP || members > 1))
            WEFT_REFUSE(d->arena,
                        "%s is under a divergent condition: the work-items of a %sgroup may not "
                        "all reach it",
                        meeting->what, meeting->spread == WEFT_PER_GROUP ? "" : "sub-");
    }
}
