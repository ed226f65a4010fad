/* The loops for AVX2 and FMA. */
#define LOOP_SET weft_avx2_loops
#include "backend/native/loops/set.h"
