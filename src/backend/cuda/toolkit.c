/* The loader's path comes first, then a toolkit's usual folders, then Python's packages. */
#include "backend/cuda/toolkit.h"

#include <glob.h>
#include <stdio.h>

#include "base/integer.h"
#include "runtime/file.h"
#include "runtime/process.h"

enum { NEWEST_MAJOR = 13 };

typedef struct search {
    bool (*accept)(void *data, const char *path);
    void *data;
    char file[64];
} search;

static bool try_below(const search *s, const char *root)
{
    static const char *const folders[] = {"lib64", "lib",
                                          "lib/python3*/site-packages/nvidia/*/lib"};
    bool is_found = false;
    for (int k = 0; root && !is_found && k < WEFT_LENGTH(folders); k++) {
        char pattern[PATH_MAX];
        glob_t found = {0};
        if (weft_path_format(pattern, "%s/%s/%s", root, folders[k], s->file) &&
            !glob(pattern, 0, NULL, &found))
            is_found = s->accept(s->data, found.gl_pathv[0]);
        globfree(&found);
    }
    return is_found;
}

int weft_toolkit_newest(int driver_version)
{
    return driver_version ? driver_version / 1000 : NEWEST_MAJOR;
}

bool weft_toolkit_find(const char *name, int driver_version,
                       bool (*accept)(void *data, const char *path), void *data)
{
    const char *roots[] = {weft_setting("CUDA_HOME"), weft_setting("CUDA_PATH"), "/usr/local/cuda",
                           weft_setting("VIRTUAL_ENV"), weft_setting("CONDA_PREFIX")};
    search s = {accept, .data = data};
    bool is_found = false;
    int newest = weft_toolkit_newest(driver_version);
    for (int major = newest; !is_found && major >= weft_least(newest, WEFT_OLDEST_TOOLKIT);
         major--) {
        snprintf(s.file, sizeof s.file, "lib%s.so.%d", name, major);
        is_found = accept(data, s.file);
        for (int k = 0; !is_found && k < WEFT_LENGTH(roots); k++)
            is_found = try_below(&s, roots[k]);
    }
    return is_found;
}
