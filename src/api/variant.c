/* Finding a frame's variant, or compiling it. */
#include "api/variant.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/memory.h"
#include "runtime/process.h"

bool weft_variant_fits(const void *variant, const void *frame)
{
    const weft_variant *v = variant;
    const weft_frame *f = frame;
    const int64_t *word = v->forms;
    for (int port = 0; port < f->port_count; port++) {
        const weft_tensor *tensor = f->ports[port].tensor;
        /* A form's first word holds its rank, so a difference shows before the words run out. */
        for (int k = 0; tensor && k < tensor->form_length; k++)
            if (*word++ != tensor->form[k])
                return false;
    }
    if (v->overlap_count != f->overlap_count)
        return false;
    for (int k = 0; k < v->overlap_count; k++) {
        const weft_overlap *a = &v->overlaps[k], *b = &f->overlaps[k];
        if (a->output != b->output || a->input != b->input || a->is_exact != b->is_exact)
            return false;
    }
    return true;
}

weft_variant *weft_variant_resident(const weft_frame *frame)
{
    for (int k = 0; k < WEFT_RESIDENT_VARIANTS; k++) {
        weft_variant *variant =
            atomic_load_explicit(&frame->plan->residents[k], memory_order_acquire);
        if (!variant || weft_variant_fits(variant, frame))
            return variant;
    }
    return NULL;
}

static void offer_residence(weft_plan *plan, weft_variant *variant)
{
    weft_retain(variant);
    for (int k = 0; k < WEFT_RESIDENT_VARIANTS; k++) {
        weft_variant *resident = NULL;
        if (atomic_compare_exchange_strong(&plan->residents[k], &resident, variant))
            return;
        if (resident == variant)
            break;
    }
    weft_release(variant);
}

static void destroy(void *object)
{
    weft_variant *variant = object;
    if (variant->executable != variant->first)
        weft_executable_release(variant->executable);
    weft_executable_release(variant->first);
    free(variant);
}

/* A variant that fits the frame, with no executable yet. */
static weft_variant *start(const weft_frame *frame)
{
    size_t words = 0, overlap_bytes = (size_t)frame->overlap_count * sizeof(weft_overlap);
    for (int port = 0; port < frame->port_count; port++)
        words += frame->ports[port].tensor ? (size_t)frame->ports[port].tensor->form_length : 0;
    weft_variant *variant = malloc(sizeof *variant + words * sizeof(int64_t) + overlap_bytes);
    if (!variant)
        return NULL;
    *variant = (weft_variant){.entry.counted = {1, destroy}, .overlap_count = frame->overlap_count};
    void *next = variant->forms;
    for (int port = 0; port < frame->port_count; port++) {
        const weft_tensor *tensor = frame->ports[port].tensor;
        if (tensor)
            next = mempcpy(next, tensor->form, (size_t)tensor->form_length * sizeof(int64_t));
    }
    variant->overlaps = memcpy(next, frame->overlaps, overlap_bytes);
    return variant;
}

typedef struct compilation {
    weft_arena arena;
    const weft_frame *frame;
    weft_history history;
    bool has_choice;
    weft_executable *made;
    int64_t native_runs;
} compilation;

/* WEFT_DEBUG=1 shows the steps and their sources, and 2 the graph and the IR too. */
static void show(const weft_translation *translation, const char *asked)
{
    weft_text text = {.arena = translation->arena};
    unsigned flags = WEFT_EXPLAIN_SOURCE | (strcmp(asked, "2") ? 0 : WEFT_EXPLAIN_IR);
    weft_translation_print(&text, translation, flags);
    fputs(weft_text_string(&text), stderr);
}

static void translate(void *data)
{
    compilation *c = data;
    const char *asked = weft_setting("WEFT_DEBUG");
    bool shows = asked && strcmp(asked, "0") != 0;
    weft_translation translation = weft_translate_by_path(&c->arena, c->frame, c->history, shows);
    if (shows)
        show(&translation, asked);
    c->has_choice = translation.path;
    c->native_runs = translation.native_runs;
    c->made = weft_translation_compile(&translation);
}

static weft_status compile(compilation *c, weft_failure *failure)
{
    weft_status status = weft_try(&c->arena, failure, translate, c);
    weft_arena_release(&c->arena);
    return status;
}

/* Where the device has a choice, tapes make up for a compiler that fails. */
static weft_status prepare(weft_variant *variant, const weft_frame *frame, weft_failure *failure)
{
    compilation c = {.frame = frame};
    weft_status status = compile(&c, failure);
    if (status && c.has_choice) {
        c = (compilation){.frame = frame, .history = WEFT_HISTORY_FAILED};
        status = compile(&c, failure);
    }
    variant->executable = variant->first = c.made;
    variant->patience = c.native_runs ? c.native_runs + 1 : 0;
    variant->history = c.history;
    return status;
}

weft_variant *weft_variant_get(const weft_frame *frame, weft_failure *failure)
{
    weft_plan *plan = frame->plan;
    weft_variant *known = weft_recent_find(&plan->variants, frame);
    if (known)
        return known;
    weft_variant *variant = start(frame);
    if (variant ? prepare(variant, frame, failure) : weft_out_of_memory(failure)) {
        weft_release(variant);
        return NULL;
    }
    variant = weft_recent_add(&plan->variants, frame, variant);
    offer_residence(plan, variant);
    return variant;
}

void weft_variant_count_run(weft_variant *variant, const weft_frame *frame, bool is_urgent)
{
    int_fast64_t left = variant->patience;
    while (left &&
           !atomic_compare_exchange_weak(&variant->patience, &left, is_urgent ? 0 : left - 1))
        continue;
    if (!left || (left > 1 && !is_urgent))
        return;
    compilation c = {.frame = frame, .history = WEFT_HISTORY_REPAID};
    weft_failure failure;
    if (!compile(&c, &failure))
        variant->executable = c.made;
    variant->history = c.made ? WEFT_HISTORY_REPAID : WEFT_HISTORY_FAILED;
}

weft_history weft_variant_history(const weft_frame *frame)
{
    weft_variant *known = weft_recent_find(&frame->plan->variants, frame);
    const weft_variant *variant = known ? known : weft_variant_resident(frame);
    weft_history history = variant ? variant->history : WEFT_HISTORY_NEW;
    weft_release(known);
    return history;
}
