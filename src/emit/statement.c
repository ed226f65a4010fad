/* Writing a kernel's statements. One writer serves every dialect. */
#include "emit/statement.h"

#include <inttypes.h>
#include <string.h>

#include "emit/call.h"

#include "base/integer.h"
#include "emit/emit.h"

enum { LONGEST_NAME = 24 };

bool weft_source_has_lines(const char *source)
{
    return strstr(source, "\n#line ");
}

static void write_source_line(weft_writer *w)
{
    if (!w->line)
        return;
    weft_text_print(&w->text, "#line %d ", w->line->number);
    weft_text_add_file_name(&w->text, w->line->file);
    weft_text_add(&w->text, "\n");
}

#define LINE(w, depth, format, ...)                                                                \
    (write_source_line(w),                                                                         \
     weft_text_print(&(w)->text, "%*s" format "\n", 4 * (depth), "", __VA_ARGS__))

static const char *name_of(const weft_writer *w, const void *thing)
{
    return weft_map_find(&w->e.names, thing);
}

/* The user's name, cut down to ASCII letters and digits. Its number keeps it apart from every
 * keyword and every other name. */
const char *weft_name_memory(weft_writer *w, const weft_memory *memory)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char stem[LONGEST_NAME + 1] = "t";
    size_t length = 0;
    for (const char *c = memory->name; *c && length < LONGEST_NAME; c++)
        if (strchr(letters, *c) || (length && *c >= '0' && *c <= '9'))
            stem[length++] = *c;
    const char *name = weft_format(w->e.arena, "%s_%d_", stem, w->memories++);
    weft_map_put(w->e.arena, &w->e.names, memory, name);
    return name;
}

/* Definitions come before their uses, so one backward pass finds those that a store needs. */
void weft_mark_used(weft_writer *w, const weft_block *block)
{
    for (int at = block->statements.count - 1; at >= 0; at--) {
        const weft_statement *statement = &block->statements.items[at];
        const weft_ir *value = statement->value;
        if (statement->offset) {
            weft_map_put(w->e.arena, &w->used, statement->offset, value);
            weft_map_put(w->e.arena, &w->used, statement->condition, value);
        }
        if (statement->body)
            weft_mark_used(w, statement->body);
        if (value && (statement->kind != WEFT_STATEMENT_DEFINE || value->snippet ||
                      (value->callee && value->callee->writes_context)))
            weft_map_put(w->e.arena, &w->used, value, value);
        if (!value || statement->kind != WEFT_STATEMENT_DEFINE || !weft_map_find(&w->used, value))
            continue;
        for (int k = 0; k < value->count; k++)
            weft_map_put(w->e.arena, &w->used, value->operands[k], value);
        w->e.single_loads += weft_gathers_singly(&w->e, value) ? value->lanes : 0;
    }
}

/* Computes each quotient, remainder and clamp once, however many addresses hold it. */
static void name_atoms(weft_writer *w, int depth, const weft_index *index)
{
    for (int k = 0; index && k < index->count; k++) {
        const weft_atom *atom = index->terms[k].atom;
        if (!atom->inner || weft_map_find(&w->e.names, atom))
            continue;
        name_atoms(w, depth, atom->inner);
        const char *name = weft_format(w->e.arena, "k%d", w->values++);
        bool is_narrow = w->e.target->is_gpu && atom->low > INT32_MIN && atom->high < INT32_MAX;
        LINE(w, depth, "const i%d %s = %s;", is_narrow ? 32 : 64, name,
             weft_emit_atom(&w->e, atom));
        weft_map_put(w->e.arena, &w->e.names, atom, name);
        WEFT_PUSH(w->e.arena, w->atoms, atom);
    }
}

static void write_operand(weft_writer *w, int depth, const weft_ir *operand, int number)
{
    const weft_memory *memory = operand->kind == WEFT_IR_PLACE ? operand->memory : NULL;
    const char *type = weft_emit_type(&w->e, operand->type, memory ? 1 : operand->lanes);
    if (memory && memory->lanes)
        type = weft_emit_type(&w->e, memory->type, memory->lanes);
    if (memory && !memory->lanes)
        LINE(w, depth, "%s%s%s *const a%d = %s;", weft_emit_space(&w->e, memory),
             operand->number == WEFT_READ ? "const " : "", type, number, name_of(w, operand));
    else
        LINE(w, depth, "%s%s a%d = %s;", memory ? "" : "const ", type, number, name_of(w, operand));
}

/* The code has a scope of its own, and stands on lines of its own. Variables are copied back. */
static void write_snippet(weft_writer *w, int depth, const weft_ir *node)
{
    const char *name = weft_format(w->e.arena, "v%d", w->values++);
    const char *type = weft_emit_type(&w->e, node->type, node->lanes);
    if (node->lanes)
        LINE(w, depth, "%s %s;", type, name);
    LINE(w, depth, "{ /* %s */", node->snippet->name);
    for (int k = 0; k < node->count; k++)
        write_operand(w, depth + 1, node->operands[k], k);
    /* OpenCL's packets keep a bool in a byte, which would not make it 0 or 1. */
    bool is_byte = w->e.target->dialect == WEFT_DIALECT_OPENCL && node->type == WEFT_BOOL;
    if (node->lanes)
        LINE(w, depth + 1, "%s result;", is_byte ? "bool" : type);
    LINE(w, depth + 1, "{ %s\n%*s}", node->snippet->code, 4 * depth + 4, "");
    for (int k = 0; k < node->count; k++)
        if (node->operands[k]->kind == WEFT_IR_PLACE && node->operands[k]->memory->lanes)
            LINE(w, depth + 1, "%s = a%d;", name_of(w, node->operands[k]), k);
    if (node->lanes)
        LINE(w, depth + 1, "%s = result;", name);
    LINE(w, depth, "%s", "}");
    weft_map_put(w->e.arena, &w->e.names, node, name);
}

static void write_definition(weft_writer *w, int depth, const weft_ir *value)
{
    if (!weft_map_find(&w->used, value))
        return;
    if (value->snippet || value->callee) {
        (value->snippet ? write_snippet : weft_write_call)(w, depth, value);
        return;
    }
    name_atoms(w, depth, value->index);
    const char *expression = weft_emit_value(&w->e, value), *name = expression;
    if (value->kind != WEFT_IR_CONSTANT && value->kind != WEFT_IR_PLACE) {
        name = weft_format(w->e.arena, "v%d", w->values++);
        LINE(w, depth, "%s %s = %s;", weft_emit_type(&w->e, value->type, value->lanes), name,
             expression);
    }
    weft_map_put(w->e.arena, &w->e.names, value, name);
}

static void write_declaration(weft_writer *w, int depth, const weft_memory *memory)
{
    const char *extent = weft_format(w->e.arena, "[%" PRId64 "]", memory->end);
    if (!memory->lanes)
        extent =
            weft_format(w->e.arena, "%s __attribute__((aligned(%d)))", extent, memory->alignment);
    LINE(w, depth, "%s%s %s%s;", memory->space == WEFT_SPACE_SHARED ? w->e.words->shared : "",
         weft_emit_type(&w->e, memory->type, memory->lanes ? memory->lanes : 1),
         weft_name_memory(w, memory), memory->end > 1 || !memory->lanes ? extent : "");
}

static void write_dynamic(weft_writer *w, const weft_memory *memory)
{
    const char *type = weft_emit_type(&w->e, memory->type, 1);
    int64_t offset = weft_round_up(w->dynamic_bytes, memory->alignment);
    LINE(w, 1, "%s *const %s = (%s *)(%s + %" PRId64 ");", type, weft_name_memory(w, memory), type,
         w->dynamic, offset);
    w->dynamic_bytes = offset + memory->end * weft_types[memory->type].size;
}

void weft_write_shared(weft_writer *w, const weft_block *block)
{
    WEFT_EACH (statement, block->statements) {
        if (statement->body)
            weft_write_shared(w, statement->body);
        if (statement->kind != WEFT_STATEMENT_DECLARE ||
            statement->memory->space != WEFT_SPACE_SHARED)
            continue;
        if (w->dynamic)
            write_dynamic(w, statement->memory);
        else
            write_declaration(w, 1, statement->memory);
    }
}

static void write_store(weft_writer *w, int depth, const weft_statement *store)
{
    const weft_emitter *e = &w->e;
    const weft_ir *value = store->value;
    const char *name = name_of(w, value);
    if (store->memory->lanes) {
        LINE(w, depth, "%s = %s;", weft_emit_packet(e, store->memory, store->index), name);
        return;
    }
    const char *type = weft_emit_type(e, value->type, value->lanes);
    const char *address = weft_emit_address_at(e, store->memory, store->index, store->offset);
    if (store->condition)
        LINE(w, depth++, "if (%s)", name_of(w, store->condition));
    const char *atomic = store->merge == WEFT_OP_ADD ? e->words->atomic_add : e->words->atomic_max;
    if (store->kind == WEFT_STATEMENT_ATOMIC)
        LINE(w, depth, "%s",
             weft_format(e->arena, atomic, 8 * weft_types[value->type].size, address, name));
    else if (e->target->is_gpu)
        LINE(w, depth, "*(%s%s *)(%s) = %s;", weft_emit_space(e, store->memory), type, address,
             name);
    else if (store->end)
        LINE(w, depth, "store_first_%s(%s, %s, %s);", type, address, name,
             weft_emit_index(e, store->end));
    else if (store->count < value->lanes)
        LINE(w, depth, "store_first_%s(%s, %s, %d);", type, address, name, store->count);
    else
        LINE(w, depth, "%s_%s(%s, %s);", store->streams ? "stream" : "store", type, address, name);
}

static void write_prefetch(weft_writer *w, int depth, const weft_statement *prefetch)
{
    const char *address = weft_emit_address(&w->e, prefetch->memory, prefetch->index);
    if (prefetch->value)
        LINE(w, depth, "PACKET_PREFETCH_AFTER(%s, %s);", address, name_of(w, prefetch->value));
    else if (prefetch->is_distant)
        LINE(w, depth, "prefetch_distant(%s);", address);
    else
        LINE(w, depth, "%s", weft_format(w->e.arena, w->e.words->prefetch, address));
}

/* An exchange beyond a sub-group has barriers of its own. */
static bool holds_barrier(const weft_target *target, const weft_block *block)
{
    WEFT_EACH (statement, block->statements) {
        const weft_ir *value = statement->value;
        if (statement->kind == WEFT_STATEMENT_BARRIER ||
            (statement->kind == WEFT_STATEMENT_DEFINE && value->kind == WEFT_IR_EXCHANGE &&
             value->number >= target->subgroup_size) ||
            (statement->body && holds_barrier(target, statement->body)))
            return true;
    }
    return false;
}

/* Where a block with a barrier may be skipped, PoCL can send every work-item down the first one's
 * side of a branch at its end. A loop that the compiler finds to turn at most once is such a block.
 * One more barrier prevents it, and a real GPU's counted loops are spared that. */
static bool needs_last_barrier(const weft_target *target, const weft_statement *owner)
{
    const weft_block *body = owner->body;
    bool is_at_risk = owner->kind != WEFT_STATEMENT_LOOP ||
                      (target->is_on_cpu && owner->end->low <= owner->index->high);
    return target->dialect == WEFT_DIALECT_OPENCL && is_at_risk && holds_barrier(target, body) &&
           body->statements.items[body->statements.count - 1].kind != WEFT_STATEMENT_BARRIER;
}

static void write_body(weft_writer *w, int depth, const weft_statement *owner)
{
    if (!needs_last_barrier(w->e.target, owner)) {
        weft_write_block(w, depth + 1, owner->body);
        return;
    }
    weft_block body = {0};
    WEFT_EACH (statement, owner->body->statements)
        WEFT_PUSH(w->e.arena, body.statements, *statement);
    WEFT_PUSH(w->e.arena, body.statements,
              (weft_statement){WEFT_STATEMENT_BARRIER, .line = owner->line});
    weft_write_block(w, depth + 1, &body);
}

/* An integer's power is a loop, and a user's code may have one. */
static bool may_loop(const weft_ir *value)
{
    const char *code = value->snippet ? value->snippet->code : "";
    return value->callee || strstr(code, "for") || strstr(code, "while") || strstr(code, "goto") ||
           (value->op == WEFT_OP_POW && weft_type_is(value->type, WEFT_KIND_INTEGER));
}

static bool holds_loop(const weft_block *block)
{
    WEFT_EACH (statement, block->statements) {
        if (statement->kind == WEFT_STATEMENT_LOOP || statement->kind == WEFT_STATEMENT_WHILE ||
            (statement->kind == WEFT_STATEMENT_DEFINE && may_loop(statement->value)) ||
            (statement->body && holds_loop(statement->body)))
            return true;
    }
    return false;
}

/* In a kernel with barriers, PoCL runs inner loops in step. If it sees that all work-items enter
 * the loop around one, it gives them all as many turns of that too. A volatile test hides it. */
static bool needs_hidden_test(const weft_target *target, const weft_statement *loop)
{
    const weft_block *top = loop->body;
    bool may_differ = !loop->end || loop->index->count || loop->end->count;
    if (!target->is_on_cpu || !may_differ || !holds_loop(top) || holds_barrier(target, top))
        return false;
    while (top->parent)
        top = top->parent;
    return holds_barrier(target, top);
}

static void write_loop(weft_writer *w, int depth, const weft_statement *loop)
{
    const weft_emitter *e = &w->e;
    int position = loop->body->position;
    bool is_wide = strcmp(weft_emit_index_type(e, loop->index), "i32") != 0;
    const char *type = weft_emit_index_type(e, is_wide ? loop->index : loop->end);
    LINE(w, depth, "%s %s end%d = %s;", needs_hidden_test(e->target, loop) ? "volatile" : "const",
         type, w->values, weft_emit_index(e, loop->end));
    if (loop->unroll)
        LINE(w, 0, "%s", weft_format(e->arena, e->words->unroll, loop->unroll));
    LINE(w, depth, "for (%s i%d_ = %s; i%d_ < end%d; i%d_++) {", type, position,
         weft_emit_index(e, loop->index), position, w->values++, position);
    write_body(w, depth, loop);
}

/* Intel's runtime for CPUs joins two guards into an if and its else, and may then lose one side
 * as it vectorises them. A fence keeps them apart. */
static void write_guard(weft_writer *w, int depth, const weft_statement *guard, bool is_first)
{
    if (!is_first && w->e.target->is_on_cpu && w->e.target->shuffles == WEFT_SHUFFLES_INTEL)
        LINE(w, depth, "%s", "mem_fence(CLK_GLOBAL_MEM_FENCE);");
    const weft_block *body = guard->body;
    const char *index = weft_emit_index(&w->e, guard->index);
    const char *above = guard->index->low < body->low
                            ? weft_format(w->e.arena, "%s >= %" PRId64 " && ", index, body->low)
                            : "";
    LINE(w, depth, "if (%s%s <= %" PRId64 ") {", above, index, body->high);
    if (body->low < body->high)
        LINE(w, depth + 1, "const %s i%d_ = %s;", weft_emit_index_type(&w->e, guard->index),
             body->position, index);
    write_body(w, depth, guard);
}

static void write_condition(weft_writer *w, int depth, const weft_statement *statement)
{
    if (statement->value)
        LINE(w, depth, "if (%s) {", name_of(w, statement->value));
    else if (needs_hidden_test(w->e.target, statement))
        LINE(w, depth, "while (*(volatile %s *)&%s) {", weft_emit_type(&w->e, WEFT_BOOL, 1),
             weft_emit_packet(&w->e, statement->memory, statement->index));
    else
        LINE(w, depth, "while (%s) {",
             weft_emit_packet(&w->e, statement->memory, statement->index));
    write_body(w, depth, statement);
}

void weft_write_block(weft_writer *w, int depth, const weft_block *block)
{
    int atoms = w->atoms.count, guards = 0;
    WEFT_EACH (statement, block->statements) {
        w->line = statement->line;
        name_atoms(w, depth, statement->index);
        switch (statement->kind) {
        case WEFT_STATEMENT_DEFINE: write_definition(w, depth, statement->value); break;
        case WEFT_STATEMENT_DECLARE:
            if (statement->value)
                weft_map_put(w->e.arena, &w->e.names, statement->memory,
                             name_of(w, statement->value));
            else if (statement->memory->space != WEFT_SPACE_SHARED)
                write_declaration(w, depth, statement->memory);
            break;
        case WEFT_STATEMENT_ATOMIC:
        case WEFT_STATEMENT_STORE: write_store(w, depth, statement); break;
        case WEFT_STATEMENT_LOOP: write_loop(w, depth, statement); break;
        case WEFT_STATEMENT_GUARD: write_guard(w, depth, statement, guards++ == 0); break;
        case WEFT_STATEMENT_PREFETCH: write_prefetch(w, depth, statement); break;
        case WEFT_STATEMENT_BARRIER: LINE(w, depth, "%s", w->e.words->barrier); break;
        case WEFT_STATEMENT_STREAM:
            LINE(w, depth, "stream_bytes(%s, %s, (%s) * %d);",
                 weft_emit_address(&w->e, statement->memory, statement->index),
                 name_of(w, statement->source), weft_emit_index(&w->e, statement->end),
                 weft_types[statement->memory->type].size);
            break;
        case WEFT_STATEMENT_FENCE: LINE(w, depth, "%s", "stream_fence();"); break;
        case WEFT_STATEMENT_BIND:
            LINE(w, depth, "const %s %s = %s;", weft_emit_index_type(&w->e, statement->index),
                 weft_emit_atom(&w->e, statement->index->terms[0].atom),
                 name_of(w, statement->value));
            break;
        case WEFT_STATEMENT_IF:
        case WEFT_STATEMENT_WHILE: write_condition(w, depth, statement); break;
        }
    }
    while (w->atoms.count > atoms)
        weft_map_put(w->e.arena, &w->e.names, w->atoms.items[--w->atoms.count], NULL);
    static const weft_line elsewhere = {"generated", 1};
    if (depth == 1 && w->line)
        w->line = &elsewhere;
    LINE(w, depth - 1, "%s", "}");
}
