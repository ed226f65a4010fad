/* Choosing a grid of ranks, checking a given one, and cutting extents into parts. */
#include "ranks/grid.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"

/* A lattice that no grid fits stays whole on every rank, if it has at most this many sites. */
enum { SMALL_LATTICE = 4096 };

/* An even x extent is cut between pairs of sites where it can be, so that halves have whole rows.
 */
static int64_t unit_of(int direction, int64_t extent, int parts)
{
    return direction == 0 && extent % 2 == 0 && extent / 2 >= parts ? 2 : 1;
}

weft_interval weft_division_interval(const weft_division *division, int direction, int64_t extent,
                                     int place)
{
    int parts = (int)weft_greatest(division->parts[direction], 1);
    int64_t unit = unit_of(direction, extent, parts);
    int64_t share = extent / unit / parts, longer = extent / unit % parts;
    int64_t begin = place * share + weft_least(place, longer);
    return (weft_interval){unit * begin, unit * (begin + share + (place < longer))};
}

int weft_division_peer(const weft_division *division, int direction, int place)
{
    int rank = 0;
    for (int k = WEFT_MAX_DIMENSIONS - 1; k >= 0; k--)
        rank = rank * division->parts[k] + (k == direction ? place : division->place[k]);
    return rank;
}

/* ---- Choosing */

typedef struct search {
    int dimensions;
    const int64_t *extents;
    weft_division trial, best;
    double least;
} search;

/* The work of the first rank, whose box is the largest. A face along x costs more than the others,
 * since it cuts across the lanes, and each divided direction takes one more kernel. */
static double cost_of(const search *s)
{
    double volume = 1, overhead = 1;
    for (int direction = 0; direction < s->dimensions; direction++) {
        double length =
            (double)weft_division_interval(&s->trial, direction, s->extents[direction], 0).end;
        volume *= length;
        if (s->trial.parts[direction] > 1)
            overhead += 0.02 + (direction ? 1 : 4) / length;
    }
    return volume * overhead;
}

/* Of equal grids, the first found divides the slowest directions most. */
static void try_grids(search *s, int direction, int ranks)
{
    if (direction == s->dimensions) {
        double cost = ranks == 1 ? cost_of(s) : INFINITY;
        if (cost < s->least * (1 - 1e-9)) {
            s->least = cost;
            s->best = s->trial;
        }
        return;
    }
    int64_t extent = s->extents[direction];
    for (int parts = 1; parts <= weft_least(ranks, extent / unit_of(direction, extent, 1));
         parts++) {
        s->trial.parts[direction] = parts;
        if (ranks % parts == 0)
            try_grids(s, direction + 1, ranks / parts);
    }
}

/* Zeroed if no grid fits. */
static weft_division choose(int ranks, int dimensions, const int64_t *extents)
{
    search s = {dimensions, extents, .least = INFINITY};
    try_grids(&s, 0, ranks);
    return s.best;
}

/* ---- Refusing */

static const char *spell_lattice(weft_arena *arena, int dimensions, const int64_t *extents)
{
    weft_text text = {.arena = arena};
    for (int direction = 0; direction < dimensions; direction++)
        weft_text_print(&text, "%s%" PRId64, direction ? "x" : "", extents[direction]);
    return weft_text_string(&text);
}

static const char *spell_grid(weft_arena *arena, int dimensions, const int *parts)
{
    int64_t wide[WEFT_MAX_DIMENSIONS];
    for (int direction = 0; direction < dimensions; direction++)
        wide[direction] = parts[direction];
    return spell_lattice(arena, dimensions, wide);
}

static _Noreturn void refuse(weft_arena *arena, const char *reason, int ranks, int dimensions,
                             const int64_t *extents)
{
    int fewer = ranks;
    weft_division better = choose(fewer, dimensions, extents);
    while (!better.parts[0])
        better = choose(--fewer, dimensions, extents);
    WEFT_REFUSE(
        arena, "%s; for the lattice %s, use the grid %s%s", reason,
        spell_lattice(arena, dimensions, extents), spell_grid(arena, dimensions, better.parts),
        fewer < ranks ? weft_format(arena, " on %d rank%s", fewer, fewer == 1 ? "" : "s") : "");
}

static int count_ranks(int dimensions, const int *parts)
{
    int count = 1;
    for (int direction = 0; direction < dimensions; direction++)
        count *= parts[direction];
    return count;
}

static void check_given(weft_arena *arena, const weft_grid *grid, const int64_t *extents)
{
    int dimensions = grid->dimensions, needed = count_ranks(dimensions, grid->parts);
    const char *name = spell_grid(arena, dimensions, grid->parts), *reason = NULL;
    for (int direction = dimensions - 1; direction >= 0; direction--)
        if (grid->parts[direction] > extents[direction])
            reason = weft_format(
                arena, "the grid %s has %d ranks along direction %d, whose extent is %" PRId64,
                name, grid->parts[direction], direction, extents[direction]);
    if (needed != grid->count)
        reason = weft_format(arena, "the grid %s needs %d rank%s, and there %s %d", name, needed,
                             needed == 1 ? "" : "s", grid->count == 1 ? "is" : "are", grid->count);
    if (reason)
        refuse(arena, reason, grid->count, dimensions, extents);
}

void weft_division_check_pairs(weft_arena *arena, const weft_division *division, int dimensions,
                               const int64_t *extents)
{
    if (division->parts[0] > extents[0] / 2)
        refuse(arena,
               weft_format(arena, "even and odd sites need two along x on each rank of the grid %s",
                           spell_grid(arena, dimensions, division->parts)),
               count_ranks(dimensions, division->parts), dimensions, extents);
}

/* ---- Dividing */

static bool is_small(int dimensions, const int64_t *extents)
{
    double volume = 1;
    for (int direction = 0; direction < dimensions; direction++)
        volume *= (double)extents[direction];
    return volume <= SMALL_LATTICE;
}

weft_division weft_grid_divide(weft_arena *arena, weft_grid *grid, int dimensions,
                               const int64_t *extents)
{
    if (!grid)
        return (weft_division){0};
    weft_division division = {0};
    if (grid->dimensions == dimensions) {
        check_given(arena, grid, extents);
        memcpy(division.parts, grid->parts, sizeof division.parts);
    } else {
        division = choose(grid->count, dimensions, extents);
    }
    if (!division.parts[0] && !is_small(dimensions, extents))
        refuse(arena, weft_format(arena, "no grid of %d ranks fits", grid->count), grid->count,
               dimensions, extents);
    grid->is_used = true;
    if (!division.parts[0] || grid->count == 1)
        return (weft_division){0};
    for (int direction = 0, rest = grid->rank; direction < dimensions; direction++) {
        division.place[direction] = rest % division.parts[direction];
        rest /= division.parts[direction];
    }
    return division;
}
