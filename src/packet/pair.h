/* The templates that join a packet type P to a second one, FROM, of as many lanes. FROM_BITS,
 * FROM_IS_FLOAT and so on describe it as the words in packet/instance.h describe P. */

#include "packet/vocabulary/convert.h"

#if IS_HALF || FROM_IS_HALF
#include "packet/vocabulary/half.h"
#else
#include "packet/vocabulary/cast.h"
#endif

#if FROM_IS_SIGNED && FROM_BITS >= 32
#include "packet/vocabulary/gather.h"
#endif
