/* What a back end provides: a target, a compiler and a device. It never sees a tensor op.
 *
 * Any thread may make any call at any time, until the device closes. */
#ifndef WEFT_RUNTIME_DEVICE_H
#define WEFT_RUNTIME_DEVICE_H

#include "interpret/tape.h"
#include "kernel/target.h"
#include "program/report.h"

/* Compiled code. The bytes come from malloc. */
typedef struct weft_blob {
    void *bytes;
    size_t size;
    weft_usage usage;
} weft_blob;

typedef struct weft_compiler weft_compiler;
struct weft_compiler {
    const char *identity; /* everything but the source that decides what it makes */
    bool is_missing;      /* so compiling can only say what to install */
    bool is_serial;       /* it cannot work on several threads at once */
    weft_status (*compile)(const weft_compiler *compiler, const char *source, weft_blob *blob,
                           weft_failure *failure);
    void (*release)(weft_compiler *compiler);
};

/* Where a run's work goes. */
typedef struct weft_queue {
    void *stream;                /* the device's own kind of stream; NULL for its default one */
    int threads;                 /* CPUs: at most this many; 0 for OpenMP's default */
    weft_step_observer *observe; /* if each step is to be timed */
    void *observer_data;
} weft_queue;

typedef enum weft_direction { WEFT_TO_DEVICE, WEFT_TO_HOST, WEFT_WITHIN_DEVICE } weft_direction;

enum { WEFT_MAX_KERNEL_ARGUMENTS = 512 };

/* One launch, apart from the values of its arguments. */
typedef struct weft_call {
    void *module;
    weft_launch launch;
    int argument_count;
    const bool *is_scalar;
    const weft_access *access;
} weft_call;

typedef struct weft_device weft_device;

typedef struct weft_device_calls {
    void (*close)(weft_device *device);

    /* Memory is aligned to WEFT_BUFFER_ALIGNMENT, and `bytes` is never 0. */
    weft_status (*allocate)(weft_device *device, size_t bytes, void **memory,
                            weft_failure *failure);
    void (*free)(weft_device *device, void *memory, size_t bytes);
    /* Pooled memory, for the work that joins the queue between the two calls. */
    weft_status (*borrow)(weft_device *device, const weft_queue *queue, size_t bytes, void **memory,
                          weft_failure *failure);
    void (*give_back)(weft_device *device, const weft_queue *queue, void *memory, size_t bytes);
    /* Refuses a caller's memory that kernels cannot use. NULL if there is no telling. */
    weft_status (*check)(weft_device *device, const void *memory, size_t bytes,
                         weft_failure *failure);
    weft_status (*copy)(weft_device *device, const weft_queue *queue, weft_direction direction,
                        void *to, const void *from, size_t bytes, weft_failure *failure);

    /* A module stays loaded until it is unloaded and its queued launches have finished. */
    weft_status (*load)(weft_device *device, const weft_blob *blob, void **module,
                        weft_failure *failure);
    /* The same for a device that runs tapes, and otherwise NULL. The tape is only lent. */
    weft_status (*load_tape)(weft_device *device, const weft_tape *tape, void **module,
                             weft_failure *failure);
    void (*unload)(weft_device *device, void *module);
    /* Each argument is a buffer's address, or the address of a scalar, which is read at once. */
    weft_status (*launch)(weft_device *device, const weft_queue *queue, const weft_call *call,
                          void *const *arguments, weft_failure *failure);
    /* Waits for the queue's work. NULL if every call has finished when it returns. */
    weft_status (*wait)(weft_device *device, const weft_queue *queue, weft_failure *failure);
    /* Puts the queue's later work after its earlier work. NULL if every queue runs in order. */
    weft_status (*fence)(weft_device *device, const weft_queue *queue, weft_failure *failure);

    /* Loads the device's library of matrix products, and says whether it has one. Both calls are
     * NULL if it never has. `matrices` holds the addresses of a, b and c. */
    bool (*load_library)(weft_device *device);
    weft_status (*multiply)(weft_device *device, const weft_queue *queue,
                            const weft_product *product, void *const matrices[3],
                            weft_failure *failure);
    /* Calls the host's code with the device current on this thread. NULL if that needs nothing. */
    weft_status (*call_host)(weft_device *device, void (*function)(void *data), void *data,
                             weft_failure *failure);
} weft_device_calls;

/* The first member of a back end's own state. */
struct weft_device {
    const weft_device_calls *calls; /* NULL for a target with no device behind it */
    char name[32];                  /* as weft_open() takes it; equal names share memory */
    weft_target target;
    weft_compiler *compiler; /* NULL if it only runs tapes, or only shows source */
    weft_tape_limits tape_limits;
    bool has_own_memory;      /* kernels cannot reach the host's */
    void *default_stream;     /* what a NULL stream stands for, if that has a handle */
    struct weft_link *link;   /* to the other ranks, or NULL */
    weft_queue private_queue; /* for Weft's own uploads, which must not wait for a caller's work */
};

/* Opening fills `*device` with memory from calloc even when it fails, for weft_device_close(). */
typedef struct weft_backend {
    const char *name;
    /* `detail` is what follows the colon in the device's name, or NULL. */
    weft_status (*open)(const char *detail, weft_device **device, weft_failure *failure);
    /* Compiles for the targets whose names have this prefix, with no device. Both may be NULL. */
    const char *target_prefix;
    weft_status (*open_target)(const char *target, weft_device **device, weft_failure *failure);
    /* Adds a line for each device, or one that says what is missing. */
    void (*describe)(weft_text *text);
} weft_backend;

static inline void *weft_device_stream(const weft_device *device, void *stream)
{
    return stream ? stream : device->default_stream;
}

/* The number in a device's or a target's name, which is a short run of digits; or -1. */
int weft_device_number(const char *text);
/* Accepts NULL. */
void weft_device_close(weft_device *device);
weft_status weft_device_wait(weft_device *device, const weft_queue *queue, weft_failure *failure);
/* Refuses a target with no device behind it. */
weft_status weft_device_require(const weft_device *device, weft_failure *failure);

#endif
