/* Tensors in a caller's buffer that is known by a handle, and not by an address. */
#include "api/tensor.h"

static weft_status check_span(const weft_layout *layout, size_t offset, size_t room,
                              weft_failure *failure)
{
    size_t before, bytes = weft_span_bytes(layout, &before);
    if (before > offset)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the tensor reaches %zu bytes back from its offset, which is %zu", before,
                         offset);
    if (offset - before > room || bytes > room - (offset - before))
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the tensor spans %zu bytes from byte %zu of a buffer of %zu", bytes,
                         offset - before, room);
    const weft_type_traits *type = &weft_types[layout->type];
    if (offset % (size_t)weft_types[type->part].size)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the offset %zu is not aligned for %s: it must be a multiple of %d",
                         offset, type->name, weft_types[type->part].size);
    return WEFT_OK;
}

weft_tensor *weft_tensor_place_in(weft_tensor *tensor, weft_holder *hold, void *buffer,
                                  size_t offset)
{
    if (!tensor)
        return NULL;
    weft_failure failure;
    void *memory = NULL;
    size_t room = 0;
    if (!hold(tensor->context->device, buffer, &memory, &room, &failure) &&
        !check_span(&tensor->layout, offset, room, &failure)) {
        *tensor = weft_tensor_view(tensor, (char *)memory + offset, &tensor->layout);
        tensor->allocation = memory;
        return tensor;
    }
    tensor->allocation = memory;
    weft_errors_record(&tensor->context->errors, &failure, true);
    weft_tensor_release(tensor);
    return NULL;
}
