/* The rules that nests and kernels keep. */
#include "base/integer.h"
#include "kernel/survey.h"

static void verify_value(weft_arena *arena, const weft_ir *value)
{
    if (value->index)
        weft_index_verify(arena, value->index);
    if (value->kind != WEFT_IR_OP)
        return;
    const weft_op_traits *op = &weft_ops[value->op];
    WEFT_CHECK(arena, value->count == op->arity);
    weft_type type = value->operands[op->arity - 1]->type;
    WEFT_CHECK(arena, weft_type_is(type, op->kinds));
    WEFT_CHECK(arena, weft_types[type].computed == type || value->op <= WEFT_OP_BITCAST);
    for (int k = 0; k < value->count; k++) {
        bool is_condition = value->op == WEFT_OP_SELECT && k == 0;
        WEFT_CHECK(arena, value->operands[k]->type == (is_condition ? WEFT_BOOL : type));
        WEFT_CHECK(arena, value->operands[k]->lanes == value->lanes);
    }
}

void weft_nest_verify(weft_arena *arena, const weft_nest *nest)
{
    uint64_t outer = weft_loops_variables(&nest->loops);
    WEFT_EACH (store, nest->stores) {
        uint64_t inner = weft_loops_variables(store->loops);
        WEFT_CHECK(arena, !(outer & inner));
        WEFT_CHECK(arena,
                   !((store->value->variables | store->index->variables) & ~(outer | inner)));
        WEFT_CHECK(arena, store->value->type == store->memory->type);
    }
    weft_values values = weft_nest_values(arena, nest);
    WEFT_EACH (value, values) {
        WEFT_CHECK(arena, (*value)->kind <= WEFT_IR_MEMBER && (*value)->lanes == 1);
        verify_value(arena, *value);
    }
}

typedef struct scope {
    weft_arena *arena;
    weft_map known;     /* from each value, memory and bound variable to the block that made it */
    weft_map open;      /* blocks */
    uint64_t variables; /* of the open blocks */
} scope;

static void verify_visible(scope *s, const void *thing)
{
    WEFT_CHECK(s->arena, weft_map_find(&s->open, weft_map_find(&s->known, thing)));
}

static void verify_uses(scope *s, const weft_memory *memory, const weft_index *index)
{
    if (memory)
        verify_visible(s, memory);
    for (int k = 0; index && k < index->count; k++) {
        const weft_atom *atom = index->terms[k].atom;
        WEFT_CHECK(s->arena, !(atom->variables & ~s->variables));
        if (atom->position >= WEFT_MAX_VARIABLES)
            verify_visible(s, atom);
        verify_uses(s, NULL, atom->inner);
    }
}

static void verify_block(scope *s, const weft_block *block)
{
    uint64_t outer = s->variables;
    s->variables |= weft_bit(block->position);
    weft_map_put(s->arena, &s->open, block, block);
    WEFT_EACH (statement, block->statements) {
        const weft_ir *value = statement->value;
        if (statement->kind == WEFT_STATEMENT_DECLARE)
            weft_map_put(s->arena, &s->known, statement->memory, block);
        if (statement->kind == WEFT_STATEMENT_BIND)
            weft_map_put(s->arena, &s->known, statement->index->terms[0].atom, block);
        if (statement->kind == WEFT_STATEMENT_DEFINE) {
            WEFT_CHECK(s->arena, value->kind < WEFT_IR_FOLD || value->kind > WEFT_IR_PARAMETER);
            verify_value(s->arena, value);
            verify_uses(s, value->memory, value->index);
            for (int k = 0; k < value->count; k++)
                verify_visible(s, value->operands[k]);
            weft_map_put(s->arena, &s->known, value, block);
        }
        if (value)
            verify_visible(s, value);
        if (statement->offset) {
            verify_visible(s, statement->offset);
            verify_visible(s, statement->condition);
            WEFT_CHECK(s->arena, statement->offset->lanes == 1 && statement->condition->lanes == 1);
        }
        if (statement->kind == WEFT_STATEMENT_STORE || statement->kind == WEFT_STATEMENT_ATOMIC) {
            WEFT_CHECK(s->arena, value && value->type == statement->memory->type);
            WEFT_CHECK(s->arena, statement->count <= value->lanes);
        }
        verify_uses(s, statement->memory, statement->index);
        verify_uses(s, statement->source, statement->end);
        if (statement->body)
            verify_block(s, statement->body);
    }
    weft_map_put(s->arena, &s->open, block, NULL);
    s->variables = outer;
}

void weft_kernel_verify(weft_arena *arena, const weft_kernel *kernel)
{
    scope s = {.arena = arena, .variables = 1};
    WEFT_EACH (parameter, kernel->parameters)
        weft_map_put(arena, &s.known, parameter->memory, kernel->body);
    WEFT_CHECK(arena, kernel->launch.tasks >= 0);
    verify_block(&s, kernel->body);
}
