/* Giving each thread a machine, with scratch memory of its own. */
#include "backend/cpu/native.h"

#include <stdatomic.h>

#include "backend/cpu/threads.h"
#include "backend/native/machine.h"
#include "runtime/memory.h"

enum { STACK_BYTES = 1 << 17 };

/* A few strips of this many lanes fit the first cache, and all that a tape needs fits the second.
 */
const weft_tape_limits weft_native_limits = {.lanes = 1024, .scratch_bytes = STACK_BYTES};

typedef struct job {
    const weft_loop_set *loops;
    const weft_tape *tape;
    void *const *arguments;
    weft_scratch *pool;
    atomic_bool has_failed;
} job;

static void run_tasks(void *const *data, int64_t begin, int64_t end)
{
    job *j = *data;
    if (j->tape->scratch_bytes <= STACK_BYTES) {
        _Alignas(WEFT_WIDEST_PACKET) char scratch[j->tape->scratch_bytes];
        weft_machine_run(j->loops, j->tape, scratch, j->arguments, begin, end);
        return;
    }
    void *scratch;
    weft_failure failure;
    if (weft_scratch_borrow(j->pool, (size_t)j->tape->scratch_bytes, &scratch, &failure)) {
        j->has_failed = true;
        return;
    }
    weft_machine_run(j->loops, j->tape, scratch, j->arguments, begin, end);
    weft_scratch_give_back(j->pool, scratch);
}

weft_status weft_native_launch(const weft_tape *tape, const weft_target *target, weft_scratch *pool,
                               const weft_launch *launch, void *const *arguments, int threads,
                               weft_failure *failure)
{
    job j = {weft_loop_set_for(target->vector_bytes), tape, arguments, .pool = pool};
    weft_threads_run(run_tasks, &(void *){&j}, launch, threads);
    return j.has_failed ? weft_out_of_memory(failure) : WEFT_OK;
}
