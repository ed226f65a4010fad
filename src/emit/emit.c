/* Writing a kernel's signature in each dialect, around its statements. */
#include "emit/emit.h"

#include <string.h>

#include "emit/call.h"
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
static void write_cpu_kernel(weft_writer *w, const weft_kernel *kernel, const char *linkage,
                             const char *name)
{
    weft_text_print(&w->text, "static inline void %s_tasks(", name);
    write_parameters(w, kernel);
    weft_text_print(&w->text, "%s\n    i64 i0_, i64 i1_)\n{\n    align_frame();\n",
                    kernel->parameters.count ? "," : "");
    weft_write_shared(w, kernel->body);
    weft_write_block(w, 1, kernel->body);
    weft_text_print(&w->text,
                    "\n%svoid %s(void *const *arguments, i64 begin, i64 end)\n{\n    %s_tasks(",
                    linkage, name, name);
    for (int k = 0; k < kernel->parameters.count; k++) {
        const weft_memory *memory = kernel->parameters.items[k].memory;
        weft_text_print(&w->text, "%s(%s *)", memory->space == WEFT_SPACE_SCALAR ? "*" : "",
                        weft_types[memory->type].tag);
        if (kernel->name && memory->alignment > weft_types[memory->type].size)
            weft_text_print(&w->text, "__builtin_assume_aligned(arguments[%d], %d), ", k,
                            memory->alignment);
        else
            weft_text_print(&w->text, "arguments[%d], ", k);
    }
    weft_text_add(&w->text, "begin, end);\n}\n");
}

static void write_cuda_kernel(weft_writer *w, const weft_kernel *kernel)
{
    weft_text_print(&w->text, "extern \"C\" __global__ void %s(%d) kernel(",
                    kernel->register_budget ? "__maxnreg__" : "__launch_bounds__",
                    kernel->register_budget ? kernel->register_budget : kernel->launch.group_size);
    write_parameters(w, kernel);
    weft_text_add(&w->text, ")\n{\n    const i32 i0_ = blockIdx.x, i1_ = threadIdx.x;\n");
    if (kernel->launch.dynamic_bytes) {
        w->dynamic = "dynamic";
        weft_text_print(&w->text, "    extern __shared__ __align__(1024) u8 %s[];\n", w->dynamic);
    }
    weft_write_shared(w, kernel->body);
    weft_write_block(w, 1, kernel->body);
}

/* The lines that make each argument of its parameters go in `body`. */
static void write_opencl_parameters(weft_writer *w, const weft_kernel *kernel, weft_text *body)
{
    WEFT_EACH (parameter, kernel->parameters) {
        const weft_memory *memory = parameter->memory;
        const char *name = weft_name_memory(w, memory),
                   *type =
                       weft_emit_type(&w->e, memory->type == WEFT_BOOL ? WEFT_U8 : memory->type, 1);
        weft_text_add(&w->text, parameter == kernel->parameters.items ? "\n    " : ",\n    ");
        if (memory->space == WEFT_SPACE_SCALAR) {
            weft_text_print(&w->text, "u64 %sbits", name);
            weft_text_print(body, "    const %s %s = bitcast_%s_from_u%d(%sbits);\n", type, name,
                            type, 8 * weft_types[memory->type].size, name);
            continue;
        }
        const char *space = parameter->access == WEFT_READ ? "__global const" : "__global";
        weft_text_print(&w->text, "%s u8 *%s%sbase, u64 %soffset", space,
                        memory->may_alias ? "" : "restrict ", name, name);
        weft_text_print(body, "    %s %s *%s = (%s %s *)(%sbase + %soffset);\n", space, type, name,
                        space, type, name, name);
    }
}

/* The statements are written first, since they decide what the attributes ask for. */
static void write_opencl_kernel(weft_writer *w, const weft_kernel *kernel, bool has_calls)
{
    weft_text body = {.arena = w->e.arena}, whole = body;
    write_opencl_parameters(w, kernel, &body);
    const char *parameters = weft_text_string(&w->text);
    w->text = body;
    weft_write_shared(w, kernel->body);
    weft_write_block(w, 1, kernel->body);

    int size = kernel->launch.group_size;
    if (kernel->register_budget)
        weft_text_print(&whole, WEFT_REGISTERS_LINE "%d\n", kernel->register_budget);
    weft_text_print(&whole, "__attribute__((reqd_work_group_size(%d, 1, 1)))\n", size);
    int members = kernel->subgroup_size;
    if (!members && w->e.target->shuffles == WEFT_SHUFFLES_INTEL &&
        (has_calls || strstr(w->text.bytes, " swap_")))
        members = w->e.target->subgroup_size;
    if (members)
        weft_text_print(&whole, "__attribute__((intel_reqd_sub_group_size(%d)))\n", members);
    weft_text_print(&whole, "__kernel void " WEFT_OPENCL_ENTRY "(%s)\n{\n", parameters);
    weft_text_add(&whole, "    const i32 i0_ = get_group_id(0), i1_ = get_local_id(0);\n");
    if (strstr(w->text.bytes, " relayed)"))
        weft_text_print(&whole, "    __local u64 relayed[%d];\n", size);
    weft_text_add(&whole, w->text.bytes);
    w->text = whole;
}

/* What the packet layer cannot learn from an OpenCL compiler's own macros. */
static void write_opencl_features(weft_text *prelude, const weft_target *target)
{
    static const char *const shuffles[] = {[WEFT_SHUFFLES_KHRONOS] = "KHRONOS",
                                           [WEFT_SHUFFLES_INTEL] = "INTEL",
                                           [WEFT_SHUFFLES_PTX] = "PTX"};
    if (target->shuffles)
        weft_text_print(prelude, "#define PACKET_SHUFFLES_%s\n", shuffles[target->shuffles]);
    if (!target->lacks_wide_atomics)
        weft_text_add(prelude, "#define PACKET_WIDE_ATOMICS\n");
}

static weft_writer start_writing(weft_arena *arena, const weft_kernel *kernel,
                                 const weft_target *target)
{
    weft_writer w = {{arena, target, .words = weft_dialect_words_of(target)},
                     .text = {.arena = arena}};
    weft_mark_used(&w, kernel->body);
    weft_text_add(&w.text, w.e.words->preamble);
    return w;
}

const char *weft_emit_static_kernel(weft_arena *arena, const weft_kernel *kernel,
                                    const weft_target *target, const char *name)
{
    weft_writer w = start_writing(arena, kernel, target);
    write_cpu_kernel(&w, kernel, "static ", name);
    return w.text.bytes;
}

weft_source weft_emit_kernel(weft_arena *arena, const weft_kernel *kernel,
                             const weft_target *target)
{
    weft_writer w = start_writing(arena, kernel, target);
    weft_calls calls = {0};
    weft_calls_gather(arena, &calls, kernel->body);
    weft_call_texts called = weft_emit_calls(arena, calls, target, "");
    weft_text prelude = {.arena = arena};
    weft_text_add(&prelude, called.opening);
    switch (target->dialect) {
    case WEFT_DIALECT_C:
        write_cpu_kernel(&w, kernel, called.is_cxx ? "WEFT_LINKAGE " : "", "kernel");
        break;
    case WEFT_DIALECT_CUDA: write_cuda_kernel(&w, kernel); break;
    case WEFT_DIALECT_OPENCL:
        write_opencl_features(&prelude, target);
        write_opencl_kernel(&w, kernel, calls.count);
        break;
    }
    return (weft_source){
        weft_format(arena, "%s%s%s", called.sources, called.wrappers, w.text.bytes),
        weft_text_string(&prelude), called.library,
        .mentions = weft_format(arena, "%s%s%s", called.library, called.wrappers, w.text.bytes)};
}

const char *weft_source_unit(weft_arena *arena, weft_source *source)
{
    if (source->unit)
        return source->unit;
    weft_text unit = {.arena = arena};
    weft_text_add(&unit, source->opening);
    weft_packet_source_for(&unit, source->mentions);
    weft_text_print(&unit, "%s" WEFT_KERNEL_FOLLOWS "%s", source->library, source->kernel);
    return source->unit = unit.bytes;
}
