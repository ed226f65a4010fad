/* When to compile. A tape starts at once and compiled code runs faster, and both give the same
 * bits, so only time is at stake. The choice follows from the kernels and the runs so far, never
 * from a clock. */
#include "api/path.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/cpu/threads.h"
#include "base/integer.h"
#include "interpret/make.h"
#include "kernel/survey.h"

/* Rough seconds on one core: for a kernel and each unit of its weight to compile, for a byte to
 * come from memory, and for a unit of work in a tape and in compiled code. */
static const double kernel_seconds = 0.06, weight_seconds = 4e-4, byte_seconds = 1e-10,
                    taped_seconds = 1.2e-10, compiled_seconds = 4e-11;

enum {
    FORESIGHT = 4,   /* a plan that runs again is expected to run this many times as long in all */
    MOST_RUNS = 1000 /* after which even the smallest plan is compiled */
};

typedef struct estimate {
    int kernels;
    double compiling, taped, saved; /* seconds: once, for each run, and by each compiled run */
} estimate;

static const weft_kernel *kernel_at(const weft_translation *t, int step)
{
    const weft_step *own = &t->program->steps.items[step];
    return own->kind == WEFT_STEP_KERNEL ? own->kernel : NULL;
}

static void add_estimate(estimate *e, const weft_translation *t, const weft_kernel *kernel)
{
    weft_launch launch = {0};
    weft_nest_measure(t->arena, kernel->nest, &launch);
    double threads = weft_threads_allowed(t->plan->threads), traffic = launch.bytes * byte_seconds;
    double taped = traffic + launch.work * taped_seconds;
    int64_t weight = weft_values_weight(weft_nest_values(t->arena, kernel->nest));
    e->kernels++;
    e->compiling += kernel_seconds + weight_seconds * (double)weight;
    e->taped += taped / threads;
    e->saved += (taped - fmax(traffic, launch.work * compiled_seconds)) / threads;
}

static void make_tape(weft_translation *t, int step)
{
    t->tapes[step] =
        weft_tape_make(t->arena, kernel_at(t, step), t->plan->context->device->tape_limits);
}

static void tape_all(weft_translation *t)
{
    for (int step = 0; step < t->program->steps.count; step++) {
        if (!kernel_at(t, step))
            continue;
        const char *obstacle = weft_tape_obstacle(t->arena, kernel_at(t, step));
        if (obstacle)
            weft_raise(t->arena, WEFT_ERROR_INPUT, "%s cannot run %s, which needs a compiler",
                       t->plan->context->device->name, obstacle);
        make_tape(t, step);
    }
}

static bool is_cached(const weft_translation *t, int step)
{
    weft_cache *cache = &t->plan->context->cache;
    weft_source *source = &t->sources[step];
    return source->kernel && weft_cache_may_have(cache, source->kernel) &&
           weft_cache_has(cache, weft_source_unit(t->arena, source));
}

/* Marks the kernels that would have to be compiled and need not be, and estimates those. */
static estimate find_choices(const weft_translation *t, bool *is_open, const char **obstacle)
{
    estimate e = {0};
    for (int step = 0; step < t->program->steps.count; step++) {
        const weft_kernel *kernel = kernel_at(t, step);
        const char *own = kernel ? weft_tape_obstacle(t->arena, kernel) : NULL;
        *obstacle = own ? own : *obstacle;
        is_open[step] = kernel && !own && !is_cached(t, step);
        if (is_open[step])
            add_estimate(&e, t, kernel);
    }
    if (e.kernels)
        e.compiling /= (double)weft_least(e.kernels, weft_threads_allowed(0));
    return e;
}

static const char *weigh(weft_translation *t, const estimate *e)
{
    t->native_runs =
        weft_clamp((int64_t)(e->compiling / (FORESIGHT * e->taped + 1e-9)), 1, MOST_RUNS);
    return weft_format(t->arena,
                       "compiling would take about %.0f ms, and is put off until run %" PRId64,
                       1e3 * e->compiling, t->native_runs + 1);
}

static void choose(weft_translation *t, weft_history history)
{
    int count = t->program->steps.count;
    bool *is_open = WEFT_ALLOCATE(t->arena, bool, count);
    const char *obstacle = NULL;
    estimate e = find_choices(t, is_open, &obstacle);
    t->path = "compiled";
    if (!e.kernels) {
        t->reason = obstacle ? weft_format(t->arena, "%s needs a compiler", obstacle)
                             : "no kernel is missing from the cache";
        return;
    }
    if (t->plan->context->device->compiler->is_missing) {
        t->reason = "there is no C compiler";
    } else if (history == WEFT_HISTORY_FAILED) {
        t->reason = "the C compiler failed; cpu:jit shows its log";
    } else if (e.saved < e.compiling) {
        t->reason = weigh(t, &e);
    } else {
        t->reason = weft_format(t->arena, "one run repays the %.0f ms or so that compiling takes",
                                1e3 * e.compiling);
        return;
    }
    t->path = "native";
    for (int step = 0; step < count; step++) {
        if (is_open[step])
            make_tape(t, step);
        else if (kernel_at(t, step))
            t->path = "mixed";
    }
    if (obstacle)
        t->reason =
            weft_format(t->arena, "%s needs a compiler; for the rest, %s", obstacle, t->reason);
}

weft_translation weft_translate_by_path(weft_arena *arena, const weft_frame *frame,
                                        weft_history history, bool shows_source)
{
    weft_context *context = frame->plan->context;
    const weft_device *device = context->device;
    if (!device->calls || !device->calls->load_tape)
        return weft_translate(arena, frame, true);
    if (!device->compiler) {
        weft_translation t = weft_translate(arena, frame, false);
        tape_all(&t);
        return t;
    }
    bool may_be_cached = !device->compiler->is_missing && !weft_cache_is_empty(&context->cache);
    bool has_sources = shows_source || may_be_cached || history == WEFT_HISTORY_REPAID;
    weft_translation t = weft_translate(arena, frame, has_sources);
    if (history == WEFT_HISTORY_REPAID) {
        t.path = "compiled";
        t.reason = "its runs have repaid compiling it";
        return t;
    }
    choose(&t, history);
    if (has_sources || !strcmp(t.path, "native"))
        return t;
    return weft_translate_by_path(arena, frame, history, true);
}
