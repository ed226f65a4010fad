/* What the process holds of the operating system's. */
#ifndef WEFT_TESTS_API_HOLDINGS_H
#define WEFT_TESTS_API_HOLDINGS_H

#include "support.h"

#include <glob.h>

static inline long open_descriptors(void)
{
    glob_t found;
    assert_int_equal(glob("/proc/self/fd/*", 0, NULL, &found), 0);
    long count = (long)found.gl_pathc;
    globfree(&found);
    return count;
}

static inline int count_mappings(const char *permissions, const char *name)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    int count = 0;
    for (char line[512]; fgets(line, sizeof line, maps);)
        count += strstr(line, permissions) && strstr(line, name);
    fclose(maps);
    return count;
}

static inline int loaded_kernels(void)
{
    return count_mappings("r-xp", "weft-kernel");
}

#endif
