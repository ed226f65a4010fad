/* Loops and conditions, and the facts that hold inside them. */
#include <inttypes.h>
#include <string.h>

#include "draft/state.h"

/* Each block takes a variable's position, and masks open a few of their own. */
enum { DEEPEST = 48, MOST_UNROLL = 1024 };

static void note_block(weft_draft *d, const char *word, const weft_symbol *condition)
{
    if (d->open.count == DEEPEST)
        WEFT_REFUSE(d->arena, "blocks nest at most %d deep", DEEPEST);
    WEFT_PUSH(d->arena, d->open, (weft_open_block){word, condition, .line = d->builder.line});
}

void weft_draft_end(weft_draft *d)
{
    if (!d->open.count)
        WEFT_REFUSE(d->arena, "this weft_kernel_end() has no block to end");
    if (d->open.items[d->open.count - 1].has_borrowed)
        weft_draft_barrier(d, "the end of a local array that shares its room");
    while (d->facts.count && d->facts.items[d->facts.count - 1].block == d->builder.block)
        d->facts.count--;
    d->open.count--;
    weft_build_end(&d->builder);
}

/* ---- Conditions */

static void learn(weft_draft *d, const weft_symbol *condition)
{
    if (condition->limit)
        weft_fact_add(d, condition->limit->index, 1);
    for (int k = 0; k < 2 && condition->both[k]; k++)
        learn(d, condition->both[k]);
}

static void open_if(weft_draft *d, const char *word, const weft_symbol *condition)
{
    const weft_symbol *test = condition;
    for (int truth = 0; truth < 2; truth++)
        if (weft_symbol_is_always(condition, truth))
            test = weft_draft_bool(d, truth, 1);
    weft_build_block(&d->builder,
                     (weft_statement){WEFT_STATEMENT_IF, .value = weft_symbol_ir(test)});
    note_block(d, word, condition);
    learn(d, condition);
}

void weft_draft_if(weft_draft *d, const weft_symbol *condition)
{
    open_if(d, "if", condition);
}

void weft_draft_else(weft_draft *d)
{
    const weft_open_block *open = d->open.count ? &d->open.items[d->open.count - 1] : NULL;
    if (!open || strcmp(open->word, "if") != 0)
        WEFT_REFUSE(d->arena, "this 'else' follows no 'if'");
    const weft_symbol *condition = open->condition;
    weft_draft_end(d);
    open_if(d, "else",
            condition->limit ? weft_draft_with(d, WEFT_OP_LE, condition->limit, 0)
                             : weft_draft_plain_op(d, WEFT_OP_NOT, &condition));
}

static const weft_symbol *make_if(weft_draft *d, const weft_call_data *call)
{
    weft_draft_if(d, weft_draft_fit(d, call->operands[0], WEFT_BOOL, 1, "'if'"));
    return NULL;
}

void weft_kernel_if(weft_kernel *kernel, const weft_symbol *condition)
{
    weft_draft_call(kernel, make_if, (weft_call_data){&condition, .count = 1});
}

static const weft_symbol *make_else(weft_draft *d,
                                    __attribute__((unused)) const weft_call_data *call)
{
    weft_draft_else(d);
    return NULL;
}

void weft_kernel_else(weft_kernel *kernel)
{
    weft_draft_call(kernel, make_else, (weft_call_data){0});
}

static const weft_symbol *make_end(weft_draft *d,
                                   __attribute__((unused)) const weft_call_data *call)
{
    weft_draft_end(d);
    return NULL;
}

void weft_kernel_end(weft_kernel *kernel)
{
    weft_draft_call(kernel, make_end, (weft_call_data){0});
}

/* ---- Loops. The IR counts a loop's turns from 0, and the index is computed from the count. */

static const weft_symbol *choose(weft_draft *d, const weft_symbol *condition, const weft_symbol *a,
                                 const weft_symbol *b)
{
    return weft_draft_plain_op(d, WEFT_OP_SELECT, (const weft_symbol *[]){condition, a, b});
}

/* Only a uint64 holds the distance between any two int64, or the magnitude of any step. */
static const weft_symbol *count_any_turns(weft_draft *d, const weft_symbol *begin,
                                          const weft_symbol *end, const weft_symbol *step)
{
    const weft_symbol *zero = weft_draft_integer(d, 0);
    const weft_symbol *falls = weft_draft_binary(d, WEFT_OP_LT, step, zero);
    const weft_symbol *low = choose(d, falls, end, begin), *high = choose(d, falls, begin, end);
    const weft_symbol *stride =
        choose(d, falls, weft_draft_binary(d, WEFT_OP_SUB, zero, step), step);
    const weft_symbol *span = weft_draft_binary(d, WEFT_OP_SUB, high, low);
    const weft_symbol *last =
        weft_draft_binary(d, WEFT_OP_FLOOR_DIVIDE,
                          weft_draft_with(d, WEFT_OP_SUB, weft_draft_cast(d, span, WEFT_U64), 1),
                          weft_draft_cast(d, stride, WEFT_U64));
    last = weft_draft_cast(d, weft_draft_with(d, WEFT_OP_MIN, last, INT64_MAX - 1), WEFT_I64);
    const weft_symbol *runs =
        weft_draft_binary(d, WEFT_OP_AND, weft_draft_binary(d, WEFT_OP_LT, low, high),
                          weft_draft_binary(d, WEFT_OP_NE, step, zero));
    return choose(d, runs, weft_draft_with(d, WEFT_OP_ADD, last, 1), zero);
}

/* Three indices are too small for their sum to overflow. */
static const weft_index *count_turns(weft_draft *d, const weft_symbol *begin,
                                     const weft_symbol *end, const weft_symbol *step)
{
    if (!begin->index || !end->index || !step->index)
        return weft_symbol_index(count_any_turns(d, begin, end, step));
    const weft_symbol *span = weft_draft_binary(d, WEFT_OP_SUB, end, begin);
    if (step->index->low > 0)
        return weft_symbol_index(weft_draft_binary(
            d, WEFT_OP_FLOOR_DIVIDE,
            weft_draft_binary(d, WEFT_OP_ADD, span, weft_draft_with(d, WEFT_OP_SUB, step, 1)),
            step));
    const weft_symbol *zero = weft_draft_integer(d, 0);
    return weft_symbol_index(
        weft_draft_binary(d, WEFT_OP_SUB, zero,
                          weft_draft_binary(d, WEFT_OP_FLOOR_DIVIDE,
                                            weft_draft_binary(d, WEFT_OP_SUB, zero, span), step)));
}

static const weft_symbol *make_for(weft_draft *d, const weft_call_data *call)
{
    const weft_symbol *begin = weft_draft_size(d, call->operands[0], "the start of a loop");
    const weft_symbol *end = weft_draft_size(d, call->operands[1], "the end of a loop");
    const weft_symbol *step = weft_draft_size(d, call->operands[2], "the step of a loop");
    if (step->index && !step->index->count && !step->index->constant)
        WEFT_REFUSE(d->arena, "the step of a loop cannot be 0");
    const weft_index *turns = count_turns(d, begin, end, step);
    bool is_empty = weft_facts_prove_at_most(d, turns, 0);
    if (is_empty || (turns->high == 1 && weft_facts_prove_at_least(d, turns, 1))) {
        open_if(d, "for", weft_draft_bool(d, !is_empty, 1));
        return begin;
    }
    const weft_index *turn = weft_build_loop(&d->builder, weft_index_constant(d->builder.pool, 0),
                                             turns, 0, turns->high - 1);
    note_block(d, "for", NULL);
    const weft_symbol *index = weft_draft_binary(
        d, WEFT_OP_ADD, begin,
        weft_draft_binary(d, WEFT_OP_MUL, weft_draft_index(d, WEFT_I64, turn), step));
    if (step->index && step->index->low >= 0)
        learn(d, weft_draft_binary(d, WEFT_OP_LT, index, end));
    return index;
}

const weft_symbol *weft_kernel_for(weft_kernel *kernel, const weft_symbol *begin,
                                   const weft_symbol *end, const weft_symbol *step)
{
    return weft_draft_call(kernel, make_for,
                           (weft_call_data){WEFT_SYMBOLS(begin, end, step), .name = NULL});
}

static const weft_symbol *make_unroll(weft_draft *d, const weft_call_data *call)
{
    if (!d->open.count || strcmp(d->open.items[d->open.count - 1].word, "for") != 0)
        WEFT_REFUSE(d->arena, "weft_kernel_unroll() is not directly inside a 'for'");
    if (call->numbers[0] < 1 || call->numbers[0] > MOST_UNROLL)
        WEFT_REFUSE(d->arena, "a loop is unrolled from 1 to %d times, not %" PRId64, MOST_UNROLL,
                    call->numbers[0]);
    weft_build_unroll(&d->builder, (int)call->numbers[0]);
    return NULL;
}

void weft_kernel_unroll(weft_kernel *kernel, int factor)
{
    weft_draft_call(kernel, make_unroll, (weft_call_data){.numbers = {factor}});
}

static const weft_symbol *make_while(weft_draft *d, const weft_call_data *call)
{
    const weft_symbol *variable = call->operands[0];
    if (variable->kind != WEFT_SYMBOL_VARIABLE || variable->type != WEFT_BOOL ||
        variable->lanes != 1)
        WEFT_REFUSE(d->arena, "type mismatch: 'while' takes a bool variable, not %s",
                    weft_symbol_describe(variable));
    weft_build_block(&d->builder,
                     (weft_statement){WEFT_STATEMENT_WHILE, .memory = variable->memory,
                                      .index = weft_index_constant(d->builder.pool, 0)});
    note_block(d, "while", NULL);
    return NULL;
}

void weft_kernel_while(weft_kernel *kernel, const weft_symbol *variable)
{
    weft_draft_call(kernel, make_while, (weft_call_data){&variable, .count = 1});
}
