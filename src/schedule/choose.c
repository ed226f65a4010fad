/* Choosing the loops that run along the lanes. */
#include <math.h>

#include "schedule/scheduler.h"

const weft_loop *weft_choose_lane_loop(weft_scheduler *s, const weft_loops *loops)
{
    weft_values roots = weft_stores_roots(s->arena, s->nest->stores);
    bool has_folds = false;
    WEFT_EACH (store, s->nest->stores) {
        if (store->loops->count)
            return NULL;
        has_folds |= store->value->has_folds;
    }
    weft_values values = weft_values_in_order(s->arena, roots.count, roots.items);
    uint64_t in_bounds = 0; /* all lanes take the same turns, so these cannot differ between them */
    WEFT_EACH (value, values) {
        const weft_fold *fold = (*value)->fold;
        if (fold && fold->ways > 1)
            return NULL;
        in_bounds |= fold ? fold->loops.items[0].begin->variables : 0;
    }
    /* Folds read more than they write, so they follow the loads. Other nests follow their stores,
     * whose order their loops have already. */
    const weft_loop *best = NULL;
    double least = INFINITY;
    WEFT_EACH (loop, *loops) {
        double stride =
            has_folds ? weft_values_stride(s->arena, roots.count, roots.items, (int)loop->position)
                      : 1;
        bool is_poor = stride == 0 || stride > 1e9 || loop->extent < 4;
        stride = is_poor ? 1e9 : stride;
        if (stride <= least && !(in_bounds & weft_bit((int)loop->position))) {
            best = loop;
            least = stride;
        }
    }
    return best;
}

static uint64_t note_last_loop(const weft_loops *loops, int64_t *longest)
{
    if (!loops->count)
        return 0;
    const weft_loop *last = &loops->items[loops->count - 1];
    *longest = weft_greatest(*longest, weft_loop_length(last));
    return weft_bit((int)last->position);
}

uint64_t weft_lane_variables(weft_scheduler *s, const weft_loops *own, int64_t *longest,
                             int64_t *most)
{
    uint64_t variables = note_last_loop(own, longest);
    WEFT_EACH (store, s->nest->stores) {
        variables |= note_last_loop(store->loops, longest);
        WEFT_EACH (loop, *store->loops)
            if (!weft_index_is_constant(loop->begin) &&
                loop == store->loops->items + store->loops->count - 1)
                *most = weft_least(*most, weft_loop_length(loop));
    }
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    WEFT_EACH (value, values) {
        const weft_fold *fold = (*value)->fold;
        if (fold && fold->ways > 1) {
            variables |= note_last_loop(&fold->loops, longest);
            *most = weft_least(*most, fold->ways);
        }
    }
    return variables;
}
