/* What a device reaches on work that waits for memory alone, or for arithmetic alone. */
#ifndef WEFT_COMMAND_PEAK_H
#define WEFT_COMMAND_PEAK_H

#include <weft/weft.h>

/* A rate is 0 if it could not be measured. */
typedef struct weft_peak {
    double bytes; /* that the test of memory moved */
    double bytes_a_second, flops_a_second;
} weft_peak;

/* Memory is tested on about `bytes`, so that it meets the caches as that much work would. */
weft_peak weft_peak_measure(weft_context *context, double bytes, weft_type real_type);

#endif
