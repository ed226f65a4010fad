/* Reading --lattice and --dims, and turning a loaded array into a field. */
#include "fields.h"
#include "stop.h"

#include <ctype.h>
#include <stdlib.h>

weft_lattice *weft_fields_parse_lattice(weft_context *context, const char *text)
{
    int64_t extents[WEFT_MAX_DIMENSIONS];
    int dimensions = 0;
    for (const char *next = text;;) {
        char *end;
        if (dimensions == WEFT_MAX_DIMENSIONS)
            weft_refuse("--lattice %s: a lattice has 1 to %d dimensions", text,
                        WEFT_MAX_DIMENSIONS);
        extents[dimensions++] = strtoll(next, &end, 10);
        if (!isdigit((unsigned char)*next) || (*end && *end != 'x'))
            weft_refuse("--lattice needs extents joined by x, as in 8x8x8x16, not '%s'", text);
        if (!*end)
            break;
        next = end + 1;
    }
    weft_lattice *lattice = weft_lattice_new(context, dimensions, extents);
    if (!lattice)
        weft_stop(context);
    return lattice;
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
    weft_field *field = weft_field_from_tensor(context, tensor, dimensions);
    if (!field && weft_error_status(context) == WEFT_ERROR_INPUT)
        weft_refuse("--field %s: %s%s", word, weft_error(context),
                    weft_tensor_rank(tensor) < dimensions ? "; count the site axes with --dims"
                                                          : "");
    if (!field)
        weft_stop(context);
    return field;
}
