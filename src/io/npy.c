/* Loading and saving one array in NumPy's .npy format. */
#include "io/npy.h"
#include "io/bytes.h"

static weft_status read_numeric_header(weft_input *input, weft_npy_header *header)
{
    weft_status status = weft_npy_header_read(input, header);
    if (status || !header->unsupported)
        return status;
    return weft_origin_refuse(&input->origin,
                              "the array holds %s, and Weft reads only booleans, integers, and "
                              "real or complex numbers up to double precision",
                              header->unsupported);
}

static weft_tensor *allocate(weft_context *context, const weft_npy_header *header)
{
    int64_t strides[WEFT_MAX_RANK] = {0}, stride = 1;
    for (int axis = 0; axis < header->rank; axis++) {
        strides[axis] = stride;
        stride *= header->shape[axis];
    }
    return weft_tensor_new(context, WEFT_HOST, header->type, header->rank, header->shape,
                           header->fortran_order && header->data_size ? strides : NULL);
}

weft_status weft_npy_load(weft_input *input, weft_tensor **tensor)
{
    weft_npy_header header;
    weft_status status = read_numeric_header(input, &header);
    if (!status)
        status = weft_origin_check_memory(&input->origin, header.data_size);
    if (status)
        return status;
    *tensor = allocate(input->origin.context, &header);
    if (!*tensor)
        return weft_error_status(input->origin.context);
    status = input->read(input, weft_tensor_data(*tensor), (size_t)header.data_size);
    if (!status && header.big_endian != WEFT_HOST_IS_BIG_ENDIAN) {
        size_t parts = header.type == WEFT_C64 || header.type == WEFT_C128 ? 2 : 1;
        weft_bytes_swap(weft_tensor_data(*tensor), (size_t)header.data_size,
                        weft_type_size(header.type) / parts);
    }
    return status;
}

weft_status weft_npy_describe(weft_input *input, FILE *to)
{
    weft_npy_header header;
    weft_status status = read_numeric_header(input, &header);
    if (!status) {
        fputs("NumPy array: ", to);
        weft_npy_header_describe(to, &header);
    }
    return status;
}

weft_status weft_npy_save(weft_output *output, const weft_tensor *tensor)
{
    weft_packed packed;
    weft_status status = weft_bytes_pack(output->origin.context, tensor, true, &packed);
    if (!status) {
        char header[WEFT_NPY_WRITTEN_HEADER_SIZE];
        size_t header_size = weft_npy_header_format(header, tensor, packed.fortran_order);
        fwrite(header, 1, header_size, output->stream);
        if (packed.size)
            fwrite(packed.data, 1, packed.size, output->stream);
    }
    weft_tensor_release(packed.copy);
    return status;
}
