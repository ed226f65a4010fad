/* The loops for any processor. */
#define LOOP_SET weft_baseline_loops
#include "backend/native/loops/set.h"
