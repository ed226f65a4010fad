/* Working beside other SYCL code: on its queues, in its USM and in its buffers.
 *
 *     weft_context *context = weft_sycl_open(queue, WEFT_SYCL_GENERATED);
 *     weft_tensor *x = weft_wrap_device(context, usm, WEFT_F32, 1, shape, nullptr);
 *     weft_tensor *y = weft_sycl_wrap(context, buffer, 0, WEFT_F32, 1, shape, nullptr);
 *
 * On a SYCL device a `stream` is the address of a sycl::queue. The C functions take SYCL's objects
 * by address too, and a SYCL compiler also sees overloads that take them as they are. */
#ifndef WEFT_SYCL_H
#define WEFT_SYCL_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum weft_sycl_path {
    WEFT_SYCL_GENERATED = 0, /* as "sycl": fused kernels where the device builds OpenCL C */
    WEFT_SYCL_NATIVE = 1     /* as "sycl:native": the plug-in's own kernels alone */
} weft_sycl_path;

/* Opens the device of a sycl::queue, in that queue's context, and keeps a copy of the queue. Runs
 * and copies go on it, after what is there already. A failure is as for weft_open(). */
WEFT_API weft_context *weft_sycl_open(const void *queue, weft_sycl_path path);
/* The sycl::queue that runs go on, which the context owns; NULL if the device is not SYCL's. */
WEFT_API void *weft_sycl_queue(weft_context *context);

/* A tensor in a sycl::buffer<std::byte>, of which it keeps a copy until it is released. Element
 * (0, ..., 0) is `offset` bytes in. The tensor's data pointer only stands for that place. */
WEFT_API weft_tensor *weft_sycl_wrap(weft_context *context, const void *buffer, size_t offset,
                                     weft_type type, int rank, const int64_t *shape,
                                     const int64_t *strides);
/* The sycl::buffer<std::byte> that a device address stands for, with the bytes before it in
 * `*offset`; NULL if it stands for none, as with USM. A custom operation's data may be either. */
WEFT_API void *weft_sycl_buffer(const void *address, size_t *offset);

#ifdef __cplusplus
}
#endif

#ifdef SYCL_LANGUAGE_VERSION
#include <sycl/sycl.hpp>

inline weft_context *weft_sycl_open(const sycl::queue &queue,
                                    weft_sycl_path path = WEFT_SYCL_GENERATED)
{
    return weft_sycl_open(&queue, path);
}

template <class Element, int dimensions>
weft_tensor *weft_sycl_wrap(weft_context *context, const sycl::buffer<Element, dimensions> &buffer,
                            size_t offset, weft_type type, int rank, const int64_t *shape,
                            const int64_t *strides)
{
    const sycl::buffer<std::byte> bytes =
        buffer.template reinterpret<std::byte, 1>(sycl::range(buffer.byte_size()));
    return weft_sycl_wrap(context, &bytes, offset, type, rank, shape, strides);
}
#endif

#endif
