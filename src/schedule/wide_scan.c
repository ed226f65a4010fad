/* Scans along the axis that runs fastest in memory. Each run of positions is scanned by a fixed
 * tree, and then follows on from the run before. The tree is the same for any number of lanes. */
#include "schedule/sweep.h"

enum {
    CPU_RUN = 16,
    GPU_TEAM = 32, /* work-items of one sub-group, that share a run */
    GPU_SHARE = 4, /* of a run, for each of them */
};

typedef struct state {
    const weft_ir *members[WEFT_MAX_MEMBERS];
} state;

typedef struct scanner {
    weft_scheduler *s;
    const weft_combiner *combiner;
    const weft_loop *along;
    weft_carry carry;
} scanner;

static state followed_by(const scanner *c, state earlier, state later)
{
    weft_ir_combine(&c->s->builder, c->combiner, true, earlier.members, c->combiner->count,
                    later.members);
    return earlier;
}

/* The operands at `count` positions from `base`, in every lane. */
static state read_packet(const scanner *c, const weft_index *base, int count)
{
    weft_scheduler *s = c->s;
    state read = {{0}};
    weft_bind_variable(s, (int)c->along->position, base, count);
    for (int k = 0; k < c->combiner->count; k++)
        read.members[k] = weft_ir_broadcast(
            &s->builder, weft_instance(s, s->nest->stores.items[k].value), s->lanes);
    weft_unbind_variable(s, (int)c->along->position);
    return read;
}

static void write_packet(const scanner *c, const weft_index *base, int count, state values)
{
    weft_bind_variable(c->s, (int)c->along->position, base, count);
    weft_store_values(c->s, c->s->nest->stores, values.members);
    weft_unbind_variable(c->s, (int)c->along->position);
}

static state read_carry(const scanner *c)
{
    state carried = {{0}};
    weft_carry_read(c->s, &c->carry, weft_index_constant(c->s->pool, 0), carried.members);
    return carried;
}

static void write_carry(const scanner *c, state carried)
{
    weft_carry_write(c->s, &c->carry, weft_index_constant(c->s->pool, 0), carried.members);
}

/* ---- CPUs. In each round, the upper half of every group follows the end of its lower half. */

static state shuffled(const scanner *c, state a, state b, const uint8_t *pattern)
{
    for (int k = 0; k < c->combiner->count; k++)
        a.members[k] = weft_ir_shuffle(&c->s->builder, a.members[k], b.members[k], pattern);
    return a;
}

static state last_lane(const scanner *c, state a)
{
    uint8_t last[WEFT_MAX_LANES];
    for (int lane = 0; lane < c->s->lanes; lane++)
        last[lane] = (uint8_t)(c->s->lanes - 1);
    return shuffled(c, a, a, last);
}

static state scan_lanes(const scanner *c, state a)
{
    int lanes = c->s->lanes;
    for (int half = 1; half < lanes; half *= 2) {
        uint8_t ends[WEFT_MAX_LANES], uppers[WEFT_MAX_LANES];
        for (int lane = 0; lane < lanes; lane++) {
            ends[lane] = (uint8_t)((lane & ~(2 * half - 1)) + half - 1);
            uppers[lane] = (uint8_t)(lane & half ? lanes + lane : lane);
        }
        a = shuffled(c, a, followed_by(c, shuffled(c, a, a, ends), a), uppers);
    }
    return a;
}

static void scan_cpu_run(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const scanner *c = data;
    int lanes = s->lanes, used = (int)weft_ceil_divide(count, lanes);
    state packets[CPU_RUN] = {{{0}}};
    for (int p = 0; p < used; p++)
        packets[p] = scan_lanes(c, read_packet(c, weft_index_affine(s->pool, base, 1, p * lanes),
                                               (int)weft_least(lanes, count - p * lanes)));
    for (int half = 1; half < used; half *= 2)
        for (int p = half; p < used; p++)
            if (p & half)
                packets[p] =
                    followed_by(c, last_lane(c, packets[(p & ~(half - 1)) - 1]), packets[p]);
    state carried = read_carry(c);
    write_carry(c, followed_by(c, carried, last_lane(c, packets[used - 1])));
    for (int p = 0; p < used; p++)
        write_packet(c, weft_index_affine(s->pool, base, 1, p * lanes),
                     (int)weft_least(lanes, count - p * lanes),
                     followed_by(c, carried, packets[p]));
}

/* ---- GPUs. A work-item scans its share, and the team's totals meet across a hypercube. */

static state chosen(const scanner *c, const weft_ir *condition, state a, state b)
{
    for (int k = 0; k < c->combiner->count; k++)
        a.members[k] = weft_ir_select(&c->s->builder, condition, a.members[k], b.members[k]);
    return a;
}

/* Gives what comes before this work-item's share, and moves the carry past the whole run. */
static state scan_team(const scanner *c, const weft_index *member, state total)
{
    weft_scheduler *s = c->s;
    state before = {{0}}, other = {{0}}, carried = read_carry(c);
    weft_ir_identity(&s->builder, c->combiner, before.members);
    for (int bit = 1; bit < GPU_TEAM; bit *= 2) {
        for (int k = 0; k < c->combiner->count; k++)
            other.members[k] = weft_ir_exchange(&s->builder, total.members[k], bit);
        const weft_ir *is_upper =
            weft_ir_index(&s->builder, WEFT_BOOL,
                          weft_index_modulo(s->pool, weft_index_divide(s->pool, member, bit), 2));
        before = chosen(c, is_upper, followed_by(c, other, before), before);
        total = followed_by(c, total, other);
    }
    write_carry(c, followed_by(c, carried, total));
    return followed_by(c, carried, before);
}

static state lane_of(const scanner *c, state a, int lane)
{
    for (int k = 0; k < c->combiner->count; k++)
        a.members[k] = weft_ir_lane(&c->s->builder, a.members[k], lane);
    return a;
}

static state packed(const scanner *c, const state *lanes)
{
    state packet = lanes[0];
    for (int k = 0; c->s->lanes > 1 && k < c->combiner->count; k++) {
        const weft_ir *scalars[GPU_SHARE];
        for (int lane = 0; lane < c->s->lanes; lane++)
            scalars[lane] = lanes[lane].members[k];
        packet.members[k] = weft_ir_pack(&c->s->builder, c->s->lanes, scalars);
    }
    return packet;
}

/* In a short last run, positions past the end read the last element and store nothing. */
static void scan_gpu_run(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const scanner *c = data;
    weft_pool *pool = s->pool;
    const weft_index *member =
        weft_index_modulo(pool, weft_index_axis(pool, 1, s->launch->group_size), GPU_TEAM);
    base = weft_index_add_scaled(pool, base, GPU_SHARE, member);
    bool is_whole = count == GPU_TEAM * GPU_SHARE;
    int step = is_whole ? s->lanes : 1;
    int64_t last = c->along->extent - 1;
    state share[GPU_SHARE], packet = {{0}};
    for (int k = 0; k < GPU_SHARE; k++) {
        if (k % step == 0)
            packet = read_packet(
                c, weft_index_clamp(pool, weft_index_affine(pool, base, 1, k), 0, last), step);
        share[k] = lane_of(c, packet, k % step);
        share[k] = k ? followed_by(c, share[k - 1], share[k]) : share[k];
    }
    state before = scan_team(c, member, share[GPU_SHARE - 1]);
    for (int k = 0; k < GPU_SHARE; k++)
        share[k] = followed_by(c, before, share[k]);
    for (int k = 0; k < GPU_SHARE; k += step) {
        const weft_index *at = weft_index_affine(pool, base, 1, k);
        if (is_whole) {
            write_packet(c, at, step, packed(c, &share[k]));
        } else {
            write_packet(c, weft_build_guard(&s->builder, at, 0, last), 1, share[k]);
            weft_build_end(&s->builder);
        }
    }
}

void weft_schedule_wide_scan(weft_scheduler *s)
{
    bool is_gpu = s->target->is_gpu;
    s->lanes = weft_sweep_lanes(s, is_gpu ? GPU_SHARE : CPU_RUN);
    weft_sweep_open(s, 0, GPU_TEAM);
    scanner c = {s, s->nest->sweep->combiner, s->nest->stores.items[0].loops->items,
                 weft_carry_new(s, is_gpu ? 1 : s->lanes, 1)};
    weft_carry_start(s, &c.carry, weft_index_constant(s->pool, 0));
    weft_blocks runs = {weft_bound_loop(s, c.along), is_gpu ? GPU_TEAM * GPU_SHARE : CPU_RUN,
                        .unroll = is_gpu ? 2 : 0};
    weft_for_blocks(s, &runs, is_gpu ? scan_gpu_run : scan_cpu_run, &c);
}
