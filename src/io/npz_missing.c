/* What .npz files give in a build without libzip. */
#include "io/npy.h"

#ifndef WEFT_HAVE_LIBZIP
static weft_status refuse(const weft_origin *origin)
{
    return weft_error_set(origin->context, WEFT_ERROR_SYSTEM,
                          ".npz files need libzip, and this build of Weft lacks it: install "
                          "libzip-dev (Debian, Ubuntu) or libzip-devel (Fedora), and build again");
}

weft_status weft_npz_load(const weft_origin *origin, const char *member, weft_tensor **tensor)
{
    (void)member, (void)tensor;
    return refuse(origin);
}

weft_status weft_npz_describe(const weft_origin *origin, FILE *to)
{
    (void)to;
    return refuse(origin);
}

weft_status weft_npz_save(weft_output *output, const char *const *names,
                          const weft_tensor *const *tensors, size_t count, bool compress)
{
    (void)names, (void)tensors, (void)count, (void)compress;
    return refuse(&output->origin);
}
#endif
