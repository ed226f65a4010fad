/* The templates that make up one packet type, in the order in which they use each other.
 *
 * A template is C with a few more words. weft_packet_source() replaces them as it pastes, and
 * packet/ahead.h defines them as macros. In the instance f32x16:
 *
 *   P  T                    f32x16, and its element f32
 *   INT  UINT  MASK         i32x16 and u32x16, of the same width, and boolx16
 *   I8 ... U64  F32  F64    other types with as many lanes; their elements are i8 ... f64
 *   ONE                     f32x1
 *   P_(exp)  INT_(min)      exp_f32x16, min_i32x16, and so on for each type above
 *   CAST(INT, P)(x)         cast_i32x16_from_f32(x); likewise BITCAST, GATHER and CONVERT
 *   LANES  BITS  BYTES      16, 32 in an element, 64 in the packet
 *   IS_FLOAT  IS_HALF  IS_BFLOAT  IS_INTEGER  IS_SIGNED  IS_BOOL
 *                           1 or 0; IS_FLOAT is f32 and f64, and IS_HALF is f16 and bf16
 *
 * Name every function, type and table P_(something), define it before its first use, and put a
 * blank line between definitions. That is all the declaring there is: a definition is pasted when
 * a kernel or another pasted definition mentions it, and the op EXP is whatever P_(exp) is. A new
 * file is one #include below. Templates have no include guards, and define no macros of their own.
 *
 *   PACKET_TABLE T P_(steps)[2] = {1, 2};
 *
 *   PACKET_INLINE P P_(ramp)(P x)          PACKET_OUTLINE keeps a rare path out of line
 *   {
 *       MASK is_low = P_(lt)(x, P_(broadcast)(P_(steps)[0]));
 *       return P_(select)(is_low, x * (T)0.5, BITCAST(P, UINT)(BITCAST(UINT, P)(x) >> 1));
 *   }
 *
 * What all lane counts share goes under `#if LANES == 1`, and is reached as ONE_(name). The text
 * must also be C++, and hold for scalars and vectors alike. So use operators only for + - * / on
 * floats and + - * & | ^ ~ << >> on integers of 32 bits or more, where one side may be a scalar of
 * the element type. Compare, select and convert through the vocabulary, which is that of packet.h
 * and base/op.h, and also:
 *
 *   P_(lesser)(a, b)  P_(greater)(a, b)    a < b ? a : b, and a > b ? a : b; one instruction
 *   CONVERT(INT, P)(x)                     a cast of values known to be in range
 *
 * vocabulary/prelude.h says what the target has: PACKET_AVX512, PACKET_HAS_FMA and so on. Without
 * PACKET_HAS_FMA, P_(fma) gives the same bits, slowly. */

#if IS_BOOL
#include "packet/vocabulary/bool.h"
#else
#include "packet/vocabulary/lanes.h"

#include "packet/vocabulary/compare.h"

#include "packet/vocabulary/memory.h"
#endif

#if IS_INTEGER
#include "packet/vocabulary/integer.h"

#include "packet/vocabulary/divide.h"
#elif IS_FLOAT
#include "packet/vocabulary/float.h"

#include "packet/vocabulary/fma.h"
#endif

#if IS_INTEGER || IS_FLOAT
#include "packet/vocabulary/reduce.h"
#endif

#if LANES == 1 && IS_PASTED
#include "packet/vocabulary/group.h"
#endif

/* The math functions, for f32 and f64: packet/math/all.h lists their files in order. */
#if IS_FLOAT
#include "packet/math/all.h"
#endif
