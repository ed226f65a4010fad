/* Reading program files, and telling numbers, lists and files apart. */
#include "input.h"
#include "literal.h"
#include "stop.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <weft/io.h>

/* Far above the language's own limit; it stops an endless input. */
enum { MAX_FILE_SIZE = 256 << 20 };

static void append_file(FILE *to, const char *path)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    enum { MARK_SIZE = sizeof byte_order_mark - 1 };
    FILE *from = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!from)
        weft_refuse("%s: cannot open it: %s", path, strerror(errno));
    char block[BUFSIZ];
    for (size_t total = 0, size; (size = fread(block, 1, sizeof block, from)); total += size) {
        if (memchr(block, '\0', size))
            weft_refuse("%s: a program is UTF-8 text, and this file has zero bytes, as UTF-16 and "
                        "binary files do",
                        path);
        if (total > MAX_FILE_SIZE)
            weft_refuse("%s: the limit on a program file is %d bytes", path, MAX_FILE_SIZE);
        bool marked = !total && size >= MARK_SIZE && !memcmp(block, byte_order_mark, MARK_SIZE);
        size_t skipped = marked ? MARK_SIZE : 0;
        if (fwrite(block + skipped, 1, size - skipped, to) < size - skipped)
            weft_stop_errno("hold the program");
    }
    if (ferror(from))
        weft_refuse("%s: cannot read it: %s", path, strerror(errno));
    if (from != stdin)
        fclose(from);
}

char *weft_input_read_program(const weft_words *paths)
{
    char *text = NULL;
    size_t size = 0;
    FILE *to = weft_need(open_memstream(&text, &size));
    for (size_t i = 0; i < paths->count; i++) {
        if (fflush(to) == 0 && size && text[size - 1] != '\n')
            fputc('\n', to);
        append_file(to, paths->items[i]);
    }
    if (fclose(to))
        weft_stop_errno("hold the program");
    return weft_need(text);
}

static bool exists(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 || (errno != ENOENT && errno != ENAMETOOLONG);
}

/* Paths and members may both hold colons, so the archive is the first part that exists. The caller
 * frees its path. */
static char *find_archive(const char *value)
{
    for (const char *colon = value; (colon = strchr(colon, ':')); colon++) {
        char *path = weft_need(strndup(value, (size_t)(colon - value)));
        if (exists(path))
            return path;
        free(path);
    }
    return NULL;
}

static bool load_member(weft_context *context, const char *value, weft_tensor **tensor)
{
    char *path = find_archive(value);
    if (!path)
        return false;
    *tensor = weft_archive_load(context, path, value + strlen(path) + 1);
    free(path);
    return true;
}

char *weft_input_resolve(const char *value)
{
    char *archive = exists(value) ? NULL : find_archive(value);
    char *resolved = realpath(archive ? archive : value, NULL);
    free(archive);
    return resolved;
}

static _Noreturn void refuse_value(const char *word, const char *value)
{
    if (!*value)
        weft_refuse("%s: the value is missing; write no space after '='", word);
    if (value[strlen(value) - 1] == '\r')
        weft_refuse("%.*s: a carriage return follows it; save the script with Unix line ends",
                    (int)strlen(word) - 1, word);
    bool is_numeric = strspn(value, "0123456789+-.,eEj ()") == strlen(value);
    if (is_numeric && strchr(value, ','))
        weft_refuse("%s: a number has no comma. Write a decimal point, as in 2.5, or a list in "
                    "square brackets, as in [2, 5]",
                    word);
    if (strcasecmp(value, "true") == 0 || strcasecmp(value, "false") == 0)
        weft_refuse("%s: write True or False, as in Python", word);
    const char *archive = strcasestr(value, ".npz:");
    int length = (int)(archive ? (size_t)(archive - value) + strlen(".npz") : strlen(value));
    weft_refuse("%s: there is no such file as '%.*s'%s", word, length, value,
                strcasestr(value, ".np") ? "" : ", and it is not a number or a list");
}

static weft_tensor *load(weft_context *context, unsigned flags, const char *word, const char *value)
{
    weft_tensor *tensor = NULL;
    if (exists(value))
        tensor = weft_file_load(context, value, flags);
    else if (value[strspn(value, " \t\r\n")] == '[')
        tensor = weft_literal_tensor(context, word, value);
    else if (!load_member(context, value, &tensor))
        refuse_value(word, value);
    if (!tensor)
        weft_stop(context);
    return tensor;
}

weft_argument weft_input_bind(weft_context *context, unsigned file_flags, const char *word,
                              const char *name, weft_tensor **tensor)
{
    const char *value = word + strlen(name) + 1;
    weft_number number;
    if (!weft_literal_number(value, &number)) {
        *tensor = load(context, file_flags, word, value);
        return WEFT_IN(name, *tensor);
    }
    switch (number.type) {
    case WEFT_BOOL: return WEFT_FLAG(name, number.integer);
    case WEFT_I64: return WEFT_INT(name, number.integer);
    case WEFT_F64: return WEFT_REAL(name, number.parts[0]);
    case WEFT_C128: return WEFT_COMPLEX(name, number.parts[0], number.parts[1]);
    default: /* no scalar argument holds a uint64 */
        *tensor = weft_literal_tensor(context, word, value);
        return WEFT_IN(name, *tensor);
    }
}
