// What real headers do, that a device's dialect or Weft's own code might trip over.
#include <assert.h>
#include <ceed.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef USE_PETSC
#include <petscsys.h>
#endif

#ifndef M_PI
#define M_PI 3.14
#endif
#define lane 2
#define v1 3

typedef struct {
    CeedScalar x, y;
} float2;
typedef long long i64;
enum { kernel_count = 3, fault };

static const CeedScalar scale = 1.5, nodes[] = {0.25, 0.5, 0.75};
static const float2 origin = {1, 2};

static CeedScalar max(CeedScalar a, CeedScalar b)
{
    return a > b ? a : b;
}

static inline CeedScalar length(float2 p)
{
    return hypot(p.x, p.y);
}

static CeedScalar prefetch(const CeedScalar *restrict values, size_t count)
{
    static const CeedScalar weights[3] = {1, 4, 1};
    CeedScalar half = 0;
    for (size_t k = 0; k < count; k++)
        half += weights[k] * values[k] / 2;
    return half;
}

CEED_QFUNCTION_HELPER int kernel(CeedTransposeMode mode, const float2 *p, CeedScalar *global)
{
    *global = mode == CEED_TRANSPOSE ? p->y : p->x;
    return CEED_ERROR_SUCCESS;
}

CEED_QFUNCTION(habits)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const CeedScalar(*x)[Q] = (const CeedScalar(*)[Q])in[0];
    CeedScalar(*y)[CEED_Q_VLA] = (CeedScalar(*)[CEED_Q_VLA])out[0];
    assert(Q > 0);
    for (CeedInt i = 0; i < Q; i++) {
        CeedScalar local[kernel_count], new, class = CeedIntPow(lane, v1);
        memcpy(local, nodes, sizeof nodes);
        local[CeedIntMin(1, CeedIntMax(0, fault))] = x[0][i];
        CeedCall(kernel(CEED_TRANSPOSE, &origin, &new));
        const bool private = x[1][i] > 0.5;
        const i64 whole = (int64_t)floor(10 * x[1][i]) + abs(-3) * (CeedInt8)-1;
        y[0][i] = scale * prefetch(local, 3) + prefetch(nodes, sizeof nodes / sizeof *nodes);
        y[1][i] = length((float2){x[0][i], new}) + max(x[0][i], x[1][i]) * class;
        y[1][i] += prefetch((CeedScalar[3]){x[0][i], x[1][i], 1}, 3);
        y[2][i] = private ? sqrt(2) * M_PI + sqrtf((float)x[0][i]) : fmax(NAN, (CeedScalar)whole);
        y[3][i] = fmin(fabs(x[0][i] - 1), INFINITY) + (isnan(x[0][i]) ? DBL_MAX : DBL_EPSILON);
    }
    return 0;
}
