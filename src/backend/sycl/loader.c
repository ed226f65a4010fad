/* Loading the plug-in from beside the file that holds this code, and checking its version. */
#include "backend/sycl/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "runtime/file.h"
#include "runtime/library.h"
#include "runtime/process.h"

static const char file_name[] = "libweft-sycl.so";
static const char remedy[] = "build it with `make sycl` in Weft's source, which installs DPC++";

/* The shared library's folder, or that of the program which links the static one. */
static bool find_own_folder(char folder[PATH_MAX])
{
    Dl_info info;
    struct link_map *own;
    if (!dladdr1(file_name, &info, (void **)&own, RTLD_DL_LINKMAP) ||
        !realpath(*own->l_name ? own->l_name : "/proc/self/exe", folder))
        return false;
    *strrchr(folder, '/') = 0;
    return true;
}

/* The second place serves an installed command. */
static bool find_beside(char path[PATH_MAX])
{
    static const char *const places[] = {".", WEFT_LIB_FROM_BIN};
    char folder[PATH_MAX];
    if (!find_own_folder(folder))
        return false;
    for (int k = 0; k < WEFT_LENGTH(places); k++)
        if (weft_path_format(path, "%s/%s/%s", folder, places[k], file_name) && !access(path, F_OK))
            return true;
    return false;
}

/* The dynamic loader would end the process on such a file. A library's section table comes last. */
static bool is_cut_short(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    ElfW(Ehdr) header;
    bool is_short = fread(&header, sizeof header, 1, file) && !memcmp(&header, ELFMAG, SELFMAG) &&
                    !fseek(file, 0, SEEK_END) && (size_t)ftell(file) < header.e_shoff;
    fclose(file);
    return is_short;
}

weft_status weft_sycl_load(weft_sycl_library *library, weft_failure *failure)
{
    char beside[PATH_MAX];
    const char *path = weft_setting("WEFT_SYCL_PLUGIN");
    if (!path)
        path = find_beside(beside) ? beside : file_name;
    if (is_cut_short(path))
        return weft_fail(failure, WEFT_ERROR_DEVICE, "the SYCL plug-in %s is cut short; %s", path,
                         remedy);
    /* The plug-in brings an OpenCL loader of its own, which must not take the system's name. */
    weft_library_open("libOpenCL.so.1");
    library->handle = weft_library_open(path);
    if (!library->handle)
        return weft_fail(failure, WEFT_ERROR_DEVICE, "%s (%s); %s",
                         path == file_name ? "no SYCL plug-in" : "cannot load the SYCL plug-in",
                         dlerror(), remedy);
    library->calls = dlsym(library->handle, WEFT_SYCL_TABLE);
    if (!library->calls)
        return weft_fail(failure, WEFT_ERROR_DEVICE, "%s is not Weft's SYCL plug-in; %s", path,
                         remedy);
    if (strcmp(library->calls->interface, WEFT_SYCL_INTERFACE) != 0)
        return weft_fail(failure, WEFT_ERROR_DEVICE,
                         "the SYCL plug-in %s has the interface %s, but this Weft needs %s; %s",
                         path, library->calls->interface, WEFT_SYCL_INTERFACE, remedy);
    return WEFT_OK;
}
