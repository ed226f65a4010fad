/* The element types, and constants of the real ones. */
#ifndef WEFT_BASE_TYPE_H
#define WEFT_BASE_TYPE_H

#include <weft/weft.h>

enum { WEFT_TYPE_COUNT = WEFT_C128 + 1 };

/* Bits, so that a set of kinds is their sum. */
typedef enum weft_kind {
    WEFT_KIND_BOOL = 1,
    WEFT_KIND_UNSIGNED = 2,
    WEFT_KIND_SIGNED = 4,
    WEFT_KIND_FLOAT = 8,
    WEFT_KIND_COMPLEX = 16,
    WEFT_KIND_INTEGER = WEFT_KIND_UNSIGNED | WEFT_KIND_SIGNED,
    WEFT_KIND_BITS = WEFT_KIND_BOOL | WEFT_KIND_INTEGER,
    WEFT_KIND_NUMBER = WEFT_KIND_INTEGER | WEFT_KIND_FLOAT,
    WEFT_KIND_REAL = WEFT_KIND_BOOL | WEFT_KIND_NUMBER
} weft_kind;

typedef struct weft_type_traits {
    const char *name; /* NumPy's */
    const char *tag;  /* in IR and generated code: "f32" */
    weft_kind kind;
    int size;
    weft_type part;     /* of a complex type, its real part; otherwise itself */
    weft_type computed; /* float32 for the 16-bit floats; otherwise itself */
} weft_type_traits;

extern const weft_type_traits weft_types[WEFT_TYPE_COUNT];

static inline bool weft_type_is(weft_type type, weft_kind kinds)
{
    return weft_types[type].kind & kinds;
}

/* A constant of a real type. Booleans and integers use `integer`, sign- or zero-extended, so that a
 * uint64 keeps its bits. Floats of every width use `real`. */
typedef union weft_number {
    int64_t integer;
    double real;
} weft_number;

/* What the CAST op gives: integers wrap, floats round to nearest even, and a float becomes an
 * integer by truncation, saturating at the type's limits, with 0 for NaN. */
weft_number weft_number_cast(weft_number number, weft_type from, weft_type to);
/* The least and greatest value of a real type: infinities for floats. */
weft_number weft_number_lowest(weft_type type);
weft_number weft_number_highest(weft_type type);
/* Writes a number as memory holds it. `type` is not a 16-bit float. */
void weft_number_store(void *memory, weft_number number, weft_type type);

#endif
