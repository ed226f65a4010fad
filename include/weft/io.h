/* Tensors in files: NumPy's .npy and .npz, and lattice gauge configurations.
 *
 * A load gives a new host tensor, which the caller releases. A save takes any strides and place.
 * It replaces a file by atomic rename, so a failure leaves the old one whole, and it follows
 * symbolic links. Pipes, devices and open descriptors such as /dev/stdout are written in place. */
#ifndef WEFT_IO_H
#define WEFT_IO_H

#include <weft/lattice.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WEFT_FILE_UNVERIFIED = 1, /* read a gauge file even if it is cut short or fails its checks */
    WEFT_FILE_COMPRESS = 2    /* deflate the members of a .npz file */
};

/* Loads a .npy file, a .npz file of one member, or a NERSC, ILDG, SciDAC or MILC gauge file, told
 * apart by content. Fortran order is kept as strides. A gauge file gives complex128 values of shape
 * (t, z, y, x, 4, N, N). */
WEFT_API weft_tensor *weft_file_load(weft_context *context, const char *path, unsigned flags);
/* The extension picks the format, in either case: .npy (or none), .npz, .nersc, .ildg or .lime. */
WEFT_API weft_status weft_file_save(weft_context *context, const char *path,
                                    const weft_tensor *tensor, unsigned flags);
/* Checks the name, the shape and the permissions for a save of such a tensor, and changes nothing.
 * A field's shape has its site axes first. It is not collective. */
WEFT_API weft_status weft_file_check_save(weft_context *context, const char *path, weft_type type,
                                          int rank, const int64_t *shape);
/* Describes any file that weft_file_load() or weft_archive_load() reads, and verifies a gauge file.
 * Release the text with weft_text_release(). */
WEFT_API char *weft_file_describe(weft_context *context, const char *path, unsigned flags);

/* Whether `path` is a regular file that starts as a gauge file does. */
WEFT_API bool weft_file_is_gauge(const char *path);
/* weft_file_load() and weft_file_save() for a field, whose `dimensions` site axes come first in the
 * file. A gauge file has 4, and gives a complex128 field of local shape (4, N, N). */
WEFT_API weft_field *weft_field_load(weft_context *context, const char *path, int dimensions,
                                     unsigned flags);
WEFT_API weft_status weft_field_save(weft_context *context, const char *path,
                                     const weft_field *field, unsigned flags);

/* Loads one member of a .npz file, named as NumPy names it. */
WEFT_API weft_tensor *weft_archive_load(weft_context *context, const char *path,
                                        const char *member);
/* Saves one or more tensors, under different names, as a .npz file. */
WEFT_API weft_status weft_archive_save(weft_context *context, const char *path,
                                       const char *const *names, const weft_tensor *const *tensors,
                                       size_t count, unsigned flags);

/* Writes a CPU's plan as NAME.c, which `path` names, and NAME.h beside it. They define
 * `int NAME(...)` with the plan's inputs and then its outputs, and need only libc and libm. */
WEFT_API weft_status weft_plan_export(const weft_plan *plan, const char *path);

#ifdef __cplusplus
}
#endif
#endif
