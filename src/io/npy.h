/* NumPy's .npy format, and the .npz archives that hold it. */
#ifndef WEFT_IO_NPY_H
#define WEFT_IO_NPY_H

#include "io/box.h"

#define WEFT_NPY_MAGIC "\x93NUMPY"

enum {
    WEFT_NPY_MAGIC_SIZE = sizeof WEFT_NPY_MAGIC - 1,
    WEFT_NPY_WRITTEN_HEADER_SIZE = 512 /* enough for any type and shape */
};

typedef struct weft_npy_header {
    const char *unsupported; /* what the elements are, if Weft has no such type */
    weft_type type;
    bool big_endian, fortran_order;
    int rank;
    int64_t shape[WEFT_MAX_RANK];
    int64_t header_size, data_size;
} weft_npy_header;

/* Reads up to the first byte of data. */
weft_status weft_npy_header_read(weft_input *input, weft_npy_header *header);
/* Writes the header as numpy.save() does, and returns its size. */
size_t weft_npy_header_format(char to[WEFT_NPY_WRITTEN_HEADER_SIZE], const weft_box *box,
                              bool fortran_order);
/* Prints the type, shape and storage on one line. */
void weft_npy_header_describe(FILE *to, const weft_npy_header *header);

/* weft_npy_header_read(), and a refusal unless the elements have one of Weft's types. */
weft_status weft_npy_numeric_header_read(weft_input *input, weft_npy_header *header);

/* These two are collective, for each rank's box of the array. */
weft_status weft_npy_read_box(const weft_origin *origin, const weft_npy_header *header,
                              const weft_box *box, void *data);
weft_status weft_npy_write_box(const weft_origin *origin, weft_shared_output *output,
                               const weft_box *box, void *data);

/* `*tensor` is the caller's to release, even after a failure. */
weft_status weft_npy_load(weft_input *input, weft_tensor **tensor);
weft_status weft_npy_describe(weft_input *input, FILE *to);
weft_status weft_npy_save(weft_output *output, const weft_tensor *tensor);

/* A NULL member means the only one. */
weft_status weft_npz_load(const weft_origin *origin, const char *member, weft_tensor **tensor);
weft_status weft_npz_describe(const weft_origin *origin, FILE *to);
weft_status weft_npz_save(weft_output *output, const char *const *names,
                          const weft_tensor *const *tensors, size_t count, bool compress);

#endif
