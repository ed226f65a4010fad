/* Indices along the lanes, worked out a straight run at a time; and moving elements by them. */
#ifndef WEFT_BACKEND_NATIVE_ROUTE_H
#define WEFT_BACKEND_NATIVE_ROUTE_H

#include <string.h>

#include "backend/native/loops.h"
#include "interpret/tape.h"

/* An int64 that may lie in a caller's memory, and so at any address. */
typedef int64_t weft_offset __attribute__((aligned(1), may_alias));

/* Lanes whose index starts at `first` and grows by `stride`. */
typedef struct weft_run {
    int64_t first, stride, length;
} weft_run;

/* What a ROUTE leaves: its runs, or if they are short an index for each lane. */
typedef struct weft_route {
    int64_t run_count;
    int64_t contents[];
} weft_route;

typedef struct weft_formula {
    const weft_loop_set *loops;
    const weft_tape_term *terms;
    int count;
    char *scratch;
} weft_formula;

/* Writes the index at each lane, as integers of `size` bytes. */
void weft_formula_tabulate(const weft_formula *formula, void *to, int size, int64_t lanes);
void weft_formula_route(const weft_formula *formula, weft_route *route, int64_t lanes);

/* Elements of one size, at `base` plus the lane times `stride`, plus any route and table. */
typedef struct weft_elements {
    char *base;
    int64_t stride;
    const weft_route *route;
    const weft_offset *table;
} weft_elements;

/* Eight bytes of copies of an element. */
static inline uint64_t weft_element_pattern(const char *element, int size)
{
    uint8_t one;
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    switch (size) {
    case 1: return *(uint8_t *)memcpy(&one, element, 1) * UINT64_C(0x0101010101010101);
    case 2: return *(uint16_t *)memcpy(&two, element, 2) * UINT64_C(0x0001000100010001);
    case 4: return *(uint32_t *)memcpy(&four, element, 4) * UINT64_C(0x0000000100000001);
    default: return *(uint64_t *)memcpy(&eight, element, 8);
    }
}

/* At most one side has a route or a table. If that is `from`, then `to` has a stride of 1. */
void weft_elements_move(const weft_loop_set *loops, weft_elements to, weft_elements from, int size,
                        int64_t count);

#endif
