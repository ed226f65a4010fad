/* Naming an exported function and its arguments, and writing its header. */
#include "export/signature.h"

#include <inttypes.h>
#include <string.h>

#include "export/name.h"
#include "export/save.h"
#include "lattice/lattice.h"

enum { LONGEST_STEM = 32 };

static const char *const c_types[] = {
    [WEFT_BOOL] = "bool",    [WEFT_I8] = "int8_t",          [WEFT_I16] = "int16_t",
    [WEFT_I32] = "int32_t",  [WEFT_I64] = "int64_t",        [WEFT_U8] = "uint8_t",
    [WEFT_U16] = "uint16_t", [WEFT_U32] = "uint32_t",       [WEFT_U64] = "uint64_t",
    [WEFT_F16] = "uint16_t", [WEFT_BF16] = "uint16_t",      [WEFT_F32] = "float",
    [WEFT_F64] = "double",   [WEFT_C64] = "float _Complex", [WEFT_C128] = "double _Complex"};

/* The ending keeps a user's name apart from keywords and macros, and an input from an output. */
static const char *name_port(weft_arena *arena, weft_map *taken, const char *name,
                             const char *ending)
{
    char stem[LONGEST_STEM + 1] = "value";
    int length = 0;
    for (; *name && length < LONGEST_STEM; name++) {
        if (strchr(length ? WEFT_LETTERS WEFT_DIGITS "_" : WEFT_LETTERS, *name)) {
            stem[length++] = *name;
            stem[length] = 0;
        }
    }
    const char *made = weft_format(arena, "%s_%s", stem, ending);
    for (int twin = 2; weft_map_get(taken, made, strlen(made)); twin++)
        made = weft_format(arena, "%s_%s%d", stem, ending, twin);
    *weft_map_at(arena, taken, made, strlen(made)) = taken;
    return made;
}

static weft_export_port port_of_input(const weft_input *input)
{
    weft_export_port port = {.type = input->type, .shape = input->shape, .input = input};
    if (input->sites.dimensions) {
        weft_storage storage = weft_storage_of(&input->sites, input->type, &input->shape);
        port.shape = weft_storage_shape(&storage);
    }
    return port;
}

weft_signature weft_signature_of(weft_arena *arena, const weft_plan *plan, const char *name)
{
    weft_export_check_name(arena, name);
    int count = plan->input_count + plan->output_count;
    weft_export_port *ports = WEFT_ALLOCATE(arena, weft_export_port, count);
    weft_map taken = {0};
    for (int k = 0; k < plan->input_count; k++) {
        const weft_input *input = &plan->inputs[k];
        ports[k] = port_of_input(input);
        if (!input->sites.dimensions || weft_shape_size(&input->shape))
            ports[k].name = name_port(arena, &taken, input->name, "in");
    }
    for (int k = 0; k < plan->output_count; k++) {
        const weft_plan_output *output = &plan->outputs[k];
        ports[plan->input_count + k] =
            (weft_export_port){name_port(arena, &taken, output->name, "out"),
                               .type = output->node->type, .shape = *output->node->shape};
    }
    return (weft_signature){plan, name, count, ports};
}

/* The least integer has no literal of its own. */
static const char *literal(weft_arena *arena, int64_t integer)
{
    return integer == INT64_MIN ? "INT64_MIN" : weft_format(arena, "%" PRId64, integer);
}

const char *weft_export_port_misfit(weft_arena *arena, const weft_export_port *port)
{
    const weft_input *input = port->input;
    if (!input || !input->is_scalar)
        return NULL;
    const weft_number *value = input->value;
    if (input->is_pinned && input->type == WEFT_BOOL)
        return weft_format(arena, "%s%s", value->integer ? "!" : "", port->name);
    if (input->is_pinned && input->type == WEFT_I64)
        return weft_format(arena, "%s != %s", port->name, literal(arena, value->integer));
    if (input->is_pinned)
        return weft_format(arena,
                           "memcmp(&%s, (uint64_t[]){%#" PRIx64 ", %#" PRIx64 "}, sizeof %s)",
                           port->name, value[0].integer, value[1].integer, port->name);
    if (input->type != WEFT_I64 || (input->low == INT64_MIN && input->high == INT64_MAX))
        return NULL;
    return weft_format(arena, "%s < %s || %s > %s", port->name, literal(arena, input->low),
                       port->name, literal(arena, input->high));
}

void weft_signature_write(weft_text *text, const weft_signature *signature)
{
    weft_text_print(text, "int %s(", signature->name);
    const char *separator = "";
    for (int k = 0; k < signature->count; k++) {
        const weft_export_port *port = &signature->ports[k];
        if (!port->name)
            continue;
        bool is_array = weft_export_port_is_array(port);
        weft_text_print(text, "%s%s%s %s%s", separator, is_array && port->input ? "const " : "",
                        c_types[port->type], is_array ? "*" : "", port->name);
        separator = weft_format(text->arena, ",\n%*s", (int)strlen(signature->name) + 5, "");
    }
    weft_text_add(text, *separator ? ")" : "void)");
}

/* A space parts whatever could open or close a comment, or make a trigraph. */
static void quote_program(weft_text *text, const char *program)
{
    for (; *program; program += *program == '\n') {
        weft_text_add(text, " *     ");
        for (; *program && *program != '\n'; program++) {
            if ((unsigned char)*program >= ' ' || *program == '\t')
                weft_text_append(text, program, 1);
            char last = text->bytes[text->length - 1], next = program[1];
            if ((last == '*' && next == '/') || (last == '/' && next == '*') ||
                (last == '?' && next == '?'))
                weft_text_add(text, " ");
        }
        weft_text_add(text, "\n");
    }
    weft_text_add(text, " *\n");
}

static const char *describe_port(weft_arena *arena, const weft_export_port *port)
{
    const char *type = weft_types[port->type].name;
    if (weft_export_port_is_array(port))
        return weft_format(arena, "%s, shape %s", type, weft_shape_format(arena, &port->shape));
    if (port->input->is_pinned)
        return weft_format(arena, "%s, with the value that it was exported for", type);
    if (weft_export_port_misfit(arena, port))
        return weft_format(arena, "%s, from %" PRId64 " to %" PRId64, type, port->input->low,
                           port->input->high);
    return type;
}

void weft_signature_describe(weft_text *text, const weft_signature *signature)
{
    weft_text_print(text, "/* %s" WEFT_EXPORT_MARK " %s.\n *\n", signature->name, weft_version());
    if (signature->plan->program)
        quote_program(text, signature->plan->program);
    for (int k = 0; k < signature->count; k++)
        if (signature->ports[k].name)
            weft_text_print(text, " * %-12s %s\n", signature->ports[k].name,
                            describe_port(text->arena, &signature->ports[k]));
    weft_text_add(
        text,
        " *\n"
        " * Arrays are contiguous, in C order. An output may overlap an input, but not another\n"
        " * output. Returns 0 on success, 1 for a wrong argument or an index out of range, and 2\n"
        " * when memory runs out. Several threads may call it at once.\n"
        " *\n"
        " * Build it with gcc or clang, -ffp-contract=off and -lm. For speed add -O2,\n"
        " * -march=native and -fopenmp, none of which changes a bit of the result. */\n");
}

void weft_signature_write_header(weft_text *text, const weft_signature *signature)
{
    weft_signature_describe(text, signature);
    weft_text_print(text, "#ifndef EXPORTED_%s_H\n#define EXPORTED_%s_H\n\n", signature->name,
                    signature->name);
    weft_text_add(text, "#include <stdbool.h>\n#include <stdint.h>\n\n"
                        "#ifdef __cplusplus\nextern \"C\"\n#endif\n");
    weft_signature_write(text, signature);
    weft_text_add(text, ";\n\n#endif\n");
}
