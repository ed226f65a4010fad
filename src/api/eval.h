/* How a context recognises a call of weft_eval() that it has planned before. */
#ifndef WEFT_API_EVAL_H
#define WEFT_API_EVAL_H

#include <stdbool.h>

/* The test for a context's recent plans. */
bool weft_eval_fits(const void *plan, const void *call);

#endif
