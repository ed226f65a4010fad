// A damped wave, as in a manufactured solution.
#include <ceed.h>
#include <math.h>

CEED_QFUNCTION(wave)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const CeedScalar *x = in[0], *y = in[0] + Q, *z = in[0] + 2 * Q;
    CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++)
    {
        const CeedScalar damping = z[i] > 0.5 ? exp(-z[i]) : exp(-0.5);
        out[0][i] = damping * sin(M_PI * x[i]) * cos(M_PI * y[i]);
        out[0][Q + i] = damping * cos(M_PI * x[i]) * sin(M_PI * y[i]);
    }
    return 0;
}
