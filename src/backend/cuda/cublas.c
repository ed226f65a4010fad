/* A handle keeps cuBLAS's default math mode, in which float32 products use no TF32. */
#include "backend/cuda/cublas.h"

#include "backend/cuda/toolkit.h"
#include "base/integer.h"
#include "runtime/library.h"

enum { ALLOCATION_FAILED = 3 };

static bool try_library(void *cublas, const char *path)
{
    static const weft_import symbols[] = {
        {"cublasCreate_v2", offsetof(weft_cublas, create)},
        {"cublasDestroy_v2", offsetof(weft_cublas, destroy)},
        {"cublasSetStream_v2", offsetof(weft_cublas, set_stream)},
        {"cublasSetWorkspace_v2", offsetof(weft_cublas, set_workspace)},
        {"cublasGetStatusString", offsetof(weft_cublas, status_text)},
        {"cublasSgemm_v2", offsetof(weft_cublas, gemm[0])},
        {"cublasDgemm_v2", offsetof(weft_cublas, gemm[1])},
        {"cublasCgemm_v2", offsetof(weft_cublas, gemm[2])},
        {"cublasZgemm_v2", offsetof(weft_cublas, gemm[3])},
        {"cublasSgemmStridedBatched", offsetof(weft_cublas, batched_gemm[0])},
        {"cublasDgemmStridedBatched", offsetof(weft_cublas, batched_gemm[1])},
        {"cublasCgemmStridedBatched", offsetof(weft_cublas, batched_gemm[2])},
        {"cublasZgemmStridedBatched", offsetof(weft_cublas, batched_gemm[3])}};
    void *library = weft_library_open(path);
    return library && !weft_library_bind(library, WEFT_LENGTH(symbols), symbols, cublas);
}

bool weft_cublas_load(weft_cublas *cublas, int driver_version)
{
    pthread_mutex_lock(&cublas->mutex);
    if (!cublas->is_sought)
        cublas->is_found = weft_toolkit_find("cublas", driver_version, try_library, cublas);
    cublas->is_sought = true;
    bool is_found = cublas->is_found;
    pthread_mutex_unlock(&cublas->mutex);
    return is_found;
}

/* Read by columns, the three matrices are their transposes, and the transpose of a b is b' a'. */
static int gemm(const weft_cublas *cublas, const weft_product *p, void *const matrices[3])
{
    static const _Alignas(16) float single_one[2] = {1};
    static const _Alignas(16) double double_one[2] = {1}, zero[2];
    int precision = weft_product_precision(p);
    const void *one = precision % 2 ? (const void *)double_one : single_one;
    if (p->batch == 1)
        return cublas->gemm[precision](
            cublas->handle, p->b.orientation, p->a.orientation, p->columns, p->rows, p->inner, one,
            matrices[1], p->b.leading, matrices[0], p->a.leading, zero, matrices[2], p->c.leading);
    return cublas->batched_gemm[precision](
        cublas->handle, p->b.orientation, p->a.orientation, p->columns, p->rows, p->inner, one,
        matrices[1], p->b.leading, p->b.stride, matrices[0], p->a.leading, p->a.stride, zero,
        matrices[2], p->c.leading, p->c.stride, p->batch);
}

/* Setting the stream resets the workspace, so it comes first. */
static int prepare_handle(weft_cublas *cublas, void *stream, void *workspace)
{
    void *handle = cublas->handle;
    int status = handle ? 0 : cublas->create(&handle);
    if (status)
        return status;
    cublas->handle = handle;
    status = cublas->set_stream(handle, stream);
    if (status || !workspace)
        return status;
    return cublas->set_workspace(handle, workspace, WEFT_CUBLAS_WORKSPACE_BYTES);
}

weft_status weft_cublas_multiply(weft_cublas *cublas, void *stream, void *workspace,
                                 const weft_product *product, void *const matrices[3],
                                 weft_failure *failure)
{
    pthread_mutex_lock(&cublas->mutex);
    int status = prepare_handle(cublas, stream, workspace) ?: gemm(cublas, product, matrices);
    pthread_mutex_unlock(&cublas->mutex);
    if (!status)
        return WEFT_OK;
    return weft_fail(failure, status == ALLOCATION_FAILED ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE,
                     "cuBLAS could not multiply %d x %d by %d x %d: %s; WEFT_BLAS=none runs "
                     "without it",
                     product->rows, product->inner, product->inner, product->columns,
                     cublas->status_text(status));
}

void weft_cublas_finish(weft_cublas *cublas)
{
    if (cublas->handle)
        cublas->destroy(cublas->handle);
}
