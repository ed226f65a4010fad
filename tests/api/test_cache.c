/* The C compiler and the kernel cache, and each way in which they can let a run down. */
#define DEVICE "cpu:jit"
#include "compiler_folder.h"
#include "holdings.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static char first_match[256];

static long count_matches(const char *pattern)
{
    glob_t found = {0};
    long count = glob(pattern, 0, NULL, &found) ? 0 : (long)found.gl_pathc;
    snprintf(first_match, sizeof first_match, "%s", count ? found.gl_pathv[0] : "");
    globfree(&found);
    return count;
}

/* Runs a program on x = 3. A wrong result counts as a fault. */
static weft_status expect(const char *program, double s, float expected)
{
    _Alignas(64) float x = 3;
    weft_tensor *t = weft_wrap(context, &x, WEFT_F32, 0, NULL, NULL);
    weft_status status = weft_eval(
        context, program, WEFT_ARGS(WEFT_IN("x", t), WEFT_REAL("s", s), WEFT_OUT(NULL, t)));
    weft_tensor_release(t);
    return status || x == expected ? status : WEFT_ERROR_INTERNAL;
}

static weft_status run(void)
{
    return expect("x * s", 2, 6);
}

static bool runs(void)
{
    return !run();
}

TEST(a_hundred_scalars_take_one_compilation)
{
    for (int s = 0; s < 100; s++)
        assert_ok(expect("x * s", s, (float)(3 * s)));
    assert_ok(expect("x * s  # another text for the same kernel", 2, 6));
    assert_int_equal(compilations(), 1);
    assert_int_equal(count_matches("-*/*"), 0);
}

TEST(the_disk_serves_a_new_context_until_it_is_cleared)
{
    assert_ok(run());
    reopen();
    assert_ok(run());
    assert_int_equal(compilations(), 1);
    assert_contains(keep_text(weft_cache_describe(context)), "deep/cache\nentries: 1\n");

    close(creat("deep/cache/notes.kernel", S_IRUSR));
    assert_ok(weft_cache_clear(context));
    assert_int_equal(count_matches("deep/cache/*"), 1);
    assert_string_equal(first_match, "deep/cache/notes.kernel");
    reopen();
    assert_ok(run());
    assert_int_equal(compilations(), 2);
}

TEST(another_compiler_or_instruction_set_has_its_own_entries)
{
    assert_ok(run());
    write_compiler("exec  cc \"$@\"");
    reopen();
    assert_ok(run());
    assert_int_equal(compilations(), 2);

    const char *chosen = getenv("WEFT_ISA");
    if (chosen)
        skip_because("WEFT_ISA is set");
    setenv("WEFT_ISA", "scalar", 1);
    reopen();
    weft_status status = run();
    setenv("WEFT_ISA", "mmx", 1);
    reopen();
    unsetenv("WEFT_ISA");
    assert_int_equal(status, WEFT_OK);
    assert_int_equal(compilations(), 3);
    assert_refused(run(), "WEFT_ISA is \"mmx\"");
}

static void *run_on_thread(void *status)
{
    *(weft_status *)status = run();
    return NULL;
}

TEST(threads_that_want_one_kernel_compile_it_once)
{
    pthread_t threads[8];
    weft_status statuses[8];
    for (int k = 0; k < 8; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, run_on_thread, &statuses[k]), 0);
    for (int k = 0; k < 8; k++) {
        pthread_join(threads[k], NULL);
        assert_int_equal(statuses[k], WEFT_OK);
    }
    assert_int_equal(compilations(), 1);
}

/* This compiler starts its work only once a second one has been started. */
static void require_company(void)
{
    write_compiler("until grep -q '\\.\\.' runs; do sleep 0.01; done\nexec cc \"$@\"");
    setenv("WEFT_CC_TIMEOUT", "60", 1);
    reopen();
}

TEST(a_programs_kernels_compile_at_the_same_time)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) || CPU_COUNT(&cores) < 2)
        skip_because("there is only one core");
    require_company();
    assert_ok(expect("sum(flip(materialize(x * arange(100, dtype=float32))))", 0, 3 * 4950));
    assert_true(compilations() >= 2);
}

TEST(a_child_does_not_wait_for_its_parents_compilation)
{
    require_company();
    pthread_t thread;
    weft_status status;
    assert_int_equal(pthread_create(&thread, NULL, run_on_thread, &status), 0);
    while (!compilations())
        usleep(1000);
    assert_true(child_passes(start_child(runs)));
    pthread_join(thread, NULL);
    assert_int_equal(status, WEFT_OK);
}

TEST(many_processes_fill_one_cache)
{
    pid_t children[64];
    for (int k = 0; k < LENGTH(children); k++)
        children[k] = start_child(runs);
    for (int k = 0; k < LENGTH(children); k++)
        assert_true(child_passes(children[k]));
    assert_int_equal(count_matches("deep/cache/*"), 1);
    long before = compilations();
    assert_ok(run());
    assert_int_equal(compilations(), before);
}

static void flip_byte(const char *path, long at)
{
    int file = open(path, O_RDWR);
    char byte = 0;
    assert_int_equal(pread(file, &byte, 1, at), 1);
    assert_int_equal(pwrite(file, &(char){(char)~byte}, 1, at), 1);
    close(file);
}

TEST(a_damaged_entry_is_replaced)
{
    assert_ok(run());
    count_matches("deep/cache/*");
    long size = size_of(first_match), places[] = {0, 20, size / 2, size - 1};
    for (int k = 0; k < 2 * LENGTH(places); k++) {
        if (k % 2)
            flip_byte(first_match, places[k / 2]);
        else
            assert_int_equal(truncate(first_match, places[k / 2]), 0);
        reopen();
        assert_ok(run());
        assert_int_equal(compilations(), k + 2);
    }
}

TEST(an_entry_under_another_kernels_name_is_not_used)
{
    assert_ok(expect("x + s", 2, 5));
    count_matches("deep/cache/*");
    assert_int_equal(rename(first_match, "sum"), 0);
    assert_ok(run());
    count_matches("deep/cache/*");
    assert_int_equal(rename("sum", first_match), 0);
    reopen();
    assert_ok(run());
}

TEST(code_that_others_could_write_is_not_loaded)
{
    assert_ok(run());
    count_matches("deep/cache/*");
    chmod(first_match, 0666);
    reopen();
    assert_ok(run());
    assert_int_equal(compilations(), 2);
    chmod("deep/cache", 0777);
    reopen();
    assert_ok(run());
    assert_int_equal(compilations(), 3);
    assert_contains(keep_text(weft_cache_describe(context)), "not in use: another user");
}

/* So the folder may be on a mount that allows no code to run. */
TEST(no_code_is_mapped_from_the_cache_folder)
{
    for (int pass = 0; pass < 2; pass++) {
        reopen();
        assert_ok(run());
        assert_int_equal(loaded_kernels(), 1);
        assert_int_equal(count_mappings("", "deep/cache"), 0);
    }
    assert_int_equal(compilations(), 1);
}

TEST(a_run_needs_no_cache_folder)
{
    mkdir("locked", S_IRUSR | S_IXUSR);
    static const char *const folders[] = {"locked", "my cc/cache"};
    for (int k = 0; k < LENGTH(folders); k++) {
        setenv("WEFT_CACHE_DIR", folders[k], 1);
        reopen();
        assert_ok(run());
    }
    assert_contains(keep_text(weft_cache_describe(context)), "not in use: Not a directory");
}

static bool says_that_it_cannot_write(void)
{
    signal(SIGXFSZ, SIG_IGN);
    return !setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, 16}) && run() == WEFT_ERROR_SYSTEM &&
           strstr(weft_error(context), "File too large");
}

TEST(a_full_disk_is_named)
{
    assert_true(child_passes(start_child(says_that_it_cannot_write)));
    assert_int_equal(count_matches("-*/*"), 0);
    assert_ok(run());
}

TEST(the_cache_drops_its_oldest_entries)
{
    assert_ok(run());
    const char *old = "deep/cache/0123456789abcdef.kernel";
    close(creat(old, S_IRUSR | S_IWUSR));
    assert_int_equal(truncate(old, 1000000), 0);
    assert_int_equal(utimensat(AT_FDCWD, old, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    setenv("WEFT_CACHE_MB", "1", 1);
    reopen();
    assert_ok(expect("x + s", 2, 5));
    assert_int_equal(size_of(old), 0);
    assert_int_equal(count_matches("deep/cache/*"), 2);
}

TEST(a_missing_compiler_is_named)
{
    setenv("WEFT_CC", "no-such-compiler -O3", 1);
    reopen();
    assert_fails(run(), WEFT_ERROR_COMPILER, "WEFT_CC is \"no-such-compiler -O3\"");
    assert_contains(keep_text(weft_devices_describe()), "unavailable: no C compiler");
    setenv("WEFT_CC", "env cc", 1);
    reopen();
    assert_ok(run());
}

static const char half_a_job[] = "cc \"$@\"; for output; do :; done; truncate -s 2000 \"$output\"";

TEST(a_failed_compilation_is_explained_and_forgotten)
{
    static const char *const faults[][2] = {
        {"echo broken >&2; exit 127", "exited with status 127:\nbroken"},
        {"kill -9 $$", "was killed by signal 9"},
        {"exit 0", "left no shared object"},
        {half_a_job, "left no shared object"}};
    for (int k = 0; k < LENGTH(faults); k++) {
        write_compiler(faults[k][0]);
        assert_fails(run(), WEFT_ERROR_COMPILER, faults[k][1]);
    }
    assert_int_equal(count_matches("deep/cache/*") + count_matches("-*/*"), 0);
    write_compiler(compile);
    assert_ok(run());
}

TEST(a_hung_compiler_is_stopped)
{
    write_compiler("sleep 100");
    setenv("WEFT_CC_TIMEOUT", "1", 1);
    reopen();
    assert_fails(run(), WEFT_ERROR_COMPILER, "was stopped after 1 s");
}

TEST(a_process_killed_while_compiling_harms_no_other)
{
    write_compiler("[ -e killed ] && exec cc \"$@\"\ntouch killed; kill -9 $PPID");
    assert_false(child_passes(start_child(runs)));
    assert_ok(run());
}

static void reap(__attribute__((unused)) int signal)
{
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

static bool compiles_without_exit_statuses(void)
{
    signal(SIGCHLD, reap);
    bool passes = runs();
    signal(SIGCHLD, SIG_IGN);
    passes &= !expect("x + s", 2, 5);
    write_compiler(half_a_job);
    return passes && expect("x - s", 2, 1) == WEFT_ERROR_COMPILER;
}

TEST(the_host_may_handle_or_ignore_its_children)
{
    assert_true(child_passes(start_child(compiles_without_exit_statuses)));
}

TEST(kernels_hold_no_descriptors_and_go_with_their_context)
{
    long descriptors = open_descriptors();
    assert_ok(run());
    assert_ok(expect("x + s", 2, 5));
    assert_int_equal(loaded_kernels(), 2);
    assert_int_equal(open_descriptors(), descriptors);
    reopen();
    assert_int_equal(loaded_kernels(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CACHE_TEST(a_hundred_scalars_take_one_compilation),
        CACHE_TEST(the_disk_serves_a_new_context_until_it_is_cleared),
        CACHE_TEST(another_compiler_or_instruction_set_has_its_own_entries),
        CACHE_TEST(threads_that_want_one_kernel_compile_it_once),
        CACHE_TEST(a_programs_kernels_compile_at_the_same_time),
        CACHE_TEST(a_child_does_not_wait_for_its_parents_compilation),
        CACHE_TEST(many_processes_fill_one_cache),
        CACHE_TEST(a_damaged_entry_is_replaced),
        CACHE_TEST(an_entry_under_another_kernels_name_is_not_used),
        CACHE_TEST(code_that_others_could_write_is_not_loaded),
        CACHE_TEST(no_code_is_mapped_from_the_cache_folder),
        CACHE_TEST(a_run_needs_no_cache_folder),
        CACHE_TEST(a_full_disk_is_named),
        CACHE_TEST(the_cache_drops_its_oldest_entries),
        CACHE_TEST(a_missing_compiler_is_named),
        CACHE_TEST(a_failed_compilation_is_explained_and_forgotten),
        CACHE_TEST(a_hung_compiler_is_stopped),
        CACHE_TEST(a_process_killed_while_compiling_harms_no_other),
        CACHE_TEST(the_host_may_handle_or_ignore_its_children),
        CACHE_TEST(kernels_hold_no_descriptors_and_go_with_their_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
