/* The product's tuning, as data. bench/products.py measures it, and nothing is timed at run time.
 */
#include "base/integer.h"
#include "kernel/survey.h"
#include "lower/product.h"

/* ---- Where Weft's own kernel beats the library */

/* The least that each product of a batch has. Smaller ones gain too little to repay compiling. */
static const struct region {
    weft_type type;
    double terms;
    int64_t side, inner; /* rows and columns, and inner positions */
} won[] = {{WEFT_F32, 0x1p26, 0, 0},
           {WEFT_F64, 0x1p26, 0, 64},
           {WEFT_C64, 0x1p26, 256, 256},
           {WEFT_C128, 0x1p26, 256, 256}};

/* The table is of x86 with AVX2 or more. cuBLAS wins wherever it has the type. */
enum { MEASURED_BYTES = 32 };

bool weft_product_beats_library(const weft_target *target, weft_type type,
                                const weft_multiplication *work)
{
    double terms = (double)work->rows * (double)work->inner * (double)work->columns;
    for (const struct region *r = won; r < won + WEFT_LENGTH(won); r++)
        if (r->type == type && terms >= r->terms && work->inner >= r->inner &&
            weft_least(work->rows, work->columns) >= r->side)
            return target->processor_bytes >= MEASURED_BYTES;
    return false;
}

/* ---- Pieces. They decide the order of a sum, so they depend on the class of device alone. */

enum { NOMINAL_SIDE = 64, MOST_RUNS = 256 };

/* A product is cut until it has this many tiles, if each piece then keeps this many runs. */
static const struct cut {
    bool is_gpu;
    int64_t tiles, runs;
} cuts[] = {{false, 16, 16}, {true, 128, 4}, {true, 512, 16}};

void weft_product_choose_pieces(bool is_gpu, weft_multiplication *work)
{
    int64_t runs = weft_ceil_divide(work->inner, WEFT_PRODUCT_RUN);
    int64_t tiles = work->batch * weft_ceil_divide(work->rows, NOMINAL_SIDE) *
                    weft_ceil_divide(work->columns, NOMINAL_SIDE);
    int64_t pieces = weft_ceil_divide(runs, MOST_RUNS);
    for (const struct cut *c = cuts; c < cuts + WEFT_LENGTH(cuts); c++)
        if (c->is_gpu == is_gpu)
            pieces = weft_greatest(pieces, weft_least(c->tiles / tiles, runs / c->runs));
    work->piece_runs = weft_ceil_divide(runs, pieces);
    work->pieces = weft_ceil_divide(runs, work->piece_runs);
}

/* ---- Tiles, which change no bits outside the matrix units */

static int64_t count_tiles(const weft_multiplication *work, int rows, int columns)
{
    return work->pieces * work->batch * weft_ceil_divide(work->rows, rows) *
           weft_ceil_divide(work->columns, columns);
}

/* A CPU's register tiles, each with the vector registers that it needs. */
static const struct register_tile {
    int parts, rows, vectors, registers;
} register_tiles[] = {{1, 6, 4, 32}, {1, 8, 3, 32}, {1, 8, 2, 32}, {1, 6, 2, 0}, {1, 4, 3, 0},
                      {1, 8, 1, 0},  {2, 6, 2, 32}, {2, 8, 1, 32}, {2, 5, 1, 0}};

enum { BUSY_SUMS = 10 }; /* that keep the multipliers busy */

/* The most that a CPU's task takes. The first that gives enough tasks is chosen. A short product is
 * mostly stores, which totals in the first cache serve best. */
static const struct task_tile {
    int64_t inner; /* at most */
    int rows, row_bytes;
    int64_t tasks;
} task_tiles[] = {{256, 48, 512, 64},        {INT64_MAX, 240, 512, 256}, {INT64_MAX, 144, 512, 64},
                  {INT64_MAX, 144, 256, 64}, {INT64_MAX, 72, 256, 32},   {INT64_MAX, 32, 256, 0}};

static void choose_registers(const weft_target *target, const weft_multiplication *work,
                             weft_product_tiles *tiles)
{
    double least = 0;
    for (int k = 0; k < WEFT_LENGTH(register_tiles); k++) {
        const struct register_tile *t = &register_tiles[k];
        /* An instruction for each sum, and a little for each load. */
        double cost = (double)count_tiles(work, t->rows, t->vectors * tiles->lanes) *
                      ((double)weft_greatest((int64_t)t->rows * t->vectors * t->parts, BUSY_SUMS) +
                       0.25 * (t->rows + t->vectors));
        if (t->parts != work->parts || t->registers > target->vector_registers ||
            (least && cost >= least))
            continue;
        least = cost;
        tiles->item_rows = t->rows;
        tiles->item_vectors = t->vectors;
    }
}

/* The size of the fewest equal parts that have at most `most` each. */
static int share_evenly(int64_t count, int64_t most)
{
    return (int)weft_ceil_divide(count, weft_ceil_divide(count, weft_greatest(most, 1)));
}

static weft_product_tiles cpu_tiles(const weft_target *target, const weft_multiplication *work,
                                    int widest)
{
    int size = weft_types[work->type].size;
    weft_product_tiles t = {.items = 1,
                            .lanes = (int)weft_greatest(target->vector_bytes / size, 1),
                            .sink_lanes = (int)weft_greatest(target->vector_bytes / widest, 1)};
    choose_registers(target, work, &t);
    int width = t.item_vectors * t.lanes;
    int64_t slivers = weft_ceil_divide(work->rows, t.item_rows);
    int64_t panels = weft_ceil_divide(work->columns, width);
    for (const struct task_tile *most = task_tiles;; most++) {
        t.rows = t.item_rows * share_evenly(slivers, most->rows / t.item_rows);
        t.columns = width * share_evenly(panels, most->row_bytes / (width * size * work->parts));
        if (work->inner <= most->inner && count_tiles(work, t.rows, t.columns) >= most->tasks)
            return t;
    }
}

/* A GPU's tiles, the largest first. One is taken if it gives enough groups, and fits. */
typedef struct group_tile {
    int bytes; /* of a sum, with both parts */
    int groups;
    weft_product_tiles tiles;
} group_tile;

// clang-format off
static const group_tile plain_tiles[] = {
    /*         rows, columns, items, lanes, an item's share, depth, stages */
    { 4, 120, {128,  64,      256,   4, 4,  8, 1,            16,    2}},
    { 4,  64, {64,   64,      256,   4, 4,  4, 1,            16,    2}},
    { 4,   0, {32,   32,      64,    4, 4,  4, 1,            16,    2}},
    { 8,  64, {64,   64,      256,   2, 2,  4, 2,            8,     2}},
    { 8,   0, {32,   32,      64,    2, 2,  4, 2,            8,     2}},
    {16,   0, {32,   32,      64,    2, 2,  4, 2,            8,     2}}};

static const group_tile matrix_tiles[] = {
    { 4, 100, {128,  256,     256,   8, 8,  0, 0,            64,    4}},
    { 4, 100, {128,  128,     256,   8, 8,  0, 0,            64,    4}},
    { 4, 100, {128,  128,     256,   8, 8,  0, 0,            64,    3}},
    { 4, 100, {64,   128,     128,   8, 8,  0, 0,            64,    4}},
    { 4,   0, {64,   64,      128,   8, 8,  0, 0,            64,    4}},
    { 4,   0, {32,   64,      128,   8, 8,  0, 0,            64,    4}}};
// clang-format on

static bool fits(const weft_target *target, const weft_own_product *p, const weft_product_tiles *t)
{
    return t->items <= target->max_group_size &&
           (!p->uses_matrix_units ||
            weft_blocks_local_bytes(t, p->work.pieces) <= target->local_bytes);
}

/* The last that fits is taken whatever it gives. A tile twice as large as the result is a waste. */
static weft_product_tiles gpu_tiles(const weft_target *target, const weft_own_product *p,
                                    const group_tile *table, int count)
{
    const weft_multiplication *work = &p->work;
    weft_product_tiles chosen = {0};
    for (const group_tile *row = table; row < table + count; row++) {
        const weft_product_tiles *t = &row->tiles;
        if (row->bytes != weft_types[work->type].size * work->parts || !fits(target, p, t))
            continue;
        chosen = *t;
        if (count_tiles(work, t->rows, t->columns) >= row->groups && t->rows < 2 * work->rows &&
            t->columns < 2 * weft_greatest(work->columns, NOMINAL_SIDE))
            break;
    }
    return chosen;
}

static int widest_value(weft_arena *arena, const weft_own_product *p)
{
    int64_t widest = weft_types[p->work.type].size;
    weft_values values = weft_nest_values(arena, &p->epilogue);
    WEFT_EACH (value, values)
        widest = weft_greatest(widest, weft_types[(*value)->type].size);
    return (int)widest;
}

void weft_product_choose_tiles(weft_arena *arena, const weft_target *target, weft_type type,
                               weft_own_product *p)
{
    p->uses_matrix_units = weft_types[type].computed != type && target->has_matrix_units &&
                           target->dialect == WEFT_DIALECT_CUDA;
    p->work.tiles = p->uses_matrix_units
                        ? gpu_tiles(target, p, matrix_tiles, WEFT_LENGTH(matrix_tiles))
                    : target->is_gpu ? gpu_tiles(target, p, plain_tiles, WEFT_LENGTH(plain_tiles))
                                     : cpu_tiles(target, &p->work, widest_value(arena, p));
}
