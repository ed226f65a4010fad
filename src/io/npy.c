/* Loading and saving one array in NumPy's .npy format. */
#include "io/npy.h"
#include "io/bytes.h"

weft_status weft_npy_numeric_header_read(weft_input *input, weft_npy_header *header)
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

static void put_in_host_order(const weft_npy_header *header, void *data, size_t size)
{
    size_t parts = header->type == WEFT_C64 || header->type == WEFT_C128 ? 2 : 1;
    if (header->big_endian != WEFT_HOST_IS_BIG_ENDIAN)
        weft_bytes_swap(data, size, weft_type_size(header->type) / parts);
}

weft_status weft_npy_load(weft_input *input, weft_tensor **tensor)
{
    weft_npy_header header;
    weft_status status = weft_npy_numeric_header_read(input, &header);
    if (!status)
        status = weft_origin_check_memory(&input->origin, header.data_size);
    if (status)
        return status;
    *tensor = allocate(input->origin.context, &header);
    if (!*tensor)
        return weft_error_status(input->origin.context);
    status = input->read(input, weft_tensor_data(*tensor), (size_t)header.data_size);
    if (!status)
        put_in_host_order(&header, weft_tensor_data(*tensor), (size_t)header.data_size);
    return status;
}

weft_status weft_npy_read_box(const weft_origin *origin, const weft_npy_header *header,
                              const weft_box *box, void *data)
{
    size_t size = weft_type_size(box->type);
    weft_file_region region =
        weft_box_region(box, box->rank, header->header_size, (int)size, header->fortran_order);
    weft_status status = weft_box_transfer(origin, WEFT_OK, origin->name, false, &region, data);
    for (int axis = 0; axis < box->rank; axis++)
        size *= (size_t)box->counts[axis];
    if (!status)
        put_in_host_order(header, data, size);
    return status;
}

weft_status weft_npy_describe(weft_input *input, FILE *to)
{
    weft_npy_header header;
    weft_status status = weft_npy_numeric_header_read(input, &header);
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
        weft_box box = weft_box_of_tensor(tensor);
        size_t header_size = weft_npy_header_format(header, &box, packed.fortran_order);
        fwrite(header, 1, header_size, output->stream);
        if (packed.size)
            fwrite(packed.data, 1, packed.size, output->stream);
    }
    weft_tensor_release(packed.copy);
    return status;
}

weft_status weft_npy_write_box(const weft_origin *origin, weft_shared_output *output,
                               const weft_box *box, void *data)
{
    char header[WEFT_NPY_WRITTEN_HEADER_SIZE];
    if (output->stream)
        fwrite(header, 1, weft_npy_header_format(header, box, false), output->stream);
    weft_file_region region =
        weft_box_region(box, box->rank, 0, (int)weft_type_size(box->type), false);
    return weft_shared_output_append(origin, output, box, region, data);
}
