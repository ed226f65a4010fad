/* Reading --lattice, --grid and --dims, and turning a loaded array into a field. */
#include "fields.h"
#include "stop.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/ranks.h>

/* Reads numbers joined by x, and counts them. */
static int parse_extents(const char *option, const char *example, const char *text,
                         int64_t *extents)
{
    int dimensions = 0;
    for (const char *next = text;;) {
        char *end;
        if (dimensions == WEFT_MAX_DIMENSIONS)
            weft_refuse("%s %s: a lattice has 1 to %d dimensions", option, text,
                        WEFT_MAX_DIMENSIONS);
        extents[dimensions++] = strtoll(next, &end, 10);
        if (!isdigit((unsigned char)*next) || (*end && *end != 'x'))
            weft_refuse("%s needs extents joined by x, as in %s, not '%s'", option, example, text);
        if (!*end)
            return dimensions;
        next = end + 1;
    }
}

weft_lattice *weft_fields_parse_lattice(weft_context *context, const char *text)
{
    int64_t extents[WEFT_MAX_DIMENSIONS];
    int dimensions = parse_extents("--lattice", "8x8x8x16", text, extents);
    weft_lattice *lattice = weft_lattice_new(context, dimensions, extents);
    if (!lattice)
        weft_stop(context);
    return lattice;
}

static int parse_grid(const char *text, int *grid)
{
    int64_t extents[WEFT_MAX_DIMENSIONS];
    int dimensions = parse_extents("--grid", "1x1x2x4", text, extents);
    for (int direction = 0; direction < dimensions; direction++)
        grid[direction] = extents[direction] < INT_MAX ? (int)extents[direction] : INT_MAX;
    return dimensions;
}

void weft_fields_set_grid(weft_context *context, const char *text)
{
    int grid[WEFT_MAX_DIMENSIONS], dimensions = parse_grid(text, grid);
    if (weft_context_set_grid(context, dimensions, grid))
        weft_stop_about(context, "--grid: ");
}

void weft_fields_check_grid(const char *text, const weft_lattice *lattice)
{
    int grid[WEFT_MAX_DIMENSIONS], dimensions = weft_lattice_dimensions(lattice);
    if (parse_grid(text, grid) == dimensions)
        return;
    char better[WEFT_MAX_DIMENSIONS * sizeof "x2147483647"] = "";
    weft_lattice_grid(lattice, grid);
    for (int direction = 0; direction < dimensions; direction++)
        snprintf(strchr(better, '\0'), sizeof "x2147483647", "%s%d", direction ? "x" : "",
                 grid[direction]);
    weft_refuse("--grid %s: the lattice has %d direction%s; use the grid %s", text, dimensions,
                dimensions == 1 ? "" : "s", better);
}

int weft_fields_dimensions(const weft_options *options, const weft_lattice *lattice)
{
    if (options->dimensions > WEFT_MAX_DIMENSIONS)
        weft_refuse("--dims %d: a lattice has 1 to %d dimensions", options->dimensions,
                    WEFT_MAX_DIMENSIONS);
    if (options->dimensions)
        return options->dimensions;
    return lattice ? weft_lattice_dimensions(lattice) : WEFT_USUAL_DIMENSIONS;
}

weft_field *weft_fields_convert(weft_context *context, const char *word, const weft_tensor *tensor,
                                int dimensions)
{
    if (!tensor)
        weft_refuse("--field %s: a field needs an array, not a number", word);
    if (weft_tensor_rank(tensor) < dimensions)
        weft_refuse("--field %s: a field of %d dimensions needs as many axes, and this array has "
                    "%d; count the site axes with --dims",
                    word, dimensions, weft_tensor_rank(tensor));
    weft_field *field = weft_field_from_tensor(context, tensor, dimensions);
    static char *subject;
    if (!field)
        weft_stop_about(context, asprintf(&subject, "--field %s: ", word) < 0 ? "" : subject);
    return field;
}
