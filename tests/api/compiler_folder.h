/* Tests that each work in a folder of their own, on the device DEVICE, with a script as the
 * compiler that counts its runs. */
#ifndef WEFT_TESTS_API_COMPILER_FOLDER_H
#define WEFT_TESTS_API_COMPILER_FOLDER_H

#include "support.h"

#include <ftw.h>
#include <sys/stat.h>

static const char compile[] = "exec cc \"$@\"";
static const char odd_name[] = "-it's \"$tmp\" \xc3\xa9";
static char folder[64];

static inline void write_compiler(const char *commands)
{
    FILE *script = fopen("my cc", "w");
    assert_non_null(script);
    fprintf(script, "#!/bin/sh\nprintf . >> runs\n%s\n", commands);
    fclose(script);
    chmod("my cc", S_IRWXU);
}

/* A fresh context has nothing in memory, and reads the environment again. */
static inline void reopen(void)
{
    close_context(NULL);
    context = weft_open(DEVICE);
}

static inline int enter_folder(__attribute__((unused)) void **state)
{
    snprintf(folder, sizeof folder, "/tmp/weft-test-XXXXXX");
    if (!mkdtemp(folder) || chdir(folder) || mkdir(odd_name, S_IRWXU))
        return 1;
    setenv("TMPDIR", odd_name, 1);
    setenv("WEFT_CACHE_DIR", "deep/cache", 1);
    setenv("WEFT_CC", "./my cc", 1);
    unsetenv("WEFT_CACHE_MB");
    unsetenv("WEFT_CC_TIMEOUT");
    write_compiler(compile);
    reopen();
    return 0;
}

static inline int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static inline int leave_folder(void **state)
{
    close_context(state);
    return chdir("/") || nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

#define CACHE_TEST(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

static inline long size_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) ? 0 : facts.st_size;
}

static inline long compilations(void)
{
    return size_of("runs");
}

#endif
