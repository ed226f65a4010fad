/* Collective calls, on top of the table's one reduction. */
#include "ranks/collective.h"

#include <limits.h>

#include "base/integer.h"

weft_status weft_ranks_check(const char *reason, weft_failure *failure)
{
    return reason ? weft_fail(failure, WEFT_ERROR_SYSTEM, "%s", reason) : WEFT_OK;
}

weft_status weft_ranks_reduce(weft_ranks *ranks, void *records, int64_t count, int record_bytes,
                              weft_merge *merge, weft_failure *failure)
{
    const char *reason = NULL;
    int64_t most = WEFT_MOST_MESSAGE_BYTES / record_bytes;
    for (int64_t done = 0; done < count && !reason; done += most)
        reason = ranks->calls->reduce(ranks, (char *)records + done * record_bytes,
                                      (int)weft_least(most, count - done), record_bytes, merge);
    return weft_ranks_check(reason, failure);
}

weft_status weft_ranks_overlay(weft_ranks *ranks, void *bytes, size_t size, weft_failure *failure)
{
    return weft_ranks_reduce(ranks, bytes, (int64_t)size, 1, NULL, failure);
}

typedef struct report {
    int rank, failed; /* the lowest rank that failed, and how many did */
    weft_failure failure;
} report;

static void merge_reports(void *into, const void *from)
{
    report *a = into;
    const report *b = from;
    int failed = a->failed + b->failed;
    if (b->rank < a->rank)
        *a = *b;
    a->failed = failed;
}

static void share(weft_ranks *ranks, weft_status status, weft_failure *failure)
{
    report all = {.rank = INT_MAX};
    if (status)
        all = (report){ranks->rank, 1, *failure};
    if (weft_ranks_reduce(ranks, &all, 1, sizeof all, merge_reports, failure))
        return;
    *failure = all.failure;
    if (all.failed < ranks->count)
        weft_fail(failure, all.failure.status, "on rank %d: %s", all.rank, all.failure.message);
    failure->code = all.failure.code;
}

weft_status weft_ranks_agree(weft_ranks *ranks, weft_status status, uint64_t topic,
                             weft_failure *failure)
{
    if (!ranks || (status && failure->is_shared))
        return status;
    struct {
        uint64_t failed, ones, zeros; /* of the topic, on any rank */
    } any = {status, topic, ~topic};
    if (!weft_ranks_overlay(ranks, &any, sizeof any, failure)) {
        if (any.failed)
            share(ranks, status, failure);
        else if (any.ones & any.zeros)
            weft_fail(failure, WEFT_ERROR_INPUT,
                      "the ranks are out of step: each must make the same calls on fields, with "
                      "the same programs, lattices and grid");
        else
            return WEFT_OK;
    }
    failure->is_shared = true;
    return failure->status;
}
