/* Normalising a program's line ends, and quoting its lines. */
#include "lang/source.h"

#include <string.h>

enum { QUOTED_BYTES_EACH_SIDE = 72 };

void weft_source_start(weft_source *source, weft_scope *scope, const char *program)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t length = strnlen(program, WEFT_MAX_PROGRAM_BYTES + 1);
    if (length > WEFT_MAX_PROGRAM_BYTES)
        WEFT_REFUSE(scope->arena,
                    "the program is longer than the limit of %d MiB; pass large data as an input",
                    WEFT_MAX_PROGRAM_BYTES >> 20);
    if (!strncmp(program, byte_order_mark, strlen(byte_order_mark)))
        program += strlen(byte_order_mark);

    char *text = WEFT_ALLOCATE(scope->arena, char, length + 2), *end = text;
    for (; *program; program++) {
        if (*program != '\r')
            *end++ = *program;
        else if (program[1] != '\n')
            *end++ = '\n';
    }
    if (end == text || end[-1] != '\n')
        *end = '\n';
    *source = (weft_source){.scope = scope, .arena = scope->arena, .text = text};
}

int weft_source_line(const weft_source *source, int position)
{
    int line = 1;
    for (int at = 0; at < position; at++)
        line += source->text[at] == '\n';
    return line;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Control characters become spaces, so that the caret lines up and a terminal is left alone. */
static void add_printable(weft_text *text, const char *begin, const char *end)
{
    for (; begin < end; begin++)
        weft_text_append(text, (unsigned char)*begin < ' ' ? " " : begin, 1);
}

void weft_source_quote(const weft_source *source, int position, weft_text *text)
{
    const char *caret = source->text + position, *begin = caret, *end = strchrnul(caret, '\n');
    while (begin > source->text && begin[-1] != '\n')
        begin--;
    while (begin < caret && (*begin == ' ' || *begin == '\t'))
        begin++;

    const char *before = "", *after = "";
    if (caret - begin > QUOTED_BYTES_EACH_SIDE) {
        before = "...";
        for (begin = caret - QUOTED_BYTES_EACH_SIDE; begin < caret && continues_character(*begin);)
            begin++;
    }
    if (end - caret > QUOTED_BYTES_EACH_SIDE) {
        after = "...";
        for (end = caret + QUOTED_BYTES_EACH_SIDE; end > caret && continues_character(*end);)
            end--;
    }

    int column = (int)strlen(before);
    for (const char *at = begin; at < caret; at++)
        column += !continues_character(*at);
    weft_text_print(text, "\n    %s", before);
    add_printable(text, begin, end);
    weft_text_print(text, "%s\n    %*s^", after, column, "");
}
