/* The command line's lattices and fields. */
#ifndef WEFT_COMMAND_FIELDS_H
#define WEFT_COMMAND_FIELDS_H

#include "options.h"

#include <weft/lattice.h>

/* A gauge file's, and the default. */
enum { WEFT_USUAL_DIMENSIONS = 4 };

/* From extents such as "8x8x8x16". */
weft_lattice *weft_fields_parse_lattice(weft_context *context, const char *text);
/* The site axes of each --field. `lattice` is that of --lattice, or NULL. */
int weft_fields_dimensions(const weft_options *options, const weft_lattice *lattice);
/* A field with the values that `word` gave. The tensor is NULL if that was a number. */
weft_field *weft_fields_convert(weft_context *context, const char *word, const weft_tensor *tensor,
                                int dimensions);

void weft_fields_set_grid(weft_context *context, const char *text);
/* Refuses a --grid with more or fewer directions than the lattice. */
void weft_fields_check_grid(const char *text, const weft_lattice *lattice);

#endif
