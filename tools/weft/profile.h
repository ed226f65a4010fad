/* The best time of each of a plan's steps. */
#ifndef WEFT_COMMAND_PROFILE_H
#define WEFT_COMMAND_PROFILE_H

#include <weft/weft.h>

typedef struct weft_profile {
    weft_step_time *steps; /* from malloc */
    size_t count, next;
} weft_profile;

/* `profile` starts as zeros. */
weft_status weft_profile_take(weft_profile *profile, weft_plan *plan,
                              const weft_argument *arguments, size_t count, int runs);

static inline double weft_rate(double amount, double seconds)
{
    return seconds > 0 ? amount / seconds : 0;
}

#endif
