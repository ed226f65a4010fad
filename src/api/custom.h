/* A context's list of registered functions. */
#ifndef WEFT_API_CUSTOM_H
#define WEFT_API_CUSTOM_H

#include "ops/custom.h"

/* Frees the whole list, after each function's own release callback. */
void weft_customs_release(const weft_custom *customs);

#endif
