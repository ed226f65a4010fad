/* The result is cut into tiles by its shape alone, and Weft's threads each call OpenBLAS on one
 * tile at a time. OpenBLAS's own threads stay idle: they would compete with OpenMP's, and they
 * split a product in ways that depend on their number. */
#include "backend/cpu/blas.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/threads.h"
#include "base/integer.h"
#include "runtime/library.h"
#include "runtime/process.h"

enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };
enum { SERIAL_BUILD, PTHREADS_BUILD };

/* Each tile packs its own copy of the factors. That adds 2% to a tile of 512 by 512 and 24% to one
 * of 256 by 256, so short sides are for the first few cuts alone. */
enum { FIRST_CUT_SIDE = 64, EFFICIENT_SIDE = 512, TILES_WANTED = 64, SIDE_MULTIPLE = 32 };

#define GEMM(name, scalar)                                                                         \
    void (*name)(int order, int a_flag, int b_flag, int rows, int columns, int inner,              \
                 scalar alpha, const void *a, int a_leading, const void *b, int b_leading,         \
                 scalar beta, void *c, int c_leading)

typedef struct openblas {
    GEMM(sgemm, float);
    GEMM(dgemm, double);
    GEMM(cgemm, const void *);
    GEMM(zgemm, const void *);
    const char *(*get_config)(void);
    int (*get_parallel)(void);
    int (*get_threads)(void);
    void (*set_threads)(int count);
    bool is_usable;
    int most_callers; /* that it has buffers for */
    int callers;      /* under weft_lock(): threads that may be in it */
    int own_threads;  /* its setting from before they came */
} openblas;

static openblas blas;

static bool try_library(const char *name)
{
    static const weft_import symbols[] = {
        {"cblas_sgemm", offsetof(openblas, sgemm)},
        {"cblas_dgemm", offsetof(openblas, dgemm)},
        {"cblas_cgemm", offsetof(openblas, cgemm)},
        {"cblas_zgemm", offsetof(openblas, zgemm)},
        {"openblas_get_config", offsetof(openblas, get_config)},
        {"openblas_get_parallel", offsetof(openblas, get_parallel)},
        {"openblas_get_num_threads", offsetof(openblas, get_threads)},
        {"openblas_set_num_threads", offsetof(openblas, set_threads)}};
    void *library = weft_library_open(name);
    if (!library || weft_library_bind(library, WEFT_LENGTH(symbols), symbols, &blas))
        return false;
    const char *config = blas.get_config(), *limit = strstr(config, "MAX_THREADS=");
    blas.most_callers = limit ? (int)strtol(strchr(limit, '=') + 1, NULL, 10) : 16;
    bool is_thread_safe = blas.get_parallel() != SERIAL_BUILD || strstr(config, "USE_LOCKING");
    return is_thread_safe && !strstr(config, "USE64BITINT");
}

/* Fedora gives the plain name to a serial build. */
static void load(void)
{
    blas.is_usable = try_library("libopenblas.so.0") || try_library("libopenblasp.so.0");
}

bool weft_blas_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return blas.is_usable;
}

/* A pthreads build has one thread count for the whole process, so it is 1 only while Weft is in the
 * library. Returns how many threads may call it. */
static int enter(int wanted)
{
    weft_lock();
    if (!blas.callers && blas.get_parallel() == PTHREADS_BUILD) {
        blas.own_threads = blas.get_threads();
        blas.set_threads(1);
    }
    int granted = (int)weft_greatest(1, weft_least(wanted, blas.most_callers - blas.callers));
    blas.callers += granted;
    weft_unlock();
    return granted;
}

static void leave(int granted)
{
    weft_lock();
    blas.callers -= granted;
    if (!blas.callers && blas.get_parallel() == PTHREADS_BUILD)
        blas.set_threads(blas.own_threads);
    weft_unlock();
}

static void gemm(const weft_product *p, int rows, int columns, const char *a, const char *b,
                 char *c)
{
    static const float single_one[2] = {1}, single_zero[2];
    static const double double_one[2] = {1}, double_zero[2];
#define CALL(function, one, zero)                                                                  \
    blas.function(ROW_MAJOR, NOT_TRANSPOSED + (int)p->a.orientation,                               \
                  NOT_TRANSPOSED + (int)p->b.orientation, rows, columns, p->inner, one, a,         \
                  p->a.leading, b, p->b.leading, zero, c, p->c.leading)
    switch (p->type) {
    case WEFT_F32: CALL(sgemm, 1, 0); break;
    case WEFT_F64: CALL(dgemm, 1, 0); break;
    case WEFT_C64: CALL(cgemm, single_one, single_zero); break;
    default: CALL(zgemm, double_one, double_zero); break;
    }
}

typedef struct tiling {
    const weft_product *product;
    void *const *matrices;
    int64_t height, width; /* of a tile */
    int64_t down, across;  /* tiles in one matrix */
} tiling;

static tiling cut(const weft_product *p, void *const *matrices)
{
    tiling t = {p, matrices, p->rows, p->columns, 1, 1};
    for (;;) {
        int64_t tiles = p->batch * t.down * t.across;
        int64_t *side = t.height >= t.width ? &t.height : &t.width;
        if (tiles >= TILES_WANTED ||
            *side / 2 < weft_least(FIRST_CUT_SIDE * tiles * tiles, EFFICIENT_SIDE))
            return t;
        *side = weft_round_up(weft_ceil_divide(*side, 2), SIDE_MULTIPLE);
        t.down = weft_ceil_divide(p->rows, t.height);
        t.across = weft_ceil_divide(p->columns, t.width);
    }
}

static char *corner(const tiling *t, int which, int64_t matrix, int64_t row, int64_t column)
{
    const weft_product *p = t->product;
    const weft_matrix *m = which == 0 ? &p->a : which == 1 ? &p->b : &p->c;
    int64_t offset = m->orientation ? column * m->leading + row : row * m->leading + column;
    return (char *)t->matrices[which] + (matrix * m->stride + offset) * weft_types[p->type].size;
}

/* An OpenMP build of OpenBLAS follows the calling thread's own count. */
static void run_tiles(void *const *arguments, int64_t begin, int64_t end)
{
    const tiling *t = arguments[0];
    const weft_product *p = t->product;
    int callers_threads = omp_get_max_threads();
    omp_set_num_threads(1);
    for (int64_t tile = begin; tile < end; tile++) {
        int64_t matrix = tile / t->across / t->down;
        int64_t row = tile / t->across % t->down * t->height, column = tile % t->across * t->width;
        gemm(p, (int)weft_least(t->height, p->rows - row),
             (int)weft_least(t->width, p->columns - column), corner(t, 0, matrix, row, 0),
             corner(t, 1, matrix, 0, column), corner(t, 2, matrix, row, column));
    }
    omp_set_num_threads(callers_threads);
}

void weft_blas_multiply(const weft_product *product, void *const matrices[3], int thread_limit)
{
    enum { FLOPS_PER_INSTRUCTION = 32 };
    tiling t = cut(product, matrices);
    weft_launch launch = {product->batch * t.down * t.across,
                          .work = weft_product_flops(product) / FLOPS_PER_INSTRUCTION};
    int threads = enter(launch.tasks > 1 ? weft_threads_allowed(thread_limit) : 1);
    weft_threads_run(run_tiles, (void *[]){&t}, &launch, threads);
    leave(threads);
}
