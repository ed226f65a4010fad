// A compressible neo-Hookean solid: the first Piola stress and the energy, from a displacement's
// gradient.
#include <ceed.h>
#ifndef CEED_RUNNING_JIT_PASS
#include <math.h>
#endif

typedef struct Lame_ *Lame;
struct Lame_ {
    CeedScalar mu, lambda;
};

CEED_QFUNCTION_HELPER CeedScalar Cofactors(const CeedScalar F[3][3], CeedScalar C[3][3])
{
    for (CeedInt j = 0; j < 3; j++)
        for (CeedInt k = 0; k < 3; k++)
            C[j][k] = F[(j + 1) % 3][(k + 1) % 3] * F[(j + 2) % 3][(k + 2) % 3] -
                      F[(j + 1) % 3][(k + 2) % 3] * F[(j + 2) % 3][(k + 1) % 3];
    return F[0][0] * C[0][0] + F[0][1] * C[0][1] + F[0][2] * C[0][2];
}

CEED_QFUNCTION(neo_hookean)
(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const CeedScalar(*du)[3][CEED_Q_VLA] = (const CeedScalar(*)[3][CEED_Q_VLA])in[0];
    CeedScalar(*P)[3][CEED_Q_VLA] = (CeedScalar(*)[3][CEED_Q_VLA])out[0], *energy = out[1];
    const Lame lame = (Lame)ctx;
    CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++)
    {
        CeedScalar F[3][3], C[3][3], stretch = 0;
        for (CeedInt j = 0; j < 3; j++) {
            for (CeedInt k = 0; k < 3; k++) {
                F[j][k] = du[j][k][i] + (j == k);
                stretch += pow(F[j][k], 2);
            }
        }
        const CeedScalar J = Cofactors(F, C), logJ = log(J);
        const CeedScalar pressure = (lame->lambda * logJ - lame->mu) / J;
        for (CeedInt j = 0; j < 3; j++)
            for (CeedInt k = 0; k < 3; k++)
                P[j][k][i] = lame->mu * F[j][k] + pressure * C[j][k];
        energy[i] = lame->mu * ((stretch - 3) / 2 - logJ) + lame->lambda * logJ * logJ / 2;
    }
    return 0;
}
