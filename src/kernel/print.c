/* Printing a kernel: the nest that lowering made, and then its schedule. */
#include <inttypes.h>

#include "kernel/survey.h"

typedef struct printer {
    weft_text *text;
    weft_map names;
} printer;

static void print_element(printer *p, const weft_memory *memory, const weft_index *index)
{
    weft_text_print(p->text, "%s[", memory->name);
    weft_index_print(p->text, index);
    weft_text_add(p->text, "]");
}

static void print_range(printer *p, int64_t position, const weft_index *begin,
                        const weft_index *end)
{
    weft_text_print(p->text, "i%" PRId64 " in ", position);
    weft_index_print(p->text, begin);
    weft_text_add(p->text, " .. ");
    weft_index_print(p->text, end);
}

static void print_loops(printer *p, const char *word, const weft_loops *loops)
{
    WEFT_EACH (loop, *loops) {
        weft_text_add(p->text, loop == loops->items ? word : ", ");
        print_range(p, loop->position, loop->begin, loop->end);
    }
}

static void print_head(printer *p, const weft_ir *value)
{
    static const char *const words[] = {[WEFT_IR_MEMBER] = "member",
                                        [WEFT_IR_PARAMETER] = "parameter",
                                        [WEFT_IR_IOTA] = "iota",
                                        [WEFT_IR_BROADCAST] = "broadcast",
                                        [WEFT_IR_PACK] = "pack",
                                        [WEFT_IR_LANE] = "lane",
                                        [WEFT_IR_SHUFFLE] = "shuffle",
                                        [WEFT_IR_EXCHANGE] = "exchange",
                                        [WEFT_IR_FROM_MEMBER] = "from_member"};
    switch (value->kind) {
    case WEFT_IR_CONSTANT: weft_text_add_number(p->text, value->constant, value->type); break;
    case WEFT_IR_INDEX: weft_index_print(p->text, value->index); break;
    case WEFT_IR_OP: weft_text_add(p->text, weft_ops[value->op].name); break;
    case WEFT_IR_SNIPPET: weft_text_print(p->text, "extension %s", value->snippet->name); break;
    case WEFT_IR_PLACE: weft_text_print(p->text, "place %s", value->memory->name); break;
    case WEFT_IR_LOAD_FIRST:
        print_element(p, value->memory, value->index);
        weft_text_add(p->text, ", first");
        break;
    case WEFT_IR_LOAD:
    case WEFT_IR_GATHER: print_element(p, value->memory, value->index); break;
    case WEFT_IR_CALL: weft_text_print(p->text, "call %s of", value->callee->name); break;
    case WEFT_IR_RESULT: weft_text_print(p->text, "result %d of", value->number); break;
    case WEFT_IR_FOLD:
        weft_text_print(p->text, "%s%s in %" PRId64 " ways", value->fold->merges ? "merge " : "",
                        value->fold->combiner->name, value->fold->ways);
        print_loops(p, " over ", &value->fold->loops);
        weft_text_add(p->text, " of");
        break;
    case WEFT_IR_MEMBER:
    case WEFT_IR_LANE:
    case WEFT_IR_EXCHANGE:
        weft_text_print(p->text, "%s %d of", words[value->kind], value->number);
        break;
    default: weft_text_add(p->text, words[value->kind]);
    }
}

static const char *name_of(const printer *p, const weft_ir *value)
{
    return weft_map_find(&p->names, value);
}

static void print_value(printer *p, const weft_ir *value)
{
    const char *name = weft_format(p->text->arena, "v%zu", p->names.count);
    weft_map_put(p->text->arena, &p->names, value, name);
    weft_text_print(p->text, "%s: %s", name, weft_types[value->type].tag);
    if (value->lanes > 1)
        weft_text_print(p->text, "x%d", value->lanes);
    weft_text_add(p->text, " = ");
    print_head(p, value);
    for (int k = 0; k < value->count; k++)
        weft_text_print(p->text, " %s", name_of(p, value->operands[k]));
    for (int k = 0; value->pattern && k < value->lanes; k++)
        weft_text_print(p->text, " %d", value->pattern[k]);
}

static void print_aim(printer *p, const weft_ir *offset, const weft_ir *condition)
{
    if (offset)
        weft_text_print(p->text, ", offset by %s if %s", name_of(p, offset), name_of(p, condition));
}

static void print_sweep(printer *p, const weft_sweep *sweep)
{
    static const char *const kinds[] = {"scan", "wide scan", "scatter"};
    weft_text_print(p->text, "\n    as a %s", kinds[sweep->kind]);
    for (int k = 0; sweep->combiner && k < sweep->combiner->count; k++)
        weft_text_print(p->text, "%s %s", k ? "" : " from", name_of(p, sweep->start[k]));
    if (sweep->offset && sweep->merge != WEFT_OP_COUNT)
        weft_text_print(p->text, " by %s%s", sweep->is_atomic ? "atomic " : "",
                        weft_ops[sweep->merge].name);
    print_aim(p, sweep->offset, sweep->condition);
}

static void print_nest(printer *p, const weft_nest *nest)
{
    weft_text_add(p->text, "nest");
    print_loops(p, " over ", &nest->loops);
    weft_values values = weft_nest_values(p->text->arena, nest);
    WEFT_EACH (value, values) {
        weft_text_add(p->text, "\n    ");
        print_value(p, *value);
    }
    WEFT_EACH (store, nest->stores) {
        weft_text_add(p->text, "\n    ");
        print_element(p, store->memory, store->index);
        weft_text_print(p->text, " = %s", name_of(p, store->value));
        print_loops(p, " for ", store->loops);
    }
    if (nest->sweep)
        print_sweep(p, nest->sweep);
}

static void print_declaration(printer *p, const weft_memory *memory, const weft_ir *value)
{
    if (value) {
        weft_text_print(p->text, "scalar %s = %s", memory->name, name_of(p, value));
        return;
    }
    weft_text_print(p->text, "%s %s: %sx%d[%" PRId64 "]",
                    memory->space == WEFT_SPACE_SHARED ? "shared" : "private", memory->name,
                    weft_types[memory->type].tag, memory->lanes ? memory->lanes : 1, memory->end);
}

static void print_statement(printer *p, const weft_statement *statement)
{
    const weft_memory *memory = statement->memory;
    const weft_block *body = statement->body;
    switch (statement->kind) {
    case WEFT_STATEMENT_DEFINE: print_value(p, statement->value); break;
    case WEFT_STATEMENT_DECLARE: print_declaration(p, memory, statement->value); break;
    case WEFT_STATEMENT_STORE:
        print_element(p, memory, statement->index);
        weft_text_print(p->text, " = %s%s", name_of(p, statement->value),
                        statement->streams ? ", streaming" : "");
        if (statement->count < statement->value->lanes)
            weft_text_print(p->text, ", first %d", statement->count);
        if (statement->end) {
            weft_text_add(p->text, ", first ");
            weft_index_print(p->text, statement->end);
        }
        print_aim(p, statement->offset, statement->condition);
        break;
    case WEFT_STATEMENT_ATOMIC:
        print_element(p, memory, statement->index);
        weft_text_print(p->text, " atomic %s %s", weft_ops[statement->merge].name,
                        name_of(p, statement->value));
        print_aim(p, statement->offset, statement->condition);
        break;
    case WEFT_STATEMENT_LOOP:
        weft_text_add(p->text, "for ");
        print_range(p, body->position, statement->index, statement->end);
        break;
    case WEFT_STATEMENT_GUARD:
        weft_text_print(p->text, "if %" PRId64 " <= (i%d = ", body->low, body->position);
        weft_index_print(p->text, statement->index);
        weft_text_print(p->text, ") <= %" PRId64, body->high);
        break;
    case WEFT_STATEMENT_PREFETCH:
        weft_text_add(p->text, "prefetch ");
        print_element(p, memory, statement->index);
        break;
    case WEFT_STATEMENT_STREAM:
        print_element(p, memory, statement->index);
        weft_text_print(p->text, " = %s, streaming, first ", statement->source->name);
        weft_index_print(p->text, statement->end);
        break;
    case WEFT_STATEMENT_BARRIER: weft_text_add(p->text, "barrier"); break;
    case WEFT_STATEMENT_FENCE: weft_text_add(p->text, "fence"); break;
    case WEFT_STATEMENT_BIND:
        weft_index_print(p->text, statement->index);
        weft_text_print(p->text, " = %s", name_of(p, statement->value));
        break;
    case WEFT_STATEMENT_IF: weft_text_print(p->text, "if %s", name_of(p, statement->value)); break;
    case WEFT_STATEMENT_WHILE:
        weft_text_add(p->text, "while ");
        print_element(p, memory, statement->index);
        break;
    }
}

static void print_block(printer *p, int depth, const weft_block *block)
{
    WEFT_EACH (statement, block->statements) {
        weft_text_print(p->text, "\n%*s", 4 * depth, "");
        print_statement(p, statement);
        if (statement->body)
            print_block(p, depth + 1, statement->body);
    }
}

void weft_kernel_print(weft_text *text, const weft_kernel *kernel)
{
    if (kernel->nest) {
        print_nest(&(printer){.text = text}, kernel->nest);
        weft_text_add(text, "\n");
    }
    if (kernel->body) {
        weft_text_add(text, "schedule");
        print_block(&(printer){.text = text}, 1, kernel->body);
        weft_text_add(text, "\n");
    }
}
