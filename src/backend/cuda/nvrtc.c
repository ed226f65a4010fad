/* Finding NVRTC, and compiling one kernel with it. */
#include "backend/cuda/nvrtc.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "backend/cuda/toolkit.h"
#include "base/integer.h"
#include "emit/emit.h"
#include "packet/packet.h"
#include "runtime/file.h"
#include "runtime/library.h"
#include "runtime/memory.h"
#include "runtime/process.h"

/* X(member, symbol, result, parameters...). An int result is 0 for success. */
#define FUNCTIONS(X)                                                                               \
    X(get_version, nvrtcVersion, int, int *major, int *minor)                                      \
    X(error_text, nvrtcGetErrorString, const char *, int result)                                   \
    X(architecture_count, nvrtcGetNumSupportedArchs, int, int *count)                              \
    X(architectures, nvrtcGetSupportedArchs, int, int *numbers)                                    \
    X(create, nvrtcCreateProgram, int, void **program, const char *source, const char *name,       \
      int header_count, const char *const *headers, const char *const *header_names)               \
    X(destroy, nvrtcDestroyProgram, int, void **program)                                           \
    X(compile, nvrtcCompileProgram, int, void *program, int count, const char *const *options)     \
    X(log_size, nvrtcGetProgramLogSize, int, void *program, size_t *size)                          \
    X(log, nvrtcGetProgramLog, int, void *program, char *log)                                      \
    X(cubin_size, nvrtcGetCUBINSize, int, void *program, size_t *size)                             \
    X(cubin, nvrtcGetCUBIN, int, void *program, char *cubin)

enum { MOST_ARCHITECTURES = 128, MOST_OPTIONS = 16 };

enum { HOPPER = 90 }; /* whose wgmma is only in the target sm_90a */

typedef struct nvrtc {
    weft_compiler base;
#define MEMBER(member, symbol, result, ...) result (*member)(__VA_ARGS__);
    FUNCTIONS(MEMBER)
    int architecture, major, minor;
    int option_count;
    const char *options[MOST_OPTIONS];
    char target[16], architecture_option[48], name[32], identity[512];
} nvrtc;

static const weft_import symbols[] = {
#define SYMBOL(member, symbol, ...) {#symbol, offsetof(nvrtc, member)},
    FUNCTIONS(SYMBOL)};

/* Beside the packets' flags for arithmetic. A user's helpers are not marked as the device's, and
 * have designated initialisers. */
static const char *const options[] = {"--disable-warnings", "--ptxas-options=-v",
                                      "--device-as-default-execution-space", "--std=c++20"};

/* ---- Finding it */

/* Loads a library, and keeps it if it will do. If it loads and will not, `failure` says why. */
static bool try_library(nvrtc *n, const char *path, weft_failure *failure)
{
    void *library = weft_library_open(path);
    if (!library || weft_library_bind(library, WEFT_LENGTH(symbols), symbols, n))
        return false;
    int count = 0, numbers[MOST_ARCHITECTURES];
    if (n->get_version(&n->major, &n->minor) || n->architecture_count(&count) || count < 1 ||
        count > MOST_ARCHITECTURES || n->architectures(numbers))
        return false;
    for (int k = 0; k < count; k++)
        if (numbers[k] == n->architecture)
            return true;
    weft_fail(failure, WEFT_ERROR_COMPILER,
              "NVRTC %d.%d does not compile for sm_%d; its targets run from sm_%d to sm_%d",
              n->major, n->minor, n->architecture, numbers[0], numbers[count - 1]);
    return false;
}

typedef struct attempt {
    nvrtc *n;
    weft_failure *failure;
} attempt;

static bool try_path(void *data, const char *path)
{
    const attempt *a = data;
    return try_library(a->n, path, a->failure);
}

static weft_status find(nvrtc *n, int driver_version, weft_failure *failure)
{
    const char *chosen = weft_setting("WEFT_NVRTC");
    if (chosen) {
        weft_fail(failure, WEFT_ERROR_COMPILER,
                  "no NVRTC: WEFT_NVRTC is \"%s\", which does not load as that library", chosen);
        return try_library(n, chosen, failure) ? WEFT_OK : failure->status;
    }
    int newest = weft_toolkit_newest(driver_version);
    weft_fail(failure, WEFT_ERROR_COMPILER,
              "no NVRTC: libnvrtc.so.%d is missing; install the CUDA toolkit or the Python package "
              "nvidia-cuda-nvrtc%s, or set WEFT_NVRTC to the library",
              newest, newest == WEFT_OLDEST_TOOLKIT ? "-cu12" : "");
    if (weft_toolkit_find("nvrtc", driver_version, try_path, &(attempt){n, failure}))
        return WEFT_OK;
    return failure->status;
}

/* NVRTC asks the loader for its built-ins by name, which fails outside the loader's own path unless
 * they are loaded already. Returns the library's size, which tells patch releases apart. */
static int64_t load_builtins(const nvrtc *n)
{
    Dl_info library;
    struct stat facts;
    if (!dladdr((void *)n->compile, &library) || stat(library.dli_fname, &facts))
        return 0;
    const char *slash = strrchr(library.dli_fname, '/');
    char path[PATH_MAX];
    if (slash &&
        weft_path_format(path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - library.dli_fname),
                         library.dli_fname, n->major, n->minor))
        weft_library_open(path);
    return facts.st_size;
}

static void configure(nvrtc *n)
{
    snprintf(n->name, sizeof n->name, "NVRTC %d.%d", n->major, n->minor);
    snprintf(n->target, sizeof n->target, "sm_%d", n->architecture);
    snprintf(n->architecture_option, sizeof n->architecture_option, "--gpu-architecture=%s%s",
             n->target, n->architecture == HOPPER ? "a" : "");
    n->options[n->option_count++] = n->architecture_option;
    for (const char *const *flag = weft_packet_traits_named("cuda")->flags; *flag; flag++)
        n->options[n->option_count++] = *flag;
    for (int k = 0; k < WEFT_LENGTH(options); k++)
        n->options[n->option_count++] = options[k];
    /* NVRTC's own cache, since 12.9, would start the driver, and drop the log on a hit. */
    if (n->major * 100 + n->minor >= 1209)
        n->options[n->option_count++] = "--no-cache";

    char *end = n->identity + snprintf(n->identity, sizeof n->identity, "%s of %jd bytes\n",
                                       n->name, (intmax_t)load_builtins(n));
    for (int k = 0; k < n->option_count; k++)
        end = stpcpy(stpcpy(end, n->options[k]), "\n");
    n->base.identity = n->identity;
}

/* ---- Compiling */

/* The largest number that stands before `words` in the log, as in "32 registers". */
static int32_t figure(const char *log, const char *words)
{
    int64_t largest = 0;
    for (const char *at = log; (at = strstr(at, words)); at++) {
        const char *digits = at;
        while (digits > log && isdigit((unsigned char)digits[-1]))
            digits--;
        if (digits < at)
            largest = weft_greatest(largest, strtol(digits, NULL, 10));
    }
    return (int32_t)largest;
}

static char *fetch(void *program, int (*measure)(void *, size_t *), int (*get)(void *, char *),
                   size_t *size)
{
    char *bytes = measure(program, size) ? NULL : calloc(*size + 1, 1);
    if (bytes && !get(program, bytes))
        return bytes;
    free(bytes);
    return NULL;
}

static weft_status compile(const weft_compiler *compiler, const char *source, weft_blob *blob,
                           weft_failure *failure)
{
    const nvrtc *n = (const nvrtc *)compiler;
    void *program;
    int result = n->create(&program, source, "kernel.cu", 0, NULL, NULL);
    if (result)
        return weft_fail(failure, WEFT_ERROR_COMPILER, "%s failed: %s", n->name,
                         n->error_text(result));
    const char *words[MOST_OPTIONS + 1];
    memcpy(words, n->options, sizeof n->options);
    words[n->option_count] = "--generate-line-info";
    result = n->compile(program, n->option_count + weft_source_has_lines(source), words);
    size_t size;
    char *log = fetch(program, n->log_size, n->log, &size);
    blob->bytes = result ? NULL : fetch(program, n->cubin_size, n->cubin, &blob->size);
    n->destroy(&program);

    weft_status status = WEFT_OK;
    if (result)
        status = weft_fail(failure, WEFT_ERROR_COMPILER, "%s failed: %s\n%s", n->name,
                           n->error_text(result), log ? log : "");
    else if (!log || !blob->bytes)
        status = weft_out_of_memory(failure);
    else
        blob->usage = (weft_usage){figure(log, " registers"), figure(log, " bytes spill stores"),
                                   figure(log, " bytes smem")};
    free(log);
    return status;
}

static void release(weft_compiler *compiler)
{
    free(compiler);
}

weft_status weft_nvrtc_new(int architecture, int driver_version, weft_compiler **compiler,
                           weft_failure *failure)
{
    nvrtc *n = malloc(sizeof *n);
    if (!n)
        return weft_out_of_memory(failure);
    *n = (nvrtc){.base = {.compile = compile, .release = release}, .architecture = architecture};
    if (find(n, driver_version, failure)) {
        free(n);
        return failure->status;
    }
    configure(n);
    *compiler = &n->base;
    return WEFT_OK;
}

const char *weft_nvrtc_target(const weft_compiler *compiler)
{
    return ((const nvrtc *)compiler)->target;
}

const char *weft_nvrtc_name(const weft_compiler *compiler)
{
    return ((const nvrtc *)compiler)->name;
}
