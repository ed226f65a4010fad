/* A kernel's start, its arguments and its finish. */
#include <math.h>

#include "draft/state.h"
#include "kernel/survey.h"

/* What a loop with no known length is taken to run, to judge whether threads are worth waking. */
enum { TYPICAL_TURNS = 256 };

weft_kernel *weft_draft_start(weft_pool *pool, const weft_target *target, const char *name)
{
    weft_draft *d = WEFT_ALLOCATE(pool->arena, weft_draft, 1);
    d->arena = pool->arena;
    d->builder = (weft_builder){.arena = pool->arena, .pool = pool};
    d->target = *target;
    d->poison = (weft_symbol){WEFT_SYMBOL_POISON, .draft = d, .name = d->failure.message};
    d->kernel.name = d->interface.name = name;
    weft_settings_start(d);
    return &d->kernel;
}

weft_builder *weft_draft_builder(weft_kernel *kernel)
{
    weft_draft *d = weft_draft_of(kernel);
    if (d->failure.status)
        weft_raise(d->arena, d->failure.status, "%s", d->failure.message);
    if (!d->body)
        weft_draft_start_body(d);
    return &d->builder;
}

/* ---- Arguments */

/* A multiple of 16 is 16 times a variable, and then the algebra does the rest. */
static const weft_index *index_scalar(weft_draft *d, const weft_ir *value, weft_assumption assumed)
{
    if (assumed.low < -WEFT_MOST_SIZE || assumed.high > WEFT_MOST_SIZE)
        return NULL;
    weft_atom quotient = {WEFT_ATOM_DIVIDE, .divisor = assumed.multiple};
    value = weft_ir_cast(&d->builder, value, WEFT_I64);
    if (assumed.multiple > 1)
        value = weft_ir_atom(&d->builder, &quotient, value);
    const weft_index *factor =
        weft_draft_bind(d, value, weft_ceil_divide(assumed.low, assumed.multiple),
                        weft_floor_divide(assumed.high, assumed.multiple));
    return weft_index_affine(d->builder.pool, factor, assumed.multiple, 0);
}

static const weft_symbol *declare_scalar(weft_draft *d, int position, const weft_memory *memory)
{
    weft_builder *builder = &d->builder;
    weft_type type = d->interface.formals[position].declared.type;
    const weft_ir *value = weft_ir_load(builder, memory, weft_index_constant(builder->pool, 0));
    weft_symbol scalar = {WEFT_SYMBOL_VALUE, type, 1, .name = memory->name,
                          .ir = weft_ir_cast(builder, value, type)};
    if (weft_type_is(type, WEFT_KIND_INTEGER)) {
        weft_assumption assumed = d->assumptions[position];
        scalar.multiple = assumed.multiple & -assumed.multiple;
        if (!(d->sizes & weft_bit(position))) {
            scalar.sizes = weft_bit(position);
            assumed = weft_assumption_of_size(assumed);
        }
        scalar.index = index_scalar(d, value, assumed);
    }
    return weft_symbol_new(d, scalar);
}

static const weft_symbol *declare_argument(weft_draft *d, int position)
{
    const weft_declaration *declared = &d->interface.formals[position].declared;
    weft_memory *memory = WEFT_ALLOCATE(d->arena, weft_memory, 1);
    *memory = (weft_memory){declared->is_buffer ? WEFT_SPACE_BUFFER : WEFT_SPACE_SCALAR,
                            weft_stored_type(declared->type), declared->name,
                            .end = declared->is_buffer ? WEFT_MOST_SIZE : 1};
    WEFT_PUSH(d->arena, d->kernel.parameters, (weft_parameter){memory, declared->access});
    if (!declared->is_buffer)
        return declare_scalar(d, position, memory);
    memory->alignment = (int)d->assumptions[position].multiple;
    return weft_symbol_new(d,
                           (weft_symbol){WEFT_SYMBOL_ARRAY, declared->type, .name = declared->name,
                                         .memory = memory, .access = declared->access});
}

void weft_draft_start_body(weft_draft *d)
{
    weft_settings_fix(d);
    d->body = d->builder.block = WEFT_ALLOCATE(d->arena, weft_block, 1);
    d->body->position = WEFT_MEMBER_LOOP;
    d->item = weft_build_variable(&d->builder, 0, weft_draft_items(d) - 1);
    d->group = weft_index_constant(d->builder.pool, 0);
    for (int k = 0; k < d->interface.count; k++)
        d->arguments[k] = declare_argument(d, k);
}

static const weft_symbol *find_argument(weft_draft *d, const weft_call_data *call)
{
    return d->arguments[weft_interface_require(d->arena, &d->interface, call->name)];
}

const weft_symbol *weft_kernel_argument(weft_kernel *kernel, const char *name)
{
    return weft_draft_call(kernel, find_argument, (weft_call_data){.name = name});
}

const weft_symbol *weft_draft_adopt(weft_kernel *kernel, const weft_memory *memory,
                                    weft_access access)
{
    weft_draft *d = weft_draft_of(kernel);
    weft_builder *builder = weft_draft_builder(kernel);
    weft_parameter *known = NULL;
    WEFT_EACH (parameter, kernel->parameters)
        known = parameter->memory == memory ? parameter : known;
    if (known)
        known->access |= access;
    else
        WEFT_PUSH(d->arena, kernel->parameters, (weft_parameter){memory, access});
    if (memory->space == WEFT_SPACE_SCALAR)
        return weft_symbol_of_ir(
            kernel, weft_ir_load(builder, memory, weft_index_constant(builder->pool, 0)));
    weft_symbol buffer = {WEFT_SYMBOL_ARRAY,    memory->type,     .draft = d,
                          .name = memory->name, .memory = memory, .access = access};
    return WEFT_DUPLICATE(d->arena, weft_symbol, &buffer, 1);
}

/* ---- Finishing */

static double work_of(const weft_block *block)
{
    double work = 0;
    WEFT_EACH (statement, block->statements) {
        const weft_ir *value = statement->value;
        bool repeats = statement->body && statement->kind != WEFT_STATEMENT_IF;
        double turns = !repeats ? 1 : TYPICAL_TURNS;
        if (repeats && statement->end)
            turns = statement->end->count ? fmin(turns, (double)statement->end->high)
                                          : (double)statement->end->high;
        if (statement->body)
            work += turns * work_of(statement->body);
        else
            work += value && value->kind == WEFT_IR_OP ? weft_ops[value->op].cost : 1;
    }
    return work;
}

/* A GPU's compiler takes a restricted buffer to be one work-item's own, even across a barrier. */
static void share_written_buffers(weft_draft *d)
{
    bool has_barrier = false;
    WEFT_EACH (meeting, d->meetings)
        has_barrier |= meeting->spread == WEFT_PER_GROUP;
    for (int k = 0; has_barrier && d->target.is_gpu && k < d->interface.count; k++)
        if (d->arguments[k]->access & WEFT_WRITE)
            ((weft_memory *)d->arguments[k]->memory)->may_alias = true;
}

static const weft_symbol *run_passes(weft_draft *d,
                                     __attribute__((unused)) const weft_call_data *call)
{
    if (d->open.count) {
        const weft_open_block *open = &d->open.items[d->open.count - 1];
        d->builder.line = open->line;
        WEFT_REFUSE(d->arena, "this '%s' has no weft_kernel_end()", open->word);
    }
    weft_draft_expand(d);
    weft_draft_check_meetings(d);
    d->builder.line = NULL;
    if (d->options[WEFT_OPTION_REQUIRES_MATRIX_UNITS] && !d->has_matrix_units)
        WEFT_REFUSE(d->arena, "it has requires_matrix_units=1, but multiplies no tile");
    share_written_buffers(d);
    weft_draft_prune(d);
    weft_launch *launch = &d->kernel.launch;
    launch->tasks = d->group->high + 1;
    launch->lanes = weft_kernel_lanes(&d->kernel, WEFT_F32);
    launch->work = work_of(d->body) * weft_draft_items(d) * (double)launch->tasks;
    weft_draft_place(d);
    weft_kernel_verify(d->arena, &d->kernel);
    for (int k = 0; k < d->interface.count; k++)
        if (d->arguments[k]->sizes & d->sizes)
            d->assumptions[k] = weft_assumption_of_size(d->assumptions[k]);
    d->is_finished = true;
    return NULL;
}

void weft_draft_finish(weft_kernel *kernel)
{
    weft_draft *d = weft_draft_of(kernel);
    weft_draft_call(kernel, run_passes, (weft_call_data){0});
    if (d->failure.status)
        weft_raise(d->arena, d->failure.status, "%s", d->failure.message);
}
