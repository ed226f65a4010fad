/* A product's own tasks: copies that bring its factors into shape, and then its kernel. */
#include "lower/product.h"

#include "base/integer.h"
#include "kernel/survey.h"
#include "lower/fuse.h"
#include "lower/places.h"

/* The axes of a factor's home. */
enum { BATCH, OUTER, INNER };

/* A second factor is read where it lies if so few rows use it, or if it is this small. */
enum { FEW_ROWS = 24, SMALL_BYTES = 1 << 15 };

enum { COPY_BYTES = 16 }; /* that matrix units fetch at once */

static int parts_of(weft_type type)
{
    return weft_type_is(type, WEFT_KIND_COMPLEX) ? 2 : 1;
}

static void use_factor(weft_own_product *p, int side, weft_home home)
{
    const int64_t *strides = home.layout->strides;
    int parts = p->work.parts;
    p->factors[side] = home.memory;
    p->work.factors[side] = (weft_product_factor){.offset = home.offset * parts,
                                                  .batch_stride = strides[BATCH] * parts,
                                                  .outer_stride = strides[OUTER] * parts,
                                                  .inner_stride = strides[INNER] * parts,
                                                  .part_stride = 1};
}

/* A copy with `axis` at unit stride, in lines that are padded to a multiple of `step` elements. */
static weft_home copy_in_lines(weft_tasks *tasks, weft_home from, weft_type type, int axis,
                               int64_t step)
{
    weft_layout layout = {type, from.layout->shape, {0}};
    int64_t *extents = layout.shape.extents;
    int other = OUTER + INNER - axis;
    layout.strides[axis] = 1;
    layout.strides[other] = extents[axis] = weft_round_up(extents[axis], step);
    layout.strides[BATCH] = extents[BATCH] > 1 ? extents[axis] * extents[other] : 0;
    weft_home to = weft_buffers_temporary(tasks->buffers, &layout);
    layout.shape = from.layout->shape;
    to.layout = WEFT_DUPLICATE(tasks->buffers->builder->arena, weft_layout, &layout, 1);
    weft_tasks_add_copy(tasks, from, to);
    return to;
}

/* Copies the second factor to a tensor indexed by batch, panel, inner position, part and column. */
static void pack_panels(weft_tasks *tasks, weft_own_product *p, weft_home from)
{
    weft_builder *builder = tasks->buffers->builder;
    weft_pool *pool = builder->pool;
    const weft_multiplication *work = &p->work;
    const int64_t *strides = from.layout->strides;
    int64_t width = (int64_t)work->tiles.item_vectors * work->tiles.lanes;
    weft_shape shape = {4,
                        {from.layout->shape.extents[BATCH], weft_ceil_divide(work->columns, width),
                         work->inner, width}};
    weft_shape with_parts = shape;
    with_parts.extents[3] *= work->parts;
    weft_layout layout = weft_layout_contiguous(work->type, &with_parts);
    weft_home to = weft_buffers_temporary(tasks->buffers, &layout);

    /* The loops follow the source, but columns stay innermost, since a panel is narrow. */
    bool is_by_rows = weft_magnitude(strides[OUTER]) <= weft_magnitude(strides[INNER]);
    const weft_index *at[WEFT_MAX_AXES];
    weft_nest nest = {.loops = weft_loops_over(
                          pool, &shape, (double[]){4, is_by_rows ? 2 : 3, 2.5, 1}, UINT32_MAX, at)};
    const weft_index *column = weft_index_add(pool, weft_panel_start(pool, work, at[1]), at[3]);
    const weft_index *source[] = {at[0], weft_index_clamp(pool, column, 0, work->columns - 1),
                                  at[2]};
    for (from.part = 0; from.part < work->parts; from.part++, to.offset += width)
        WEFT_PUSH(builder->arena, nest.stores,
                  weft_home_store(builder, to, at, weft_home_load(builder, from, source)));
    weft_tasks_add_fused(tasks, nest);

    p->factors[1] = to.memory;
    p->work.factors[1] =
        (weft_product_factor){.batch_stride = shape.extents[0] > 1 ? layout.strides[0] : 0,
                              .panel_stride = work->inner * width * work->parts,
                              .outer_stride = 1,
                              .inner_stride = width * work->parts,
                              .part_stride = width};
}

static bool needs_panels(const weft_own_product *p, weft_home home)
{
    const weft_multiplication *work = &p->work;
    int64_t bytes = work->inner * work->columns * weft_types[work->type].size;
    return home.layout->type != work->type || home.layout->strides[OUTER] != 1 ||
           work->columns < (int64_t)work->tiles.item_vectors * work->tiles.lanes ||
           (work->rows > FEW_ROWS && bytes > SMALL_BYTES);
}

/* Whether each line is made of aligned packets of `step` elements, all within the buffer. */
static bool lies_in_packets(weft_home home, int axis, int64_t step)
{
    const int64_t *strides = home.layout->strides;
    int64_t multiple =
        weft_gcd(weft_gcd(home.offset, strides[BATCH]), strides[OUTER + INNER - axis]);
    int64_t begin, end;
    weft_layout_span(home.layout, &begin, &end);
    return strides[axis] == 1 && home.memory->alignment >= COPY_BYTES && multiple % step == 0 &&
           weft_round_up(home.offset + end, step) <= home.memory->end;
}

static void arrange_factor(weft_tasks *tasks, weft_own_product *p, int side, weft_home home)
{
    const weft_request *request = tasks->buffers->request;
    weft_type type = home.layout->type;
    const int64_t *strides = home.layout->strides;
    if (p->uses_matrix_units) {
        int axis = weft_magnitude(strides[OUTER]) < weft_magnitude(strides[INNER]) ? OUTER : INNER;
        int64_t step = COPY_BYTES / weft_types[type].size;
        if (!lies_in_packets(home, axis, step))
            home = copy_in_lines(tasks, home, type, axis, step);
    } else if (!request->target->is_gpu) {
        if (side && !request->is_unscheduled && needs_panels(p, home)) {
            pack_panels(tasks, p, home);
            return;
        }
        int axis = side ? OUTER : INNER;
        weft_type wanted = parts_of(type) == 2 ? type : p->work.type;
        if (type != wanted || strides[axis] != 1)
            home = copy_in_lines(tasks, home, wanted, axis, 1);
    }
    use_factor(p, side, home);
}

/* Narrow integers wrap alike in a wider type, which has a faster multiplication. */
static weft_type type_of_sums(bool is_gpu, weft_type type)
{
    weft_type narrowest = is_gpu ? WEFT_I32 : WEFT_I16;
    type = weft_types[weft_types[type].part].computed;
    return weft_types[type].size < weft_types[narrowest].size ? narrowest : type;
}

/* Lanes run along the columns, so a result that lies by columns is made as its transpose. */
static bool lies_by_columns(const weft_nest *epilogue)
{
    const weft_index *index = epilogue->stores.items[0].index;
    return weft_index_slope(index, WEFT_AT_ROW) < weft_index_slope(index, WEFT_AT_COLUMN);
}

static void add_kernel(weft_tasks *tasks, weft_own_product *p, const weft_job *job)
{
    weft_builder *builder = tasks->buffers->builder;
    weft_product_choose_tiles(builder->arena, tasks->buffers->request->target,
                              job->node->bulk->types[0], p);
    for (int side = 0; side < 2; side++) {
        int port = side != p->work.is_swapped;
        arrange_factor(tasks, p, side, weft_product_factor_home(builder->arena, job, port));
        /* The kernel counts on this alignment, so the factor must stay in its temporary. */
        if (p->uses_matrix_units && job->operands[port].maker)
            job->operands[port].maker->own_results = 0;
    }
    p->nest = weft_product_as_nest(builder, p);
    weft_tasks_add_step(tasks, (weft_step){.kind = WEFT_STEP_KERNEL},
                        weft_nest_parameters(builder->arena, &p->nest));
    tasks->items[tasks->count - 1].product = p;
}

static void add_product(weft_tasks *tasks, weft_own_product *p, const weft_job *job)
{
    weft_builder *builder = tasks->buffers->builder;
    weft_multiplication *work = &p->work;
    work->is_swapped = lies_by_columns(&p->epilogue);
    if (work->is_swapped) {
        p->epilogue = weft_epilogue_transposed(builder, &p->epilogue);
        work->rows = p->epilogue.loops.items[WEFT_AT_ROW].extent;
        work->columns = p->epilogue.loops.items[WEFT_AT_COLUMN].extent;
    }
    if (work->pieces == 1) {
        add_kernel(tasks, p, job);
        return;
    }
    weft_shape shape = {2, {work->pieces, work->batch * work->rows * work->columns}};
    weft_layout layout =
        weft_layout_contiguous(work->parts == 2 ? job->node->bulk->types[0] : work->type, &shape);
    weft_home pieces = weft_buffers_temporary(tasks->buffers, &layout);
    weft_nest joining = weft_product_join_pieces(builder, work, &p->epilogue, pieces);
    p->epilogue = weft_epilogue_storing(builder, work, pieces);
    add_kernel(tasks, p, job);
    weft_tasks_add_fused(tasks, joining);
}

/* ---- Finding epilogues */

/* A product, at the place of the task that it replaces. */
typedef struct placed {
    const weft_job *job;
    weft_own_product *product;
} placed;

/* For each slot, how many tasks use it, and the last of them. */
typedef struct users {
    int count, last;
} users;

static users *count_users(weft_arena *arena, const weft_tasks *tasks)
{
    users *of = WEFT_ALLOCATE(arena, users, tasks->buffers->program->slots.count);
    for (int k = 0; k < tasks->count; k++) {
        WEFT_EACH (parameter, tasks->items[k].parameters) {
            users *those = &of[parameter->memory->slot];
            *those = (users){those->count + 1, k};
        }
    }
    return of;
}

/* A product waits for its result's only reader, if it can do that one's work as well. */
static void place_product(const weft_tasks *tasks, int own, const users *of, placed *places)
{
    weft_builder *builder = tasks->buffers->builder;
    const weft_job *job = tasks->items[own].job;
    bool is_gpu = tasks->buffers->request->target->is_gpu;
    weft_home result = job->results[0];
    weft_own_product *p = WEFT_ALLOCATE(builder->arena, weft_own_product, 1);
    p->work = weft_product_extents(job);
    p->work.type = type_of_sums(is_gpu, result.layout->type);
    p->work.parts = parts_of(result.layout->type);
    weft_product_choose_pieces(is_gpu, &p->work);

    users those = of[result.memory->slot];
    const weft_task *reader = &tasks->items[those.last];
    bool fuses = job->own_results && !result.memory->may_alias && those.count == 2 &&
                 reader->source && !reader->job && !places[those.last].job &&
                 weft_epilogue_from_reader(builder, &p->work, result, reader->source, &p->epilogue);
    if (!fuses)
        p->epilogue = weft_epilogue_storing(builder, &p->work, result);
    places[fuses ? those.last : own] = (placed){job, p};
}

static bool is_own_product(const weft_task *task)
{
    return task->step.kind == WEFT_STEP_LIBRARY && !task->step.product;
}

void weft_expand_products(weft_tasks *tasks)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    const weft_tasks old = *tasks;
    const users *of = count_users(arena, &old);
    placed *places = WEFT_ALLOCATE(arena, placed, old.count);
    for (int k = old.count - 1; k >= 0; k--)
        if (is_own_product(&old.items[k]))
            place_product(&old, k, of, places);
    *tasks = (weft_tasks){.buffers = old.buffers};
    for (int k = 0; k < old.count; k++) {
        if (places[k].job)
            add_product(tasks, places[k].product, places[k].job);
        else if (!is_own_product(&old.items[k]))
            WEFT_PUSH(arena, *tasks, old.items[k]);
    }
}
