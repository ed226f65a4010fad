/* Writing a kernel's signature in each dialect, around its statements. */
#include "emit/emit.h"

#include "emit/statement.h"
#include "packet/packet.h"

static void write_parameters(weft_writer *w, const weft_kernel *kernel)
{
    WEFT_EACH (parameter, kernel->parameters) {
        const weft_memory *memory = parameter->memory;
        const char *pointer = memory->may_alias ? "*" : "*__restrict ";
        bool is_buffer = memory->space == WEFT_SPACE_BUFFER;
        weft_text_print(
            &w->text, "%s\n    %s%s %s%s", parameter == kernel->parameters.items ? "" : ",",
            is_buffer && parameter->access == WEFT_READ ? "const " : "",
            weft_types[memory->type].tag, is_buffer ? pointer : "", weft_name_memory(w, memory));
    }
}

/* The body is a function of its own, since only parameters are reliably taken as restricted. */
static void write_cpu_kernel(weft_writer *w, const weft_kernel *kernel)
{
    weft_text_add(&w->text, "static inline void run_tasks(");
    write_parameters(w, kernel);
    weft_text_add(&w->text, ",\n    i64 i0_, i64 i1_)\n{\n");
    weft_write_block(w, 1, kernel->body);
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

static void write_cuda_kernel(weft_writer *w, const weft_kernel *kernel)
{
    weft_text_print(&w->text, "extern \"C\" __global__ void __launch_bounds__(%d) kernel(",
                    kernel->launch.group_size);
    write_parameters(w, kernel);
    weft_text_add(&w->text, ")\n{\n    const i32 i0_ = blockIdx.x, i1_ = threadIdx.x;\n");
    weft_write_block(w, 1, kernel->body);
}

weft_source weft_emit_kernel(weft_arena *arena, const weft_kernel *kernel,
                             const weft_target *target)
{
    weft_writer w = {{arena, target, .words = weft_dialect_words_of(target)},
                     .text = {.arena = arena}};
    weft_mark_used(&w, kernel->body);
    weft_text_add(&w.text, w.e.words->preamble);
    (target->dialect == WEFT_DIALECT_CUDA ? write_cuda_kernel : write_cpu_kernel)(&w, kernel);
    weft_text prelude = {.arena = arena};
    weft_packet_source_for(&prelude, w.text.bytes);
    return (weft_source){weft_text_string(&prelude), w.text.bytes};
}
