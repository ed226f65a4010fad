/* Folds that are matrix products. A block of results is some rows by a few packets of columns. Each
 * factor is found on its own axes alone, and one FOLD a row keeps its sums in registers. */
#include "interpret/maker.h"

enum { ROW_BYTES = 256, FEWEST_COLUMNS = 16, DEPTH_BLOCKS = 8 };

/* Which operand of the fold's FMA is the same in every column, while the other is in every row; or
 * -1. The two masks are of variables. */
static int find_left_factor(const weft_ir *value, uint64_t rows, uint64_t columns)
{
    const weft_fold *fold = value->fold;
    const weft_ir *step = fold->combiner->step[0];
    if (fold->ways != 1 || fold->merges || value->count != 2 || fold->combiner->count != 1 ||
        step->op != WEFT_OP_FMA || !weft_combiner_is_simple(fold->combiner, false) ||
        step->operands[0] == step->operands[1])
        return -1;
    uint64_t own = weft_loops_variables(&fold->loops);
    for (int left = 0; left < 2; left++) {
        const weft_ir *a = value->operands[left], *b = value->operands[!left];
        if (!a->has_folds && !b->has_folds && a->variables & rows && b->variables & columns &&
            b->variables & own && !(a->variables & columns) && !(b->variables & rows))
            return left;
    }
    return -1;
}

int64_t weft_maker_product_columns(weft_maker *m, const weft_loop *rows, const weft_loop *columns)
{
    weft_values values = weft_stores_values(m->arena, m->kernel->nest->stores);
    WEFT_EACH (value, values)
        if ((*value)->fold && columns->extent >= FEWEST_COLUMNS &&
            find_left_factor(*value, weft_bit((int)rows->position),
                             weft_bit((int)columns->position)) >= 0)
            return ROW_BYTES / weft_types[(*value)->type].size;
    return 0;
}

typedef struct multiplier {
    const weft_ir *fold;
    int left, row_axis, column_axis, inner_axis;
    weft_strip sums;
} multiplier;

static void multiply_window(weft_maker *m, void *data, const weft_index *count)
{
    const multiplier *p = data;
    weft_pool *pool = m->pool;
    uint64_t inner = weft_maker_shape(m, weft_loops_variables(&p->fold->fold->loops));
    weft_tile left = weft_maker_value(m, p->fold->operands[p->left]);
    if (weft_index_nonlinear(left.index) & m->axes) {
        uint64_t shape = weft_tile_shape(m, left);
        left = weft_strip_tile(m, weft_tile_fetch(m, left, shape), shape);
    }
    weft_strip right = weft_tile_fetch(m, weft_maker_value(m, p->fold->operands[!p->left]),
                                       inner | weft_bit(p->column_axis));
    weft_cell *turns = weft_maker_word(m, count);
    int64_t rows = m->variables[p->row_axis].length, columns = m->variables[p->column_axis].length;
    int64_t pitch = inner ? weft_index_coefficient(left.index, p->inner_axis) : 0;

    const weft_index *at[WEFT_MAX_VARIABLES] = {0};
    at[p->inner_axis] = weft_index_constant(pool, 0);
    at[p->row_axis] = weft_maker_open(m, weft_index_constant(pool, rows), rows);
    left.index = weft_index_substitute(pool, left.index, at);
    weft_strip sums =
        weft_strip_advance(m, p->sums, weft_index_affine(pool, at[p->row_axis], columns, 0));
    weft_draft *draft =
        weft_maker_add(m, m->body, WEFT_TAPE_FOLD, WEFT_OP_FMA, weft_index_constant(pool, columns),
                       3, (weft_strip[]){sums, sums, {.tile = left}, right});
    draft->turns = turns;
    draft->instruction.pitch = pitch;
    weft_maker_close(m);
}

static uint64_t variables_along(const weft_maker *m, int axis)
{
    uint64_t variables = 0;
    for (int position = 0; position < WEFT_MAX_VARIABLES; position++)
        if (weft_maker_shape(m, weft_bit(position)) & weft_bit(axis))
            variables |= weft_bit(position);
    return variables;
}

bool weft_maker_multiply(weft_maker *m, const weft_ir *fold)
{
    uint64_t shape = weft_maker_shape(m, fold->variables);
    if (__builtin_popcountll(shape) != 2 || !weft_index_is_constant(weft_maker_count(m, shape)))
        return false;
    multiplier p = {fold, .row_axis = 63 - __builtin_clzll(shape), __builtin_ctzll(shape)};
    int64_t columns = m->variables[p.column_axis].length, lanes = weft_maker_lanes(m, shape);
    p.left = find_left_factor(fold, variables_along(m, p.row_axis) & fold->variables,
                              variables_along(m, p.column_axis) & fold->variables);
    if (p.left < 0 || columns < FEWEST_COLUMNS / 2)
        return false;
    p.sums = weft_maker_strip(m, m->body, fold->type, lanes);
    weft_maker_copy(m, m->body, weft_maker_count(m, shape), p.sums,
                    (weft_strip){.tile = weft_maker_value(m, fold->fold->combiner->identity[0])});
    int64_t depth =
        DEPTH_BLOCKS * m->block * (int64_t)sizeof(float) / weft_types[fold->type].size / columns;
    p.inner_axis = weft_maker_reserve(m);
    weft_maker_windows(m, &(weft_windows){fold->fold->loops.items, depth, p.inner_axis,
                                          .body = multiply_window, &p});
    m->variable_count = p.inner_axis;
    weft_tile result = weft_strip_tile(m, p.sums, shape);
    weft_maker_record(m, fold, 1, &result);
    return true;
}
