/* The limits on a program's work, memory and depth while it is planned. */
#include "lang/evaluator.h"

void weft_evaluator_spend(weft_evaluator *evaluator, int64_t steps)
{
    static const char advice[] = "loops are unrolled when planning, so work on whole arrays, or "
                                 "run the plan repeatedly";
    if (steps > WEFT_MAX_EVALUATION_STEPS - evaluator->steps)
        WEFT_REFUSE(evaluator->arena, "the program takes more than the limit of %d steps: %s",
                    WEFT_MAX_EVALUATION_STEPS, advice);
    evaluator->steps += steps;
    if ((evaluator->arena->total - evaluator->memory_at_start) >> 20 >=
        WEFT_MAX_EVALUATION_MEGABYTES)
        WEFT_REFUSE(evaluator->arena, "the program takes more than the limit of %d MiB to plan: %s",
                    WEFT_MAX_EVALUATION_MEGABYTES, advice);
}

void weft_evaluator_descend(weft_evaluator *evaluator, const weft_syntax *node)
{
    weft_point_at(evaluator, node);
    if (++evaluator->depth > WEFT_MAX_EVALUATION_DEPTH)
        WEFT_REFUSE(evaluator->arena,
                    "calls, blocks and expressions together nest deeper than the limit of %d; "
                    "use a loop in place of recursion",
                    WEFT_MAX_EVALUATION_DEPTH);
    weft_evaluator_spend(evaluator, 1);
}
