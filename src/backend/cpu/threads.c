/* Running a kernel on OpenMP's threads. */
#include "backend/cpu/threads.h"

#include <omp.h>
#include <stdatomic.h>

#include "base/float_mode.h"
#include "base/integer.h"
#include "runtime/process.h"

/* In vector instructions. A thread is worth waking for some microseconds of work. A piece that is
 * handed to whichever thread is free is longer, since it gives up that thread's warm cache. */
enum { THREAD_WORK = 1 << 15, PIECE_WORK = 1 << 20, PIECES_PER_THREAD = 16 };

/* Bytes that a core moves between caches in the time of one instruction. */
enum { BYTES_PER_INSTRUCTION = 8 };

int weft_threads_allowed(int limit)
{
    if (weft_process_is_forked())
        return 1;
    return limit ? limit : omp_get_max_threads();
}

static void run_tasks(weft_cpu_entry *entry, void *const *arguments, int64_t begin, int64_t end)
{
    weft_float_mode callers = weft_float_mode_enter();
    entry(arguments, begin, end);
    weft_float_mode_leave(callers);
}

static int64_t piece_begin(int64_t tasks, int64_t pieces, int64_t piece)
{
    return piece * (tasks / pieces) + weft_least(piece, tasks % pieces);
}

/* The team always has its full size, because OpenMP ends and restarts threads when that changes.
 * Each worker starts on the piece with its own number, and then takes what is left. */
static void run_pieces(weft_cpu_entry *entry, void *const *arguments, int64_t tasks, int64_t pieces,
                       int team)
{
    atomic_int_fast64_t taken = 0;
#pragma omp parallel num_threads(team)
    {
        int64_t first_free = omp_get_num_threads();
        for (int64_t piece = omp_get_thread_num(); piece < pieces;) {
            run_tasks(entry, arguments, piece_begin(tasks, pieces, piece),
                      piece_begin(tasks, pieces, piece + 1));
            piece = first_free < pieces ? first_free + atomic_fetch_add(&taken, 1) : pieces;
        }
    }
}

static int64_t estimate_work(const weft_launch *launch)
{
    double traffic = launch->bytes / BYTES_PER_INSTRUCTION;
    double estimate = launch->work > traffic ? launch->work : traffic;
    return estimate < 0x1p62 ? (int64_t)estimate : INT64_MAX;
}

int64_t weft_threads_wanted(const weft_launch *launch)
{
    return weft_greatest(weft_least(estimate_work(launch) / THREAD_WORK, launch->tasks), 1);
}

void weft_threads_run(weft_cpu_entry *entry, void *const *arguments, const weft_launch *launch,
                      int limit)
{
    int team = weft_threads_wanted(launch) > 1 ? weft_threads_allowed(limit) : 1;
    if (team == 1) {
        run_tasks(entry, arguments, 0, launch->tasks);
        return;
    }
    int64_t work = estimate_work(launch);
    int64_t pieces = weft_least(work / THREAD_WORK, team) *
                     weft_clamp(work / PIECE_WORK / team, 1, PIECES_PER_THREAD);
    run_pieces(entry, arguments, launch->tasks, weft_least(pieces, launch->tasks), team);
}
