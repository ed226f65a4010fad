/* A tile of sums that a whole group holds, and its products from blocks in local memory.
 *
 * The blocks' layout is the one that Hopper's wgmma calls the 128-byte swizzle. It also lets
 * ldmatrix read a square with no bank conflict. Each run of 32 work-items holds a part of the tile
 * as mma.sync would, which is also how wgmma leaves it. */
#include "draft/ptx.h"

enum {
    WARP = 32,
    SQUARE = 8, /* also the elements that the swizzle moves together, and the lines in its period */
    STEP = 16,  /* inner positions in one instruction, and the rows of a warp in wgmma */
    WARP_ROWS = 32,
    MOST_SUMS = 128,
    HOPPER = 90,
    BLOCK = WEFT_BLOCK_SIDE * WEFT_BLOCK_SIDE
};

typedef enum method { PLAIN, MMA, WGMMA } method;

typedef struct weft_group_tile {
    weft_type factors;
    int rows, columns;
    method method;
    int height, width; /* of a warp's part */
    int count;
    const weft_symbol *pairs[MOST_SUMS / 2]; /* variables, down the columns of squares */
} weft_group_tile;

/* ---- Places */

static const weft_symbol *sum(weft_draft *d, const weft_symbol *a, const weft_symbol *b)
{
    return weft_draft_binary(d, WEFT_OP_ADD, a, b);
}

static const weft_symbol *whole_multiple(weft_draft *d, const weft_symbol *a, int64_t divisor,
                                         int64_t factor)
{
    return weft_draft_with(d, WEFT_OP_MUL, weft_draft_with(d, WEFT_OP_FLOOR_DIVIDE, a, divisor),
                           factor);
}

static const weft_symbol *block_index(weft_draft *d, const weft_symbol *line,
                                      const weft_symbol *position)
{
    weft_builder *builder = &d->builder;
    const weft_index *digits[] = {
        weft_symbol_index(line),
        weft_index_divide(builder->pool, weft_symbol_index(position), SQUARE)};
    const weft_ir *bits[2];
    for (int k = 0; k < 2; k++)
        bits[k] =
            weft_ir_index(builder, WEFT_I32, weft_index_modulo(builder->pool, digits[k], SQUARE));
    const weft_index *mixed =
        weft_draft_bind(d, weft_ir_binary(builder, WEFT_OP_XOR, bits[0], bits[1]), 0, SQUARE - 1);
    return sum(d,
               sum(d, weft_draft_with(d, WEFT_OP_MUL, line, WEFT_BLOCK_SIDE),
                   weft_draft_with(d, WEFT_OP_MUL, weft_draft_index(d, WEFT_I64, mixed), SQUARE)),
               weft_draft_with(d, WEFT_OP_REMAINDER, position, SQUARE));
}

static const weft_symbol *make_block_index(weft_draft *d, const weft_call_data *call)
{
    return block_index(d, weft_draft_size(d, call->operands[0], "a line"),
                       weft_draft_size(d, call->operands[1], "a position"));
}

const weft_symbol *weft_kernel_block_index(weft_kernel *kernel, const weft_symbol *line,
                                           const weft_symbol *position)
{
    return weft_draft_call(kernel, make_block_index,
                           (weft_call_data){WEFT_SYMBOLS(line, position), .name = NULL});
}

static const weft_symbol *element_of(weft_draft *d, const weft_blocks_view *view,
                                     const weft_symbol *outer, const weft_symbol *inner)
{
    if (!view->is_across)
        return sum(d, view->first, block_index(d, outer, inner));
    const weft_symbol *line =
        sum(d, whole_multiple(d, outer, WEFT_BLOCK_SIDE, WEFT_BLOCK_SIDE), inner);
    return sum(d, view->first,
               block_index(d, line, weft_draft_with(d, WEFT_OP_REMAINDER, outer, WEFT_BLOCK_SIDE)));
}

static const weft_symbol *member(weft_draft *d)
{
    return weft_draft_with(d, WEFT_OP_REMAINDER, weft_draft_index(d, WEFT_I64, d->item), WARP);
}

/* The first row, or column, of this warp's part. */
static const weft_symbol *corner(weft_draft *d, const weft_group_tile *tile, int side)
{
    const weft_symbol *top =
        whole_multiple(d, weft_draft_index(d, WEFT_I64, d->item), WARP, tile->height);
    return side ? whole_multiple(d, top, tile->rows, tile->width)
                : weft_draft_with(d, WEFT_OP_REMAINDER, top, tile->rows);
}

static void locate(weft_draft *d, const weft_group_tile *tile, int pair, const weft_symbol *at[2])
{
    weft_mma_locate(&d->kernel, member(d), pair * SQUARE % tile->height,
                    pair * SQUARE / tile->height * SQUARE, &at[0], &at[1]);
    for (int side = 0; side < 2; side++)
        at[side] = sum(d, corner(d, tile, side), at[side]);
}

/* ---- The three methods */

static void multiply_plainly(weft_draft *d, const weft_group_tile *tile,
                             const weft_blocks_view *views)
{
    weft_kernel *k = &d->kernel;
    const weft_symbol *inner = weft_kernel_for(
        k, weft_kernel_int(k, 0), weft_kernel_int(k, WEFT_BLOCK_SIDE), weft_kernel_int(k, 1));
    weft_draft_builder(k);
    for (int pair = 0; pair < tile->count; pair++) {
        const weft_symbol *at[2], *terms[3];
        locate(d, tile, pair, at);
        for (int term = 0; term < 3; term++) {
            const weft_blocks_view *view = &views[term > 0];
            const weft_symbol *outer = weft_draft_with(d, WEFT_OP_ADD, at[term > 0], term > 1);
            terms[term] = weft_kernel_cast(
                k, weft_kernel_load(k, view->array, element_of(d, view, outer, inner)), WEFT_F32);
        }
        weft_kernel_assign(
            k, tile->pairs[pair],
            weft_kernel_fma(k, terms[0], weft_kernel_pack(k, terms + 1, 2), tile->pairs[pair]));
    }
    weft_kernel_end(k);
}

#define LDMATRIX(variant)                                                                          \
    "asm volatile(\"ldmatrix.sync.aligned.m8n8.x4" variant                                         \
    ".shared.b16 {%0, %1, %2, %3}, [%4];\"\n"                                                      \
    "    : \"=r\"(result.lane[0]), \"=r\"(result.lane[1]), \"=r\"(result.lane[2]), "               \
    "\"=r\"(result.lane[3])\n"                                                                     \
    "    : \"r\"(" WEFT_LOCAL_ADDRESS("a0", "a1") ") : \"memory\");"

/* Four squares, with the outer axis fastest. Each member names one line of one of them. */
static const weft_symbol *load_squares(weft_draft *d, const weft_blocks_view *view,
                                       const weft_symbol *outer, int inner)
{
    const weft_symbol *own = weft_draft_with(d, WEFT_OP_REMAINDER, member(d), 2 * SQUARE);
    const weft_symbol *line = weft_draft_with(d, WEFT_OP_REMAINDER, own, SQUARE);
    const weft_symbol *depth =
        weft_draft_with(d, WEFT_OP_ADD, whole_multiple(d, member(d), 2 * SQUARE, SQUARE), inner);
    const weft_symbol *at =
        view->is_across ? element_of(d, view, sum(d, outer, whole_multiple(d, own, SQUARE, SQUARE)),
                                     sum(d, depth, line))
                        : element_of(d, view, sum(d, outer, own), depth);
    return weft_draft_code(&d->kernel, "ldmatrix",
                           view->is_across ? LDMATRIX(".trans") : LDMATRIX(""), WEFT_U32, 4,
                           WEFT_SYMBOLS(view->array, weft_draft_cast(d, at, WEFT_I32)));
}

static void multiply_by_warps(weft_draft *d, const weft_group_tile *tile,
                              const weft_blocks_view *views)
{
    weft_kernel *k = &d->kernel;
    const weft_symbol *top = corner(d, tile, 0), *left = corner(d, tile, 1), *a[WARP_ROWS / STEP];
    for (int inner = 0; inner < WEFT_BLOCK_SIDE; inner += STEP) {
        const weft_symbol *const *pairs = tile->pairs, *b = NULL;
        for (int row = 0; row < WARP_ROWS; row += STEP)
            a[row / STEP] =
                load_squares(d, &views[0], weft_draft_with(d, WEFT_OP_ADD, top, row), inner);
        for (int column = 0; column < tile->width; column += SQUARE) {
            int half = column / SQUARE % 2;
            if (!half)
                b = load_squares(d, &views[1], weft_draft_with(d, WEFT_OP_ADD, left, column),
                                 inner);
            const weft_symbol *upper = weft_kernel_lane(k, b, half);
            const weft_symbol *own =
                weft_kernel_pack(k, WEFT_SYMBOLS(upper, weft_kernel_lane(k, b, half + 2)));
            for (int block = 0; block < WEFT_LENGTH(a); block++, pairs += 2)
                weft_mma(k, tile->factors, a[block], own, pairs);
        }
    }
}

/* One statement of assembly, whose first operands are the tile's sums. */
static void write_on_sums(weft_draft *d, const weft_group_tile *tile, const char *name,
                          const char *instructions, const weft_symbol *const descriptors[2])
{
    const weft_symbol *operands[WEFT_LENGTH(tile->pairs) + 2];
    weft_text code = {.arena = d->arena};
    size_t count = 0;
    weft_text_print(&code, "asm volatile(\"%s\"\n    :", instructions);
    for (; count < (size_t)tile->count; count++) {
        operands[count] = tile->pairs[count];
        weft_text_print(&code, "%s \"+f\"(a%zu.lane[0]), \"+f\"(a%zu.lane[1])", count ? "," : "",
                        count, count);
    }
    weft_text_add(&code, "\n    :");
    for (int side = 0; descriptors && side < 2; side++, count++) {
        operands[count] = descriptors[side];
        weft_text_print(&code, "%s \"l\"(a%zu)", side ? "," : "", count);
    }
    weft_text_add(&code, " : \"memory\");");
    weft_draft_code(&d->kernel, name, code.bytes, WEFT_I32, 0, operands, count);
}

/* Its fields are the address, the distance from one block to the next, and that from one period of
 * the swizzle to the next, each in units of 16 bytes, and then the kind of swizzle. */
static const weft_symbol *describe(weft_draft *d, const weft_blocks_view *view,
                                   const weft_symbol *outer)
{
    const weft_symbol *at = element_of(d, view, outer, weft_draft_integer(d, 0));
    return weft_draft_code(
        &d->kernel, "descriptor",
        "result = (" WEFT_LOCAL_ADDRESS(
            "a0", "a1") ") >> 4 & 0x3fff | 512ull << 16 | 64ull << 32 | 1ull << 62;",
        WEFT_U64, 1, WEFT_SYMBOLS(view->array, weft_draft_cast(d, at, WEFT_I32)));
}

static void multiply_by_warpgroups(weft_draft *d, const weft_group_tile *tile,
                                   const weft_blocks_view *views)
{
    const char *type = weft_types[tile->factors].tag;
    weft_text text = {.arena = d->arena};
    weft_text_print(&text, "wgmma.mma_async.sync.aligned.m64n%dk16.f32.%s.%s {", tile->columns,
                    type, type);
    for (int k = 0; k < 2 * tile->count; k++)
        weft_text_print(&text, "%s%%%d", k ? "," : "", k);
    weft_text_print(&text, "}, %%%d, %%%d, 1, 1, 1, %d, %d;", 2 * tile->count, 2 * tile->count + 1,
                    views[0].is_across, views[1].is_across);

    const weft_symbol *top =
        whole_multiple(d, corner(d, tile, 0), WEFT_BLOCK_SIDE, WEFT_BLOCK_SIDE);
    const weft_symbol *descriptors[2] = {describe(d, &views[0], top)};
    descriptors[1] = describe(d, &views[1], weft_draft_integer(d, 0));
    weft_draft_ptx(d, "wgmma_fence", "wgmma.fence.sync.aligned;");
    for (int inner = 0; inner < WEFT_BLOCK_SIDE; inner += STEP) {
        write_on_sums(d, tile, "wgmma", text.bytes, descriptors);
        for (int side = 0; side < 2; side++) {
            int elements = STEP * (views[side].is_across ? WEFT_BLOCK_SIDE : 1);
            descriptors[side] = weft_kernel_add(&d->kernel, descriptors[side],
                                                weft_kernel_int(&d->kernel, elements / SQUARE));
        }
    }
    weft_draft_ptx(d, "wgmma_commit", "wgmma.commit_group.sync.aligned;");
}

/* ---- The calls */

static method choose_method(const weft_draft *d, const weft_group_tile *tile)
{
    if (d->target.dialect != WEFT_DIALECT_CUDA || !d->options[WEFT_OPTION_MATRIX_UNITS])
        return PLAIN;
    bool has_whole_rows = tile->rows * WARP == STEP * weft_draft_items(d);
    return d->target.compute_capability == HOPPER && has_whole_rows &&
                   (tile->rows | tile->columns) % WEFT_BLOCK_SIDE == 0
               ? WGMMA
               : MMA;
}

static const weft_symbol *make_tile(weft_draft *d, const weft_call_data *call)
{
    weft_draft_check_type(d, call->type);
    if (weft_types[call->type].computed == call->type)
        WEFT_REFUSE(d->arena,
                    "type mismatch: a group's tile multiplies float16 or bfloat16, not %s",
                    weft_type_name(call->type));
    int64_t rows = call->numbers[0], columns = call->numbers[1], items = weft_draft_items(d);
    if (rows < 1 || columns < 1 || rows % WARP_ROWS || items % rows ||
        columns % (items / rows * STEP) || rows * columns > MOST_SUMS * items)
        WEFT_REFUSE(d->arena,
                    "a group of %d cannot hold a tile of %dx%d: each %d work-items take %d rows "
                    "and a multiple of %d columns, up to %d",
                    (int)items, (int)rows, (int)columns, WARP, WARP_ROWS, STEP, MOST_SUMS);
    weft_group_tile *tile = WEFT_ALLOCATE(d->arena, weft_group_tile, 1);
    *tile = (weft_group_tile){call->type, (int)rows, (int)columns,
                              .count = (int)(rows * columns / items / 2)};
    tile->method = choose_method(d, tile);
    if (tile->method == PLAIN && d->options[WEFT_OPTION_REQUIRES_MATRIX_UNITS])
        WEFT_REFUSE(d->arena, "requires_matrix_units=1, but those of %s take no group's tile",
                    d->target.name);
    tile->height = tile->method == WGMMA ? STEP : WARP_ROWS;
    tile->width = 2 * tile->count * WARP / tile->height;
    for (int pair = 0; pair < tile->count; pair++)
        tile->pairs[pair] =
            weft_kernel_variable(&d->kernel, "sum", WEFT_F32, 2, weft_kernel_int(&d->kernel, 0));
    return weft_symbol_new(d, (weft_symbol){WEFT_SYMBOL_TILE, WEFT_F32, .group_tile = tile});
}

const weft_symbol *weft_kernel_group_tile(weft_kernel *kernel, weft_type factors, int rows,
                                          int columns)
{
    return weft_draft_call(kernel, make_tile,
                           (weft_call_data){.type = factors, .numbers = {rows, columns}});
}

static const weft_group_tile *tile_of(weft_draft *d, const weft_symbol *symbol)
{
    if (!symbol->group_tile)
        WEFT_REFUSE(d->arena, "%s is not a group's tile", weft_symbol_describe(symbol));
    return symbol->group_tile;
}

static weft_blocks_view check_view(weft_draft *d, const weft_group_tile *tile,
                                   const weft_call_data *call, int side)
{
    const weft_symbol *array = call->operands[1 + 2 * side];
    if (array->kind != WEFT_SYMBOL_ARRAY || array->memory->space != WEFT_SPACE_SHARED ||
        array->type != tile->factors)
        WEFT_REFUSE(d->arena, "type mismatch: this tile multiplies local arrays of %s, not %s",
                    weft_type_name(tile->factors), weft_symbol_describe(array));
    const weft_symbol *first =
        weft_draft_size(d, call->operands[2 + 2 * side], "a view's first element");
    int64_t size =
        weft_round_up(side ? tile->columns : tile->rows, WEFT_BLOCK_SIDE) * WEFT_BLOCK_SIDE;
    if (weft_symbol_multiple(first) % BLOCK)
        WEFT_REFUSE(d->arena, "the blocks in %s are not known to start at a multiple of %d",
                    weft_symbol_describe(array), BLOCK);
    if (size > array->memory->end)
        WEFT_REFUSE(d->arena, "%s is too small for this tile's blocks, which have %d elements",
                    weft_symbol_describe(array), (int)size);
    return (weft_blocks_view){array, first, call->numbers[side]};
}

/* The tensor cores read local memory by a path of their own, so stores need a fence to reach it. */
static const weft_symbol *make_product(weft_draft *d, const weft_call_data *call)
{
    const weft_group_tile *tile = tile_of(d, call->operands[0]);
    weft_blocks_view views[2];
    for (int side = 0; side < 2; side++)
        views[side] = check_view(d, tile, call, side);
    d->has_matrix_units |= tile->method != PLAIN;
    if (tile->method == WGMMA)
        weft_draft_ptx(d, "wgmma_wait",
                       "wgmma.wait_group.sync.aligned 1; fence.proxy.async.shared::cta;");
    weft_kernel_barrier(&d->kernel);
    (tile->method == WGMMA ? multiply_by_warpgroups
     : tile->method == MMA ? multiply_by_warps
                           : multiply_plainly)(d, tile, views);
    return NULL;
}

void weft_kernel_group_multiply(weft_kernel *kernel, const weft_symbol *tile,
                                const weft_blocks_view *a, const weft_blocks_view *b)
{
    static const weft_blocks_view missing;
    a = a ? a : &missing;
    b = b ? b : &missing;
    weft_draft_call(kernel, make_product,
                    (weft_call_data){WEFT_SYMBOLS(tile, a->array, a->first, b->array, b->first),
                                     .numbers = {a->is_across, b->is_across}});
}

/* Left to join two conversions itself, ptxas moves them before the wait, and then runs each wgmma
 * to its end before the next. The instruction is spelt in two, or it would name a packet type. */
static const weft_symbol *convert_pair(weft_draft *d, const weft_group_tile *tile, int pair,
                                       weft_type type)
{
    if (tile->method != WGMMA || weft_types[type].computed == type)
        return weft_kernel_cast(&d->kernel, tile->pairs[pair], type);
    const char *code =
        weft_format(d->arena,
                    "asm(\"cvt.rn.%s\" \"x2.f32 %%0, %%1, %%2;\" : \"=r\"(*(u32 *)&result) "
                    ": \"f\"(a0.lane[1]), \"f\"(a0.lane[0]));",
                    weft_types[type].tag);
    return weft_draft_code(&d->kernel, "round", code, type, 2, &tile->pairs[pair], 1);
}

static const weft_symbol *make_store(weft_draft *d, const weft_call_data *call)
{
    weft_kernel *k = &d->kernel;
    const weft_group_tile *tile = tile_of(d, call->operands[0]);
    const weft_symbol *array = call->operands[1];
    const weft_symbol *first = weft_draft_size(d, call->operands[2], "an index");
    const weft_symbol *stride = weft_draft_size(d, call->operands[3], "a stride");
    /* The empty statement keeps the compiler from reading the sums before the wait. */
    if (tile->method == WGMMA) {
        weft_draft_ptx(d, "wgmma_wait", "wgmma.wait_group.sync.aligned 0;");
        write_on_sums(d, tile, "sums", "", NULL);
    }
    weft_kernel_barrier(k);
    for (int pair = 0; pair < tile->count; pair++) {
        const weft_symbol *at[2];
        locate(d, tile, pair, at);
        const weft_symbol *index =
            sum(d, sum(d, first, at[1]), weft_draft_binary(d, WEFT_OP_MUL, at[0], stride));
        const weft_symbol *sums = convert_pair(d, tile, pair, array->type);
        weft_kernel_store(k, array, weft_kernel_ramp(k, index, 2), sums);
    }
    weft_kernel_barrier(k);
    return NULL;
}

void weft_kernel_group_store(weft_kernel *kernel, const weft_symbol *tile, const weft_symbol *array,
                             const weft_symbol *first, const weft_symbol *row_stride)
{
    weft_draft_call(kernel, make_store,
                    (weft_call_data){WEFT_SYMBOLS(tile, array, first, row_stride), .name = NULL});
}
