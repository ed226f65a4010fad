// The Euler flux of a gas, with its entropy, viscosity and work against gravity.
#include <ceed.h>

#include "fluid/gas.h"
#include "fluid/state.h"

CEED_QFUNCTION(euler_flux)
(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const CeedScalar(*q)[CEED_Q_VLA] = (const CeedScalar(*)[CEED_Q_VLA])in[0];
    CeedScalar(*flux)[5][CEED_Q_VLA] = (CeedScalar(*)[5][CEED_Q_VLA])out[0];
    CeedScalar(*extras)[CEED_Q_VLA] = (CeedScalar(*)[CEED_Q_VLA])out[1];
    const Gas *gas = ctx;
    CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++)
    {
        const CeedScalar U[5] = {q[0][i], q[1][i], q[2][i], q[3][i], q[4][i]};
        const State s = StateOf(gas, U);
        for (CeedInt j = 0; j < 3; j++) {
            flux[j][0][i] = U[j + 1];
            for (CeedInt k = 0; k < 3; k++)
                flux[j][k + 1][i] = U[j + 1] * s.velocity[k] + (j == k ? s.pressure : 0);
            flux[j][4][i] = (s.energy + s.pressure) * s.velocity[j];
        }
        extras[0][i] = log(s.pressure) - gas->gamma * log(s.density);
        extras[1][i] = Viscosity(gas, s);
        extras[2][i] = gas->has_gravity ? dot(3, gas->gravity, U + 1) : 0;
    }
    return CEED_ERROR_SUCCESS;
}
