/* Fields in files, by way of a host tensor in natural order. */
#include <stdio.h>
#include <sys/stat.h>

#include "io/gauge.h"

bool weft_file_is_gauge(const char *path)
{
    struct stat about;
    /* Looking into a pipe would take its bytes. */
    FILE *file = path && !stat(path, &about) && S_ISREG(about.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    unsigned char start[16] = {0};
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return weft_gauge_recognise(start, size);
}

weft_field *weft_field_load(weft_context *context, const char *path, int dimensions, unsigned flags)
{
    weft_tensor *tensor = weft_file_load(context, path, flags);
    weft_field *field = tensor ? weft_field_from_tensor(context, tensor, dimensions) : NULL;
    weft_tensor_release(tensor);
    return field;
}

weft_status weft_field_save(weft_context *context, const char *path, const weft_field *field,
                            unsigned flags)
{
    if (!field)
        return weft_error_set(context, WEFT_ERROR_INPUT, "cannot save a NULL field");
    weft_tensor *tensor = weft_field_to_tensor(field);
    if (!tensor) {
        weft_context *own = weft_lattice_context(weft_field_lattice(field));
        return weft_error_set(context, weft_error_status(own), weft_error(own));
    }
    weft_status status = weft_file_save(context, path, tensor, flags);
    weft_tensor_release(tensor);
    return status;
}
