/* A tile on NVIDIA's tensor cores, in blocks of 16 x 8 x 16 for a warp.
 *
 * A block is made of squares of 8 x 8. Member m holds two neighbours in each: along row m / 4 of
 * the sums and of the first factor, and down that column of the second. */
#include "draft/ptx.h"
#include "draft/tile.h"

enum { ROWS = 16, COLUMNS = 8, DEPTH = 16, SQUARE = 8, PAIR = 2, MEMBERS_IN_ROW = 4, WARP = 32 };

#define MMA(type)                                                                                  \
    "const u32 *a = (const u32 *)&a0, *b = (const u32 *)&a1;\n"                                    \
    "asm volatile(\"mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 \"\n"              \
    "    \"{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};\"\n"                    \
    "    : \"+f\"(a2.lane[0]), \"+f\"(a2.lane[1]), \"+f\"(a3.lane[0]), \"+f\"(a3.lane[1])\n"       \
    "    : \"r\"(a[0]), \"r\"(a[1]), \"r\"(a[2]), \"r\"(a[3]), \"r\"(b[0]), \"r\"(b[1]));"

void weft_mma(weft_kernel *k, weft_type factors, const weft_symbol *a, const weft_symbol *b,
              const weft_symbol *const sums[2])
{
    weft_draft_code(k, "mma", factors == WEFT_BF16 ? MMA("bf16") : MMA("f16"), WEFT_I32, 0,
                    WEFT_SYMBOLS(a, b, sums[0], sums[1]));
}

void weft_mma_locate(weft_kernel *k, const weft_symbol *member, int top, int left,
                     const weft_symbol **row, const weft_symbol **column)
{
    const weft_symbol *in_row = weft_kernel_int(k, MEMBERS_IN_ROW);
    const weft_symbol *pair = weft_kernel_binary(k, "%", member, in_row);
    *row = weft_kernel_add(k, weft_kernel_binary(k, "//", member, in_row), weft_kernel_int(k, top));
    *column = weft_kernel_add(k, weft_kernel_mul(k, pair, weft_kernel_int(k, PAIR)),
                              weft_kernel_int(k, left));
}

static int choose_lanes(const weft_draft *d, const weft_tile *tile)
{
    bool serves = d->target.dialect == WEFT_DIALECT_CUDA && weft_draft_subgroup_size(d) == WARP &&
                  tile->rows % ROWS == 0 && tile->columns % COLUMNS == 0 &&
                  tile->depth % DEPTH == 0;
    return serves ? PAIR : 0;
}

/* Pieces run down the columns of squares. */
static void locate(weft_kernel *k, const weft_tile *tile, int piece, const weft_symbol **row,
                   const weft_symbol **column)
{
    weft_mma_locate(k, weft_kernel_member_index(k), piece * SQUARE % tile->rows,
                    piece * SQUARE / tile->rows * SQUARE, row, column);
}

/* This member's part of a block of `outer` rows, by the depth. */
static const weft_symbol *load_block(weft_kernel *k, const weft_tile_view *view, int top, int left,
                                     int outer)
{
    const weft_symbol *elements[ROWS * DEPTH / WARP], *row, *column;
    size_t count = 0;
    for (int inner = 0; inner < DEPTH; inner += SQUARE) {
        for (int down = 0; down < outer; down += SQUARE) {
            for (int lane = 0; lane < PAIR; lane++) {
                weft_mma_locate(k, weft_kernel_member_index(k), top + down, left + inner + lane,
                                &row, &column);
                elements[count++] = weft_tile_view_load(k, view, row, column);
            }
        }
    }
    return weft_kernel_pack(k, elements, count);
}

static void multiply(weft_kernel *k, const weft_tile *tile, const weft_tile_view *a,
                     const weft_tile_view *b)
{
    weft_tile_view turned = {b->array, b->first, b->column_stride, b->row_stride};
    int down = tile->rows / SQUARE;
    const weft_symbol **firsts = WEFT_ALLOCATE(weft_draft_of(k)->arena, const weft_symbol *, down);
    for (int inner = 0; inner < tile->depth; inner += DEPTH) {
        for (int top = 0; top < tile->rows; top += ROWS)
            firsts[top / ROWS] = load_block(k, a, top, inner, ROWS);
        for (int left = 0; left < tile->columns; left += COLUMNS) {
            const weft_symbol *second = load_block(k, &turned, left, inner, COLUMNS);
            for (int top = 0; top < tile->rows; top += ROWS)
                weft_mma(k, tile->factors, firsts[top / ROWS], second,
                         &tile->pieces[left / SQUARE * down + top / SQUARE]);
        }
    }
}

const weft_tile_form weft_mma_form = {choose_lanes, locate, multiply};
