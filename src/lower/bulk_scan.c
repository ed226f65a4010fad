/* Scans. Where the other axes are too few to fill the device, the axis is cut into blocks: their
 * totals are folded and scanned, and each block starts from the total before it. The blocks depend
 * on the shape, the strides and the class of device alone. */
#include "base/integer.h"
#include "graph/details.h"
#include "kernel/survey.h"
#include "lower/passes.h"
#include "lower/sweep.h"

/* A scan this short runs one element after another, wherever its axis lies. */
enum { SHORT_SCAN = 32 };

typedef struct scan {
    weft_tasks *tasks;
    weft_builder *builder;
    const weft_combiner *combiner;
    weft_home from, to; /* with the scan's axis first */
    const weft_index *at[WEFT_MAX_AXES];
    weft_loops loops; /* over the other axes, and the blocks */
    weft_loop along;
} scan;

static weft_number identity_of(weft_op op, weft_type type, int part)
{
    if (op == WEFT_OP_MIN || op == WEFT_OP_MAX)
        return op == WEFT_OP_MAX ? weft_number_lowest(type) : weft_number_highest(type);
    /* Only -0 leaves every number alone when it is added. */
    return weft_number_cast((weft_number){.real = op == WEFT_OP_ADD ? -0.0 : part == 0}, WEFT_F64,
                            type);
}

static const weft_combiner *make_combiner(weft_builder *builder, const weft_job *job)
{
    const weft_scan_details *details = job->details;
    weft_op op = (weft_op)details->op;
    weft_type type = weft_types[job->results[0].layout->type].part;
    int parts = weft_home_parts(job->results[0]);
    weft_combiner *combiner = WEFT_ALLOCATE(builder->arena, weft_combiner, 1);
    *combiner = (weft_combiner){job->node->bulk->name, parts,
                                .is_exact = !weft_type_is(type, WEFT_KIND_FLOAT),
                                .in_order = details->in_order};
    for (int part = 0; part < parts; part++) {
        const weft_ir *state = weft_ir_parameter(builder, part, type);
        const weft_ir *step = weft_ir_parameter(builder, parts + part, type);
        if (parts == 2 && op == WEFT_OP_MUL) {
            const weft_ir *cross = weft_ir_binary(builder, op, weft_ir_parameter(builder, 1, type),
                                                  weft_ir_parameter(builder, 3 - part, type));
            cross =
                part ? cross : weft_ir_op(builder, WEFT_OP_NEG, type, (const weft_ir *[3]){cross});
            step =
                weft_ir_op(builder, WEFT_OP_FMA, type,
                           (const weft_ir *[]){weft_ir_parameter(builder, 0, type), step, cross});
        } else {
            step = weft_ir_binary(builder, op, state, step);
        }
        combiner->identity[part] = weft_ir_constant(builder, type, identity_of(op, type, part));
        combiner->step[part] = combiner->merge[part] = step;
    }
    return combiner;
}

/* The length of a block, which is a power of two; or 0 for no blocks. */
static int64_t block_length(bool is_gpu, bool is_wide, int64_t rows, int64_t length)
{
    /* For each class and kind of scan: the rows that keep it busy, the fewest elements that repay a
     * second pass, the blocks of all rows to aim for, and the shortest block. */
    static const struct {
        int64_t enough, fewest, wanted, shortest;
    } rules[2][2] = {
        {{1 << 11, 1 << 20, 1 << 15, 64}, {16, 1 << 19, 1 << 10, 1 << 14}},
        {{1 << 17, 0, 1 << 19, 32}, {1 << 12, 0, 1 << 16, 1 << 10}},
    };
    const int64_t size = rows * length, shortest = rules[is_gpu][is_wide].shortest;
    if (rows >= rules[is_gpu][is_wide].enough || size < rules[is_gpu][is_wide].fewest)
        return 0;
    int64_t block = weft_power_of_two_above(size / rules[is_gpu][is_wide].wanted);
    block = weft_greatest(block, is_gpu ? shortest : weft_greatest(shortest, (1 << 14) / rows));
    block = weft_power_of_two_above(block);
    return length >= 4 * block ? block : 0;
}

static const weft_ir *operand(const scan *c, int part)
{
    weft_home from = c->from;
    from.part = part;
    return weft_convert(c->builder, weft_home_load(c->builder, from, c->at),
                        c->combiner->identity[part]->type);
}

/* Room for a value from each block, with its axes in the order of the scan's result. */
static weft_home add_totals(const scan *c, int64_t blocks)
{
    weft_layout layout = *c->to.layout;
    layout.shape.extents[0] = blocks;
    layout = weft_layout_packed(&layout);
    return weft_buffers_temporary(c->tasks->buffers, &layout);
}

static void add_scan(scan c);

/* Has the scan run in blocks, and writes the state that each starts from. */
static void cut_into_blocks(scan *c, int64_t length, bool is_wide, const weft_ir **start)
{
    weft_builder *builder = c->builder;
    weft_pool *pool = builder->pool;
    int64_t blocks = weft_ceil_divide(c->along.extent, length);
    const weft_index *block = weft_index_axis(pool, WEFT_FIRST_PIECE, blocks), *at[WEFT_MAX_AXES];
    c->loops = weft_loops_with(builder->arena, &c->loops,
                               weft_loop_whole(pool, WEFT_FIRST_PIECE, blocks), is_wide);
    c->along.begin = weft_index_affine(pool, block, length, 0);
    c->along.end =
        weft_index_clamp(pool, weft_index_affine(pool, block, length, length), 0, c->along.extent);

    scan inner = {c->tasks, builder, c->combiner, add_totals(c, blocks),
                  .to = add_totals(c, blocks)};
    int parts = c->combiner->count;
    const weft_ir *operands[] = {operand(c, 0), operand(c, parts - 1)};
    weft_fold fold = {c->combiner, .loops = {1, {c->along}}};
    weft_nest totals = {.loops = c->loops};
    for (int axis = 0; axis < c->to.layout->shape.rank; axis++)
        at[axis] = axis ? c->at[axis] : block;
    for (weft_home home = inner.from; home.part < parts; home.part++) {
        const weft_ir *total =
            weft_ir_member(builder, weft_ir_fold(builder, &fold, parts, operands), home.part);
        WEFT_PUSH(builder->arena, totals.stores, weft_home_store(builder, home, at, total));
    }
    weft_tasks_add_nest(c->tasks, totals);
    add_scan(inner);

    at[0] = weft_index_clamp(pool, weft_index_affine(pool, block, 1, -1), 0, blocks - 1);
    const weft_ir *is_later = weft_ir_index(builder, WEFT_BOOL, block);
    for (weft_home home = inner.to; home.part < parts; home.part++)
        start[home.part] =
            weft_ir_select(builder, is_later, weft_home_load(builder, home, at), start[home.part]);
}

static void add_scan(scan c)
{
    weft_builder *builder = c.builder;
    const weft_layout *layout = c.to.layout;
    int last = layout->shape.rank - 1;
    c.loops = weft_sweep_loops(builder->pool, &layout->shape, c.at);
    c.along = weft_loop_whole(builder->pool, 0, layout->shape.extents[0]);
    bool is_across =
        last && weft_magnitude(layout->strides[last]) < weft_magnitude(layout->strides[0]);
    bool is_wide = !c.combiner->in_order && !is_across && c.along.extent > SHORT_SCAN;
    weft_sweep sweep = {is_wide ? WEFT_SWEEP_WIDE_SCAN : WEFT_SWEEP_SCAN, is_across,
                        .combiner = c.combiner};
    weft_ir_identity(builder, c.combiner, sweep.start);
    int64_t length = block_length(c.tasks->buffers->request->target->is_gpu, is_wide,
                                  weft_loops_size(&c.loops), c.along.extent);
    if (length && !c.combiner->in_order)
        cut_into_blocks(&c, length, is_wide, sweep.start);
    weft_nest nest = {.loops = c.loops};
    for (weft_home to = c.to; to.part < c.combiner->count; to.part++) {
        weft_store store = weft_home_store(builder, to, c.at, operand(&c, to.part));
        store.loops = weft_loops_intern(builder, &(weft_loops){1, {c.along}});
        WEFT_PUSH(builder->arena, nest.stores, store);
    }
    weft_tasks_add_sweep(c.tasks, nest, sweep);
}

static void lower(weft_tasks *tasks, const weft_job *job)
{
    weft_builder *builder = tasks->buffers->builder;
    scan c = {tasks, builder, make_combiner(builder, job), job->operands[0].home,
              .to = job->results[0]};
    weft_sweep_arrange(builder->arena, &c.to, &c.from,
                       (int)((const weft_scan_details *)job->details)->axis);
    add_scan(c);
}

const weft_bulk_rule weft_scan_rule = {.lower = lower};
