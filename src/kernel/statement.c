/* The constructors of statements. */
#include "kernel/build.h"

void weft_build_statement(weft_builder *builder, weft_statement statement)
{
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

static const weft_index *open_block(weft_builder *builder, weft_statement statement, int64_t low,
                                    int64_t high)
{
    weft_block *parent = builder->block, *block = WEFT_ALLOCATE(builder->arena, weft_block, 1);
    *block =
        (weft_block){.parent = parent, .position = parent->position + 1, .low = low, .high = high};
    statement.body = block;
    weft_build_statement(builder, statement);
    builder->block = block;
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
