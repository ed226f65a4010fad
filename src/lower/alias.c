/* Deciding whether an output may be written straight over an input.
 *
 * Within one turn of a nest's loops, folds run before the stores that have loops of their own, and
 * every load comes before the stores beside it. So an element may be overwritten by the very turn
 * that reads it, and by any later nest. */
#include "kernel/survey.h"
#include "lower/passes.h"

typedef struct hazard {
    weft_arena *arena;
    const weft_nest *nest;
    const weft_memory *input, *output;
    const weft_loops *loops; /* of every store to the output */
} hazard;

static bool is_stored_at(const hazard *h, const weft_index *index)
{
    WEFT_EACH (store, h->nest->stores)
        if (store->memory == h->output && store->index == index)
            return true;
    return false;
}

/* `allowed` is false where even a load at a store's index may be of another turn's element. */
static bool reads_safely(const hazard *h, const weft_ir *value, bool allowed, weft_map seen[2])
{
    if (weft_map_find(&seen[allowed], value))
        return true;
    weft_map_put(h->arena, &seen[allowed], value, value);
    if (value->memory == h->input)
        return allowed && is_stored_at(h, value->index);
    if (value->fold) {
        uint64_t shared = weft_loops_variables(&h->nest->loops);
        uint64_t hidden = weft_loops_variables(&value->fold->loops);
        bool in_store_loop = value->variables & weft_loops_variables(h->loops) & ~hidden;
        bool is_cut = weft_loops_variables(&h->nest->loops) >> WEFT_FIRST_PIECE;
        allowed &= !(hidden & shared) && !in_store_loop && !(is_cut && !value->variables);
    }
    for (int k = 0; k < value->count; k++)
        if (!reads_safely(h, value->operands[k], allowed, seen))
            return false;
    return true;
}

static bool updates_in_place(hazard *h)
{
    WEFT_EACH (store, h->nest->stores) {
        if (store->memory != h->output)
            continue;
        if (h->loops && h->loops != store->loops)
            return false;
        h->loops = store->loops;
    }
    /* Stores without loops come first, and those with other loops may come afterwards. */
    weft_map seen[2] = {0};
    WEFT_EACH (store, h->nest->stores)
        if (!reads_safely(h, store->value, store->loops == h->loops || !store->loops->count, seen))
            return false;
    return true;
}

static bool uses(weft_arena *arena, const weft_nest *nest, const weft_memory *memory,
                 weft_access access)
{
    weft_parameters parameters = weft_nest_parameters(arena, nest);
    WEFT_EACH (parameter, parameters)
        if (parameter->memory == memory)
            return parameter->access & access;
    return false;
}

bool weft_overlap_is_harmful(weft_arena *arena, weft_nests nests, const weft_memory *input,
                             const weft_memory *output, bool is_exact)
{
    bool is_written = false;
    WEFT_EACH (nest, nests) {
        bool reads = uses(arena, nest, input, WEFT_READ);
        bool writes = uses(arena, nest, output, WEFT_WRITE);
        if (reads && is_written)
            return true;
        hazard h = {arena, nest, input, output, NULL};
        bool is_same = is_exact && weft_type_size(input->type) == weft_type_size(output->type);
        if (reads && writes && !(is_same && updates_in_place(&h)))
            return true;
        is_written |= writes;
    }
    return false;
}
