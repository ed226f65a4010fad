/* Working beside other OpenCL code: on its queue, and in its buffers.
 *
 * The structs here are those behind cl_command_queue and cl_mem, so this header needs none of
 * OpenCL's. On an OpenCL device a `stream` is a cl_command_queue, and a device address, such as
 * weft_tensor_data() gives, only stands for a place in a buffer. */
#ifndef WEFT_OPENCL_H
#define WEFT_OPENCL_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's own names */
struct _cl_command_queue;
struct _cl_mem;
/* NOLINTEND(bugprone-reserved-identifier) */

/* Opens the device of a caller's queue, in that queue's cl_context, and retains the queue. Runs and
 * copies go on it, after what is there already. A failure is as for weft_open(). */
WEFT_API weft_context *weft_opencl_open(struct _cl_command_queue *queue);
/* The queue that runs go on, which the context owns; NULL if the device is not OpenCL's.
 * clGetCommandQueueInfo() gives its cl_context and its device. */
WEFT_API struct _cl_command_queue *weft_opencl_queue(weft_context *context);

/* A tensor in a buffer of the same cl_context, which it retains. Element (0, ..., 0) is `offset`
 * bytes in. */
WEFT_API weft_tensor *weft_opencl_wrap(weft_context *context, struct _cl_mem *buffer, size_t offset,
                                       weft_type type, int rank, const int64_t *shape,
                                       const int64_t *strides);
/* The buffer that a device address lies in, with the bytes before it in `*offset`; NULL if it is no
 * such address. It serves for a tensor's data, and for the buffers of a custom operation. The
 * buffer is not retained, and for a wrapped sub-buffer it is the parent. */
WEFT_API struct _cl_mem *weft_opencl_buffer(weft_context *context, const void *address,
                                            size_t *offset);

#ifdef __cplusplus
}
#endif
#endif
