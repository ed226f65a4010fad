/* Matrix products through OpenBLAS, which is loaded when the first one is planned. */
#ifndef WEFT_BACKEND_CPU_BLAS_H
#define WEFT_BACKEND_CPU_BLAS_H

#include "program/product.h"

/* Whether a build of OpenBLAS that Weft can use is installed. */
bool weft_blas_load(void);
/* Needs weft_blas_load() to have succeeded. The bits do not depend on the number of threads. */
void weft_blas_multiply(const weft_product *product, void *const matrices[3], int thread_limit);

#endif
