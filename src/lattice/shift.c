/* shift(): a view of the whole field, and a choice by position for what crosses the boundary. */
#include "lattice/halo.h"

typedef enum boundary { WRAP, CONSTANT, EDGE } boundary;

typedef struct movement {
    const weft_op_call *call;
    weft_scope *scope;
    weft_whole field;
    weft_sites sites; /* of the result */
    int direction;
    int64_t extent;
    const weft_index *at; /* a site's coordinate along the direction */
} movement;

/* The position `distance` further on: within the lattice, or else running on past its ends. */
static const weft_index *source_at(const movement *m, int64_t distance, boundary rule,
                                   bool is_within)
{
    weft_pool *pool = &m->scope->dag.pool;
    const weft_index *source = weft_index_affine(pool, m->at, 1, distance);
    if (rule != WRAP)
        source = weft_index_clamp(pool, source, 0, m->extent - 1);
    else if (is_within)
        source = weft_index_modulo(pool, source, m->extent);
    return m->sites.subset && m->direction == 0 ? weft_index_divide(pool, source, 2) : source;
}

static bool crosses_ranks(const movement *m, int64_t distance)
{
    return distance && m->sites.division.parts[m->direction] > 1;
}

/* The field as a value of one site, with what it is made of still showing. */
static term unmoved(const movement *m)
{
    term value = weft_call_array(m->call, 0);
    return value->sites ? weft_field_narrow(m->scope, value) : weft_whole_site(m->scope, &m->field);
}

/* Round the lattice, the shorter way is taken. */
static term fetch(const movement *m, term value, int64_t distance, boundary rule)
{
    if (rule == WRAP && 2 * weft_magnitude(distance) > m->extent)
        distance += distance < 0 ? m->extent : -m->extent;
    weft_move move = {m->field.sites,
                      m->sites,
                      m->direction,
                      distance,
                      rule == WRAP,
                      m->field.has_field_data,
                      source_at(m, distance, rule, false)};
    return weft_field_move(m->scope, &move, value);
}

static term read_at(const movement *m, int64_t distance, boundary rule)
{
    if (crosses_ranks(m, distance))
        return fetch(m, unmoved(m), distance, rule);
    weft_whole field = m->field;
    int axis = weft_sites_axis(&m->sites, m->direction);
    const weft_index *source = source_at(m, distance, rule, true);
    if (distance)
        field.node =
            weft_array_reindex(m->scope, field.node, axis, field.node->shape->extents[axis],
                               weft_sites_localize(&m->scope->dag.pool, &m->sites, source));
    field.sites = m->sites;
    return weft_whole_site(m->scope, &field);
}

/* `above` where the coordinate is at least `bound`, and `below` elsewhere. */
static term split_at(const movement *m, int64_t bound, term below, term above)
{
    const weft_index *test = weft_index_at_least(&m->scope->dag.pool, m->at, bound);
    return choose(m->scope, weft_field_of_index(m->scope, &m->sites, WEFT_BOOL, test), above,
                  below);
}

static bool is_literally(const weft_value *value, double number)
{
    return weft_value_is_literal(value) && weft_value_real_part(value) == number &&
           value->imaginary == 0;
}

static weft_type type_beside(const movement *m, term field, const weft_value *other)
{
    const weft_value *both[] = {weft_value_array(m->scope, field), other};
    return weft_promote_values(m->scope, 2, both);
}

/* The field after a number of forward crossings, or of backward ones if that is negative. */
static term after_crossings(const movement *m, term field, const weft_value *phase, int64_t count)
{
    weft_scope *s = m->scope;
    weft_type type = type_beside(m, field, phase);
    field = weft_array_cast(s, field, type);
    if (count == 0)
        return field;
    if (is_literally(phase, -1))
        return count % 2 ? negated(s, field) : field;
    bool is_real = !weft_type_is_complex(weft_value_natural_type(s, phase));
    term factor = weft_value_convert(s, phase, is_real ? weft_types[type].part : type);
    if (count < 0)
        factor = weft_array_conjugate(s, factor);
    if (weft_magnitude(count) > 1 && type != WEFT_BOOL)
        factor = weft_array_power(s, factor, weft_value_int(s, weft_magnitude(count)));
    return is_real ? weft_array_map_parts(s, WEFT_OP_MUL, field, factor) : times(s, field, factor);
}

/* A choice between a value and itself. A contraction orders its factors by their kinds of node, and
 * on one rank a shift with a phase is a choice. */
static term as_choice(weft_scope *s, term a)
{
    if (weft_type_is_complex(a->type))
        return pair(s, as_choice(s, re(a)), as_choice(s, im(a)));
    term operands[] = {weft_array_full(s, WEFT_BOOL, a->shape, 1), a, a};
    return weft_node_intern(
        &s->dag, (weft_node){WEFT_NODE_MAP, a->type, a->shape, 3, operands, .op = WEFT_OP_SELECT});
}

static term wrap(const movement *m, int64_t distance)
{
    int64_t turns = weft_floor_divide(distance, m->extent), rest = weft_modulo(distance, m->extent);
    const weft_value *phase = weft_call_value(m->call, "phase");
    if (weft_value_sites(phase))
        weft_call_refuse(m->call, "phase must be the same at every site, not %s",
                         weft_value_describe(m->scope, phase));
    const weft_shape *shape = weft_value_as_node(m->scope, phase)->shape;
    const weft_shape *local = weft_call_array(m->call, 0)->shape;
    weft_shape joint = weft_shape_broadcast(m->scope, shape, local);
    if (!weft_shape_equal(&joint, local))
        weft_call_refuse(
            m->call, "phase is for one direction, and %s does not fit the field; pass phase[mu]",
            weft_value_describe(m->scope, phase));
    if (is_literally(phase, 1))
        return read_at(m, distance % m->extent, WRAP);
    /* Between ranks the phase goes to the side of the move where it hides no spin projection. */
    if (crosses_ranks(m, rest) && !weft_field_repeats_rows(m->scope, unmoved(m))) {
        movement source = *m;
        source.sites = m->field.sites;
        source.at = weft_sites_coordinate(&m->scope->dag.pool, &source.sites, m->direction);
        term value = unmoved(m);
        value = split_at(&source, rest, after_crossings(m, value, phase, turns + 1),
                         after_crossings(m, value, phase, turns));
        return as_choice(m->scope, fetch(m, value, distance % m->extent, WRAP));
    }
    term moved = read_at(m, distance % m->extent, WRAP);
    return split_at(m, m->extent - rest, after_crossings(m, moved, phase, turns),
                    after_crossings(m, moved, phase, turns + (rest > 0)));
}

static term stop_at_edge(const movement *m, int64_t distance, boundary rule)
{
    weft_scope *s = m->scope;
    if (!is_literally(weft_call_value(m->call, "phase"), 1))
        weft_call_refuse(m->call, "a phase needs boundary='wrap', since nothing else crosses it");
    if (rule == EDGE && m->sites.subset && distance)
        weft_call_refuse(m->call,
                         "boundary='edge' needs a whole field, because the nearest site may be "
                         "missing from %s",
                         weft_sites_describe(s->arena, &m->field.sites));
    distance = weft_clamp(distance, -m->extent, m->extent);
    term moved = read_at(m, distance, rule);
    if (rule == EDGE)
        return moved;
    const weft_value *fill = weft_call_value(m->call, "fill");
    bool is_default = fill->kind == WEFT_VALUE_INT && is_literally(fill, 0);
    weft_type type = is_default ? moved->type : type_beside(m, moved, fill);
    term outside = weft_array_broadcast(s, weft_value_convert(s, fill, type), moved->shape);
    moved = weft_array_cast(s, moved, type);
    return distance < 0 ? split_at(m, -distance, outside, moved)
                        : split_at(m, m->extent - distance, moved, outside);
}

static const weft_value *shift(const weft_op_call *call)
{
    static const char *const boundaries[] = {"wrap", "constant", "edge", NULL};
    weft_whole field = weft_call_whole(call, 0);
    movement m = {call, call->scope, field, field.sites,
                  .direction = weft_call_direction(call, "mu", &field.sites)};
    int64_t distance = weft_call_int(call, "n");
    if (m.sites.subset && distance % 2)
        m.sites.subset = m.sites.subset == WEFT_EVEN_SITES ? WEFT_ODD_SITES : WEFT_EVEN_SITES;
    m.extent = m.sites.extents[m.direction];
    m.at = weft_sites_coordinate(&m.scope->dag.pool, &m.sites, m.direction);
    boundary rule = weft_call_choice(call, "boundary", boundaries);
    term moved = rule == WRAP ? wrap(&m, distance) : stop_at_edge(&m, distance, rule);
    const weft_value *places =
        weft_call_return(call, weft_field_of_index(m.scope, &m.sites, WEFT_I64, m.at));
    return weft_value_keep_sites(m.scope, weft_call_return(call, moved), 1, &places);
}

const weft_builtin weft_shift_builtins[] = {
    {"shift", "f, mu, n=1, phase=1, boundary='wrap', fill=0", shift, 0},
    {0},
};
