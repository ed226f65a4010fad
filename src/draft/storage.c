/* Variables, and local and private arrays. */
#include <inttypes.h>

#include "draft/state.h"

/* Enough for any vector to move whole. A GPU's arrays are packed more closely. */
enum { CPU_ALIGNMENT = 64, GPU_ALIGNMENT = 16 };

/* A local array that may hold blocks starts where their pattern does. */
enum { BLOCK_ALIGNMENT = 1024 };

weft_type weft_stored_type(weft_type type)
{
    return type == WEFT_BOOL ? WEFT_U8 : type;
}

const weft_symbol *weft_draft_variable(weft_draft *d, const char *name, const weft_symbol *initial)
{
    const weft_memory *memory =
        weft_build_memory(&d->builder, WEFT_SPACE_PRIVATE, name, initial->type, initial->lanes, 1);
    const weft_symbol *variable =
        weft_symbol_new(d, (weft_symbol){WEFT_SYMBOL_VARIABLE, initial->type, initial->lanes,
                                         .name = name, .memory = memory});
    weft_draft_assign(d, variable, initial);
    return variable;
}

void weft_draft_assign(weft_draft *d, const weft_symbol *variable, const weft_symbol *value)
{
    weft_build_store(&d->builder, variable->memory, weft_index_constant(d->builder.pool, 0),
                     weft_symbol_ir(value));
}

static const char *quoted(weft_draft *d, const char *name)
{
    return weft_format(d->arena, "variable '%s'", name);
}

static const weft_symbol *make_variable(weft_draft *d, const weft_call_data *call)
{
    const char *name = weft_identifier(d->arena, "a variable", call->name);
    weft_draft_check_type(d, call->type);
    weft_draft_check_lanes(d, call->numbers[0]);
    return weft_draft_variable(
        d, name,
        weft_draft_fit(d, call->operands[0], call->type, (int)call->numbers[0], quoted(d, name)));
}

const weft_symbol *weft_kernel_variable(weft_kernel *kernel, const char *name, weft_type type,
                                        int lanes, const weft_symbol *initial)
{
    return weft_draft_call(kernel, make_variable,
                           (weft_call_data){&initial, 1, name, type, .numbers = {lanes}});
}

static const weft_symbol *make_assignment(weft_draft *d, const weft_call_data *call)
{
    const weft_symbol *variable = call->operands[0];
    if (variable->kind != WEFT_SYMBOL_VARIABLE)
        WEFT_REFUSE(d->arena, "%s is not a variable, and cannot be assigned to",
                    weft_symbol_describe(variable));
    weft_draft_assign(d, variable,
                      weft_draft_fit(d, call->operands[1], variable->type, variable->lanes,
                                     quoted(d, variable->name)));
    return NULL;
}

void weft_kernel_assign(weft_kernel *kernel, const weft_symbol *variable, const weft_symbol *value)
{
    weft_draft_call(kernel, make_assignment,
                    (weft_call_data){WEFT_SYMBOLS(variable, value), .name = NULL});
}

/* Barriers part the two arrays: one here, and one at the block's end, for a loop around both. */
static const weft_memory *borrow_room(weft_draft *d, const weft_memory *wanted)
{
    WEFT_EACH (local, d->locals) {
        const weft_memory *room = local->memory;
        if (!local->block->is_closed || room->type != wanted->type || room->end < wanted->end)
            continue;
        local->block = d->builder.block;
        weft_draft_barrier(d,
                           weft_format(d->arena, "local array '%s', which shares room with '%s',",
                                       wanted->name, room->name));
        if (d->open.count)
            d->open.items[d->open.count - 1].has_borrowed = true;
        return room;
    }
    return NULL;
}

static const weft_memory *reserve_local(weft_draft *d, const weft_memory *memory)
{
    int64_t most = d->options[WEFT_OPTION_LOCAL_BYTES];
    int64_t bytes = weft_round_up(d->local_bytes, memory->alignment) +
                    memory->end * weft_types[memory->type].size;
    if (bytes <= most) {
        d->local_bytes = bytes;
        WEFT_PUSH(d->arena, d->locals, (weft_local){memory, d->builder.block});
        return memory;
    }
    const weft_memory *room = borrow_room(d, memory);
    if (!room)
        WEFT_REFUSE(d->arena,
                    "local array '%s' brings local memory to %" PRId64
                    " bytes, past local_bytes=%" PRId64,
                    memory->name, bytes, most);
    return room;
}

static const weft_symbol *make_array(weft_draft *d, const weft_call_data *call)
{
    const char *name = weft_identifier(d->arena, "an array", call->name);
    weft_draft_check_type(d, call->type);
    int64_t count = call->numbers[0];
    if (count < 1 || count > INT32_MAX)
        WEFT_REFUSE(d->arena, "array '%s' cannot have %" PRId64 " elements", name, count);
    weft_memory *memory = WEFT_ALLOCATE(d->arena, weft_memory, 1);
    *memory =
        (weft_memory){(weft_space)call->numbers[1], weft_stored_type(call->type), name,
                      .end = count, .alignment = d->target.is_gpu ? GPU_ALIGNMENT : CPU_ALIGNMENT};
    if (memory->space == WEFT_SPACE_SHARED && d->target.compute_capability &&
        weft_types[call->type].size == 2 && count >= (int64_t)WEFT_BLOCK_SIDE * WEFT_BLOCK_SIDE)
        memory->alignment = BLOCK_ALIGNMENT;
    weft_symbol array = {WEFT_SYMBOL_ARRAY, call->type, .name = name, .memory = memory,
                         .access = WEFT_READ_WRITE};
    if (memory->space == WEFT_SPACE_SHARED)
        array.memory = reserve_local(d, memory);
    else
        weft_build_statement(&d->builder,
                             (weft_statement){WEFT_STATEMENT_DECLARE, .memory = memory});
    return weft_symbol_new(d, array);
}

const weft_symbol *weft_kernel_local(weft_kernel *kernel, const char *name, weft_type type,
                                     int64_t count)
{
    return weft_draft_call(
        kernel, make_array,
        (weft_call_data){.name = name, .type = type, .numbers = {count, WEFT_SPACE_SHARED}});
}

const weft_symbol *weft_kernel_private(weft_kernel *kernel, const char *name, weft_type type,
                                       int64_t count)
{
    return weft_draft_call(
        kernel, make_array,
        (weft_call_data){.name = name, .type = type, .numbers = {count, WEFT_SPACE_PRIVATE}});
}
