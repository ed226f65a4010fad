/* The math functions of f32 and f64, in the order in which they use each other.
 *
 * They use only correctly rounded operations, so every target gives the same bits. Where a branch
 * asks whether any lane is unusual, both sides give each ordinary lane the same result.
 * docs/math.md has the methods and the measured errors. */

#include "packet/math/parts.h"

#if BITS == 32
#include "packet/math/generated/constants_f32.h"

#include "packet/math/generated/elementary_f32.h"

#include "packet/math/generated/special_f32.h"
#else
#include "packet/math/generated/constants_f64.h"

#include "packet/math/generated/elementary_f64.h"

#include "packet/math/generated/special_f64.h"
#endif

#include "packet/math/exponential.h"

#include "packet/math/logarithm.h"

#include "packet/math/power.h"

#include "packet/math/modulus.h"

#include "packet/math/circular.h"

#include "packet/math/inverse_circular.h"

#include "packet/math/hyperbolic.h"

#include "packet/math/error_function.h"

#include "packet/math/gamma.h"
