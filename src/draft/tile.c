/* Matrix tiles: choosing a form, and the calls that are the same for all. */
#include "draft/tile.h"

enum { MOST_EXTENT = 1024, MOST_PIECES = 256 };

/* The forms that use matrix units, on 16-bit floats. */
static const weft_tile_form *const matrix_forms[] = {&weft_dpas_form, &weft_mma_form};

const weft_symbol *weft_tile_view_load(weft_kernel *k, const weft_tile_view *view,
                                       const weft_symbol *row, const weft_symbol *column)
{
    const weft_symbol *start =
        weft_kernel_add(k, view->first, weft_kernel_mul(k, row, view->row_stride));
    return weft_kernel_load(
        k, view->array, weft_kernel_add(k, start, weft_kernel_mul(k, column, view->column_stride)));
}

static weft_type type_of_sums(weft_type factors)
{
    bool is_narrow = weft_type_is(factors, WEFT_KIND_INTEGER) && weft_types[factors].size < 4;
    return is_narrow ? WEFT_I32 : weft_types[factors].computed;
}

static const weft_tile_form *choose_form(weft_draft *d, const weft_tile *tile)
{
    bool suits_units = tile->factors == WEFT_F16 || tile->factors == WEFT_BF16;
    for (int k = 0;
         suits_units && d->options[WEFT_OPTION_MATRIX_UNITS] && k < WEFT_LENGTH(matrix_forms); k++)
        if (matrix_forms[k]->lanes(d, tile))
            return matrix_forms[k];
    if (d->options[WEFT_OPTION_REQUIRES_MATRIX_UNITS])
        WEFT_REFUSE(d->arena,
                    "requires_matrix_units=1, but those of %s have no %dx%dx%d tile of %s with "
                    "subgroup_size=%d",
                    d->target.name, tile->rows, tile->columns, tile->depth,
                    weft_type_name(tile->factors), weft_draft_subgroup_size(d));
    return &weft_plain_form;
}

static const weft_symbol *make_tile(weft_draft *d, const weft_call_data *call)
{
    weft_draft_check_type(d, call->type);
    if (call->type == WEFT_BOOL)
        WEFT_REFUSE(d->arena, "type mismatch: a tile's factors are numbers, not bool");
    weft_tile *tile = WEFT_ALLOCATE(d->arena, weft_tile, 1);
    *tile = (weft_tile){call->type, type_of_sums(call->type), (int)call->numbers[0],
                        (int)call->numbers[1], .depth = (int)call->numbers[2]};
    int members = weft_draft_subgroup_size(d);
    for (int k = 0; k < 3; k++)
        if (call->numbers[k] < 1 || call->numbers[k] > MOST_EXTENT)
            WEFT_REFUSE(d->arena, "a tile cannot be %dx%dx%d: each extent is from 1 to %d",
                        tile->rows, tile->columns, tile->depth, MOST_EXTENT);
    int sums = tile->rows * tile->columns;
    if (sums % members)
        WEFT_REFUSE(d->arena, "a tile of %dx%d cannot be shared evenly with subgroup_size=%d",
                    tile->rows, tile->columns, members);
    tile->form = choose_form(d, tile);
    tile->lanes = tile->form->lanes(d, tile);
    tile->count = sums / members / tile->lanes;
    if (tile->count > MOST_PIECES)
        WEFT_REFUSE(d->arena, "a tile of %dx%d gives each work-item more than %d pieces",
                    tile->rows, tile->columns, MOST_PIECES);
    tile->pieces = WEFT_ALLOCATE(d->arena, const weft_symbol *, tile->count);
    for (int k = 0; k < tile->count; k++)
        tile->pieces[k] = weft_kernel_variable(&d->kernel, "sum", tile->sums, tile->lanes,
                                               weft_kernel_int(&d->kernel, 0));
    return weft_symbol_new(d, (weft_symbol){WEFT_SYMBOL_TILE, tile->sums, .tile = tile});
}

const weft_symbol *weft_kernel_tile(weft_kernel *kernel, weft_type factors, int rows, int columns,
                                    int depth)
{
    return weft_draft_call(kernel, make_tile,
                           (weft_call_data){.type = factors, .numbers = {rows, columns, depth}});
}

static const weft_tile *tile_of(weft_draft *d, const weft_symbol *symbol)
{
    if (!symbol->tile)
        WEFT_REFUSE(d->arena, "%s is not a sub-group's tile", weft_symbol_describe(symbol));
    return symbol->tile;
}

static weft_tile_view check_view(weft_draft *d, const weft_tile *tile,
                                 const weft_symbol *const *parts)
{
    if (parts[0]->kind != WEFT_SYMBOL_ARRAY || parts[0]->type != tile->factors)
        WEFT_REFUSE(d->arena, "type mismatch: this tile multiplies arrays of %s, not %s",
                    weft_type_name(tile->factors), weft_symbol_describe(parts[0]));
    weft_tile_view view = {parts[0],
                           .first = weft_draft_size(d, parts[1], "a view's first element")};
    view.row_stride = weft_draft_size(d, parts[2], "a stride");
    view.column_stride = weft_draft_size(d, parts[3], "a stride");
    return view;
}

static const weft_symbol *make_product(weft_draft *d, const weft_call_data *call)
{
    const weft_tile *tile = tile_of(d, call->operands[0]);
    weft_tile_view a = check_view(d, tile, call->operands + 1),
                   b = check_view(d, tile, call->operands + 5);
    weft_draft_meet(d, "a tile's product", WEFT_PER_SUBGROUP);
    d->has_matrix_units |= tile->form != &weft_plain_form;
    tile->form->multiply(&d->kernel, tile, &a, &b);
    return NULL;
}

void weft_kernel_tile_multiply(weft_kernel *kernel, const weft_symbol *tile,
                               const weft_tile_view *a, const weft_tile_view *b)
{
    static const weft_tile_view missing;
    a = a ? a : &missing;
    b = b ? b : &missing;
    weft_draft_call(
        kernel, make_product,
        (weft_call_data){WEFT_SYMBOLS(tile, a->array, a->first, a->row_stride, a->column_stride,
                                      b->array, b->first, b->row_stride, b->column_stride),
                         .name = NULL});
}

static const weft_symbol *check_tile(weft_draft *d, const weft_call_data *call)
{
    tile_of(d, call->operands[0]);
    return call->operands[0];
}

int weft_kernel_tile_pieces(weft_kernel *kernel, const weft_symbol *tile)
{
    tile = weft_draft_call(kernel, check_tile, (weft_call_data){&tile, .count = 1});
    return tile && tile->tile ? tile->tile->count : 0;
}

/* `more` takes the row and the column. */
static const weft_symbol *make_piece(weft_draft *d, const weft_call_data *call)
{
    const weft_tile *tile = tile_of(d, call->operands[0]);
    const weft_symbol **place = (const weft_symbol **)call->more;
    int piece = (int)call->numbers[0];
    if (piece < 0 || piece >= tile->count)
        WEFT_REFUSE(d->arena, "the tile has %d pieces, and no piece %d", tile->count, piece);
    tile->form->locate(&d->kernel, tile, piece, &place[0], &place[1]);
    place[1] = weft_kernel_ramp(&d->kernel, place[1], tile->lanes);
    return tile->pieces[piece];
}

const weft_symbol *weft_kernel_tile_piece(weft_kernel *kernel, const weft_symbol *tile, int piece,
                                          const weft_symbol **row, const weft_symbol **column)
{
    const weft_symbol *place[2] = {0};
    const weft_symbol *sums = weft_draft_call(
        kernel, make_piece, (weft_call_data){&tile, 1, .numbers = {piece}, .more = place});
    if (row)
        *row = weft_symbol_error(sums) ? sums : place[0];
    if (column)
        *column = weft_symbol_error(sums) ? sums : place[1];
    return sums;
}
