/* Registering the host's functions on a context, and building a reducer from a callback. */
#include "api/custom.h"

#include <stdlib.h>
#include <string.h>

#include "api/builder.h"
#include "api/context.h"
#include "lang/lang.h"
#include "runtime/memory.h"
#include "runtime/process.h"

static bool is_name(const char *text)
{
    static const char digits[] = "0123456789";
    static const char others[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    if (!*text || !strchr(others, *text))
        return false;
    while (*text && (strchr(others, *text) || strchr(digits, *text)))
        text++;
    return !*text;
}

static weft_status check(const char *name, const weft_custom_op *op, weft_failure *failure)
{
    if (!name || !op)
        return weft_fail(failure, WEFT_ERROR_INPUT, "the custom op%s is NULL",
                         name ? "" : "'s name");
    if (op->size != sizeof *op)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "custom op '%s' has size %zu; this version of Weft needs %zu, which is "
                         "sizeof(weft_custom_op)",
                         name, op->size, sizeof *op);
    if (op->input_count < 1 || op->input_count > WEFT_MAX_CUSTOM_INPUTS || op->output_count < 1 ||
        op->output_count > WEFT_MAX_CUSTOM_OUTPUTS)
        return weft_fail(
            failure, WEFT_ERROR_INPUT,
            "custom op '%s' has %d inputs and %d outputs; it needs 1 to %d and 1 to %d", name,
            op->input_count, op->output_count, WEFT_MAX_CUSTOM_INPUTS, WEFT_MAX_CUSTOM_OUTPUTS);
    if (op->flags & ~(unsigned)WEFT_CUSTOM_ANY_STRIDES)
        return weft_fail(failure, WEFT_ERROR_INPUT, "custom op '%s' has the unknown flags %#x",
                         name, op->flags);
    if (!op->run)
        return weft_fail(failure, WEFT_ERROR_INPUT, "custom op '%s' has no run function", name);
    return WEFT_OK;
}

weft_status weft_custom_add(weft_context *context, const char *name, const weft_custom_op *op,
                            const weft_builtin *form, weft_failure *failure)
{
    if (!is_name(name))
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "\"%s\" cannot name a function: use letters, digits and underscores",
                         name);
    if (weft_is_keyword(name) || !strcmp(name, "np"))
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "\"%s\" cannot name a function: the language keeps that word", name);
    weft_custom *added = malloc(sizeof *added + strlen(name) + 1);
    if (!added)
        return weft_out_of_memory(failure);
    added->op = *op;
    memcpy(added->name, name, strlen(name) + 1);
    weft_custom_start(added);
    if (form)
        added->builtin = (weft_builtin){added->name, form->signature, form->function, 0};
    weft_lock();
    const weft_custom *same = added->next = context->customs;
    while (same && strcmp(same->name, name) != 0)
        same = same->next;
    if (!same)
        context->customs = added;
    weft_unlock();
    if (!same)
        return WEFT_OK;
    free(added);
    return weft_fail(failure, WEFT_ERROR_INPUT, "a function named '%s' is already registered",
                     name);
}

weft_status weft_custom_register(weft_context *context, const char *name, const weft_custom_op *op)
{
    weft_status status = weft_context_status(context);
    if (status)
        return status;
    weft_failure failure;
    if (check(name, op, &failure) || weft_custom_add(context, name, op, NULL, &failure))
        return weft_context_fail(context, &failure);
    return WEFT_OK;
}

void weft_customs_release(const weft_custom *customs)
{
    while (customs) {
        weft_custom *first = (weft_custom *)customs;
        customs = first->next;
        if (first->op.release)
            first->op.release(first->op.data);
        free(first);
    }
}

/* ---- Reducers */

typedef struct callback {
    weft_graph *graph;
    weft_combine *combine;
    void *data;
} callback;

static const weft_value *call_back(void *data, const weft_value *a, const weft_value *b)
{
    const callback *c = data;
    weft_arena *arena = &c->graph->arena;
    weft_expr given[] = {{c->graph, .value = a}, {c->graph, .value = b}};
    const weft_expr *kept = WEFT_DUPLICATE(arena, weft_expr, given, 2);
    const weft_expr *result = c->combine(c->data, &kept[0], &kept[1]);
    if (!result || result->graph != c->graph)
        WEFT_REFUSE(arena, "reduce(): its function returned %s",
                    result ? "an expression of another graph" : "NULL");
    if (!result->value)
        weft_raise(arena, result->status, "%s", result->message);
    return result->value;
}

static const weft_value *make_reduction(const weft_build *build, const weft_arguments *arguments)
{
    callback c = *(const callback *)build->data;
    if (!c.combine)
        WEFT_REFUSE(&c.graph->arena, "reduce(): its function is NULL");
    return weft_custom_reduce(&c.graph->scope, call_back, &c, arguments);
}

const weft_expr *weft_graph_reduce(weft_graph *graph, weft_combine *combine, void *data,
                                   const weft_expr *const *arguments, size_t count)
{
    if (!graph)
        return NULL;
    return weft_build_run((weft_build){graph, make_reduction, &(callback){graph, combine, data},
                                       arguments, count, .takes_keywords = true});
}
