/* Writing a program's constants, its kernels, and the function that runs its steps. */
#include "export/standalone.h"

#include <inttypes.h>
#include <string.h>

#include "backend/cpu/threads.h"
#include "base/integer.h"
#include "emit/call.h"
#include "emit/emit.h"
#include "export/name.h"
#include "packet/packet.h"
#include "program/summary.h"

extern const char *const weft_export_templates[][2];
enum { OPENING, RUNNING };

enum { MOST_PIECES = 1024, CONSTANT_BYTES_A_LINE = 32 };

typedef struct writing {
    const weft_signature *signature;
    const weft_program *program;
    const weft_target *target;
    weft_text constants, kernels, calls;
    weft_map names; /* from a kernel's text to its name */
    weft_calls called;
} writing;

/* As bit patterns, which is the one spelling that every value of every type has. */
static void write_constant(writing *w, int number)
{
    const weft_slot *slot = &w->program->slots.items[number];
    weft_text *text = &w->constants;
    int size = weft_types[weft_types[slot->layout.type].part].size;
    weft_text_print(text, "/* %s */\nPACKET_TABLE u%d %s_constant%d[] ",
                    weft_slot_summary(text->arena, slot), 8 * size, w->signature->name, number);
    weft_text_add(text, "__attribute__((aligned(RUN_ALIGNMENT))) = {");
    int64_t bytes = weft_slot_bytes(slot);
    for (int64_t at = 0; at < bytes; at += size) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)slot->data + at, (size_t)size);
        weft_text_print(text, "%s0x%0*" PRIx64 ",", at % CONSTANT_BYTES_A_LINE ? " " : "\n    ",
                        2 * size, bits);
    }
    weft_text_add(text, bytes ? "\n};\n\n" : "0};\n\n");
}

static const char *address_of(writing *w, int number)
{
    weft_arena *arena = w->calls.arena;
    const weft_signature *signature = w->signature;
    const weft_slot *slot = &w->program->slots.items[number];
    if (slot->kind == WEFT_SLOT_TEMPORARY)
        return weft_format(arena, "run_align(memory) + %" PRId64, slot->offset);
    if (slot->kind == WEFT_SLOT_CONSTANT)
        return weft_format(arena, "(void *)%s_constant%d", signature->name, number);
    int port = slot->number + (slot->kind == WEFT_SLOT_OUTPUT ? signature->plan->input_count : 0);
    if (port >= signature->count)
        return port == signature->count ? "&failure[0]" : "&failure[1]";
    const char *name = signature->ports[port].name;
    if (slot->kind == WEFT_SLOT_SCALAR)
        return weft_format(arena, slot->part ? "(double *)&%s + 1" : "&%s", name);
    return weft_format(arena, slot->kind == WEFT_SLOT_INPUT ? "(void *)%s" : "%s", name);
}

/* Steps that differ only in their arguments share a kernel. */
static const char *write_kernel(writing *w, const weft_kernel *kernel)
{
    weft_arena *arena = w->kernels.arena;
    weft_calls_gather(arena, &w->called, kernel->body);
    const char *key = weft_emit_static_kernel(arena, kernel, w->target, "kernel");
    void **name = weft_map_at(arena, &w->names, key, strlen(key));
    if (!*name) {
        *name = (void *)weft_format(arena, "%s_kernel%zu", w->signature->name, w->names.count);
        weft_text_print(&w->kernels, "%s\n",
                        weft_emit_static_kernel(arena, kernel, w->target, *name));
    }
    return *name;
}

static void write_step(writing *w, const weft_step *step)
{
    if (step->kind != WEFT_STEP_KERNEL)
        WEFT_REFUSE(w->calls.arena,
                    "the plan has a %s step%s, which only Weft can run, so it cannot be exported",
                    weft_step_kinds[step->kind],
                    step->name ? weft_format(w->calls.arena, ", %s()", step->name) : "");
    const weft_launch *launch = weft_kernel_launch(step->kernel);
    if (!launch->tasks)
        return;
    weft_text_print(&w->calls, "    run_step(%s, %" PRId64 ", %" PRId64 ", (void *[]){",
                    write_kernel(w, step->kernel), launch->tasks,
                    weft_least(weft_threads_wanted(launch), MOST_PIECES));
    WEFT_EACH (use, step->uses)
        weft_text_print(&w->calls, "%s%s", use == step->uses.items ? "" : ", ",
                        address_of(w, use->slot));
    weft_text_add(&w->calls, "});\n");
}

static void write_preparation(weft_text *text, const writing *w)
{
    const weft_signature *signature = w->signature;
    weft_text arrays = {.arena = text->arena}, copies = {.arena = text->arena};
    int inputs = 0, count = 0;
    for (const weft_export_port *port = signature->ports;
         port < signature->ports + signature->count; port++) {
        const char *misfit = weft_export_port_misfit(text->arena, port);
        if (misfit)
            weft_text_print(text, "    if (%s)\n        return RUN_WRONG_ARGUMENT;\n", misfit);
        if (!weft_export_port_is_array(port))
            continue;
        weft_text_print(&arrays, "        {%s%s, %" PRId64 "},\n", port->input ? "(void *)" : "",
                        port->name, weft_shape_size(&port->shape) * weft_types[port->type].size);
        if (port->input)
            weft_text_print(&copies, "    %s = arrays[%d].data;\n", port->name, inputs++);
        count++;
    }
    weft_text_print(text,
                    "    run_array arrays[] = {\n%s    };\n"
                    "    char *memory = NULL;\n"
                    "    int status = run_prepare(arrays, %d, %d, %" PRId64 ", &memory);\n"
                    "    if (status)\n"
                    "        return status;\n%s\n",
                    weft_text_string(&arrays), inputs, count, w->program->temporary_bytes,
                    weft_text_string(&copies));
}

static void write_function(weft_text *text, const writing *w)
{
    bool may_fail = w->signature->plan->places != NULL;
    weft_signature_write(text, w->signature);
    weft_text_add(text, "\n{\n");
    write_preparation(text, w);
    weft_text_print(text, "%s%s    free(memory);\n    return %s;\n}\n",
                    may_fail ? "    i64 failure[2] = {0, 0};\n" : "", weft_text_string(&w->calls),
                    may_fail ? "(i32)failure[1] ? (i32)failure[1] : failure[0] || failure[1] ? "
                               "RUN_WRONG_ARGUMENT : 0"
                             : "0");
}

static void write_part(weft_text *text, const char *title, const char *body)
{
    if (*body)
        weft_text_print(text, "\n/* ---- %s */\n\n%s", title, body);
}

void weft_standalone_write(weft_text *text, const weft_signature *signature,
                           const weft_program *program, const weft_target *target)
{
    weft_text empty = {.arena = text->arena}, packets = empty, function = empty;
    writing w = {signature, program, target, .constants = empty, .kernels = empty, .calls = empty};
    for (int number = 0; number < program->slots.count; number++)
        if (program->slots.items[number].kind == WEFT_SLOT_CONSTANT)
            write_constant(&w, number);
    WEFT_EACH (step, program->steps)
        write_step(&w, step);
    weft_call_texts called = weft_emit_calls(text->arena, w.called, target,
                                             weft_format(text->arena, "_%s", signature->name));
    if (called.is_cxx)
        WEFT_REFUSE(text->arena, "a point function in C++ cannot be exported as C");
    weft_packet_source_for(&packets, weft_format(text->arena, "%s%s%s", called.library,
                                                 called.wrappers, weft_text_string(&w.kernels)));
    write_function(&function, &w);
    const char *beside[] = {weft_export_templates[OPENING][1], weft_export_templates[RUNNING][1],
                            weft_text_string(&packets), called.library};
    for (int part = 0; part < WEFT_LENGTH(beside); part++)
        weft_export_check_beside(text->arena, signature->name, beside[part]);

    weft_signature_describe(text, signature);
    weft_text_add(text, weft_export_templates[OPENING][1]);
    weft_text_add(text, called.opening);
    write_part(text, "Vectors, and the arithmetic on them", packets.bytes);
    write_part(text, "Running kernels", weft_export_templates[RUNNING][1]);
    write_part(text, "Constants", weft_text_string(&w.constants));
    write_part(text, "Point functions",
               weft_format(text->arena, "%s%s%s", called.library, called.sources, called.wrappers));
    write_part(text, "Kernels", weft_text_string(&w.kernels));
    write_part(text, "The steps", function.bytes);
}
