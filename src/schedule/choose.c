/* Choices that both schedules make: the loops that run along the lanes, and the bands of a stencil.
 */
#include <math.h>

#include "schedule/scheduler.h"

/* In a narrower band, too much of what is read lies outside it. */
enum { NARROWEST_BAND = 4 };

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
        const weft_loop *last =
            store->loops->count ? &store->loops->items[store->loops->count - 1] : NULL;
        if (last && !weft_index_is_constant(last->begin))
            *most = weft_least(*most, weft_loop_length(last));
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

/* Whether two loads read one buffer at different places along the variable, as a stencil does. */
static bool has_reuse(weft_scheduler *s, const weft_loop *loop)
{
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    weft_map first = {0};
    WEFT_EACH (each, values) {
        const weft_ir *load = *each;
        double stride = load->memory ? weft_index_slope(load->index, (int)loop->position) : 0;
        if (stride == 0)
            continue;
        const weft_ir *other = weft_map_find(&first, load->memory);
        weft_map_put(s->arena, &first, load->memory, other ? other : load);
        const weft_index *gap =
            weft_index_add_scaled(s->pool, load->index, -1, (other ? other : load)->index);
        if (gap->variables & weft_bit((int)loop->position) || fabs((double)gap->constant) >= stride)
            return true;
    }
    return false;
}

int64_t weft_choose_band(weft_scheduler *s, const weft_loops *loops, int64_t bytes)
{
    if (loops->count < 3)
        return 0;
    double share = (double)bytes * (double)loops->items[0].extent / s->launch->bytes;
    if (share >= 0.5 || !has_reuse(s, loops->items))
        return 0;
    int64_t band = weft_power_of_two_below((int64_t)(share * (double)loops->items[1].extent));
    return band < NARROWEST_BAND ? 0 : band;
}
