/* Finding a frame's variant, or compiling it. */
#include "api/variant.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/translation.h"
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

const weft_variant *weft_variant_resident(const weft_frame *frame)
{
    for (int k = 0; k < WEFT_RESIDENT_VARIANTS; k++) {
        const weft_variant *variant =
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
    weft_executable_release(variant->executable);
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
    weft_variant *variant;
} compilation;

/* WEFT_DEBUG=1 shows the steps and their sources, and 2 the graph and the IR too. */
static void show_if_asked(const weft_translation *translation)
{
    const char *asked = weft_setting("WEFT_DEBUG");
    if (!asked || !strcmp(asked, "0"))
        return;
    weft_text text = {.arena = translation->arena};
    unsigned flags = WEFT_EXPLAIN_SOURCE | (strcmp(asked, "2") ? 0 : WEFT_EXPLAIN_IR);
    weft_translation_print(&text, translation, flags);
    fputs(weft_text_string(&text), stderr);
}

static void compile(void *data)
{
    compilation *c = data;
    weft_translation translation = weft_translate(&c->arena, c->frame);
    show_if_asked(&translation);
    c->variant->executable = weft_translation_compile(&translation);
}

weft_variant *weft_variant_get(const weft_frame *frame, weft_failure *failure)
{
    weft_plan *plan = frame->plan;
    weft_variant *known = weft_recent_find(&plan->variants, frame);
    if (known)
        return known;
    compilation c = {.frame = frame, .variant = start(frame)};
    if (!c.variant) {
        weft_out_of_memory(failure);
        return NULL;
    }
    weft_status status = weft_try_in_standard_mode(&c.arena, failure, compile, &c);
    weft_arena_release(&c.arena);
    if (status) {
        weft_release(c.variant);
        return NULL;
    }
    weft_variant *variant = weft_recent_add(&plan->variants, frame, c.variant);
    offer_residence(plan, variant);
    return variant;
}
