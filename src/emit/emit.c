/* Writing a kernel's signature and statements. One emitter serves every dialect. */
#include "emit/emit.h"

#include <inttypes.h>
#include <string.h>

#include "emit/expression.h"
#include "packet/packet.h"

static const weft_dialect_words dialects[] = {
    [WEFT_DIALECT_C] = {.preamble = "", .unroll = "#pragma GCC unroll %d"},
    [WEFT_DIALECT_CUDA] =
        {.preamble =
             "template <class T, int N>\n"
             "struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) packet { T lane[N]; };\n\n",
         .shared = "__shared__ ",
         .barrier = "__syncthreads();",
         .exchange = "__shfl_xor_sync(~0u, %s, %d)",
         .atomic_add = "atomicAdd((u%d *)(%s), %s);",
         .atomic_max = "atomicMax((i%d *)(%s), %s);",
         .unroll = "#pragma unroll %d"},
};

enum { LONGEST_NAME = 24 };

typedef struct writer {
    weft_emitter e;
    weft_text text;
    weft_map used;
    WEFT_LIST(const weft_atom *) atoms; /* that have names in the open blocks */
    int values, memories;
} writer;

#define LINE(w, depth, format, ...)                                                                \
    weft_text_print(&(w)->text, "%*s" format "\n", 4 * (depth), "", __VA_ARGS__)

/* The user's name, cut down to ASCII letters and digits. Its number keeps it apart from every
 * keyword and every other name. */
static const char *name_memory(writer *w, const weft_memory *memory)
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
static void mark_used(writer *w, const weft_block *block)
{
    for (int at = block->statements.count - 1; at >= 0; at--) {
        const weft_statement *statement = &block->statements.items[at];
        const weft_ir *value = statement->value;
        if (statement->offset) {
            weft_map_put(w->e.arena, &w->used, statement->offset, value);
            weft_map_put(w->e.arena, &w->used, statement->condition, value);
        }
        if (statement->body)
            mark_used(w, statement->body);
        else if (statement->kind == WEFT_STATEMENT_STORE ||
                 statement->kind == WEFT_STATEMENT_ATOMIC)
            weft_map_put(w->e.arena, &w->used, value, value);
        else if (value && weft_map_find(&w->used, value))
            for (int k = 0; k < value->count; k++)
                weft_map_put(w->e.arena, &w->used, value->operands[k], value);
    }
}

/* Computes each quotient, remainder and clamp once, however many addresses hold it. */
static void name_atoms(writer *w, int depth, const weft_index *index)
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

static void write_definition(writer *w, int depth, const weft_ir *value)
{
    if (!weft_map_find(&w->used, value))
        return;
    name_atoms(w, depth, value->index);
    const char *expression = weft_emit_value(&w->e, value), *name = expression;
    if (value->kind != WEFT_IR_CONSTANT) {
        name = weft_format(w->e.arena, "v%d", w->values++);
        LINE(w, depth, "%s %s = %s;", weft_emit_type(&w->e, value->type, value->lanes), name,
             expression);
    }
    weft_map_put(w->e.arena, &w->e.names, value, name);
}

static void write_declaration(writer *w, int depth, const weft_memory *memory)
{
    LINE(w, depth, "%s%s %s%s;", memory->space == WEFT_SPACE_SHARED ? w->e.words->shared : "",
         weft_emit_type(&w->e, memory->type, memory->lanes), name_memory(w, memory),
         memory->end > 1 ? weft_format(w->e.arena, "[%" PRId64 "]", memory->end) : "");
}

static void write_store(writer *w, int depth, const weft_statement *store)
{
    const weft_emitter *e = &w->e;
    const weft_ir *value = store->value;
    const char *name = weft_map_find(&e->names, value);
    if (store->memory->space != WEFT_SPACE_BUFFER) {
        LINE(w, depth, "%s = %s;", weft_emit_packet(e, store->memory, store->index), name);
        return;
    }
    const char *type = weft_emit_type(e, value->type, value->lanes);
    const char *address = weft_emit_address_at(e, store->memory, store->index, store->offset);
    const char *stream =
        store->stream < value->lanes * weft_types[value->type].size ? "stream16" : "stream";
    if (store->condition)
        LINE(w, depth++, "if (%s)", (const char *)weft_map_find(&e->names, store->condition));
    const char *atomic = store->merge == WEFT_OP_ADD ? e->words->atomic_add : e->words->atomic_max;
    if (store->kind == WEFT_STATEMENT_ATOMIC)
        LINE(w, depth, "%s",
             weft_format(e->arena, atomic, 8 * weft_types[value->type].size, address, name));
    else if (e->target->is_gpu)
        LINE(w, depth, "*(%s *)(%s) = %s;", type, address, name);
    else if (store->count < value->lanes)
        LINE(w, depth, "store_first_%s(%s, %s, %d);", type, address, name, store->count);
    else
        LINE(w, depth, "%s_%s(%s, %s);", store->stream ? stream : "store", type, address, name);
}

static void write_block(writer *w, int depth, const weft_block *block);

static void write_loop(writer *w, int depth, const weft_statement *loop)
{
    const weft_emitter *e = &w->e;
    int position = loop->body->position;
    bool is_wide = strcmp(weft_emit_index_type(e, loop->index), "i32") != 0;
    const char *type = weft_emit_index_type(e, is_wide ? loop->index : loop->end);
    LINE(w, depth, "const %s end%d = %s;", type, w->values, weft_emit_index(e, loop->end));
    if (loop->unroll)
        LINE(w, 0, "%s", weft_format(e->arena, e->words->unroll, loop->unroll));
    LINE(w, depth, "for (%s i%d_ = %s; i%d_ < end%d; i%d_++) {", type, position,
         weft_emit_index(e, loop->index), position, w->values++, position);
    write_block(w, depth + 1, loop->body);
}

static void write_guard(writer *w, int depth, const weft_statement *guard)
{
    const weft_block *body = guard->body;
    const char *index = weft_emit_index(&w->e, guard->index);
    const char *above = guard->index->low < body->low
                            ? weft_format(w->e.arena, "%s >= %" PRId64 " && ", index, body->low)
                            : "";
    LINE(w, depth, "if (%s%s <= %" PRId64 ") {", above, index, body->high);
    if (body->low < body->high)
        LINE(w, depth + 1, "const %s i%d_ = %s;", weft_emit_index_type(&w->e, guard->index),
             body->position, index);
    write_block(w, depth + 1, body);
}

static void write_block(writer *w, int depth, const weft_block *block)
{
    int atoms = w->atoms.count;
    WEFT_EACH (statement, block->statements) {
        name_atoms(w, depth, statement->index);
        switch (statement->kind) {
        case WEFT_STATEMENT_DEFINE: write_definition(w, depth, statement->value); break;
        case WEFT_STATEMENT_DECLARE: write_declaration(w, depth, statement->memory); break;
        case WEFT_STATEMENT_ATOMIC:
        case WEFT_STATEMENT_STORE: write_store(w, depth, statement); break;
        case WEFT_STATEMENT_LOOP: write_loop(w, depth, statement); break;
        case WEFT_STATEMENT_GUARD: write_guard(w, depth, statement); break;
        case WEFT_STATEMENT_PREFETCH:
            LINE(w, depth, "prefetch(%s);",
                 weft_emit_address(&w->e, statement->memory, statement->index));
            break;
        case WEFT_STATEMENT_BARRIER: LINE(w, depth, "%s", w->e.words->barrier); break;
        case WEFT_STATEMENT_FENCE: LINE(w, depth, "%s", "stream_fence();"); break;
        }
    }
    while (w->atoms.count > atoms)
        weft_map_put(w->e.arena, &w->e.names, w->atoms.items[--w->atoms.count], NULL);
    LINE(w, depth - 1, "%s", "}");
}

static void write_parameters(writer *w, const weft_kernel *kernel)
{
    WEFT_EACH (parameter, kernel->parameters) {
        const weft_memory *memory = parameter->memory;
        const char *pointer = memory->may_alias ? "*" : "*__restrict ";
        bool is_buffer = memory->space == WEFT_SPACE_BUFFER;
        weft_text_print(
            &w->text, "%s\n    %s%s %s%s", parameter == kernel->parameters.items ? "" : ",",
            is_buffer && parameter->access == WEFT_READ ? "const " : "",
            weft_types[memory->type].tag, is_buffer ? pointer : "", name_memory(w, memory));
    }
}

/* The body is a function of its own, since only parameters are reliably taken as restricted. */
static void write_cpu_kernel(writer *w, const weft_kernel *kernel)
{
    weft_text_add(&w->text, "static inline void run_tasks(");
    write_parameters(w, kernel);
    weft_text_add(&w->text, ",\n    i64 i0_, i64 i1_)\n{\n");
    write_block(w, 1, kernel->body);
    weft_text_add(&w->text,
                  "\nvoid kernel(void *const *arguments, i64 begin, i64 end)\n{\n    run_tasks(");
    for (int k = 0; k < kernel->parameters.count; k++) {
        const weft_memory *memory = kernel->parameters.items[k].memory;
        if (memory->space == WEFT_SPACE_SCALAR)
            weft_text_print(&w->text, "*(%s *)", weft_types[memory->type].tag);
        weft_text_print(&w->text, "arguments[%d], ", k);
    }
    weft_text_add(&w->text, "begin, end);\n}\n");
}

static void write_cuda_kernel(writer *w, const weft_kernel *kernel)
{
    weft_text_print(&w->text, "extern \"C\" __global__ void __launch_bounds__(%d) kernel(",
                    kernel->launch.group_size);
    write_parameters(w, kernel);
    weft_text_add(&w->text, ")\n{\n    const i32 i0_ = blockIdx.x, i1_ = threadIdx.x;\n");
    write_block(w, 1, kernel->body);
}

weft_source weft_emit_kernel(weft_arena *arena, const weft_kernel *kernel,
                             const weft_target *target)
{
    writer w = {{arena, target, .words = &dialects[target->dialect]}, .text = {.arena = arena}};
    mark_used(&w, kernel->body);
    weft_text_add(&w.text, w.e.words->preamble);
    (target->dialect == WEFT_DIALECT_CUDA ? write_cuda_kernel : write_cpu_kernel)(&w, kernel);
    weft_text prelude = {.arena = arena};
    weft_packet_source_for(&prelude, w.text.bytes);
    return (weft_source){weft_text_string(&prelude), w.text.bytes};
}
