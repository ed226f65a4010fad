/* A plan's way through the compiler, for one frame: steps, sources, and then code. */
#ifndef WEFT_API_TRANSLATION_H
#define WEFT_API_TRANSLATION_H

#include "api/frame.h"
#include "emit/emit.h"

typedef struct weft_translation {
    weft_arena *arena; /* which holds all of this, and carries the errors of the calls below */
    const weft_plan *plan;
    const weft_node *const *values;
    const weft_program *program;
    weft_source *sources;      /* by step */
    weft_usage *usages;        /* by step, once it is compiled */
    const weft_tape **tapes;   /* by step: those that run in place of compiled code */
    const char *path, *reason; /* where the device has a choice between the two */
    int64_t native_runs;       /* after which compiling is repaid, or 0 for never */
} weft_translation;

/* A request with no library. There is a binding for each port and a value for each output, and both
 * lists have room for the hidden port, which this adds. */
weft_request weft_plan_request(weft_arena *arena, const weft_plan *plan, weft_binding *bindings,
                               const weft_node **values, const weft_overlap *overlaps,
                               int overlap_count);

/* Checks the frame, lowers the plan for it, and if asked schedules and emits each kernel. */
weft_translation weft_translate(weft_arena *arena, const weft_frame *frame, bool has_sources);
/* The caller releases the result. */
weft_executable *weft_translation_compile(const weft_translation *translation);
/* `flags` are those of weft_plan_explain(). */
void weft_translation_print(weft_text *text, const weft_translation *translation, unsigned flags);

#endif
