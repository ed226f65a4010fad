/* Defines the packets of WIDTH lanes, and the loops that have that many. */

#define LANES WIDTH
#include "packet/ahead.h"
#define LANES WIDTH

#define PACKET_TEMPLATE "backend/native/loops/ops.h"
#include "packet/ahead/each_type.h"

#define PACKET_TEMPLATE "packet/ahead/each_from.h"
#define PACKET_PAIR_TEMPLATE "backend/native/loops/cast.h"
#include "packet/ahead/each_type.h"
#undef PACKET_PAIR_TEMPLATE

#undef LANES
#undef WIDTH
