/* Tiles: laying them along the lanes of a shape, and computing with them. */
#include "interpret/maker.h"

/* A route whose runs are shorter than this is slow to work out afresh for each block. */
enum { SHORT_RUN = 48 };

uint64_t weft_tile_shape(const weft_maker *m, weft_tile tile)
{
    return tile.index->variables & m->axes;
}

int64_t weft_maker_lanes(const weft_maker *m, uint64_t shape)
{
    int64_t lanes = 1;
    for (; shape; shape &= shape - 1)
        lanes *= m->variables[__builtin_ctzll(shape)].length;
    return lanes;
}

const weft_index *weft_maker_count(weft_maker *m, uint64_t shape)
{
    if (!shape)
        return weft_index_constant(m->pool, 1);
    int slowest = 63 - __builtin_clzll(shape);
    return weft_index_affine(m->pool, m->variables[slowest].in_use,
                             weft_maker_lanes(m, shape & ~weft_bit(slowest)), 0);
}

static const weft_index *axis_at(weft_maker *m, int position)
{
    return weft_index_axis(m->pool, position, m->variables[position].length);
}

weft_tile weft_strip_tile(weft_maker *m, weft_strip strip, uint64_t shape)
{
    for (int64_t pitch = strip.stride; shape; shape &= shape - 1) {
        int position = __builtin_ctzll(shape);
        strip.tile.index =
            weft_index_add_scaled(m->pool, strip.tile.index, pitch, axis_at(m, position));
        pitch *= m->variables[position].length;
    }
    return strip.tile;
}

/* The index over the lane instead of the axes. Axes that follow on from each other become one. */
static const weft_index *flatten(weft_maker *m, const weft_index *index, uint64_t shape)
{
    weft_pool *pool = m->pool;
    const weft_index *lane = weft_index_axis(pool, WEFT_LANE, weft_maker_lanes(m, shape));
    const weft_index *values[WEFT_MAX_VARIABLES] = {0};
    uint64_t nonlinear = weft_index_nonlinear(index);
    for (int64_t pitch = 1; shape;) {
        int first = __builtin_ctzll(shape);
        int64_t length = m->variables[first].length, step = weft_index_coefficient(index, first);
        for (shape &= shape - 1; shape; shape &= shape - 1) {
            int next = __builtin_ctzll(shape);
            if (nonlinear & (weft_bit(first) | weft_bit(next)) ||
                weft_index_coefficient(index, next) != step * length)
                break;
            values[next] = weft_index_constant(pool, 0);
            length *= m->variables[next].length;
        }
        values[first] = weft_index_modulo(pool, weft_index_divide(pool, lane, pitch), length);
        pitch *= length;
    }
    return weft_index_substitute(pool, index, values);
}

static weft_cell *find_route(weft_maker *m, const weft_index *index, int64_t lanes)
{
    weft_cell *route = weft_map_find(&m->routes, index);
    if (route && !route->writer->body->is_closed)
        return route;
    weft_body *home = weft_maker_home(m, index);
    weft_strip to = weft_maker_strip(m, home, WEFT_I64, WEFT_TAPE_ROUTE_BYTES(lanes) / 8);
    weft_maker_evaluate(m, home, WEFT_TAPE_ROUTE, weft_index_constant(m->pool, lanes), to, index);
    weft_map_put(m->arena, &m->routes, index, to.tile.cell);
    return to.tile.cell;
}

/* Leaves the strip without its route, and returns the index of that, or NULL if it needs none. */
static const weft_index *lay_out(weft_maker *m, weft_tile tile, uint64_t shape, weft_strip *strip)
{
    *strip = (weft_strip){.tile = tile};
    if (!weft_tile_shape(m, tile))
        return NULL;
    const weft_index *flat = flatten(m, tile.index, shape);
    const weft_index *varying = weft_index_terms_with(m->pool, flat, weft_bit(WEFT_LANE));
    strip->tile.index = weft_index_add_scaled(m->pool, flat, -1, varying);
    if (weft_index_nonlinear(varying))
        return varying;
    strip->stride = weft_index_coefficient(varying, WEFT_LANE);
    return NULL;
}

weft_strip weft_tile_locate(weft_maker *m, weft_tile tile, uint64_t shape)
{
    weft_strip strip;
    const weft_index *route = lay_out(m, tile, shape, &strip);
    strip.route = route ? find_route(m, route, weft_maker_lanes(m, shape)) : NULL;
    return strip;
}

static bool has_short_runs(const weft_maker *m, uint64_t shape)
{
    return shape & (shape - 1) && m->variables[__builtin_ctzll(shape)].length < SHORT_RUN;
}

static weft_strip gather(weft_maker *m, weft_tile tile, weft_tile offsets, uint64_t shape)
{
    const weft_index *count = weft_maker_count(m, shape);
    weft_strip strips[3];
    weft_tile_displace(m, tile, offsets, shape, &strips[1], &strips[2]);
    weft_body *body = weft_body_deeper(weft_body_deeper(tile.body, strips[2].tile.body),
                                       weft_maker_home(m, count));
    strips[0] = weft_maker_strip(m, body, tile.type, weft_maker_lanes(m, shape));
    strips[0].tile.cell->writer =
        weft_maker_add(m, body, WEFT_TAPE_COPY, WEFT_OP_COUNT, count, 2, strips);
    return strips[0];
}

/* What does not run along the slowest axis is copied for all of it, and so need not wait to know
 * its length. */
static weft_strip copy_into_shape(weft_maker *m, weft_tile tile, uint64_t shape)
{
    int64_t lanes = weft_maker_lanes(m, shape);
    const weft_index *count = weft_tile_shape(m, tile) >> (63 - __builtin_clzll(shape))
                                  ? weft_maker_count(m, shape)
                                  : weft_index_constant(m->pool, lanes);
    weft_body *body = weft_body_deeper(tile.body, weft_maker_home(m, count));
    weft_strip to = weft_maker_strip(m, body, tile.type, lanes);
    to.tile.cell->writer = weft_maker_copy(m, body, count, to, weft_tile_locate(m, tile, shape));
    return to;
}

weft_strip weft_tile_fetch(weft_maker *m, weft_tile tile, uint64_t shape)
{
    weft_strip strip;
    const weft_index *route = lay_out(m, tile, shape, &strip);
    if (!route && (strip.stride == 0 || strip.stride == 1))
        return strip;
    weft_tile whole = weft_strip_tile(
        m, (weft_strip){{.index = weft_index_constant(m->pool, 0)}, .stride = 1}, shape);
    const uintptr_t key[] = {(uintptr_t)tile.cell,   (uintptr_t)tile.argument,
                             (uintptr_t)tile.type,   (uintptr_t)tile.index,
                             (uintptr_t)whole.index, (uintptr_t)weft_maker_count(m, shape)};
    weft_strip **known = (weft_strip **)weft_map_at(m->arena, &m->copies, key, sizeof key);
    if (*known && !(*known)->tile.body->is_closed)
        return **known;
    if (route && route->variables != weft_bit(WEFT_LANE) && has_short_runs(m, shape))
        strip = gather(m, tile, weft_maker_constant(m, WEFT_I64, (weft_number){0}), shape);
    else
        strip = copy_into_shape(m, tile, shape);
    *known = WEFT_DUPLICATE(m->arena, weft_strip, &strip, 1);
    return strip;
}

weft_tile weft_tile_apply(weft_maker *m, weft_op op, weft_type type, const weft_tile *operands)
{
    if (op == WEFT_OP_BITCAST || (op == WEFT_OP_CAST && operands[0].type == type)) {
        weft_tile same = operands[0];
        same.type = type;
        return same;
    }
    int arity = weft_ops[op].arity;
    uint64_t shape = 0;
    for (int k = 0; k < arity; k++)
        shape |= weft_tile_shape(m, operands[k]);
    const weft_index *count = weft_maker_count(m, shape);
    weft_body *body = weft_maker_home(m, count);
    weft_strip strips[4];
    for (int k = 0; k < arity; k++) {
        strips[k + 1] = weft_tile_fetch(m, operands[k], shape);
        body = weft_body_deeper(body, strips[k + 1].tile.body);
    }
    strips[0] = weft_maker_strip(m, body, type, weft_maker_lanes(m, shape));
    weft_draft *draft = weft_maker_add(m, body, WEFT_TAPE_OP, op, count, arity, strips);
    draft->instruction.may_overrun = true;
    strips[0].tile.cell->writer = draft;
    return weft_strip_tile(m, strips[0], shape);
}

static weft_tile evaluate(weft_maker *m, weft_type type, const weft_index *index)
{
    uint64_t shape = index->variables & m->axes;
    int64_t lanes = weft_maker_lanes(m, shape);
    weft_body *body = weft_maker_home(m, index);
    weft_strip to = weft_maker_strip(m, body, type, lanes);
    weft_maker_evaluate(m, body, WEFT_TAPE_INDEX, weft_index_constant(m->pool, lanes), to,
                        flatten(m, index, shape));
    return weft_strip_tile(m, to, shape);
}

/* With short runs, each axis's terms are worked out along that axis alone, and then added up. */
static weft_tile evaluate_by_axis(weft_maker *m, weft_type type, const weft_index *index)
{
    uint64_t shape = index->variables & m->axes;
    if (!has_short_runs(m, shape))
        return evaluate(m, type, index);
    const weft_index *fastest = weft_index_terms_with(m->pool, index, shape & -shape);
    if ((fastest->variables & m->axes) == shape)
        return evaluate(m, type, index);
    weft_tile parts[] = {
        evaluate(m, type, fastest),
        weft_tile_of_index(m, type, weft_index_add_scaled(m->pool, index, -1, fastest))};
    return weft_tile_apply(m, WEFT_OP_ADD, type, parts);
}

weft_tile weft_tile_of_index(weft_maker *m, weft_type type, const weft_index *index)
{
    if (weft_index_is_constant(index))
        return weft_maker_constant(
            m, type, weft_number_cast((weft_number){index->constant}, WEFT_I64, type));
    const uintptr_t key[] = {type, (uintptr_t)index,
                             (uintptr_t)weft_maker_count(m, index->variables & m->axes)};
    weft_tile **known = (weft_tile **)weft_map_at(m->arena, &m->copies, key, sizeof key);
    if (*known && !(*known)->body->is_closed)
        return **known;
    bool is_narrow = type != WEFT_I64 && index->low >= INT32_MIN && index->high <= INT32_MAX;
    weft_tile made = evaluate_by_axis(m, is_narrow ? WEFT_I32 : WEFT_I64, index);
    made = weft_tile_apply(m, WEFT_OP_CAST, type, &made);
    *known = WEFT_DUPLICATE(m->arena, weft_tile, &made, 1);
    return made;
}

void weft_tile_displace(weft_maker *m, weft_tile tile, weft_tile offsets, uint64_t shape,
                        weft_strip *base, weft_strip *displacement)
{
    offsets = weft_tile_apply(m, WEFT_OP_CAST, WEFT_I64, &offsets);
    if (lay_out(m, tile, shape, base)) {
        const weft_index *varying = weft_index_terms_with(m->pool, tile.index, m->axes);
        weft_tile both[] = {weft_tile_of_index(m, WEFT_I64, varying), offsets};
        offsets =
            offsets.cell == &m->zero ? both[0] : weft_tile_apply(m, WEFT_OP_ADD, WEFT_I64, both);
        base->tile.index = weft_index_add_scaled(m->pool, tile.index, -1, varying);
    }
    *displacement = weft_tile_fetch(m, offsets, shape);
}

weft_tile weft_tile_gather(weft_maker *m, weft_tile tile, weft_tile offsets)
{
    uint64_t shape = weft_tile_shape(m, tile) | weft_tile_shape(m, offsets);
    return weft_strip_tile(m, gather(m, tile, offsets, shape), shape);
}
