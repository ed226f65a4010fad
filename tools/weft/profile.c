/* Keeping each step's best time over several runs. */
#include "profile.h"
#include "stop.h"

#include <stdlib.h>

static void note_step(void *data, const weft_step_time *step)
{
    weft_profile *profile = data;
    size_t at = profile->next++;
    if (at == profile->count)
        profile->steps = weft_need(realloc(profile->steps, ++profile->count * sizeof *step));
    else if (profile->steps[at].seconds <= step->seconds)
        return;
    profile->steps[at] = *step;
}

weft_status weft_profile_take(weft_profile *profile, weft_plan *plan,
                              const weft_argument *arguments, size_t count, int runs)
{
    weft_status status = WEFT_OK;
    for (int run = 0; run < runs && !status; run++) {
        profile->next = 0;
        status = weft_plan_profile(plan, arguments, count, note_step, profile);
    }
    return status;
}
