/* The kernels of docs/kernels.md. Each function adds a body to a kernel with the matching
 * interface.
 */
#ifndef WEFT_TESTS_KERNEL_TUTORIAL_H
#define WEFT_TESTS_KERNEL_TUTORIAL_H

#include <string.h>

#include <weft/kernel.h>

typedef const weft_symbol *symbol;

static inline weft_kernel *start_axpy(weft_context *context)
{
    weft_interface *interface = weft_interface_new(context, "axpy");
    weft_interface_add_scalar(interface, "n", WEFT_I64);
    weft_interface_add_scalar(interface, "a", WEFT_F32);
    weft_interface_add_buffer(interface, "x", WEFT_F32, WEFT_READ, "n");
    weft_interface_add_buffer(interface, "y", WEFT_F32, WEFT_READ_WRITE, "n");
    weft_kernel *k = weft_kernel_new(context, interface);
    weft_interface_release(interface);
    return k;
}

static inline weft_kernel *build_axpy(weft_kernel *k)
{
    int lanes = weft_kernel_lanes(k, WEFT_F32);
    weft_kernel_set_group_size(k, 64, 1, 1);
    symbol n = weft_kernel_argument(k, "n"), a = weft_kernel_argument(k, "a");
    symbol x = weft_kernel_argument(k, "x"), y = weft_kernel_argument(k, "y");
    weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_ceil_divide(k, n, 64L * lanes)));

    symbol first = weft_kernel_mul(k, weft_kernel_global_index(k, 0), weft_kernel_int(k, lanes));
    symbol i = weft_kernel_ramp(k, first, lanes);
    symbol inside = weft_kernel_binary(k, "<", i, n);
    symbol xs = weft_kernel_load_masked(k, x, i, inside);
    symbol ys = weft_kernel_load_masked(k, y, i, inside);
    weft_kernel_store_masked(k, y, i, weft_kernel_fma(k, a, xs, ys), inside);
    return k;
}

static inline weft_kernel *start_on_matrix(weft_context *context, const char *name,
                                           const char *shape)
{
    weft_interface *interface = weft_interface_new(context, name);
    weft_interface_add_scalar(interface, "rows", WEFT_I32);
    weft_interface_add_scalar(interface, "columns", WEFT_I32);
    weft_interface_add_buffer(interface, "x", WEFT_F32, WEFT_READ, "rows, columns");
    weft_interface_add_buffer(interface, "y", WEFT_F32, WEFT_WRITE, shape);
    weft_kernel *k = weft_kernel_new(context, interface);
    weft_interface_release(interface);
    return k;
}

/* a * b + c */
static inline symbol place(weft_kernel *k, symbol a, symbol b, symbol c)
{
    return weft_kernel_add(k, weft_kernel_mul(k, a, b), c);
}

static inline symbol within(weft_kernel *k, symbol row, symbol rows, symbol column, symbol columns)
{
    return weft_kernel_binary(k, "&", weft_kernel_binary(k, "<", row, rows),
                              weft_kernel_binary(k, "<", column, columns));
}

static inline weft_kernel *build_transpose(weft_kernel *k)
{
    weft_kernel_set_group_size(k, 32, 8, 1);
    symbol rows = weft_kernel_argument(k, "rows"), columns = weft_kernel_argument(k, "columns");
    symbol x = weft_kernel_argument(k, "x"), y = weft_kernel_argument(k, "y");
    weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_ceil_divide(k, columns, 32),
                                       weft_kernel_ceil_divide(k, rows, 32)));
    symbol side = weft_kernel_int(k, 32), pitch = weft_kernel_int(k, 33),
           step = weft_kernel_int(k, 8);
    symbol tile = weft_kernel_local(k, "tile", WEFT_F32, 32L * 33);
    symbol across = weft_kernel_group_index(k, 0), down = weft_kernel_group_index(k, 1);
    symbol i = weft_kernel_item_index(k, 0);

    symbol j = weft_kernel_for(k, weft_kernel_item_index(k, 1), side, step);
    symbol row = place(k, down, side, j), column = place(k, across, side, i);
    weft_kernel_if(k, within(k, row, rows, column, columns));
    symbol element = weft_kernel_load(k, x, place(k, row, columns, column));
    weft_kernel_store(k, tile, place(k, j, pitch, i), element);
    weft_kernel_end(k);
    weft_kernel_end(k);

    weft_kernel_barrier(k);

    j = weft_kernel_for(k, weft_kernel_item_index(k, 1), side, step);
    row = place(k, down, side, i), column = place(k, across, side, j);
    weft_kernel_if(k, within(k, row, rows, column, columns));
    element = weft_kernel_load(k, tile, place(k, i, pitch, j));
    weft_kernel_store(k, y, place(k, column, rows, row), element);
    weft_kernel_end(k);
    weft_kernel_end(k);
    return k;
}

static inline weft_kernel *build_row_sums(weft_kernel *k)
{
    enum { ITEMS = 128, MEMBERS = 16 };
    weft_kernel_set_group_size(k, ITEMS, 1, 1);
    weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, MEMBERS);
    symbol x = weft_kernel_argument(k, "x"), columns = weft_kernel_argument(k, "columns");
    weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_argument(k, "rows")));
    symbol row = weft_kernel_group_index(k, 0), item = weft_kernel_item_index(k, 0);
    symbol zero = weft_kernel_int(k, 0), member = weft_kernel_member_index(k);

    symbol sum = weft_kernel_variable(k, "sum", WEFT_F32, 1, zero);
    symbol column = weft_kernel_for(k, item, columns, weft_kernel_int(k, ITEMS));
    symbol element = weft_kernel_load(k, x, place(k, row, columns, column));
    weft_kernel_assign(k, sum, weft_kernel_add(k, sum, element));
    weft_kernel_end(k);

    symbol parts = weft_kernel_local(k, "parts", WEFT_F32, ITEMS / MEMBERS);
    symbol part = weft_kernel_subgroup_reduce(k, "add", sum);
    symbol leads = weft_kernel_binary(k, "==", member, zero);
    weft_kernel_store_masked(k, parts, weft_kernel_subgroup_index(k), part, leads);
    weft_kernel_barrier(k);

    weft_kernel_if(k, weft_kernel_binary(k, "<", item, weft_kernel_int(k, MEMBERS)));
    symbol has_part = weft_kernel_binary(k, "<", member, weft_kernel_int(k, ITEMS / MEMBERS));
    part = weft_kernel_load_masked(k, parts, member, has_part);
    symbol total = weft_kernel_subgroup_reduce(k, "add", part);
    weft_kernel_store_masked(k, weft_kernel_argument(k, "y"), row, total, leads);
    weft_kernel_end(k);
    return k;
}

static inline const char *write_width(void *data, const weft_extension *node)
{
    (void)data;
    if (node->type != WEFT_U32 || node->lanes != 1)
        return NULL;
    if (!strcmp(node->dialect, "cuda"))
        return "result = 32 - __clz(a0);";
    if (!strcmp(node->dialect, "opencl"))
        return "result = 32 - clz(a0);";
    return "result = a0 ? 32 - __builtin_clz(a0) : 0;";
}

static inline weft_kernel *start_widths(weft_context *context)
{
    weft_interface *interface = weft_interface_new(context, "widths");
    weft_interface_add_scalar(interface, "n", WEFT_I64);
    weft_interface_add_buffer(interface, "x", WEFT_U32, WEFT_READ_WRITE, "n");
    weft_kernel *k = weft_kernel_new(context, interface);
    weft_interface_release(interface);
    return k;
}

static inline weft_kernel *build_widths(weft_kernel *k)
{
    symbol x = weft_kernel_argument(k, "x");
    weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_argument(k, "n")));
    symbol i = weft_kernel_group_index(k, 0), word = weft_kernel_load(k, x, i);
    symbol width = weft_kernel_extension(k, "bit_width", WEFT_U32, 1, WEFT_SYMBOLS(word));
    weft_kernel_store(k, x, i, width);
    return k;
}

#endif
