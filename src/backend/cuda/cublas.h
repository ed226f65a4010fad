/* Matrix products through cuBLAS, which is loaded when the first one is planned. */
#ifndef WEFT_BACKEND_CUDA_CUBLAS_H
#define WEFT_BACKEND_CUDA_CUBLAS_H

#include <pthread.h>

#include "base/failure.h"
#include "program/product.h"

/* What NVIDIA recommends for its latest GPUs. */
enum { WEFT_CUBLAS_WORKSPACE_BYTES = 32 << 20 };

/* Each function returns a cublasStatus_t, which is 0 for success. */
typedef struct weft_cublas {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*set_stream)(void *handle, void *stream);
    int (*set_workspace)(void *handle, void *memory, size_t bytes);
    const char *(*status_text)(int status);
    /* For each precision, on matrices that are stored by columns. */
    int (*gemm[4])(void *handle, int a_flag, int b_flag, int rows, int columns, int inner,
                   const void *alpha, const void *a, int a_leading, const void *b, int b_leading,
                   const void *beta, void *c, int c_leading);
    int (*batched_gemm[4])(void *handle, int a_flag, int b_flag, int rows, int columns, int inner,
                           const void *alpha, const void *a, int a_leading, long long a_stride,
                           const void *b, int b_leading, long long b_stride, const void *beta,
                           void *c, int c_leading, long long c_stride, int batch);

    pthread_mutex_t mutex; /* for the rest, and while the handle has one run's stream */
    bool is_sought, is_found;
    void *handle;
} weft_cublas;

/* Whether the library is installed. `cublas` starts zeroed but for its mutex. */
bool weft_cublas_load(weft_cublas *cublas, int driver_version);

/* These two need the GPU's context to be current. With NULL for `workspace`, cuBLAS uses its own,
 * and work on other streams may then change which algorithm it picks. */
weft_status weft_cublas_multiply(weft_cublas *cublas, void *stream, void *workspace,
                                 const weft_product *product, void *const matrices[3],
                                 weft_failure *failure);
void weft_cublas_finish(weft_cublas *cublas);

#endif
