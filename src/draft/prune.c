/* Dropping the values that nothing uses, and the blocks that are empty or certain. */
#include "draft/state.h"

typedef struct pruner {
    weft_arena *arena;
    weft_map used; /* values and atoms */
} pruner;

static void use_index(pruner *p, const weft_index *index)
{
    for (int k = 0; index && k < index->count; k++) {
        weft_map_put(p->arena, &p->used, index->terms[k].atom, index);
        use_index(p, index->terms[k].atom->inner);
    }
}

static bool is_needed(const pruner *p, const weft_statement *statement)
{
    const weft_ir *value = statement->value;
    switch (statement->kind) {
    case WEFT_STATEMENT_DEFINE: return value->snippet || weft_map_find(&p->used, value);
    case WEFT_STATEMENT_BIND: return weft_map_find(&p->used, statement->index->terms[0].atom);
    case WEFT_STATEMENT_IF:
    case WEFT_STATEMENT_LOOP: return statement->body->statements.count;
    default: return true;
    }
}

static weft_block *pruned(pruner *p, const weft_block *block);

/* Definitions come before their uses, so one backward pass is enough. */
static void prune(pruner *p, const weft_block *block, weft_block *kept)
{
    for (int at = block->statements.count - 1; at >= 0; at--) {
        weft_statement statement = block->statements.items[at];
        const weft_ir *value = statement.value;
        if (statement.kind == WEFT_STATEMENT_IF && value->kind == WEFT_IR_CONSTANT) {
            if (value->constant.integer)
                prune(p, statement.body, kept);
            continue;
        }
        if (statement.body)
            statement.body = pruned(p, statement.body);
        if (!is_needed(p, &statement))
            continue;
        WEFT_PUSH(p->arena, kept->statements, statement);
        use_index(p, statement.index);
        use_index(p, statement.end);
        if (value)
            weft_map_put(p->arena, &p->used, value, value);
        if (!value || statement.kind != WEFT_STATEMENT_DEFINE)
            continue;
        use_index(p, value->index);
        for (int k = 0; k < value->count; k++)
            weft_map_put(p->arena, &p->used, value->operands[k], value);
    }
}

static weft_block *pruned(pruner *p, const weft_block *block)
{
    weft_block *kept = WEFT_ALLOCATE(p->arena, weft_block, 1);
    *kept = (weft_block){.position = block->position, .low = block->low, .high = block->high};
    prune(p, block, kept);
    weft_statement *items = kept->statements.items;
    for (int front = 0, back = kept->statements.count - 1; front < back; front++, back--) {
        weft_statement moved = items[front];
        items[front] = items[back];
        items[back] = moved;
    }
    return kept;
}

void weft_draft_prune(weft_draft *d)
{
    d->body = pruned(&(pruner){.arena = d->arena}, d->body);
}
