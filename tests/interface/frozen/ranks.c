/* The calls for ranks, in a context of one process. */
#include <weft/ranks.h>

#include <assert.h>

int main(void)
{
    weft_context *context = weft_open("cpu");
    assert(weft_context_rank(context) == 0 && weft_context_rank_count(context) == 1);
    assert(weft_context_agree(context, WEFT_OK) == WEFT_OK);

    const int64_t extents[] = {3, 2}, shape[] = {2, 3}, site[] = {2, 0};
    weft_lattice *lattice = weft_lattice_new(context, 2, extents);
    int grid[2];
    int64_t begin[2], end[2];
    weft_lattice_grid(lattice, grid);
    weft_lattice_local_box(lattice, begin, end);
    assert(grid[0] == 1 && grid[1] == 1 && begin[0] == 0 && end[0] == 3 && end[1] == 2);

    int32_t values[] = {1, 2, 3, 4, 5, 6}, value = 0;
    weft_tensor *own = weft_wrap(context, values, WEFT_I32, 2, shape, NULL);
    weft_field *field = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_I32, 0, NULL);
    weft_status status = weft_field_write_local(field, own);
    assert(status == WEFT_OK);
    status = weft_field_read_site(field, site, &value);
    assert(status == WEFT_OK && value == 3);

    weft_field_release(field);
    weft_tensor_release(own);
    weft_lattice_release(lattice);
    weft_context_release(context);
}
