/* Writing, building and running the evaluator. */
#include "math/evaluator.h"

#include "math/program.h"
#include "packet/packet.h"
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_LANES = 64 };

const char *math_source(weft_arena *arena, int bytes, const char *qualifier)
{
    weft_text loops = {.arena = arena}, source = {.arena = arena};
    EACH_FUNCTION (f)
        for (weft_type type = WEFT_F32; type <= WEFT_F64; type++) {
            const char *name = weft_ops[f->op].name, *tag = weft_types[type].tag;
            int lanes = bytes ? bytes / weft_types[type].size : 1;
            const char *packet = weft_format(arena, "%sx%d", tag, lanes);
            const char *second =
                weft_ops[f->op].arity == 2 ? weft_format(arena, ", load_%s(y + i)", packet) : "";
            weft_text_print(&loops,
                            "%s void apply_%s_%s(%s *x, const %s *y, int count)\n{\n"
                            "    for (int i = 0; i < count; i += %d)\n"
                            "        store_%s(x + i, %s_%s(load_%s(x + i)%s));\n}\n",
                            qualifier, name, tag, tag, tag, lanes, packet, name, packet, packet,
                            second);
        }
    weft_packet_source_for(&source, loops.bytes);
    weft_text_add(&source, loops.bytes);
    return source.bytes;
}

static void write_program(weft_arena *arena, const char *path, int bytes)
{
    weft_text text = {.arena = arena};
    weft_text_add(&text, math_source(arena, bytes, "__attribute__((noinline))"));
    weft_text_add(&text, "void apply(int op, int size, void *x, void *y, int count)\n{\n");
    EACH_FUNCTION (f)
        for (weft_type type = WEFT_F32; type <= WEFT_F64; type++)
            weft_text_print(&text, "    if (op == %d && size == %d) apply_%s_%s(x, y, count);\n",
                            f->op, weft_types[type].size, weft_ops[f->op].name,
                            weft_types[type].tag);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fprintf(file, "%s}\n", text.bytes) > 0);
    assert_int_equal(fclose(file), 0);
}

const char *build_evaluator(weft_arena *arena, const evaluator *e)
{
    const weft_packet_traits *host = weft_packet_traits_of_host();
    const weft_packet_traits *target =
        e->instruction_set ? weft_packet_traits_named(e->instruction_set) : host;
    if (target->vector_bytes > host->vector_bytes)
        return weft_format(arena, "a processor with %s", target->name);
    if (system(weft_format(arena, "(%s --version && %s --version) > /dev/null 2>&1", e->compiler,
                           *e->emulator ? e->emulator : "true")))
        return weft_format(arena, "%s %s", e->compiler, e->emulator);

    write_program(arena, weft_format(arena, "%s.c", e->name),
                  e->bytes < 0 ? target->vector_bytes : e->bytes);
    weft_text command = {.arena = arena};
    weft_text_print(&command, "%s -O2 -Wall -Wextra -Werror -Wno-unused-parameter", e->compiler);
    for (const char *const *flag = target->flags; *flag; flag++)
        weft_text_print(&command, " %s", *flag);
    weft_text_print(&command, " -I'" TESTS "' '" TESTS "/math/program.c' '%s.c' -o '%s'", e->name,
                    e->name);
    assert_int_equal(system(command.bytes), 0);
    return NULL;
}

static void put(void *elements, size_t i, double value, weft_type type)
{
    if (type == WEFT_F32)
        ((float *)elements)[i] = (float)value;
    else
        ((double *)elements)[i] = value;
}

static void run(const char *command, void *output, size_t bytes)
{
    FILE *pipe = popen(command, "r");
    assert_non_null(pipe);
    assert_int_equal(fread(output, 1, bytes, pipe), bytes);
    assert_int_equal(pclose(pipe), 0);
}

arguments suspects_among_f32(weft_arena *arena, const evaluator *e, weft_op op, int reach)
{
    float suspects[SUSPECT_COUNT];
    run(weft_format(arena, "%s './%s' %d %d", e->emulator, e->name, op, reach), suspects,
        sizeof suspects);
    arguments a = new_arguments(arena, WEFT_F32, SUSPECT_COUNT);
    for (int i = 0; i < a.count; i++)
        a.x[i] = suspects[i];
    return a;
}

double *evaluate(weft_arena *arena, const evaluator *e, weft_op op, arguments a)
{
    size_t size = weft_types[a.type].size, count = (size_t)a.count;
    size_t padded = (count + MOST_LANES - 1) / MOST_LANES * MOST_LANES;
    void *elements = weft_allocate(arena, 2 * padded, size);
    for (size_t i = 0; i < count; i++) {
        put(elements, i, a.x[i], a.type);
        put(elements, padded + i, a.y[i], a.type);
    }
    FILE *input = tmpfile();
    assert_non_null(input);
    assert_int_equal(fwrite(elements, size, 2 * padded, input), 2 * padded);
    assert_int_equal(fseek(input, 0, SEEK_SET), 0);
    run(weft_format(arena, "%s './%s' %d %zu %zu < /dev/fd/%d", e->emulator, e->name, op, size,
                    padded, fileno(input)),
        elements, size * padded);
    assert_int_equal(fclose(input), 0);

    double *results = WEFT_ALLOCATE(arena, double, count);
    for (size_t i = 0; i < count; i++)
        results[i] = a.type == WEFT_F32 ? ((float *)elements)[i] : ((double *)elements)[i];
    return results;
}
