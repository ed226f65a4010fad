/* Scatters. A CPU takes the positions in order. A GPU takes them all at once, and gets the same
 * bits every time from atomic operations on integers, whose order cannot matter. */
#include "base/integer.h"
#include "graph/details.h"
#include "kernel/survey.h"
#include "lower/fixed_point.h"
#include "lower/gather.h"
#include "lower/sweep.h"

/* The first axis counts turns: one for each position in the index. */
typedef struct scatter {
    weft_tasks *tasks;
    weft_builder *builder;
    weft_home target;        /* at position 0 */
    const weft_index *place; /* how far a position lies from there, in elements of its memory */
    weft_home values;
    int64_t count; /* of positions */
    const weft_index *at[WEFT_MAX_AXES];
    weft_loop turns;
    weft_loops others;
    const weft_ir *position, *is_good; /* of this turn */
} scatter;

/* The sums of one real part, in a cell for each position or each turn. */
typedef struct tally {
    weft_home keys, sums[WEFT_MAX_SLICES];
} tally;

static weft_home with_part(weft_home home, int part)
{
    home.part = part;
    return home;
}

static const weft_ir *value_of(const scatter *c, int part)
{
    return weft_home_load(c->builder, with_part(c->values, part), c->at);
}

/* Writes the scatter's own indices, with the first as the variable that stands for data. */
static void looking_up(const scatter *c, int64_t count, const weft_index **at)
{
    for (int axis = 0; axis < c->values.layout->shape.rank; axis++)
        at[axis] = c->at[axis];
    at[0] = weft_index_axis(c->builder->pool, WEFT_LOOKUP_POSITION, count);
}

static const weft_ir *look_up(const scatter *c, weft_home home, const weft_ir *first)
{
    const weft_index *at[WEFT_MAX_AXES];
    looking_up(c, home.layout->shape.extents[0], at);
    return weft_home_gather(c->builder, home, at, first);
}

/* Neighbouring work-items read neighbouring values. */
static weft_loops all_loops(const scatter *c)
{
    const weft_layout *layout = c->values.layout;
    int last = layout->shape.rank - 1;
    bool is_fastest = layout->strides[0] &&
                      weft_magnitude(layout->strides[0]) < weft_magnitude(layout->strides[last]);
    return weft_loops_with(c->builder->arena, &c->others, c->turns, is_fastest);
}

/* Stores `values`, one for each part, in the target at the position. */
static void write_target(const scatter *c, const weft_ir *const *values, weft_op merge,
                         bool is_atomic)
{
    weft_builder *builder = c->builder;
    bool is_gpu = c->tasks->buffers->request->target->is_gpu;
    weft_nest nest = {.loops = is_gpu ? all_loops(c) : c->others};
    for (int part = 0; part < weft_home_parts(c->target); part++) {
        weft_store store =
            weft_home_store(builder, with_part(c->target, part), c->at, values[part]);
        store.loops =
            is_gpu ? store.loops : weft_loops_intern(builder, &(weft_loops){1, {c->turns}});
        WEFT_PUSH(builder->arena, nest.stores, store);
    }
    int last = c->target.layout->shape.rank - 1;
    bool is_across = last && (double)weft_magnitude(c->target.layout->strides[last]) *
                                     weft_home_parts(c->target) <
                                 weft_index_slope(c->place, WEFT_LOOKUP_POSITION);
    weft_tasks_add_sweep(c->tasks, nest,
                         (weft_sweep){WEFT_SWEEP_SCATTER, is_across, .merge = merge, is_atomic,
                                      weft_lookup_offset(builder, c->place, c->position),
                                      c->is_good});
}

/* Merges each of `values` into its own temporary, at `cell` along the first axis. */
static void write_cells(const scatter *c, int count, const weft_home *homes,
                        const weft_ir *const *values, const weft_ir *cell, weft_op merge)
{
    weft_builder *builder = c->builder;
    const weft_index *at[WEFT_MAX_AXES];
    looking_up(c, homes->layout->shape.extents[0], at);
    const weft_ir *offset =
        weft_lookup_offset(builder, weft_home_locate(builder->pool, homes[0], at), cell);
    at[0] = weft_index_constant(builder->pool, 0);
    weft_nest nest = {.loops = all_loops(c)};
    for (int k = 0; k < count; k++)
        WEFT_PUSH(builder->arena, nest.stores, weft_home_store(builder, homes[k], at, values[k]));
    weft_tasks_add_sweep(c->tasks, nest,
                         (weft_sweep){WEFT_SWEEP_SCATTER, .merge = merge, merge != WEFT_OP_COUNT,
                                      offset, c->is_good});
}

/* The last turn that has this turn's position. Only the positions that occur are ever touched. */
static const weft_ir *find_last_turn(const scatter *whole)
{
    scatter c = *whole;
    c.others = (weft_loops){0};
    weft_type type = c.turns.extent <= INT32_MAX ? WEFT_I32 : WEFT_I64;
    weft_layout layout = weft_layout_contiguous(type, &(weft_shape){1, {c.count}});
    weft_home last = weft_buffers_temporary(c.tasks->buffers, &layout);
    const weft_ir *first = weft_ir_integer(c.builder, type, 0);
    const weft_ir *turn = weft_ir_index(c.builder, type, c.at[0]);
    write_cells(&c, 1, &last, &first, c.position, WEFT_OP_COUNT);
    write_cells(&c, 1, &last, &turn, c.position, WEFT_OP_MAX);
    return weft_ir_select(c.builder, c.is_good, look_up(&c, last, c.position), first);
}

/* Every turn with one position stores the last one's values, so their race does no harm. */
static void assign_at_once(const scatter *c)
{
    const weft_ir *last = c->values.layout->strides[0] && c->turns.extent > 1
                              ? find_last_turn(c)
                              : weft_ir_integer(c->builder, WEFT_I32, 0);
    const weft_ir *values[2] = {0};
    for (int part = 0; part < weft_home_parts(c->target); part++)
        values[part] = look_up(c, with_part(c->values, part), last);
    write_target(c, values, WEFT_OP_COUNT, false);
}

/* A temporary with `cells` along its first axis, which `clearing` is to fill with zeros. */
static weft_home add_cells(const scatter *c, weft_type type, int64_t cells, weft_nest *clearing)
{
    weft_builder *builder = c->builder;
    weft_shape shape = c->values.layout->shape;
    shape.extents[0] = cells;
    weft_layout layout = weft_layout_contiguous(type, &shape);
    weft_home home = weft_buffers_temporary(c->tasks->buffers, &layout), flat = home;
    int64_t size = weft_shape_size(&shape);
    flat.layout = &(weft_layout){type, {1, {size}}, {1}};
    const weft_index *at = weft_index_axis(builder->pool, 0, size);
    clearing->loops = weft_loops_with(builder->arena, &(weft_loops){0},
                                      weft_loop_whole(builder->pool, 0, size), true);
    WEFT_PUSH(builder->arena, clearing->stores,
              weft_home_store(builder, flat, &at, weft_ir_integer(builder, type, 0)));
    return home;
}

/* Adds up the floats of each cell. */
static void add_floats(const scatter *c, const weft_fixed_point *f, int64_t cells,
                       const weft_ir *cell, tally *tallies)
{
    int parts = weft_home_parts(c->target), count = 0;
    weft_home keys[2], sums[2 * WEFT_MAX_SLICES];
    const weft_ir *own_keys[2], *slices[2 * WEFT_MAX_SLICES];
    weft_nest clearing = {0};
    WEFT_CHECK(c->builder->arena, f->slices > 0);
    for (int part = 0; part < parts; part++) {
        keys[part] = tallies[part].keys = add_cells(c, WEFT_I32, cells, &clearing);
        own_keys[part] = weft_fixed_point_key(f, value_of(c, part));
        for (int slice = 0; slice < f->slices; slice++, count++) {
            sums[count] = tallies[part].sums[slice] = add_cells(c, WEFT_I64, cells, &clearing);
            slices[count] =
                weft_fixed_point_slice(f, value_of(c, part), look_up(c, keys[part], cell), slice);
        }
    }
    weft_tasks_add_nest(c->tasks, clearing);
    write_cells(c, parts, keys, own_keys, cell, WEFT_OP_MAX);
    write_cells(c, count, sums, slices, cell, WEFT_OP_ADD);
}

/* Sums are made in cells, and then added to the target: by a turn for each position if there are
 * few, and otherwise by the last turn that has the position. */
static void add_at_once(const scatter *c)
{
    weft_builder *builder = c->builder;
    scatter last = *c;
    const weft_ir *cell = c->position, *totals[2] = {0};
    if (c->count <= 2 * c->turns.extent) {
        last.turns = weft_loop_whole(builder->pool, 0, c->count);
        last.at[0] = weft_index_axis(builder->pool, 0, c->count);
        last.position = weft_ir_index(builder, c->position->type, last.at[0]);
        last.is_good = weft_ir_integer(builder, WEFT_BOOL, true);
    } else {
        cell = find_last_turn(c);
        const weft_ir *turn = weft_ir_index(builder, cell->type, c->at[0]);
        last.is_good = weft_ir_binary(builder, WEFT_OP_AND, c->is_good,
                                      weft_ir_binary(builder, WEFT_OP_EQ, cell, turn));
    }
    weft_type type = c->target.memory->type;
    if (weft_type_is(type, WEFT_KIND_FLOAT)) {
        weft_fixed_point f = weft_fixed_point_for(builder, type, c->turns.extent);
        tally tallies[2];
        add_floats(c, &f, last.turns.extent, cell, tallies);
        for (int part = 0; part < weft_home_parts(c->target); part++) {
            const weft_ir *sums[WEFT_MAX_SLICES];
            for (int slice = 0; slice < f.slices; slice++)
                sums[slice] = weft_home_load(builder, tallies[part].sums[slice], last.at);
            totals[part] = weft_fixed_point_sum(
                &f, weft_home_load(builder, tallies[part].keys, last.at), sums);
        }
    } else {
        weft_nest clearing = {0};
        weft_home sums = add_cells(c, WEFT_I32, last.turns.extent, &clearing);
        weft_tasks_add_nest(c->tasks, clearing);
        write_cells(c, 1, &sums, (const weft_ir *[]){value_of(c, 0)}, cell, WEFT_OP_ADD);
        totals[0] = weft_home_load(builder, sums, last.at);
    }
    write_target(&last, totals, WEFT_OP_ADD, false);
}

/* Sees the target with the values' shape, and parts off what the position adds. */
static void aim(scatter *c, const weft_scatter_details *details)
{
    weft_pool *pool = c->builder->pool;
    weft_layout *layout = WEFT_DUPLICATE(pool->arena, weft_layout, c->values.layout, 1);
    const weft_index *axes[WEFT_MAX_AXES + 1] = {0}, *at[WEFT_MAX_AXES];
    axes[layout->shape.rank] = weft_index_axis(pool, WEFT_LOOKUP_POSITION, details->count);
    for (int axis = 0; axis < c->target.layout->shape.rank; axis++)
        at[axis] = weft_index_substitute(pool, details->map[axis], axes);
    const weft_index *offset = weft_layout_offset(pool, c->target.layout, at);
    for (int axis = 0; axis < layout->shape.rank; axis++)
        layout->strides[axis] = weft_index_coefficient(offset, axis);
    c->place =
        weft_index_affine(pool, weft_lookup_terms(pool, offset), weft_home_parts(c->target), 0);
    c->target.layout = layout;
    c->target.offset += offset->constant;
}

static void lower(weft_tasks *tasks, const weft_job *job)
{
    weft_builder *builder = tasks->buffers->builder;
    const weft_scatter_details *details = job->details;
    scatter c = {tasks, builder, job->results[0], .values = job->operands[1].home,
                 .count = details->count};
    aim(&c, details);
    weft_sweep_arrange(builder->arena, &c.target, &c.values, (int)details->axis);
    c.others = weft_sweep_loops(builder->pool, &c.values.layout->shape, c.at);
    c.turns = weft_loop_whole(builder->pool, 0, c.values.layout->shape.extents[0]);
    const weft_ir *given = weft_home_load(builder, job->operands[2].home, c.at);
    c.position = weft_ir_with_integer(builder, WEFT_OP_MAX, given, 0);
    c.is_good = weft_ir_binary(builder, WEFT_OP_EQ, given, c.position);

    const weft_ir *values[] = {value_of(&c, 0), value_of(&c, weft_home_parts(c.target) - 1)};
    weft_type type = c.target.memory->type;
    if (!tasks->buffers->request->target->is_gpu)
        write_target(&c, values, details->adds ? WEFT_OP_ADD : WEFT_OP_COUNT, false);
    else if (!details->adds)
        assign_at_once(&c);
    else if (weft_type_is(type, WEFT_KIND_INTEGER) && weft_types[type].size >= 4)
        write_target(&c, values, WEFT_OP_ADD, true);
    else
        add_at_once(&c);
}

const weft_bulk_rule weft_scatter_rule = {lower, .updates = true};
