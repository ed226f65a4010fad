/* Fuzzes einsum()'s subscripts. Operands are made to fit them, so that most get past the parser. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

/* A digit is not passed on: it sets the extent of the next letter, or the axes of the next "...".
 */
static void write_operands(FILE *to, const char *text)
{
    fputs(", made(", to);
    for (int digit = -1; *text && *text != '-'; text++) {
        if (*text == ',') {
            fputs("), made(", to);
        } else if (isalpha((unsigned char)*text)) {
            fprintf(to, "%d, ", digit < 0 ? 1 + *text % 3 : digit);
        } else if (!strncmp(text, "...", 3)) {
            fprintf(to, "*[2] * %d, ", digit < 0 ? 1 : digit);
        }
        digit = isdigit((unsigned char)*text) ? *text - '0' : -1;
    }
    fputs(")", to);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static weft_tensor *pool;
    if (!pool)
        pool = fuzz_tensor(WEFT_F32, 1, (const int64_t[]){1 << 14});
    char *text = strndup((const char *)data, size), *program = NULL;
    FILE *to = open_memstream(&program, &size);
    fputs("def made(*shape):\n size = 1\n for n in shape: size *= n\n"
          " return pool[:size].reshape(shape)\neinsum('",
          to);
    for (const char *at = text; *at; at++)
        if (!strchr("0123456789'\\\r\n", *at))
            fputc(*at, to);
    fputc('\'', to);
    write_operands(to, text);
    fputc(')', to);
    REQUIRE(!fclose(to));
    fuzz_program(program, WEFT_ARGS(WEFT_IN("pool", pool)));
    free(program);
    free(text);
    return 0;
}
