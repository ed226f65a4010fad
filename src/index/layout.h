/* Shapes, and how a tensor's elements lie in memory. */
#ifndef WEFT_INDEX_LAYOUT_H
#define WEFT_INDEX_LAYOUT_H

#include "base/type.h"
#include "index/index.h"

/* Extents past the rank are zero. Inside the compiler a value may have more axes than a user's. */
enum { WEFT_MAX_AXES = WEFT_MAX_RANK + 8 };

typedef struct weft_shape {
    int rank;
    int64_t extents[WEFT_MAX_AXES];
} weft_shape;

bool weft_shape_equal(const weft_shape *a, const weft_shape *b);
/* The number of elements. Shapes are checked against overflow where they are made. */
int64_t weft_shape_size(const weft_shape *shape);
const char *weft_shape_format(weft_arena *arena, const weft_shape *shape);

typedef struct weft_layout {
    weft_type type;
    weft_shape shape;
    int64_t strides[WEFT_MAX_AXES]; /* in elements */
} weft_layout;

/* C order, with no gaps. */
weft_layout weft_layout_contiguous(weft_type type, const weft_shape *shape);
/* The same order of axes with positive strides and no gaps. A zero stride stays zero. */
weft_layout weft_layout_packed(const weft_layout *layout);
/* Whether they have one type and shape, and put each element in the same place. */
bool weft_layout_equal(const weft_layout *a, const weft_layout *b);
/* The offsets in elements from the lowest element to one past the highest; 0 and 0 if empty. */
void weft_layout_span(const weft_layout *layout, int64_t *begin, int64_t *end);
/* Whether every element of the span belongs to the tensor. */
bool weft_layout_is_dense(const weft_layout *layout);
/* Whether two elements may share an address. */
bool weft_layout_may_repeat(const weft_layout *layout);
/* The offset in elements of the element at `at`, which holds an index for each axis. */
const weft_index *weft_layout_offset(weft_pool *pool, const weft_layout *layout,
                                     const weft_index *const *at);

#endif
