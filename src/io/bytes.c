/* Byte order, and packing tensors for writing. */
#include "io/bytes.h"

static inline void swap_units(unsigned char *bytes, size_t size, int unit)
{
    for (size_t at = 0; at < size; at += (size_t)unit)
        weft_bytes_put(bytes + at, unit, false, weft_bytes_get(bytes + at, unit, true));
}

void weft_bytes_swap(unsigned char *bytes, size_t size, size_t unit)
{
    /* A constant unit turns each swap into one instruction. */
    switch (unit) {
    case 2: swap_units(bytes, size, 2); break;
    case 4: swap_units(bytes, size, 4); break;
    case 8: swap_units(bytes, size, 8); break;
    default: break;
    }
}

static bool is_contiguous(const weft_tensor *tensor, bool fortran_order)
{
    int rank = weft_tensor_rank(tensor);
    const int64_t *shape = weft_tensor_shape(tensor), *strides = weft_tensor_strides(tensor);
    int64_t expected = 1;
    for (int i = 0; i < rank; i++) {
        int axis = fortran_order ? i : rank - 1 - i;
        if (shape[axis] != 1 && strides[axis] != expected)
            return false;
        expected *= shape[axis];
    }
    return true;
}

weft_status weft_bytes_pack(weft_context *context, const weft_tensor *tensor, bool allow_fortran,
                            weft_packed *packed)
{
    weft_type type = weft_tensor_type(tensor);
    int rank = weft_tensor_rank(tensor);
    const int64_t *shape = weft_tensor_shape(tensor);
    *packed = (weft_packed){.data = weft_tensor_data(tensor), .size = weft_type_size(type)};
    for (int axis = 0; axis < rank; axis++)
        packed->size *= (size_t)shape[axis];
    if (!packed->data && packed->size)
        return weft_error_set(context, WEFT_ERROR_INPUT, "the tensor to save has no memory");

    bool on_host = weft_tensor_place(tensor) == WEFT_HOST;
    if (on_host && is_contiguous(tensor, false))
        return WEFT_OK;
    packed->fortran_order = on_host && allow_fortran && is_contiguous(tensor, true);
    if (packed->fortran_order)
        return WEFT_OK;

    packed->copy = weft_tensor_new(context, WEFT_HOST, type, rank, shape, NULL);
    if (!packed->copy)
        return weft_error_status(context);
    packed->data = weft_tensor_data(packed->copy);
    return weft_tensor_copy(packed->copy, tensor);
}
