/* Small integer helpers. Every divisor is positive. */
#ifndef WEFT_BASE_INTEGER_H
#define WEFT_BASE_INTEGER_H

#include <stdint.h>

#define WEFT_LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

static inline int64_t weft_least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t weft_greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t weft_clamp(int64_t value, int64_t low, int64_t high)
{
    return weft_least(weft_greatest(value, low), high);
}

static inline int64_t weft_magnitude(int64_t value)
{
    return value < 0 ? -value : value;
}

static inline int64_t weft_floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t weft_ceil_divide(int64_t value, int64_t divisor)
{
    return value / divisor + (value % divisor > 0);
}

static inline int64_t weft_modulo(int64_t value, int64_t divisor)
{
    return value % divisor + (value % divisor < 0 ? divisor : 0);
}

static inline int64_t weft_round_up(int64_t value, int64_t multiple)
{
    return weft_ceil_divide(value, multiple) * multiple;
}

static inline int64_t weft_gcd(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return weft_magnitude(a);
}

/* The largest power of two that is at most `value`, and 1 for anything smaller. */
static inline int64_t weft_power_of_two_below(int64_t value)
{
    return value < 1 ? 1 : (int64_t)1 << (63 - __builtin_clzll((uint64_t)value));
}

static inline int64_t weft_power_of_two_above(int64_t value)
{
    return weft_power_of_two_below(2 * value - 1);
}

static inline uint64_t weft_bit(int position)
{
    return (uint64_t)1 << position;
}

#endif
