/* Tensors and a field, through files. */
#include <weft/io.h>

#include <assert.h>
#include <string.h>

static void save_a_gauge_field(weft_context *context)
{
    weft_tensor *links = NULL;
    weft_status status =
        weft_eval(context, "broadcast_to(eye(3, dtype=complex128), (4, 2, 2, 2, 4, 3, 3))",
                  WEFT_ARGS(WEFT_NEW(NULL, &links)));
    assert(status == WEFT_OK);
    status = weft_file_save(context, "links.nersc", links, 0);
    assert(status == WEFT_OK && weft_file_is_gauge("links.nersc"));
    weft_field *field = weft_field_load(context, "links.nersc", 4, 0);
    assert(weft_lattice_extents(weft_field_lattice(field))[3] == 4 && weft_field_rank(field) == 3);
    status = weft_field_save(context, "links.ildg", field, 0);
    assert(status == WEFT_OK && weft_file_is_gauge("links.ildg"));
    weft_field_release(field);
    weft_tensor_release(links);
}

int main(void)
{
    weft_context *context = weft_open("cpu");
    int16_t values[] = {7, -8, 9};
    const int64_t shape[] = {3};
    weft_tensor *x = weft_wrap(context, values, WEFT_I16, 1, shape, NULL);
    weft_status status = weft_file_check_save(context, "x.npy", WEFT_I16, 1, shape);
    assert(status == WEFT_OK);
    status = weft_file_save(context, "x.npy", x, 0);
    assert(status == WEFT_OK);
    weft_tensor *loaded = weft_file_load(context, "x.npy", 0);
    char *text = weft_file_describe(context, "x.npy", 0);
    assert(weft_tensor_type(loaded) == WEFT_I16 && strstr(text, "int16"));

    const char *const names[] = {"first", "second"};
    const weft_tensor *const tensors[] = {x, loaded};
    status = weft_archive_save(context, "both.npz", names, tensors, 2, WEFT_FILE_COMPRESS);
    weft_tensor *member = weft_archive_load(context, "both.npz", "second");
    assert(status == WEFT_OK && memcmp(weft_tensor_data(member), values, sizeof values) == 0);
    assert(!weft_file_load(context, "absent.npy", 0) && strstr(weft_error(context), "absent.npy"));
    save_a_gauge_field(context);

    weft_text_release(text);
    weft_tensor_release(member);
    weft_tensor_release(loaded);
    weft_tensor_release(x);
    weft_context_release(context);
}
