/* Handing checked bytes to the dynamic loader. The cache's own files are never mapped, so they may
 * change, vanish or lie on a noexec mount. */
#include "backend/cpu/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/file.h"
#include "runtime/memory.h"
#include "runtime/process.h"

bool weft_module_is_whole(const weft_blob *blob)
{
    ElfW(Ehdr) head;
    if (blob->size < sizeof head)
        return false;
    memcpy(&head, blob->bytes, sizeof head);
    return !memcmp(head.e_ident, ELFMAG, SELFMAG) && head.e_shoff <= blob->size &&
           (size_t)head.e_shnum * head.e_shentsize <= blob->size - head.e_shoff;
}

/* The loader takes a path that it has seen for the library that it loaded then, and descriptors'
 * numbers come round again. So the path spells the file's inode number in separators, with "/."
 * for a one and "//" for a zero. It avoids "self", which a debugger would take for itself. */
static bool name_descriptor(int file, char path[PATH_MAX])
{
    struct stat facts;
    char process[32] = "", separators[2 * 64 + 1] = "";
    if (fstat(file, &facts) || readlink("/proc/self", process, sizeof process - 1) < 0)
        return false;
    char *end = separators;
    for (uint64_t bits = facts.st_ino; bits; bits >>= 1)
        end = stpcpy(end, bits & 1 ? "/." : "//");
    return weft_path_format(path, "/proc/%s/fd%s/%d", process, separators, file);
}

static void *open_from_memory(const weft_blob *blob)
{
    int file = memfd_create("weft-kernel", MFD_CLOEXEC);
    if (file < 0)
        return NULL;
    char path[PATH_MAX];
    bool is_ready = weft_file_write(file, blob->bytes, blob->size) && name_descriptor(file, path);
    void *library = is_ready ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    close(file);
    return library;
}

/* For systems with no /proc, or that run no code from memory. The module's address makes the path
 * differ from that of every other loaded kernel. */
static void open_from_file(const weft_blob *blob, weft_module *module, weft_failure *failure)
{
    char folder[PATH_MAX], path[PATH_MAX];
    if (!weft_temporary_folder_make(folder)) {
        weft_fail(failure, WEFT_ERROR_SYSTEM, "cannot load a kernel: %s", strerror(errno));
        return;
    }
    int file = weft_path_format(path, "%s/%p.so", folder, (void *)module)
                   ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU)
                   : -1;
    bool is_written = file >= 0 && weft_file_write(file, blob->bytes, blob->size);
    module->library = is_written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!module->library)
        weft_fail(failure, WEFT_ERROR_SYSTEM, "cannot load a kernel: %s",
                  is_written ? dlerror() : strerror(errno));
    if (file >= 0)
        close(file);
    weft_temporary_folder_remove(folder);
}

weft_status weft_module_load(const weft_blob *blob, weft_module **module, weft_failure *failure)
{
    weft_module *made = malloc(sizeof *made);
    if (!made)
        return weft_out_of_memory(failure);
    weft_forks_delay();
    made->library = open_from_memory(blob);
    if (!made->library)
        open_from_file(blob, made, failure);
    weft_forks_allow();
    if (!made->library) {
        free(made);
        return failure->status;
    }
    made->entry = (weft_cpu_entry *)dlsym(made->library, "kernel");
    if (!made->entry) {
        weft_module_unload(made);
        return weft_fail(failure, WEFT_ERROR_COMPILER, "the C compiler's output has no kernel");
    }
    *module = made;
    return WEFT_OK;
}

void weft_module_unload(weft_module *module)
{
    weft_forks_delay();
    dlclose(module->library);
    weft_forks_allow();
    free(module);
}
