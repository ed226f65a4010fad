// The Poisson operator in three dimensions: its geometric factors, and their application.
#ifndef POISSON_H
#define POISSON_H

#include <ceed/types.h>

// Where each entry of a symmetric 3x3 matrix is kept.
static const CeedInt voigt[3][3] = {{0, 5, 4}, {5, 1, 3}, {4, 3, 2}};

// From a Jacobian J and a weight w: w A A' / det J, with A the adjugate of J.
CEED_QFUNCTION(set_up_poisson)
(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const CeedScalar(*J)[3][CEED_Q_VLA] = (const CeedScalar(*)[3][CEED_Q_VLA])in[0], *w = in[1];
    CeedScalar(*factors)[CEED_Q_VLA] = (CeedScalar(*)[CEED_Q_VLA])out[0];
    CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++)
    {
        CeedScalar A[3][3];
        for (CeedInt row = 0; row < 3; row++) {
            for (CeedInt column = 0; column < 3; column++) {
                const CeedInt a = (column + 1) % 3, b = (column + 2) % 3;
                const CeedInt c = (row + 1) % 3, d = (row + 2) % 3;
                A[row][column] = J[a][c][i] * J[b][d][i] - J[a][d][i] * J[b][c][i];
            }
        }
        const CeedScalar scale =
            w[i] / (J[0][0][i] * A[0][0] + J[0][1][i] * A[1][0] + J[0][2][i] * A[2][0]);
        for (CeedInt j = 0; j < 3; j++)
            for (CeedInt k = j; k < 3; k++)
                factors[voigt[j][k]][i] =
                    scale * (A[j][0] * A[k][0] + A[j][1] * A[k][1] + A[j][2] * A[k][2]);
    }
    return 0;
}

CEED_QFUNCTION(apply_poisson)
(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    const CeedScalar *gradient = in[0], *factors = in[1];
    CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++)
    {
        for (CeedInt j = 0; j < 3; j++) {
            CeedScalar flux = 0;
            for (CeedInt k = 0; k < 3; k++)
                flux += factors[voigt[j][k] * Q + i] * gradient[k * Q + i];
            out[0][j * Q + i] = flux;
        }
    }
    return 0;
}

#endif
