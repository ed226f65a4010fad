/* Defines every packet type of one lane count by plain inclusion, for code built ahead of time.
 *
 *   #define LANES 1
 *   #include "packet/ahead.h"
 *   #define LANES 8
 *   #include "packet/ahead.h"
 *
 * One lane comes first, since the others use it. The templates' words (P, T, INT and so on) stay
 * defined as macros, so include other headers before this one. Compile with the flags in the
 * instruction set's traits. */

#ifndef WEFT_PACKET_AHEAD_H
#define WEFT_PACKET_AHEAD_H
#include "packet/ahead/words.h"
#include "packet/vocabulary/prelude.h"
#endif

#define PACKET_TEMPLATE "packet/vocabulary/type.h"
#include "packet/ahead/each_type.h"

/* Types and pairs of types use each other, so the pairs' functions are declared first. */
#define PACKET_TEMPLATE "packet/ahead/each_from.h"
#define PACKET_PAIR_TEMPLATE "packet/ahead/declare.h"
#include "packet/ahead/each_type.h"
#undef PACKET_PAIR_TEMPLATE

#define PACKET_TYPE PACKET_TYPE_BOOL
#include "packet/vocabulary/mask.h"
#undef PACKET_TYPE

#define PACKET_TEMPLATE "packet/instance.h"
#include "packet/ahead/each_type.h"

#define PACKET_TEMPLATE "packet/ahead/each_from.h"
#define PACKET_PAIR_TEMPLATE "packet/pair.h"
#include "packet/ahead/each_type.h"
#undef PACKET_PAIR_TEMPLATE

#undef LANES
