/* Builds and runs the checker on pasted packet source, for each compiler and instruction set.
 *
 * Each pair takes a few lane counts, which between them cover packets that fill a register, fall
 * short of one and exceed one. WEFT_TEST_FULL=1 takes every count, and many more operands. An
 * argument such as "clang avx2*" picks pairs by name. */
#include "packet/generate.h"
#include "packet/packet.h"
#include "testing.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct toolchain {
    const char *name, *instruction_set, *compiler, *emulator;
    int lane_counts; /* their sum */
} toolchain;

static const toolchain toolchains[] = {
#if defined(__x86_64__)
    {"gcc sse2", "sse2", "gcc", "qemu-x86_64 -cpu Nehalem", 4},
    {"gcc avx2", "avx2", "gcc", "", 8},
    {"gcc avx512", "avx512", "gcc", "", 1 | 16},
    {"gcc neon", "neon", "aarch64-linux-gnu-gcc -static", "qemu-aarch64", 4},
    {"clang sse2", "sse2", "clang", "", 2},
    {"clang avx2", "avx2", "clang", "", 4},
    {"clang avx512", "avx512", "clang", "", 8},
    {"clang neon", "neon", "clang --target=aarch64-linux-gnu -static", "qemu-aarch64", 2},
#elif defined(__aarch64__)
    {"gcc neon", "neon", "gcc", "", 1 | 2 | 4 | 16},
    {"clang neon", "neon", "clang", "", 1 | 2 | 4 | 16},
#endif
    {"gcc scalar", "scalar", "gcc", "", 1},
};
enum { TOOLCHAIN_COUNT = sizeof toolchains / sizeof *toolchains };

static weft_arena arena;

static bool succeeds(const char *command)
{
    return system(command) == 0;
}

static void skip_unless(bool condition, const char *lack)
{
    if (condition)
        return;
    print_message("skipped: %s\n", lack);
    skip();
}

/* Whether the toolchain can build and run any program at all. */
static bool is_installed(const toolchain *t)
{
    return succeeds(weft_format(&arena,
                                "(echo 'int main(void) { return 0; }' | %s -x c - -o probe && "
                                "%s ./probe) 2> /dev/null",
                                t->compiler, t->emulator));
}

static bool builds_and_passes(const toolchain *t, const char *inputs, int argument)
{
    weft_text command = {.arena = &arena};
    weft_text_print(&command, "%s -O2 -Wall -Wextra -Werror -Wno-unused-parameter", t->compiler);
    const weft_packet_traits *traits = weft_packet_traits_named(t->instruction_set);
    for (const char *const *flag = traits->flags; *flag; flag++)
        weft_text_print(&command, " %s", *flag);
    weft_text_print(&command, " -I'" ROOT "/tests' %s -lm -o check && %s ./check %d", inputs,
                    t->emulator, argument);
    return succeeds(command.bytes);
}

static void check_lanes(const toolchain *t, int lanes, int elements)
{
    FILE *file = fopen("cases.c", "w");
    assert_non_null(file);
    /* A processor that the templates do not know takes their portable branches. */
    if (!strcmp(t->instruction_set, "scalar"))
        assert_true(fputs("#undef __x86_64__\n#undef __aarch64__\n", file) >= 0);
    assert_true(fputs(generate_cases(&arena, lanes, false), file) >= 0);
    assert_int_equal(fclose(file), 0);
    print_message("%d lanes: ", lanes);
    assert_true(builds_and_passes(t, "cases.c checker.o", elements));
}

static void agrees_with_the_reference(void **state)
{
    const toolchain *t = *state;
    bool is_full = getenv("WEFT_TEST_FULL");
    int vector_bytes = weft_packet_traits_named(t->instruction_set)->vector_bytes;
    skip_unless(vector_bytes <= 16 || vector_bytes <= weft_packet_traits_of_host()->vector_bytes,
                "this processor lacks the instruction set");
    skip_unless(is_installed(t), weft_format(&arena, "needs %s %s", t->compiler, t->emulator));
    assert_true(succeeds(weft_format(&arena,
                                     "R='" ROOT "'; %s -O1 -ffp-contract=off -D_GNU_SOURCE "
                                     "-I\"$R/include\" -I\"$R/src\" -I\"$R/tests\" -r -nostdlib "
                                     "\"$R/tests/packet/check.c\" \"$R/tests/packet/operands.c\" "
                                     "\"$R/tests/packet/reference.c\" \"$R/src/base/type.c\" "
                                     "-o checker.o",
                                     t->compiler)));
    assert_true(builds_and_passes(t, "'" ROOT "/tests/packet/unfused.c'", 0));
    for (int lanes = 1; lanes <= 64; lanes *= 2)
        if (is_full || t->lane_counts & lanes)
            check_lanes(t, lanes, (is_full ? 4096 : 512) / (*t->emulator ? 4 : 1));
}

TEST(one_lane_compiles_under_nvrtc)
{
    void *library = dlopen(NVRTC_LIBRARY, RTLD_NOW);
    skip_unless(library, "needs NVRTC");
    int (*create)(void **, const char *, const char *, int, void *, void *) =
        dlsym(library, "nvrtcCreateProgram");
    int (*compile)(void *, int, const char *const *) = dlsym(library, "nvrtcCompileProgram");
    int (*log_size)(void *, size_t *) = dlsym(library, "nvrtcGetProgramLogSize");
    int (*read_log)(void *, char *) = dlsym(library, "nvrtcGetProgramLog");
    int (*destroy)(void **) = dlsym(library, "nvrtcDestroyProgram");

    const char *const *flags = weft_packet_traits_named("cuda")->flags;
    int flag_count = 0;
    while (flags[flag_count])
        flag_count++;
    void *program;
    size_t size;
    assert_int_equal(create(&program, generate_cases(&arena, 1, true), "cases", 0, NULL, NULL), 0);
    int status = compile(program, flag_count, flags);
    assert_int_equal(log_size(program, &size), 0);
    char *log = WEFT_ALLOCATE(&arena, char, size + 1);
    assert_int_equal(read_log(program, log), 0);
    assert_int_equal(destroy(&program), 0);
    assert_string_equal(log, "");
    assert_int_equal(status, 0);
}

int main(int count, char **arguments)
{
    struct CMUnitTest tests[TOOLCHAIN_COUNT + 1] = {
        cmocka_unit_test(one_lane_compiles_under_nvrtc)};
    for (int i = 0; i < TOOLCHAIN_COUNT; i++)
        tests[i + 1] = (struct CMUnitTest){.name = toolchains[i].name,
                                           .test_func = agrees_with_the_reference,
                                           .initial_state = (void *)&toolchains[i]};
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_arena_release(&arena);
    return failures;
}
