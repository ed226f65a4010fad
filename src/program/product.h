/* A batch of matrix products, in the terms of a BLAS. */
#ifndef WEFT_PROGRAM_PRODUCT_H
#define WEFT_PROGRAM_PRODUCT_H

#include "base/type.h"

/* How a factor is made from what is stored, in the order of CBLAS's and cuBLAS's own flags. */
typedef enum weft_orientation { WEFT_AS_STORED, WEFT_TRANSPOSED, WEFT_ADJOINT } weft_orientation;

/* A matrix that is stored by rows. Distances count elements. */
typedef struct weft_matrix {
    weft_orientation orientation;
    int leading;    /* from one stored row to the next */
    int64_t stride; /* from one matrix of the batch to the next */
} weft_matrix;

/* c = a b, where a is rows by inner and b is inner by columns. No extent is 0. */
typedef struct weft_product {
    weft_type type; /* float32, float64, complex64 or complex128 */
    int batch, rows, columns, inner;
    weft_matrix a, b, c; /* c is always as stored */
} weft_product;

static inline double weft_product_flops(const weft_product *p)
{
    double terms = (double)p->batch * p->rows * p->columns * p->inner;
    return terms * (weft_type_is(p->type, WEFT_KIND_COMPLEX) ? 8 : 2);
}

/* The type's place among BLAS's prefixes s, d, c and z. */
static inline int weft_product_precision(const weft_product *p)
{
    return 2 * weft_type_is(p->type, WEFT_KIND_COMPLEX) + (weft_types[p->type].part == WEFT_F64);
}

#endif
