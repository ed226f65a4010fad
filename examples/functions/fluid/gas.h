// An ideal gas, and the laws for its viscosity.
#pragma once

#include <ceed.h>
#include <stdbool.h>

typedef enum { VISCOSITY_NONE, VISCOSITY_POWER_LAW, VISCOSITY_ARRHENIUS } ViscosityLaw;

static const char *const ViscosityLaws[] = {"none", "power law", "Arrhenius", NULL};

typedef struct {
    CeedScalar gamma, mu, exponent;
    CeedScalar gravity[3];
    ViscosityLaw law;
    bool has_gravity;
} Gas;
