/* What must come before the packets, in a CPU's kernel that calls a user's function. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("O3", "no-trapping-math", "no-math-errno", "no-strict-aliasing")
/* Only the loop over lanes is to be vectorised: within one point, gcc 12 would fuse products. */
#pragma GCC optimize("fp-contract=off", "no-tree-slp-vectorize")
#if WEFT_HAS_LANES
#pragma GCC optimize("tree-loop-vectorize", "vect-cost-model=unlimited")
/* Comparisons must not be gathered into a switch again. */
#pragma GCC optimize("no-jump-tables", "no-bit-tests")
#endif
#endif

#ifdef __cplusplus
#define _Bool bool
#endif
#undef NDEBUG
#define NDEBUG
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
