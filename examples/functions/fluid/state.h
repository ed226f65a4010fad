// The state of a gas at a point.
#ifndef FLUID_STATE_H
#define FLUID_STATE_H

#include <math.h>

#include "../fluid/gas.h"

typedef struct {
    CeedScalar density, velocity[3], energy, pressure;
} State;

static inline CeedScalar dot(CeedInt n, const CeedScalar a[n], const CeedScalar b[n])
{
    CeedScalar sum = 0;
    for (CeedInt k = 0; k < n; k++)
        sum += a[k] * b[k];
    return sum;
}

CEED_QFUNCTION_HELPER State StateOf(const Gas *gas, const CeedScalar U[5])
{
    State s = {.density = U[0], .velocity = {U[1] / U[0], U[2] / U[0], U[3] / U[0]}};
    s.energy = U[4];
    s.pressure = (gas->gamma - 1) * (U[4] - dot(3, U + 1, s.velocity) / 2);
    return s;
}

CEED_QFUNCTION_HELPER CeedScalar Viscosity(const Gas *gas, State s)
{
    const CeedScalar temperature = s.pressure / s.density;
    switch (gas->law) {
    case VISCOSITY_POWER_LAW: return gas->mu * pow(temperature, gas->exponent);
    case VISCOSITY_ARRHENIUS: return gas->mu * exp(gas->exponent / temperature);
    default: return 0;
    }
}

#endif
