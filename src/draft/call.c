/* Running one public call: its source line, the checks on its operands, and its failure. */
#include <inttypes.h>
#include <string.h>

#include "draft/state.h"

static const weft_symbol too_late = {WEFT_SYMBOL_POISON,
                                     .name = "a finished kernel can no longer change"};

typedef struct attempt {
    weft_draft *d;
    weft_maker *make;
    const weft_call_data *call;
    bool is_in_body;
    const weft_symbol *result;
} attempt;

/* A macro gives its line before or after the calls among its arguments give theirs, as the compiler
 * pleases. Either way they nest, so each call takes the latest line that is left. */
weft_kernel *weft_kernel_at(weft_kernel *kernel, const char *file, int line)
{
    weft_draft *d = weft_draft_of(kernel);
    if (d && !d->is_finished)
        d->pending[d->pending_count++ % WEFT_PENDING_LINES] = (weft_line){file, line};
    return kernel;
}

static void take_line(weft_draft *d)
{
    if (!d->pending_count)
        return;
    weft_line line = d->pending[--d->pending_count % WEFT_PENDING_LINES];
    const weft_line *last = d->builder.line;
    d->builder.line = NULL;
    if (!line.file || line.number < 1)
        return;
    line.file = last && !strcmp(last->file, line.file) ? last->file
                                                       : weft_format(d->arena, "%s", line.file);
    d->builder.line = WEFT_DUPLICATE(d->arena, weft_line, &line, 1);
}

static void check_operand(weft_draft *d, const weft_symbol *operand)
{
    if (!operand)
        WEFT_REFUSE(d->arena, "an operand is NULL");
    if (operand->kind == WEFT_SYMBOL_POISON)
        WEFT_REFUSE(d->arena, "%s", operand->name);
    if (operand->draft != d)
        WEFT_REFUSE(d->arena, "an operand belongs to another kernel, '%s'",
                    operand->draft->interface.name);
    if (operand->block && operand->block->is_closed)
        WEFT_REFUSE(d->arena,
                    "%s is used after the end of the block that made it; carry it out in a "
                    "variable that is made before the block",
                    weft_symbol_describe(operand));
}

static void run(void *data)
{
    attempt *a = data;
    weft_draft *d = a->d;
    if (a->is_in_body && !d->body)
        weft_draft_start_body(d);
    if (a->is_in_body && d->depth == 1)
        take_line(d);
    for (size_t k = 0; k < a->call->count; k++)
        check_operand(d, a->call->operands ? a->call->operands[k] : NULL);
    a->result = a->make(d, a->call);
}

static const weft_symbol *try_call(attempt a)
{
    weft_draft *d = a.d;
    if (d->failure.status)
        return &d->poison;
    if (d->is_finished)
        return &too_late;
    weft_failure raised;
    d->depth++;
    weft_status status = weft_try(d->arena, &raised, run, &a);
    d->depth--;
    const weft_line *line = d->builder.line;
    if (status && !d->failure.status && line)
        weft_fail(&d->failure, status, "%s:%d: kernel '%s': %s", line->file, line->number,
                  d->interface.name, raised.message);
    else if (status && !d->failure.status)
        weft_fail(&d->failure, status, "kernel '%s': %s", d->interface.name, raised.message);
    return d->failure.status ? &d->poison : a.result;
}

const weft_symbol *weft_draft_call(weft_kernel *kernel, weft_maker *make, weft_call_data call)
{
    return kernel ? try_call((attempt){weft_draft_of(kernel), make, &call, true, NULL}) : NULL;
}

weft_status weft_draft_configure(weft_kernel *kernel, weft_maker *make, weft_call_data call)
{
    weft_draft *d = weft_draft_of(kernel);
    if (!d)
        return WEFT_ERROR_MEMORY;
    weft_failure failure;
    if (try_call((attempt){d, make, &call, false, NULL}) == &too_late)
        weft_fail(&failure, WEFT_ERROR_INPUT, "kernel '%s': %s", d->interface.name, too_late.name);
    else
        failure = d->failure;
    return failure.status && d->report ? d->report(d->interface.context, &failure) : failure.status;
}

const char *weft_kernel_error(const weft_kernel *kernel)
{
    const weft_draft *d = weft_draft_of(kernel);
    return !d ? "out of memory" : d->failure.status ? d->failure.message : NULL;
}

/* ---- Symbols */

const weft_symbol *weft_symbol_new(weft_draft *d, weft_symbol symbol)
{
    bool is_constant =
        symbol.kind == WEFT_SYMBOL_LITERAL || (symbol.index && !symbol.index->count && !symbol.ir);
    symbol.draft = d;
    symbol.block = is_constant ? NULL : d->builder.block;
    return WEFT_DUPLICATE(d->arena, weft_symbol, &symbol, 1);
}

const char *weft_symbol_error(const weft_symbol *symbol)
{
    return !symbol ? "out of memory" : symbol->kind == WEFT_SYMBOL_POISON ? symbol->name : NULL;
}

weft_type weft_symbol_type(const weft_symbol *symbol)
{
    return symbol ? symbol->type : WEFT_BOOL;
}

int weft_symbol_lanes(const weft_symbol *symbol)
{
    return symbol ? symbol->lanes : 0;
}

const char *weft_symbol_describe(const weft_symbol *symbol)
{
    weft_arena *arena = symbol->draft->arena;
    const char *what = weft_type_name(symbol->type);
    if (symbol->kind == WEFT_SYMBOL_LITERAL)
        return symbol->type == WEFT_I64 ? weft_format(arena, "%" PRId64, symbol->number.integer)
                                        : "a real literal";
    if (symbol->lanes > 1)
        what = weft_format(arena, "a vector of %d %s", symbol->lanes, what);
    else if (!symbol->lanes)
        what = weft_format(arena, "%s of %s",
                           symbol->kind == WEFT_SYMBOL_TILE ? "a tile" : "an array", what);
    else if (!symbol->name)
        what = weft_format(arena, "a value of type %s", what);
    return symbol->name ? weft_format(arena, "'%s' (%s)", symbol->name, what) : what;
}

void weft_draft_check_type(weft_draft *d, weft_type type)
{
    if (!weft_type_name(type))
        WEFT_REFUSE(d->arena, "%d is not a type", (int)type);
    if (!weft_type_is(type, WEFT_KIND_REAL))
        WEFT_REFUSE(d->arena, "kernels work on real parts, and have no %s", weft_type_name(type));
}

void weft_draft_check_lanes(weft_draft *d, int64_t lanes)
{
    if (lanes > WEFT_MAX_LANES || lanes != weft_power_of_two_below(lanes))
        WEFT_REFUSE(d->arena,
                    "a vector cannot have %" PRId64 " lanes: it has a power of two up to %d", lanes,
                    WEFT_MAX_LANES);
}
