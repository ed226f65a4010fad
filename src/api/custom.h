/* A context's list of registered functions. */
#ifndef WEFT_API_CUSTOM_H
#define WEFT_API_CUSTOM_H

#include "ops/custom.h"

/* Registers `op` under a name. Programs call it by the signature and function of `form`, or
 * as a custom op if that is NULL. */
weft_status weft_custom_add(weft_context *context, const char *name, const weft_custom_op *op,
                            const weft_builtin *form, weft_failure *failure);
/* Frees the whole list, after each function's own release callback. */
void weft_customs_release(const weft_custom *customs);

#endif
