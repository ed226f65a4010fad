/* Following includes. No condition is evaluated, so a file is pasted wherever it might be wanted.
 */
#include "point/load.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "point/token.h"
#include "runtime/file.h"

enum { MOST_BYTES = 16 << 20, DEEPEST = 100 };

extern const char *const weft_ceed_headers[][2];

static const char ceed_headers[] =
    " ceed.h ceed/ceed.h ceed/types.h ceed/backend.h ceed/ceed-f32.h ceed/ceed-f64.h ";
static const char portable_headers[] =
    " assert.h float.h inttypes.h limits.h math.h stdbool.h stddef.h stdint.h stdio.h stdlib.h"
    " string.h algorithm cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cstring ";
static const char cpu_headers[] =
    " complex.h ctype.h errno.h stdalign.h stdarg.h tgmath.h time.h array complex functional"
    " initializer_list limits numeric tuple type_traits utility ";

typedef struct file {
    const char *name, *text;
    int number;
    bool has_guard, is_once;
    bool is_open;
    bool is_settled; /* it has been pasted for certain, and a second copy would be empty */
} file;

typedef struct loader {
    weft_arena *arena;
    const weft_description *description;
    weft_loaded loaded;
    weft_text text;
    weft_map files;  /* by device and inode */
    weft_map macros; /* from a name to where its latest replacement starts */
    int depth;
} loader;

/* ---- Files */

static char *read_path(const char *path, size_t *size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    char *bytes = weft_file_read(descriptor, size);
    close(descriptor);
    return bytes;
}

bool weft_stamp_is_current(const weft_stamp *stamp)
{
    size_t size = 0;
    char *bytes = read_path(stamp->path, &size);
    bool is_current = bytes && weft_hash(bytes, size) == stamp->hash;
    free(bytes);
    return is_current;
}

/* With no byte-order mark, plain line ends, and a last line that nothing can continue. */
static const char *tidy(weft_arena *arena, const char *text)
{
    char *clean = WEFT_ALLOCATE(arena, char, strlen(text) + 3), *end = clean;
    for (text += strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3; *text; text++)
        if (*text != '\r' || text[1] != '\n')
            *end++ = (char)(*text == '\r' ? '\n' : *text);
    end[0] = end[1] = '\n';
    return clean;
}

static bool opens_conditional(const weft_c_token *word)
{
    return weft_c_is_among(word, " if ifdef ifndef ");
}

/* Refuses what would swallow the text after the file, and looks for a guard around all of it. */
static void survey(loader *l, file *f)
{
    weft_c_lexer lexer = {f->text, .line = 1};
    const char *guard = "";
    int depth = 0, opened = 0;
    for (int count = 0;; count++) {
        weft_c_token token = weft_c_next(&lexer);
        if (token.kind == WEFT_C_OPEN_COMMENT)
            WEFT_REFUSE(l->arena, "%s:%d: this comment never ends", f->name, token.line);
        if (token.kind == WEFT_C_END)
            break;
        f->has_guard &= depth > 0;
        if (token.kind != WEFT_C_DIRECTIVE)
            continue;
        weft_c_lexer inside = weft_c_enter(&token);
        weft_c_token word = weft_c_next(&inside), operand = weft_c_next(&inside);
        if (count == 0 && weft_c_is(&word, "ifndef"))
            guard = weft_c_spell(l->arena, &operand);
        f->has_guard |= count == 1 && weft_c_is(&word, "define") && weft_c_is(&operand, guard);
        f->has_guard &= depth > 1 || !weft_c_is_among(&word, " else elif ");
        f->is_once |= weft_c_is(&word, "pragma") && weft_c_is(&operand, "once");
        opened = depth ? opened : token.line;
        depth += opens_conditional(&word) - weft_c_is(&word, "endif");
        if (depth < 0)
            WEFT_REFUSE(l->arena, "%s:%d: this #endif has no #if", f->name, token.line);
    }
    if (depth)
        WEFT_REFUSE(l->arena, "%s:%d: this #if has no #endif", f->name, opened);
}

static file *file_of_text(loader *l, const char *name, const char *text)
{
    file *f = WEFT_ALLOCATE(l->arena, file, 1);
    *f = (file){name, tidy(l->arena, text), .number = (int)l->files.count};
    survey(l, f);
    return f;
}

static const char *read_text(loader *l, const char *name, const char *path, off_t expected)
{
    if (expected > MOST_BYTES)
        WEFT_REFUSE(l->arena, "%s is larger than %d MiB", name, MOST_BYTES >> 20);
    char *text = WEFT_ALLOCATE(l->arena, char, (size_t)expected + 1);
    size_t size = 0;
    char *bytes = read_path(path, &size);
    if (!bytes)
        WEFT_REFUSE(l->arena, "cannot read %s: %s", name, strerror(errno));
    size = size < (size_t)expected ? size : (size_t)expected;
    memcpy(text, bytes, size);
    free(bytes);
    if (strlen(text) < size)
        WEFT_REFUSE(l->arena, "%s has a zero byte, so it is not C in ASCII or UTF-8", name);
    WEFT_PUSH(l->arena, l->loaded.stamps, (weft_stamp){path, weft_hash(text, size)});
    return text;
}

/* NULL, with the cause in errno, if there is no such file. */
static file *open_file(loader *l, const char *name)
{
    const char *path =
        *name == '/' ? name : weft_format(l->arena, "%s/%s", l->description->folder, name);
    struct stat facts;
    if (stat(path, &facts))
        return NULL;
    if (!S_ISREG(facts.st_mode)) {
        errno = S_ISDIR(facts.st_mode) ? EISDIR : ESPIPE;
        return NULL;
    }
    const uint64_t key[] = {facts.st_dev, facts.st_ino};
    void **place = weft_map_at(l->arena, &l->files, key, sizeof key);
    if (!*place)
        *place = file_of_text(l, name, read_text(l, name, path, facts.st_size));
    return *place;
}

static file *open_beside(loader *l, const file *includer, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(includer->name, '/');
    int length = slash ? (int)(slash - includer->name) + 1 : 0;
    return open_file(l, weft_format(l->arena, "%.*s%s", length, includer->name, name));
}

static file *search_folders(loader *l, const file *includer, const char *name)
{
    if (*name == '/')
        return open_beside(l, includer, name);
    WEFT_EACH (folder, l->description->includes) {
        file *found = open_file(l, weft_format(l->arena, "%s/%s", *folder, name));
        if (found)
            return found;
    }
    return NULL;
}

/* ---- Pasting */

static void add_place(loader *l, const file *f, int line)
{
    weft_text_print(&l->text, "\n#line %d ", line);
    weft_text_add_file_name(&l->text, f->name);
}

static void add_error(loader *l, const char *before, const char *name, const char *after)
{
    weft_text_print(&l->text, "#error %s", before);
    weft_text_add_file_name(&l->text, name);
    weft_text_add(&l->text, after);
}

/* The text between the quotes or the angle brackets, through any macro; or NULL. */
static const char *read_name(loader *l, weft_c_lexer inside, bool *is_quoted)
{
    weft_c_token token = weft_c_next(&inside);
    for (int turn = 0; token.kind == WEFT_C_WORD && turn < DEEPEST; turn++) {
        inside.at = weft_map_get(&l->macros, token.text, (size_t)token.length);
        if (!inside.at)
            return NULL;
        token = weft_c_next(&inside);
    }
    *is_quoted = *token.text == '"';
    if (!*is_quoted && *token.text != '<')
        return NULL;
    size_t length = strcspn(token.text + 1, *is_quoted ? "\"\n" : ">\n");
    return token.text[1 + length] == '\n'
               ? NULL
               : weft_format(l->arena, "%.*s", (int)length, token.text + 1);
}

/* Whether Weft provides the header. All such headers come before the user's text. */
static bool include_standard(loader *l, const file *f, int line, const char *name)
{
    weft_c_token token = {.length = (int)strlen(name), .text = name};
    bool needs_cpu = weft_c_is_among(&token, cpu_headers);
    if (needs_cpu || weft_c_is_among(&token, portable_headers))
        WEFT_PUSH(l->arena, l->loaded.headers, name);
    if (needs_cpu) {
        weft_text_add(&l->text, "#if !PACKET_CPU");
        add_place(l, f, line);
        weft_text_add(&l->text, "\n");
        add_error(l, "", name, " can be included only on a CPU\n#endif");
    }
    return needs_cpu || weft_c_is_among(&token, portable_headers) ||
           weft_c_is_among(&token, ceed_headers);
}

static void paste(loader *l, file *f, bool is_certain);

static void include(loader *l, const file *f, weft_c_lexer inside, bool is_certain)
{
    bool is_quoted = false;
    const char *name = read_name(l, inside, &is_quoted);
    if (!name) {
        weft_text_add(&l->text, "#error this include does not name a file");
        return;
    }
    file *found = is_quoted ? open_beside(l, f, name) : NULL;
    if (!found && include_standard(l, f, inside.line, name))
        return;
    found = found ? found : search_folders(l, f, name);
    if (!found)
        add_error(l, "cannot find the included file ", name, "");
    else if (l->depth == DEEPEST || (found->is_open && !found->has_guard && !found->is_once))
        add_error(l, "the file ", name, " includes itself, or includes nest too deeply");
    else if (!found->is_open && !found->is_settled)
        paste(l, found, is_certain);
}

static void paste_lines(loader *l, const file *f, bool is_certain)
{
    weft_c_lexer lexer = {f->text, .line = 1};
    const char *copied = f->text;
    int depth = 0;
    for (weft_c_token token; (token = weft_c_next(&lexer)).kind != WEFT_C_END;) {
        if (token.kind != WEFT_C_DIRECTIVE)
            continue;
        weft_c_lexer inside = weft_c_enter(&token);
        weft_c_token word = weft_c_next(&inside);
        depth += opens_conditional(&word) - weft_c_is(&word, "endif");
        weft_c_lexer rest = inside;
        weft_c_token operand = weft_c_next(&rest);
        if (weft_c_is(&word, "define"))
            *weft_map_at(l->arena, &l->macros, operand.text, (size_t)operand.length) =
                (void *)rest.at;
        bool is_include = weft_c_is(&word, "include");
        bool is_dropped = is_include || (weft_c_is(&word, "pragma") && weft_c_is(&operand, "once"));
        /* A #line in a branch that is skipped does nothing, so each branch's end has one too. */
        if (!is_dropped && !weft_c_is_among(&word, " else elif endif "))
            continue;
        weft_text_append(&l->text, copied, (size_t)((is_dropped ? token.text : lexer.at) - copied));
        copied = lexer.at;
        if (is_include)
            include(l, f, inside, is_certain && depth == f->has_guard);
        add_place(l, f, lexer.line + 1);
    }
    weft_text_add(&l->text, copied);
}

static void paste(loader *l, file *f, bool is_certain)
{
    if (l->text.length > MOST_BYTES)
        WEFT_REFUSE(l->arena, "%s is larger than %d MiB with its includes", l->loaded.name,
                    MOST_BYTES >> 20);
    f->is_open = true;
    l->depth++;
    if (f->is_once)
        weft_text_print(&l->text, "#ifndef WEFT_ONCE_%d\n#define WEFT_ONCE_%d", f->number,
                        f->number);
    add_place(l, f, 1);
    weft_text_add(&l->text, "\n");
    paste_lines(l, f, is_certain);
    weft_text_add(&l->text, f->is_once ? "#endif\n" : "");
    l->depth--;
    f->is_open = false;
    f->is_settled = is_certain && (f->has_guard || f->is_once);
}

static void paste_define(loader *l, const char *definition)
{
    int length = (int)strcspn(definition, "=");
    const char *text = weft_format(l->arena, "#define %.*s %s", length, definition,
                                   definition[length] ? definition + length + 1 : "1");
    paste(l, file_of_text(l, "<defines>", text), true);
}

weft_loaded weft_point_load(weft_arena *arena, const weft_description *description)
{
    loader l = {arena,
                description,
                {.name = description->path ? description->path : "<text>"},
                .text = {.arena = arena}};
    file *top = description->path ? open_file(&l, description->path)
                                  : file_of_text(&l, l.loaded.name, description->text);
    if (!top)
        WEFT_REFUSE(arena, "cannot read %s: %s", l.loaded.name, strerror(errno));
    WEFT_EACH (definition, description->defines)
        paste_define(&l, *definition);
    paste(&l, top, true);
    l.loaded.text = weft_text_string(&l.text);
    /* libCEED gives its types to a file that uses them, whether or not that includes them. */
    if (strcasestr(l.loaded.text, "ceed"))
        l.loaded.text = weft_format(arena, "#line 1 \"<ceed/types.h>\"\n%s%s",
                                    weft_ceed_headers[0][1], l.loaded.text);
    return l.loaded;
}
