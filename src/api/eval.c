/* Plans from a program's text, and one-call evaluation. */
#include "api/eval.h"

#include <string.h>

#include "api/plan.h"
#include "api/ranks.h"
#include "lang/outcome.h"
#include "lattice/lattice.h"

typedef struct call {
    weft_context *context;
    const char *program;
    const weft_argument *arguments;
    int count;
} call;

typedef WEFT_LIST(weft_plan_output) output_list;

static weft_outcome run_program(weft_scope *scope, const call *c)
{
    weft_named_list inputs = {0};
    for (int k = 0; k < c->count; k++) {
        if (weft_argument_is_output(&c->arguments[k]))
            continue;
        weft_input input = weft_argument_as_input(&c->arguments[k]);
        WEFT_PUSH(scope->arena, inputs,
                  (weft_named){input.name, weft_storage_add_input(scope, &input)});
    }
    return weft_lang_run(scope, c->program, inputs.count, inputs.items);
}

typedef struct conversion {
    weft_scope *scope;
    weft_named named;
    weft_plan_output output;
} conversion;

static void convert(void *data)
{
    conversion *c = data;
    c->output = weft_plan_output_of(c->scope, c->named.name, c->named.value);
}

static void add_output(weft_scope *scope, output_list *outputs, weft_named named)
{
    conversion c = {scope, .named = named};
    weft_failure failure;
    if (weft_try(scope->arena, &failure, convert, &c))
        weft_raise(scope->arena, failure.status, "output '%s': %s", named.name, failure.message);
    WEFT_PUSH(scope->arena, *outputs, c.output);
}

static void define_by_result(weft_plan *plan, weft_scope *scope, const weft_outcome *outcome)
{
    output_list outputs = {0};
    weft_named result = weft_outcome_result(scope->arena, outcome);
    weft_named_list members = weft_outcome_members(scope->arena, outcome, result);
    bool is_tuple = members.count > 0;
    WEFT_EACH (member, members)
        add_output(scope, &outputs, *member);
    if (!is_tuple)
        add_output(scope, &outputs, result);
    weft_plan_set_ports(plan, scope, outputs.count, outputs.items);
    weft_plan_complete(plan, scope, true);
    plan->result_is_tuple = is_tuple;
    if (outputs.count == 1)
        plan->result_port = plan->input_count;
}

static void define_by_arguments(weft_plan *plan, weft_scope *scope, const weft_outcome *outcome,
                                const call *c)
{
    output_list outputs = {0};
    for (const weft_argument *a = c->arguments; a < c->arguments + c->count; a++)
        if (weft_argument_is_output(a))
            add_output(scope, &outputs,
                       a->name ? weft_outcome_find(scope->arena, outcome, a->name)
                               : weft_outcome_result(scope->arena, outcome));
    weft_plan_set_ports(plan, scope, outputs.count, outputs.items);
    weft_plan_complete(plan, scope, true);

    /* Runs are expected to list their arguments in this call's order. */
    int input = 0, output = 0;
    weft_map seen = {0};
    for (int k = 0; k < c->count; k++) {
        const weft_argument *a = &c->arguments[k];
        bool is_output = weft_argument_is_output(a);
        int port = is_output ? plan->input_count + output++ : input++;
        const char *name = weft_plan_port_name(plan, port);
        plan->expected.items[k] = (weft_expected){a->name ? name : NULL, is_output, port};
        if (!is_output)
            continue;
        void **place = weft_map_at(scope->arena, &seen, name, a->name ? strlen(name) : 0);
        if (*place)
            WEFT_REFUSE(scope->arena, "output '%s' is bound twice", name);
        *place = plan;
        if (!a->name ||
            (plan->result_port < 0 && weft_outcome_is_result(scope->arena, outcome, name)))
            plan->result_port = port;
        if (a->kind == WEFT_ARGUMENT_OUT)
            weft_plan_check_output(scope->arena, plan, output - 1, a->pointer);
    }
}

static void define_from_text(weft_plan *plan, const void *data)
{
    const call *c = data;
    plan->program = WEFT_DUPLICATE(&plan->arena, char, c->program, strlen(c->program) + 1);
    weft_scope *scope = WEFT_ALLOCATE(&plan->arena, weft_scope, 1);
    weft_scope_start(scope, &plan->arena);
    scope->customs = plan->customs;
    scope->grid = &plan->context->grid;
    weft_outcome outcome = run_program(scope, c);
    if (scope->inputs.count == c->count)
        define_by_result(plan, scope, &outcome);
    else
        define_by_arguments(plan, scope, &outcome, c);
}

static weft_status check_call(weft_context *context, const char *program,
                              const weft_argument *arguments, size_t count)
{
    weft_status status = weft_context_status(context);
    if (status)
        return status;
    if (!program)
        return weft_error_set(context, WEFT_ERROR_INPUT, "the program is NULL");
    weft_failure failure;
    if (weft_arguments_check(context, arguments, count, &failure))
        return weft_context_fail(context, &failure);
    return WEFT_OK;
}

weft_plan *weft_plan_new(weft_context *context, const char *program, const weft_argument *arguments,
                         size_t count)
{
    call c = {context, program, arguments, (int)count};
    weft_plan *plan = check_call(context, program, arguments, count)
                          ? NULL
                          : weft_plan_hand_out(weft_plan_make(context, define_from_text, &c));
    return weft_call_is_collective(context, arguments, count) ? weft_on_every_rank(context, plan, 0)
                                                              : plan;
}

bool weft_eval_fits(const void *plan, const void *call)
{
    const weft_plan *known = plan;
    const struct call *c = call;
    if (known->expected.count != c->count || strcmp(known->program, c->program) != 0 ||
        known->threads != c->context->threads || known->customs != c->context->customs ||
        known->target.vector_bytes != weft_plan_target(c->context).vector_bytes)
        return false;
    for (int k = 0; k < c->count; k++) {
        const weft_argument *argument = &c->arguments[k];
        const weft_expected *expected = &known->expected.items[k];
        if (expected->is_output != weft_argument_is_output(argument) ||
            !weft_names_equal(expected->name, argument->name) ||
            (!expected->is_output &&
             !weft_argument_suits(argument, &known->inputs[expected->port])))
            return false;
    }
    return weft_uses_are_current(&known->points);
}

static bool has_output(const call *c)
{
    for (int k = 0; k < c->count; k++)
        if (weft_argument_is_output(&c->arguments[k]))
            return true;
    return false;
}

/* Retained for the caller, or NULL. */
static weft_plan *find_plan(const call *c, size_t count)
{
    weft_context *context = c->context;
    if (check_call(context, c->program, c->arguments, count))
        return NULL;
    weft_plan *plan = weft_recent_find(&context->plans, c);
    if (plan)
        return plan;
    if (!has_output(c)) {
        weft_error_set(context, WEFT_ERROR_INPUT,
                       "no argument is an output: add WEFT_OUT or WEFT_NEW");
        return NULL;
    }
    plan = weft_plan_make(context, define_from_text, c);
    return plan ? weft_recent_add(&context->plans, c, plan) : NULL;
}

weft_status weft_eval(weft_context *context, const char *program, const weft_argument *arguments,
                      size_t count)
{
    weft_plan *plan = find_plan(&(call){context, program, arguments, (int)count}, count);
    if (!plan && weft_call_is_collective(context, arguments, count))
        return weft_context_agree_on(context, weft_error_status(context), 0);
    if (!plan)
        return weft_error_status(context);
    weft_status status = weft_plan_run(plan, arguments, count);
    weft_plan_release(plan);
    return status;
}
