/* A user's C function as the compiler sees it: opaque source text, and the way that it is called.
 */
#ifndef WEFT_BASE_CALLEE_H
#define WEFT_BASE_CALLEE_H

#include <weft/point.h>

#include "base/map.h"
#include "base/type.h"

typedef WEFT_LIST(const char *) weft_strings;

/* A source file with all that it includes. Its conditionals are left to the device's compiler. */
typedef struct weft_unit {
    const char *text;          /* for a CPU */
    const char *portable_text; /* the same, within what a C++ compiler accepts of C */
    const char *opencl_text;   /* that, with no pointers to functions */
    const char *place;         /* a #line directive for the function's definition */
    bool is_cxx;
    bool needs_cxx;       /* in its portable text too */
    bool checks_fields;   /* OpenCL's text checks their type within the function */
    weft_map words;       /* from each identifier in it */
    weft_strings names;   /* that it defines at file scope */
    weft_strings macros;  /* that it defines */
    weft_strings headers; /* the standard ones that it includes */
} weft_unit;

/* What can go wrong in a call. Each kind has a number for each field, and one for any field past
 * the last. A kernel reports a fault's number above WEFT_CODE_BITS, and the function's code below.
 */
typedef enum weft_fault_kind {
    WEFT_FAULT_CODE,
    WEFT_FAULT_CONTEXT,
    WEFT_FAULT_READ,
    WEFT_FAULT_WRITE = WEFT_FAULT_READ + WEFT_MAX_POINT_FIELDS + 1,
    WEFT_FAULT_UNWRITTEN = WEFT_FAULT_WRITE + WEFT_MAX_POINT_FIELDS + 1,
    WEFT_FAULT_CONTEXT_WRITTEN = WEFT_FAULT_UNWRITTEN + WEFT_MAX_POINT_FIELDS + 1,
    WEFT_FAULT_COUNT = 64
} weft_fault_kind;

enum { WEFT_CODE_BITS = 32, WEFT_MAX_COMPONENTS = 1024 };

/* Interned, so it has no padding. */
typedef struct weft_callee {
    const char *name, *symbol;
    const weft_unit *unit;
    const uint8_t *constant; /* the context's bytes, if they are compiled in */
    int64_t context_bytes;
    int number; /* among a program's callees, from 1 */
    int cost;   /* a guess, in plain ops */
    int input_count, output_count;
    int input_sizes[WEFT_MAX_POINT_FIELDS], output_sizes[WEFT_MAX_POINT_FIELDS];
    int input_total, output_total;
    weft_type input_types[WEFT_MAX_POINT_FIELDS];
    weft_type type;        /* of the outputs */
    weft_type scalar_type; /* CeedScalar */
    int is_plain;          /* it takes scalars and returns one, and cannot fail */
    int is_checking, writes_context;
    int has_context_operand;
} weft_callee;

/* The bytes in the widest word that a context is a whole number of. It is aligned to that. */
static inline int weft_context_word(const weft_callee *callee)
{
    return (int)((callee->context_bytes | 8) & -(callee->context_bytes | 8));
}

#endif
