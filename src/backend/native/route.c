/* Finding an index's straight runs, and moving elements along them. */
#include "backend/native/route.h"

#include "base/integer.h"

/* Runs that are shorter than this on average cost more than a table does. */
enum { SHORTEST_RUN = 12 };

/* Each of these gives an atom's value and stride, for as long as the inner run's lanes keep them.
 */
static weft_run clamp_run(const weft_tape_term *term, weft_run inner)
{
    int64_t x = inner.first, step = weft_magnitude(inner.stride);
    int64_t to_near = inner.stride > 0 ? term->first - x : x - term->last;
    int64_t to_far = inner.stride > 0 ? term->last - x : x - term->first;
    weft_run run = {weft_clamp(x, term->first, term->last), 0, inner.length};
    if (step && to_near > 0) {
        run.length = weft_least(run.length, weft_ceil_divide(to_near, step));
    } else if (step && to_far >= 0) {
        run.stride = inner.stride;
        run.length = weft_least(run.length, to_far / step + 1);
    }
    return run;
}

static weft_run divide_run(const weft_tape_term *term, weft_run inner)
{
    int64_t divisor = term->first, step = weft_magnitude(inner.stride);
    int64_t quotient = weft_floor_divide(inner.first, divisor);
    int64_t rest = inner.first - quotient * divisor;
    bool divides = term->kind == WEFT_TERM_DIVIDE;
    if (!step || (step >= divisor && step % divisor == 0))
        return (weft_run){divides ? quotient : rest, divides && step ? inner.stride / divisor : 0,
                          inner.length};
    int64_t room = inner.stride > 0 ? divisor - 1 - rest : rest;
    return (weft_run){divides ? quotient : rest, divides ? 0 : inner.stride,
                      weft_least(inner.length, (step == 1 ? room : room / step) + 1)};
}

/* The run that starts at this lane, and ends with the lanes at the latest. */
static weft_run find_run(const weft_formula *formula, int64_t lane, int64_t lanes)
{
    weft_run below[WEFT_TAPE_DEPTH], top = {.length = lanes - lane};
    int depth = 0;
    for (int k = 0; k < formula->count; k++) {
        const weft_tape_term *term = &formula->terms[k];
        weft_run x = {lane, 1, top.length};
        if (term->kind == WEFT_TERM_OPEN) {
            below[depth++] = top;
            top = (weft_run){term->first, 0, top.length};
            continue;
        }
        if (term->kind == WEFT_TERM_WORD) {
            x = (weft_run){*weft_tape_word(formula->scratch, term->first), 0, top.length};
        } else if (term->kind != WEFT_TERM_LANE) {
            x = term->kind == WEFT_TERM_CLAMP ? clamp_run(term, top) : divide_run(term, top);
            top = below[--depth];
        }
        top = (weft_run){top.first + term->coefficient * x.first,
                         top.stride + term->coefficient * x.stride, x.length};
    }
    return top;
}

void weft_formula_tabulate(const weft_formula *formula, void *to, int size, int64_t lanes)
{
    for (int64_t lane = 0; lane < lanes;) {
        weft_run run = find_run(formula, lane, lanes);
        formula->loops->ramps[size == sizeof(int64_t)]((char *)to + lane * size, run.first,
                                                       run.stride, run.length);
        lane += run.length;
    }
}

void weft_formula_route(const weft_formula *formula, weft_route *route, int64_t lanes)
{
    weft_run *runs = (weft_run *)route->contents;
    int64_t count = 0;
    for (int64_t lane = 0; lane < lanes;) {
        weft_run run = find_run(formula, lane, lanes), *latest = count ? &runs[count - 1] : NULL;
        lane += run.length;
        if (latest && latest->stride == run.stride &&
            latest->first + latest->length * run.stride == run.first) {
            latest->length += run.length;
        } else if (count <= lanes / SHORTEST_RUN) {
            runs[count++] = run;
        } else {
            weft_formula_tabulate(formula, route->contents, sizeof(int64_t), lanes);
            count = 0;
            break;
        }
    }
    route->run_count = count;
}

#define INLINE static inline __attribute__((always_inline))

INLINE void move_run(const weft_loop_set *loops, char *to, int64_t to_stride, const char *from,
                     int64_t from_stride, int size, int64_t count)
{
    if (to_stride == 1 && from_stride == 1) {
        memmove(to, from, (size_t)(count * size));
    } else if (to_stride == 1 && from_stride == 0) {
        loops->fill(to, weft_element_pattern(from, size), count * size);
    } else {
#pragma GCC unroll 4
        for (int64_t k = 0; k < count; k++)
            memmove(to + k * to_stride * size, from + k * from_stride * size, (size_t)size);
    }
}

INLINE void move_by_table(weft_elements to, weft_elements from, int size, int64_t count)
{
    if (to.table) {
        for (int64_t k = 0; k < count; k++)
            memmove(to.base + to.table[k] * size, from.base + k * from.stride * size, (size_t)size);
    } else if (from.stride) {
        for (int64_t k = 0; k < count; k++)
            memmove(to.base + k * size, from.base + (k * from.stride + from.table[k]) * size,
                    (size_t)size);
    } else {
#pragma GCC unroll 4
        for (int64_t k = 0; k < count; k++)
            memmove(to.base + k * size, from.base + from.table[k] * size, (size_t)size);
    }
}

INLINE void move(const weft_loop_set *loops, weft_elements to, weft_elements from, int size,
                 int64_t count)
{
    const weft_route *route = to.route ? to.route : from.route;
    if (route && !route->run_count)
        *(to.route ? &to.table : &from.table) = route->contents;
    if (to.table || from.table) {
        move_by_table(to, from, size, count);
        return;
    }
    if (!route) {
        move_run(loops, to.base, to.stride, from.base, from.stride, size, count);
        return;
    }
    const weft_run *run = (const weft_run *)route->contents;
    for (int64_t lane = 0; lane < count; lane += run++->length) {
        weft_run a = to.route ? *run : (weft_run){lane * to.stride, to.stride, 0};
        weft_run b = from.route ? *run : (weft_run){lane * from.stride, from.stride, 0};
        move_run(loops, to.base + a.first * size, a.stride, from.base + b.first * size, b.stride,
                 size, weft_least(run->length, count - lane));
    }
}

void weft_elements_move(const weft_loop_set *loops, weft_elements to, weft_elements from, int size,
                        int64_t count)
{
    switch (size) {
    case 1: move(loops, to, from, 1, count); break;
    case 2: move(loops, to, from, 2, count); break;
    case 4: move(loops, to, from, 4, count); break;
    default: move(loops, to, from, 8, count); break;
    }
}
