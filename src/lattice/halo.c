/* A shift along a direction that is divided among ranks: a choice by position between this rank's
 * own sites and a halo, which the other ranks fill from a face of the shifted expression.
 *
 * Positions count along a whole node's axis, and run on past the lattice's ends where it wraps. */
#include "lattice/halo.h"

typedef struct exchange {
    weft_scope *scope;
    const weft_sites *sites;
    const weft_move *move;
    int axis;
    int64_t extent;
    int64_t near, far; /* positions that a site moves; they differ between a half's rows along x */
    weft_interval own, face, halo;
} exchange;

static weft_interval box_at(const exchange *e, int place)
{
    int direction = e->move->direction;
    weft_interval box =
        weft_division_interval(&e->sites->division, direction, e->sites->extents[direction], place);
    return (weft_interval){weft_sites_position(e->sites, direction, box.begin),
                           weft_sites_position(e->sites, direction, box.end)};
}

/* What the ranks with this box read outside it. */
static weft_interval wanted_by(const exchange *e, weft_interval box)
{
    bool is_forward = e->move->distance > 0;
    weft_interval wanted =
        is_forward ? (weft_interval){weft_greatest(box.end, box.begin + e->near), box.end + e->far}
                   : (weft_interval){box.begin - e->far, weft_least(box.begin, box.end - e->near)};
    if (e->move->wraps)
        return wanted;
    if (is_forward ? box.end == e->extent : box.begin == 0)
        return (weft_interval){0};
    return (weft_interval){weft_clamp(wanted.begin, 0, e->extent - 1),
                           weft_clamp(wanted.end, 1, e->extent)};
}

typedef WEFT_LIST(weft_halo_piece) pieces;

/* Adds what passes between this rank and the one at `place`, `turns` times round the lattice. */
static void add_piece(const exchange *e, pieces *list, bool is_sent, int place, int64_t turns)
{
    weft_interval other = box_at(e, place);
    weft_interval wanted = wanted_by(e, is_sent ? other : e->own), held = is_sent ? e->own : other;
    int64_t offset = turns * e->extent;
    int64_t begin = weft_greatest(wanted.begin, held.begin + offset);
    int64_t end = weft_least(wanted.end, held.end + offset);
    if (begin < end)
        WEFT_PUSH(e->scope->arena, *list,
                  (weft_halo_piece){
                      is_sent, weft_division_peer(&e->sites->division, e->move->direction, place),
                      begin - (is_sent ? e->face.begin + offset : e->halo.begin), end - begin});
}

/* Both ends of a message list it in the same order. Receiving starts first. */
static weft_halo_details *describe(const exchange *e, term source, size_t *bytes)
{
    pieces list = {0};
    for (int is_sent = 0; is_sent < 2; is_sent++)
        for (int turns = -1; turns <= 1; turns++)
            for (int place = 0; place < e->sites->division.parts[e->move->direction]; place++)
                add_piece(e, &list, is_sent, place, turns);
    *bytes = sizeof(weft_halo_details) + (size_t)list.count * sizeof(weft_halo_piece);
    weft_halo_details *details = weft_allocate(e->scope->arena, 1, *bytes);
    *details = (weft_halo_details){source, e->move->direction, e->move->distance, e->move->wraps,
                                   .count = 0};
    WEFT_EACH (piece, list)
        details->pieces[details->count++] = *piece;
    return details;
}

/* The moving axis comes first, so that each message is one block. The others lie as in a field. */
static void order_axes(const exchange *e, int rank, int *order)
{
    int dimensions = e->sites->dimensions, count = 0;
    int fastest = dimensions - (e->axis == dimensions - 1 ? 2 : 1);
    int outer = e->scope->grid->is_gpu ? 0 : (int)weft_greatest(fastest, 0);
    const int runs[][2] = {{0, outer}, {dimensions, rank}, {outer, dimensions}};
    order[count++] = e->axis;
    for (int run = 0; run < WEFT_LENGTH(runs); run++)
        for (int axis = runs[run][0]; axis < runs[run][1]; axis++)
            if (axis != e->axis)
                order[count++] = axis;
}

/* A 16-bit float travels as it is computed, since one rank would not have rounded it. */
static term receive(const exchange *e, term whole, term *bulk)
{
    weft_scope *s = e->scope;
    int order[WEFT_MAX_AXES], back[WEFT_MAX_AXES];
    order_axes(e, whole->shape->rank, order);
    for (int k = 0; k < whole->shape->rank; k++)
        back[order[k]] = k;
    term face = weft_array_slice(s, whole, e->axis, e->face.begin - e->own.begin, 1,
                                 e->face.end - e->face.begin);
    face = weft_array_transpose(s, face, order);
    weft_shape shape = *face->shape;
    shape.extents[0] = weft_greatest(e->halo.end - e->halo.begin, 1);
    weft_type type = weft_types[whole->type].computed;
    weft_bulk halo = {WEFT_BULK_HALO, 2, "halo", {type, type}, .shapes = {&shape, face->shape}};
    halo.details = describe(e, whole, &halo.detail_bytes);
    *bulk = weft_node_bulk(&s->dag, &halo, 1, &face);
    weft_node outcome = {WEFT_NODE_OUTCOME, whole->type, &shape, 1, .operands = bulk};
    return weft_array_transpose(s, weft_node_intern(&s->dag, outcome), back);
}

/* `a`, whose axis starts at the position `first`, read as near to `source` as it reaches. */
static term read_near(const exchange *e, term a, int64_t first, const weft_index *source)
{
    weft_pool *pool = &e->scope->dag.pool;
    const weft_index *at = weft_index_clamp(pool, weft_index_affine(pool, source, 1, -first), 0,
                                            a->shape->extents[e->axis] - 1);
    return weft_array_reindex(e->scope, a, e->axis, e->own.end - e->own.begin, at);
}

static term read_with_halo(const exchange *e, term whole, const weft_index *source)
{
    weft_dag *dag = &e->scope->dag;
    term bulk, halo = receive(e, whole, &bulk);
    const weft_index *is_outside =
        e->move->distance > 0
            ? weft_index_at_least(&dag->pool, source, e->own.end)
            : weft_index_at_least(&dag->pool, weft_index_affine(&dag->pool, source, -1, 0),
                                  1 - e->own.begin);
    return choose(e->scope, weft_node_lasting_index(dag, WEFT_BOOL, whole->shape, is_outside, bulk),
                  read_near(e, halo, e->halo.begin, source),
                  read_near(e, whole, e->own.begin, source));
}

term weft_halo_move(weft_scope *scope, const weft_move *move, term value)
{
    const weft_sites *sites = &move->from;
    int direction = move->direction;
    int64_t steps = weft_magnitude(move->distance), unit = sites->subset && !direction ? 2 : 1;
    exchange e = {scope,
                  sites,
                  move,
                  weft_sites_axis(sites, direction),
                  sites->extents[direction] / unit,
                  steps / unit,
                  .far = weft_ceil_divide(steps, unit)};
    e.own = box_at(&e, sites->division.place[direction]);
    e.halo = wanted_by(&e, e.own);
    int64_t depth = weft_least(e.far, e.own.end - e.own.begin);
    e.face.begin = move->distance > 0 ? e.own.begin : e.own.end - depth;
    e.face.end = e.face.begin + depth;

    term whole = weft_node_whole(&scope->dag, value, sites);
    if (whole->kind != WEFT_NODE_CONSTANT && weft_shape_size(whole->shape))
        whole =
            read_with_halo(&e, whole, weft_sites_localize(&scope->dag.pool, sites, move->source));
    return weft_node_site(&scope->dag, whole, &move->to, move->has_field_data);
}
