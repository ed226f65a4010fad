/* The step program: launches, calls and copies over numbered slots. Running a plan interprets it.
 */
#ifndef WEFT_PROGRAM_PROGRAM_H
#define WEFT_PROGRAM_PROGRAM_H

#include <weft/custom.h>

#include "index/layout.h"
#include "kernel/launch.h"
#include "program/product.h"
#include "program/traffic.h"

typedef enum weft_slot_kind {
    WEFT_SLOT_INPUT,    /* a tensor that the run binds */
    WEFT_SLOT_SCALAR,   /* one real part of a scalar that the run binds: bool, int64 or float64 */
    WEFT_SLOT_OUTPUT,   /* a tensor that the run binds */
    WEFT_SLOT_CONSTANT, /* data that the program holds, put on the device when it is loaded */
    WEFT_SLOT_TEMPORARY /* part of the run's scratch memory on the device */
} weft_slot_kind;

/* Constants and temporaries start at a multiple of this many bytes. */
enum { WEFT_BUFFER_ALIGNMENT = 256 };

typedef struct weft_slot {
    weft_slot_kind kind;
    const char *name;
    weft_layout layout;
    bool on_host;     /* in memory that the device cannot reach, so only a copy uses it */
    int number;       /* INPUT, SCALAR, OUTPUT: which input or output */
    int part;         /* SCALAR: 0 for real, 1 for imaginary */
    const void *data; /* CONSTANT */
    int64_t offset;   /* TEMPORARY: bytes into the scratch memory */
} weft_slot;

typedef struct weft_use {
    int slot;
    weft_access access;
} weft_use;

typedef enum weft_step_kind {
    WEFT_STEP_KERNEL,  /* its uses are the kernel's arguments, in order */
    WEFT_STEP_LIBRARY, /* a matrix product of its first two uses, into its third */
    WEFT_STEP_CUSTOM,  /* the host's function; its uses are the inputs and then the outputs */
    WEFT_STEP_HALO,    /* starts messages between ranks; its uses are faces and halos, in pairs */
    WEFT_STEP_WAIT,    /* finishes all that have started, and has all of their uses */
    WEFT_STEP_ALL_REDUCE, /* merges its use with every other rank's */
    WEFT_STEP_COPY        /* from its first use to its second, between the host and the device */
} weft_step_kind;

/* The tensor that a call sees within a slot. */
typedef struct weft_window {
    weft_layout layout;
    int64_t offset; /* in elements, from the slot's first */
} weft_window;

typedef struct weft_step {
    weft_step_kind kind;
    WEFT_LIST(weft_use) uses;
    const weft_kernel *kernel;
    const weft_window *windows;   /* LIBRARY, CUSTOM: one for each use */
    const weft_product *product;  /* LIBRARY */
    const weft_custom_op *custom; /* CUSTOM: like its name, it outlives every executable */
    const char *name;             /* CUSTOM */
    const weft_traffic *traffic;  /* HALO, WAIT, ALL_REDUCE */
} weft_step;

typedef struct weft_program {
    WEFT_LIST(weft_slot) slots;
    WEFT_LIST(weft_step) steps;
    int64_t temporary_bytes;
} weft_program;

/* The memory from a slot's lowest element to the end of its highest. */
int64_t weft_slot_bytes(const weft_slot *slot);

/* Gives each temporary its offset, reusing the memory of those that no later step uses. */
void weft_program_place_temporaries(weft_arena *arena, weft_program *program);
/* Raises an internal error if a step reads what nothing wrote, writes an input, or uses two
 * temporaries that share memory. */
void weft_program_verify(weft_arena *arena, const weft_program *program);

#endif
