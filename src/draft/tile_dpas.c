/* A tile on the systolic arrays of Intel's GPUs, in blocks of 8 x 16 x 16 for a sub-group of 16.
 *
 * Each member holds one column of a block of each matrix. That of the second factor has two
 * elements in each 32-bit word. */
#include "draft/tile.h"

enum { ROWS = 8, COLUMNS = 16, DEPTH = 16 };

/* Older compilers have the function but do not declare it. */
#define DPAS(type)                                                                                 \
    "float8 __attribute__((overloadable))\n"                                                       \
    "intel_sub_group_" type "_" type "_matrix_mad_k16(short8, int8, float8);\n"                    \
    "result = intel_sub_group_" type "_" type "_matrix_mad_k16(as_short8(a0), as_int8(a1), a2);"

static int choose_lanes(const weft_draft *d, const weft_tile *tile)
{
    return d->target.dialect == WEFT_DIALECT_OPENCL && weft_draft_subgroup_size(d) == COLUMNS &&
           tile->rows % ROWS == 0 && tile->columns % COLUMNS == 0 && tile->depth % DEPTH == 0;
}

/* Pieces run down the columns. */
static void locate(weft_kernel *k, const weft_tile *tile, int piece, const weft_symbol **row,
                   const weft_symbol **column)
{
    int left = piece / tile->rows * COLUMNS;
    *row = weft_kernel_int(k, piece % tile->rows);
    *column = weft_kernel_add(k, weft_kernel_member_index(k), weft_kernel_int(k, left));
}

/* This member's column of the block that starts at a row and a column. */
static const weft_symbol *load_column(weft_kernel *k, const weft_tile_view *view, int top, int left,
                                      int length)
{
    const weft_symbol *elements[DEPTH];
    const weft_symbol *column =
        weft_kernel_add(k, weft_kernel_member_index(k), weft_kernel_int(k, left));
    for (int row = 0; row < length; row++)
        elements[row] = weft_tile_view_load(k, view, weft_kernel_int(k, top + row), column);
    return weft_kernel_pack(k, elements, (size_t)length);
}

static void multiply(weft_kernel *k, const weft_tile *tile, const weft_tile_view *a,
                     const weft_tile_view *b)
{
    const char *code = tile->factors == WEFT_BF16 ? DPAS("bf16") : DPAS("f16");
    for (int inner = 0; inner < tile->depth; inner += DEPTH) {
        for (int piece = 0; piece < tile->count; piece += ROWS) {
            const weft_symbol *const *sums = tile->pieces + piece;
            const weft_symbol *x = load_column(k, a, piece % tile->rows, inner, ROWS);
            const weft_symbol *y = load_column(k, b, inner, piece / tile->rows * COLUMNS, DEPTH);
            const weft_symbol *block =
                weft_draft_code(k, "dpas", code, WEFT_F32, ROWS,
                                WEFT_SYMBOLS(x, y, weft_kernel_pack(k, sums, ROWS)));
            for (int row = 0; row < ROWS; row++)
                weft_kernel_assign(k, sums[row], weft_kernel_lane(k, block, row));
        }
    }
}

const weft_tile_form weft_dpas_form = {choose_lanes, locate, multiply};
