/* The constructors of statements. */
#include "index/atom.h"
#include "kernel/build.h"

/* Past any block's, and not to be mistaken for a width in bits. */
enum { FIRST_BOUND_POSITION = 100 };

void weft_build_statement(weft_builder *builder, weft_statement statement)
{
    statement.line = builder->line;
    WEFT_PUSH(builder->arena, builder->block->statements, statement);
}

const weft_memory *weft_build_memory(weft_builder *builder, weft_space space, const char *name,
                                     weft_type type, int lanes, int64_t packets)
{
    weft_memory *memory = WEFT_ALLOCATE(builder->arena, weft_memory, 1);
    *memory = (weft_memory){space, type, name, .end = packets, .lanes = lanes};
    weft_build_statement(builder, (weft_statement){WEFT_STATEMENT_DECLARE, .memory = memory});
    return memory;
}

void weft_build_store(weft_builder *builder, const weft_memory *memory, const weft_index *index,
                      const weft_ir *value)
{
    value = weft_ir_broadcast(builder, value, memory->lanes);
    weft_build_statement(builder, (weft_statement){WEFT_STATEMENT_STORE, value, memory, index,
                                                   .count = memory->lanes});
}

const weft_index *weft_build_variable(weft_builder *builder, int64_t low, int64_t high)
{
    weft_atom atom = {WEFT_ATOM_VARIABLE, FIRST_BOUND_POSITION + builder->variables++, low, high,
                      .variables = 1};
    return weft_index_intern_atom(builder->pool, &atom);
}

void weft_build_bind(weft_builder *builder, const weft_index *variable, const weft_ir *value)
{
    weft_build_statement(builder, (weft_statement){WEFT_STATEMENT_BIND, value, .index = variable});
}

weft_block *weft_build_block(weft_builder *builder, weft_statement statement)
{
    weft_block *parent = builder->block, *block = WEFT_ALLOCATE(builder->arena, weft_block, 1);
    *block = (weft_block){.parent = parent, .position = parent->position + 1};
    statement.body = block;
    weft_build_statement(builder, statement);
    return builder->block = block;
}

static const weft_index *open_block(weft_builder *builder, weft_statement statement, int64_t low,
                                    int64_t high)
{
    weft_block *block = weft_build_block(builder, statement);
    block->low = low;
    block->high = high;
    return weft_index_variable(builder->pool, block->position, low, high);
}

const weft_index *weft_build_loop(weft_builder *builder, const weft_index *begin,
                                  const weft_index *end, int64_t low, int64_t high)
{
    return open_block(builder, (weft_statement){WEFT_STATEMENT_LOOP, .index = begin, .end = end},
                      low, high);
}

const weft_index *weft_build_guard(weft_builder *builder, const weft_index *index, int64_t low,
                                   int64_t high)
{
    return open_block(builder, (weft_statement){WEFT_STATEMENT_GUARD, .index = index}, low, high);
}

void weft_build_unroll(weft_builder *builder, int factor)
{
    weft_block *parent = builder->block->parent;
    if (parent)
        parent->statements.items[parent->statements.count - 1].unroll = factor;
}

void weft_build_end(weft_builder *builder)
{
    builder->block->is_closed = true;
    builder->block = builder->block->parent;
}
