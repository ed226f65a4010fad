// The mass operator: a weight at each point, and then a product with it.
#pragma once

#include <ceed.h>

CEED_QFUNCTION(apply_mass)
(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const CeedScalar *u = in[0], *weight = in[1];
    CeedScalar *v = out[0];
    CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) v[i] = weight[i] * u[i];
    return CEED_ERROR_SUCCESS;
}
