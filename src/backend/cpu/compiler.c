/* Finding the C compiler, and building one kernel with it. */
#include "backend/cpu/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/cpu/child.h"
#include "backend/cpu/module.h"
#include "base/integer.h"
#include "emit/emit.h"
#include "runtime/file.h"
#include "runtime/memory.h"
#include "runtime/process.h"

enum { DEFAULT_SECONDS = 600, MOST_WORDS = 128, FILE_WORDS = 16 };

static const char *const flags[] = {"-O2",
                                    "-ffp-contract=off",
                                    "-fno-math-errno",
                                    "-fno-strict-aliasing",
                                    "-fno-stack-protector",
                                    "-fPIC",
                                    "-shared",
                                    "-nostdlib",
                                    "-pipe"};

typedef struct cc {
    weft_compiler base;
    weft_arena arena;
    const weft_packet_traits *traits;
    const char *chosen;            /* $WEFT_CC, or NULL */
    WEFT_LIST(const char *) words; /* the program and its flags; empty if it is missing */
    int64_t seconds;
} cc;

/* ---- Finding it */

static bool is_program(const char *path)
{
    struct stat facts;
    return !stat(path, &facts) && S_ISREG(facts.st_mode) && !access(path, X_OK);
}

/* The program that a shell would run for `name`, or NULL. */
static const char *find_program(weft_arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *folders = weft_setting("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin"; *folders; folders += *folders == ':') {
        int length = (int)strcspn(folders, ":");
        const char *path = weft_format(arena, "%.*s/%s", length, folders, name);
        if (length && is_program(path))
            return path;
        folders += length;
    }
    return NULL;
}

/* $WEFT_CC is a program's whole name if there is such a program, and otherwise a list of words. */
static void find_chosen(cc *c)
{
    const char *path = find_program(&c->arena, c->chosen);
    if (path) {
        WEFT_PUSH(&c->arena, c->words, path);
        return;
    }
    char *rest = WEFT_DUPLICATE(&c->arena, char, c->chosen, strlen(c->chosen) + 1);
    const char *word = strtok_r(rest, " \t", &rest);
    for (word = word ? find_program(&c->arena, word) : NULL; word;
         word = strtok_r(NULL, " \t", &rest))
        WEFT_PUSH(&c->arena, c->words, word);
}

static void find_usual(cc *c)
{
    static const char *const names[] = {"cc", "gcc", "clang"};
    for (int k = 0; k < WEFT_LENGTH(names) && !c->words.count; k++) {
        const char *path = find_program(&c->arena, names[k]);
        if (path)
            WEFT_PUSH(&c->arena, c->words, path);
    }
}

/* Asking for the version would cost a process, so a program's size and date stand for it. */
static const char *identify(cc *c, int program_words)
{
    weft_text identity = {.arena = &c->arena};
    weft_text_print(&identity, "cc for %s\n", c->traits->name);
    for (int k = 0; k < c->words.count; k++) {
        const char *word = c->words.items[k];
        const char *path = k < program_words ? find_program(&c->arena, word) : NULL;
        struct stat facts;
        if (path && !stat(path, &facts))
            weft_text_print(&identity, "%jd bytes of %jd: ", (intmax_t)facts.st_size,
                            (intmax_t)facts.st_mtime);
        weft_text_print(&identity, "%s\n", word);
    }
    return weft_text_string(&identity);
}

static void configure(void *data)
{
    cc *c = data;
    const char *chosen = weft_setting("WEFT_CC");
    if (chosen) {
        c->chosen = weft_format(&c->arena, "%s", chosen);
        find_chosen(c);
    } else {
        find_usual(c);
    }
    int program_words = c->words.count;
    if (program_words) {
        for (int k = 0; k < WEFT_LENGTH(flags); k++)
            WEFT_PUSH(&c->arena, c->words, flags[k]);
        for (const char *const *flag = c->traits->flags; *flag; flag++)
            WEFT_PUSH(&c->arena, c->words, *flag);
    }
    if (c->words.count + FILE_WORDS >= MOST_WORDS)
        WEFT_REFUSE(&c->arena, "WEFT_CC has too many words: %d", program_words);
    c->base.is_missing = !program_words;
    c->base.identity = identify(c, program_words);
    c->seconds = weft_setting_number("WEFT_CC_TIMEOUT", DEFAULT_SECONDS);
}

const char *weft_cc_path(const weft_compiler *compiler, weft_failure *failure)
{
    const cc *c = (const cc *)compiler;
    if (c->words.count)
        return c->words.items[0];
    if (c->chosen)
        weft_fail(failure, WEFT_ERROR_COMPILER,
                  "no C compiler: WEFT_CC is \"%s\", and there is no such program", c->chosen);
    else
        weft_fail(failure, WEFT_ERROR_COMPILER,
                  "no C compiler: none of cc, gcc and clang is on the PATH; install the gcc "
                  "package, or set WEFT_CC");
    return NULL;
}

/* ---- Running it */

typedef struct workshop {
    char folder[PATH_MAX], source[PATH_MAX], object[PATH_MAX], log[PATH_MAX];
} workshop;

static bool write_source(workshop *w, const char *source)
{
    if (!weft_path_format(w->source, "%s/kernel.c", w->folder) ||
        !weft_path_format(w->object, "%s/kernel.so", w->folder) ||
        !weft_path_format(w->log, "%s/log", w->folder))
        return false;
    int file = open(w->source, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    bool is_written = weft_file_write(file, source, strlen(source));
    return !close(file) && is_written;
}

static char *read_path(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    char *bytes = weft_file_read(file, size);
    close(file);
    return bytes;
}

/* A user's function may need the C library, and the loop over its points is vectorised only
 * once inner loops are unrolled, and tests of the context are outside it. Some of its warnings are
 * errors, which -w would silence. */
static void list_words(const cc *c, const workshop *w, const char *source, const char **words)
{
    bool is_cxx = !strncmp(source, WEFT_CALLS_CXX, strlen(WEFT_CALLS_CXX));
    const char *plain[FILE_WORDS] = {"-w", w->source, "-o", w->object,
                                     weft_source_has_lines(source) ? "-g" : NULL};
    const char *calling[FILE_WORDS] = {"--param=max-completely-peeled-insns=20000",
                                       "--param=max-completely-peel-times=128",
                                       "--param=max-peel-branches=1000",
                                       "--param=max-tree-if-conversion-phi-args=64",
                                       "--param=max-unswitch-insns=3000",
                                       "-Wno-unused-command-line-argument",
                                       "-fno-exceptions",
                                       is_cxx ? "-xc++" : "-xc",
                                       w->source,
                                       "-o",
                                       w->object,
                                       "-lm",
                                       "-lc",
                                       "-lgcc"};
    bool has_calls = is_cxx || !strncmp(source, WEFT_CALLS_C, strlen(WEFT_CALLS_C));
    memcpy(mempcpy(words, c->words.items, (size_t)c->words.count * sizeof *words),
           has_calls ? calling : plain, sizeof plain);
}

static weft_status run(const cc *c, const workshop *w, const char *source, weft_blob *blob,
                       weft_failure *failure)
{
    const char *words[MOST_WORDS];
    list_words(c, w, source, words);
    if (!weft_child_run(words, w->folder, w->log, c->seconds, failure)) {
        blob->bytes = read_path(w->object, &blob->size);
        if (blob->bytes && weft_module_is_whole(blob))
            return WEFT_OK;
        weft_fail(failure, WEFT_ERROR_COMPILER, "left no shared object");
    }
    size_t size = 0;
    char *log = read_path(w->log, &size);
    while (log && size && log[size - 1] == '\n')
        log[--size] = '\0';
    weft_fail(failure, WEFT_ERROR_COMPILER, "the C compiler %s %s%s%s", words[0], failure->message,
              size ? ":\n" : "", log ? log : "");
    free(log);
    return WEFT_ERROR_COMPILER;
}

static weft_status compile(const weft_compiler *compiler, const char *source, weft_blob *blob,
                           weft_failure *failure)
{
    if (!weft_cc_path(compiler, failure))
        return failure->status;
    workshop w;
    if (!weft_temporary_folder_make(w.folder))
        return weft_fail(failure, WEFT_ERROR_SYSTEM,
                         "cannot make a temporary folder for the C compiler: %s; set TMPDIR",
                         strerror(errno));
    weft_status status;
    if (write_source(&w, source))
        status = run((const cc *)compiler, &w, source, blob, failure);
    else
        status = weft_fail(failure, WEFT_ERROR_SYSTEM,
                           "cannot write a kernel's source in %s: %s; set TMPDIR", w.folder,
                           strerror(errno));
    weft_temporary_folder_remove(w.folder);
    return status;
}

static void release(weft_compiler *compiler)
{
    weft_arena_release(&((cc *)compiler)->arena);
    free(compiler);
}

weft_status weft_cc_new(const weft_packet_traits *traits, weft_compiler **compiler,
                        weft_failure *failure)
{
    cc *c = malloc(sizeof *c);
    if (!c)
        return weft_out_of_memory(failure);
    *c = (cc){.base = {.compile = compile, .release = release}, .traits = traits};
    if (weft_try(&c->arena, failure, configure, c)) {
        release(&c->base);
        return failure->status;
    }
    *compiler = &c->base;
    return WEFT_OK;
}
