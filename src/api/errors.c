/* A list of failures by thread. */
#include "api/errors.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/process.h"

/* Once it is listed, only its own thread touches `latest`. A new thread may be given the handle of
 * one that has ended, and then takes its record over, which keeps the list short. */
typedef struct weft_error_record {
    struct weft_error_record *next;
    pthread_t thread;
    uint64_t serial;
    weft_latest latest;
} record;

/* Unlike its handle, this never repeats. */
static uint64_t thread_serial(void)
{
    static atomic_uint_fast64_t issued;
    static _Thread_local uint64_t serial;
    if (!serial)
        serial = ++issued;
    return serial;
}

static record *find(weft_errors *errors)
{
    weft_lock();
    record *found = errors->records;
    while (found && !pthread_equal(found->thread, pthread_self()))
        found = found->next;
    weft_unlock();
    return found;
}

const weft_latest *weft_errors_latest(weft_errors *errors)
{
    static const weft_latest lost = {.failure = {WEFT_ERROR_MEMORY, .message = "out of memory"}};
    const record *own = find(errors);
    if (own && own->serial == thread_serial())
        return &own->latest;
    return errors->is_incomplete ? &lost : NULL;
}

void weft_errors_record(weft_errors *errors, const weft_failure *failure, bool may_explain_null)
{
    record *own = find(errors);
    if (!own) {
        own = malloc(sizeof *own);
        if (!own) {
            errors->is_incomplete = true;
            return;
        }
        own->thread = pthread_self();
        weft_lock();
        own->next = errors->records;
        errors->records = own;
        weft_unlock();
    }
    own->serial = thread_serial();
    own->latest = (weft_latest){*failure, may_explain_null, ++weft_recorded_count};
}

weft_status weft_errors_explain_null(weft_errors *errors, weft_failure *failure)
{
    const weft_latest *latest = weft_errors_latest(errors);
    if (latest && latest->may_explain_null && latest->failure.status)
        weft_fail(failure, latest->failure.status, "%s, after this failure: %s", failure->message,
                  latest->failure.message);
    return failure->status;
}

void weft_errors_explain_code(weft_errors *errors, weft_failure *failure)
{
    const weft_latest *latest = weft_errors_latest(errors);
    if (!latest || latest->number != weft_recorded_count)
        return;
    int code = failure->code;
    weft_fail(failure, failure->status, "%s: %s", failure->message, latest->failure.message);
    failure->code = code;
}

void weft_errors_finish(weft_errors *errors)
{
    while (errors->records) {
        record *first = errors->records;
        errors->records = first->next;
        free(first);
    }
}
