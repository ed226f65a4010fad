/* Reading NAME=FILE:SYMBOL, and registering it with every -I and -D. */
#include "functions.h"
#include "stop.h"

#include <stdlib.h>
#include <string.h>
#include <weft/point.h>

/* The last colon that is not half of a C++ "::", or NULL. */
static char *find_colon(char *text)
{
    char *last = NULL;
    for (char *at = text; (at = strchr(at, ':')); at += strspn(at, ":"))
        last = at[1] == ':' ? last : at;
    return last;
}

static void register_function(weft_context *context, const weft_options *options, const char *word)
{
    size_t length = weft_word_name_length(word);
    char *name = weft_need(strdup(word)), *colon = length ? find_colon(name) : NULL;
    if (!colon || !colon[1] || colon == name + length + 1) {
        free(name);
        weft_refuse("--function needs NAME=FILE:SYMBOL, not '%s'", word);
    }
    name[length] = *colon = '\0';
    weft_point *point = weft_point_from_file(context, name + length + 1, colon + 1);
    for (size_t k = 0; k < options->includes.count; k++)
        weft_point_add_include(point, options->includes.items[k]);
    for (size_t k = 0; k < options->defines.count; k++)
        weft_point_add_define(point, options->defines.items[k]);
    weft_status status = weft_point_register(point, name);
    weft_point_release(point);
    free(name);
    if (status)
        weft_stop(context);
}

void weft_functions_register(weft_context *context, const weft_options *options)
{
    for (size_t k = 0; k < options->functions.count; k++)
        register_function(context, options, options->functions.items[k]);
}
