/* What the SYCL plug-in offers the library: one table of C functions, none of which throws.
 *
 * The plug-in links nothing of the library. It holds only what needs SYCL's C++ objects. */
#ifndef WEFT_BACKEND_SYCL_PLUGIN_H
#define WEFT_BACKEND_SYCL_PLUGIN_H

#include "base/failure.h"
#include "interpret/tape.h"

/* A device in one sycl::context, with its queues and its pool. Wherever a call takes a `stream`,
 * that is a sycl::queue of this context. */
typedef struct weft_sycl_link weft_sycl_link;

typedef struct weft_sycl_traits {
    char name[128];
    const char *backend; /* "OpenCL", "Level Zero" */
    int compute_units, max_group_size;
    size_t memory_bytes, max_allocation_bytes;
    bool is_cpu, has_doubles, has_usm;
    void *cl_device; /* its cl_device_id, or NULL if OpenCL is not behind it */
} weft_sycl_traits;

/* All of it lasts until the link closes. */
typedef struct weft_sycl_opened {
    weft_sycl_link *link;
    weft_sycl_traits traits;
    int number;          /* of the device, or -1 unless the context is its platform's default */
    size_t identity;     /* of the context and the device together */
    void *queue;         /* the link's own */
    void *private_queue; /* one that never waits for a caller's work */
    void *cl_context;    /* or NULL */
} weft_sycl_opened;

/* An address, or an offset into a sycl::buffer that is held. */
typedef struct weft_sycl_place {
    void *address, *buffer;
    size_t offset;
} weft_sycl_place;

/* A scalar is the eight bytes at its place's address, which are read at once. */
typedef struct weft_sycl_argument {
    weft_sycl_place place;
    bool is_scalar, is_read, is_written;
} weft_sycl_argument;

typedef struct weft_sycl_launch {
    int64_t groups;
    int group_size, argument_count;
    const weft_sycl_argument *arguments;
} weft_sycl_launch;

typedef struct weft_sycl_tape {
    void *on_device;
    int scratch_bytes;
    bool has_doubles;
} weft_sycl_tape;

typedef struct weft_sycl_plugin {
    const char *interface; /* WEFT_SYCL_INTERFACE, from the build; first in every version */

    weft_status (*count)(int *count, weft_failure *failure);
    weft_status (*examine)(int number, weft_sycl_traits *traits, weft_failure *failure);
    /* Adopts `queue`, or with NULL opens the device of that number. */
    weft_status (*open)(int number, const void *queue, weft_sycl_opened *opened,
                        weft_failure *failure);
    void (*close)(weft_sycl_link *link);

    /* As in weft_device_calls. */
    weft_status (*allocate)(weft_sycl_link *link, size_t bytes, void **memory,
                            weft_failure *failure);
    void (*free)(weft_sycl_link *link, void *memory);
    weft_status (*borrow)(weft_sycl_link *link, void *stream, size_t bytes, void **memory,
                          weft_failure *failure);
    void (*give_back)(weft_sycl_link *link, void *stream, void *memory);
    weft_status (*check)(weft_sycl_link *link, const void *memory, size_t bytes,
                         weft_failure *failure);
    weft_status (*copy)(weft_sycl_link *link, void *stream, weft_sycl_place to,
                        weft_sycl_place from, size_t bytes, weft_failure *failure);
    weft_status (*wait)(weft_sycl_link *link, void *stream, weft_failure *failure);
    weft_status (*fence)(weft_sycl_link *link, void *stream, weft_failure *failure);

    /* Keeps a copy of a sycl::buffer<std::byte>. Equal buffers get one handle, counted. */
    weft_status (*hold_buffer)(const void *buffer, void **handle, size_t *bytes,
                               weft_failure *failure);
    void (*drop_buffer)(void *handle);

    /* Takes a reference of its own to a cl_kernel, whose arguments are as emit/emit.h says. */
    weft_status (*hold_kernel)(weft_sycl_link *link, void *cl_kernel, void **kernel,
                               weft_failure *failure);
    void (*drop_kernel)(void *kernel);
    weft_status (*run_kernel)(weft_sycl_link *link, void *stream, void *kernel,
                              const weft_sycl_launch *launch, weft_failure *failure);
    /* Each group is a machine, and they share the tape's tasks. */
    weft_status (*run_tape)(weft_sycl_link *link, void *stream, const weft_sycl_tape *tape,
                            const weft_sycl_launch *launch, weft_failure *failure);
} weft_sycl_plugin;

/* The one symbol that the plug-in exports. */
#define WEFT_SYCL_TABLE "weft_sycl_table"

#endif
