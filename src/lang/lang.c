/* Running a program from its text, and placing its errors. */
#include "lang/lang.h"

#include "lang/evaluator.h"

/* These keep a message within a weft_failure, with its quotations whole. */
enum { SHOWN_CALLS = 3, SHOWN_CAUSE_BYTES = 900 };

typedef struct job {
    weft_evaluator evaluator;
    int count;
    const weft_named *inputs;
    weft_outcome outcome;
} job;

static void note_written(weft_arena *arena, weft_outcome *outcome, const weft_syntax *result)
{
    bool is_tuple = result->kind == WEFT_SYNTAX_TUPLE;
    for (int k = 0; k < (is_tuple ? result->children.count : 1); k++) {
        const weft_syntax *member = is_tuple ? weft_syntax_child(result, k) : result;
        WEFT_PUSH(arena, outcome->written, member->kind == WEFT_SYNTAX_NAME ? member->text : NULL);
    }
}

static void run(void *data)
{
    job *job = data;
    weft_evaluator *evaluator = &job->evaluator;
    weft_arena *arena = evaluator->arena;
    weft_locals *globals = WEFT_ALLOCATE(arena, weft_locals, 1);
    for (int input = 0; input < job->count; input++)
        weft_locals_add(arena, globals, job->inputs[input].name);
    const weft_syntax *program = weft_parse(evaluator->source, globals);

    weft_frame *frame = weft_frame_new(arena, NULL, globals);
    for (int input = 0; input < job->count; input++)
        weft_frame_find(frame, job->inputs[input].name)->value = job->inputs[input].value;
    evaluator->memory_at_start = arena->total;
    weft_execute(evaluator, frame, program);
    weft_check_changes(evaluator);

    job->outcome.result = evaluator->result;
    if (evaluator->result_syntax)
        note_written(arena, &job->outcome, evaluator->result_syntax);
    for (int slot = 0; slot < globals->names.count; slot++) {
        const weft_variable *variable = &frame->variables[slot];
        if (variable->value)
            WEFT_PUSH(arena, job->outcome.globals, (weft_named){variable->name, variable->value});
    }
}

/* The cause, its line, and the innermost calls that led there. A recursive call is shown once. */
static const char *place_error(const weft_evaluator *evaluator, const char *cause)
{
    const weft_source *source = evaluator->source;
    weft_text text = {.arena = evaluator->arena};
    int position = source->position;
    weft_text_print(&text, "line %d: %.*s", weft_source_line(source, position), SHOWN_CAUSE_BYTES,
                    cause);
    weft_source_quote(source, position, &text);
    for (int call = evaluator->calls.count - 1, shown = 0; call >= 0 && shown < SHOWN_CALLS;
         call--) {
        if (evaluator->calls.items[call] == position)
            continue;
        position = evaluator->calls.items[call];
        weft_text_print(&text, "\ncalled from line %d:", weft_source_line(source, position));
        weft_source_quote(source, position, &text);
        shown++;
    }
    return weft_text_string(&text);
}

weft_outcome weft_lang_run(weft_scope *scope, const char *program, int count,
                           const weft_named *inputs)
{
    weft_source source;
    weft_source_start(&source, scope, program);
    job job = {.evaluator = {.source = &source, .scope = scope, .arena = scope->arena},
               .count = count,
               .inputs = inputs};
    weft_failure failure;
    weft_status status = weft_try(scope->arena, &failure, run, &job);
    if (status)
        weft_raise(scope->arena, status, "%s",
                   status == WEFT_ERROR_MEMORY ? failure.message
                                               : place_error(&job.evaluator, failure.message));
    return job.outcome;
}
