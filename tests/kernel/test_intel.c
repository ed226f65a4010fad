/* Options and tiles reach the machine code for an Intel GPU. Nothing here runs on one. */
#include "kernel/support.h"

#include <glob.h>

#include "runtime/file.h"

/* Where the compiler leaves its assembly, and Weft its cache. */
static char folder[PATH_MAX];

/* The assembly of the kernel, which must be new to the cache. */
static const char *assembly(void)
{
    static char text[1 << 20];
    assert_ok(weft_kernel_finish(k));
    char pattern[PATH_MAX];
    glob_t found;
    assert_true(weft_path_format(pattern, "%s/*.asm", folder));
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    FILE *file = fopen(found.gl_pathv[0], "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    unlink(found.gl_pathv[0]);
    globfree(&found);
    return text;
}

static void the_simd_width_and_the_register_mode_are_kept(void **state)
{
    (void)state;
    switch_target("pvc");
    for (int is_large = 0; is_large < 2; is_large++) {
        use(start_axpy(context));
        weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, is_large ? 16 : 32);
        weft_kernel_set_option(k, WEFT_OPTION_REGISTER_BUDGET, is_large ? 256 : 128);
        build_axpy(k);
        const char *text = assembly();
        assert_contains(text, is_large ? "numGRF=256" : "numGRF=128");
        assert_contains(text, is_large ? "mad (16|M0)" : "mad (32|M0)");
    }
    use(start_axpy(context));
    weft_kernel_set_option(k, WEFT_OPTION_REGISTER_BUDGET, 200);
    assert_refused(weft_kernel_finish(k), "register_budget=200 is impossible on pvc");
    use(start_axpy(context));
    weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, 8);
    assert_refused(weft_kernel_finish(k), "its sub-group sizes are 16, 32");
}

static void tiles_become_dpas(void **state)
{
    (void)state;
    switch_target("pvc");
    for (int turn = 0; turn < 3; turn++) {
        weft_type type = turn ? WEFT_BF16 : WEFT_F16;
        start(type, WEFT_F32);
        weft_kernel_set_option(
            k, turn < 2 ? WEFT_OPTION_REQUIRES_MATRIX_UNITS : WEFT_OPTION_MATRIX_UNITS, turn < 2);
        build_product(type, 64, 8, 16, 16);
        assert_int_equal(occurrences(assembly(), "dpas.8x8") > 0, turn < 2);
    }
}

static void the_tutorial_compiles(void **state)
{
    (void)state;
    switch_target("pvc");
    use(build_row_sums(start_on_matrix(context, "row_sums", "rows")));
    assert_contains(assembly(), "sync.bar");
    use(build_transpose(start_on_matrix(context, "turn", "columns, rows")));
    const char *text = assembly();
    assert_contains(text, "store.slm");
    assert_contains(text, "tutorial.h");
}

int main(void)
{
    char inside[PATH_MAX];
    if (!weft_temporary_folder_make(folder) || !weft_path_format(inside, "%s/", folder))
        return 1;
    setenv("IGC_ShaderDumpEnable", "1", 1);
    setenv("IGC_DumpToCustomDir", inside, 1);
    setenv("WEFT_CACHE_DIR", folder, 1);
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(the_simd_width_and_the_register_mode_are_kept),
        KERNEL_TEST(tiles_become_dpas),
        KERNEL_TEST(the_tutorial_compiles),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_temporary_folder_remove(folder);
    return failures;
}
