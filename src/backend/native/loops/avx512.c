/* The loops for AVX-512. */
#define LOOP_SET weft_avx512_loops
#include "backend/native/loops/set.h"
