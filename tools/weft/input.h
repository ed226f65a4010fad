/* What the command line gives a job: the program's text, and each NAME=VALUE. */
#ifndef WEFT_COMMAND_INPUT_H
#define WEFT_COMMAND_INPUT_H

#include "options.h"

#include <weft/weft.h>

/* The files' text, one after another. The caller frees it. */
char *weft_input_read_program(const weft_words *paths);
/* The real path of the file or the archive that a value names, or NULL. The caller frees it. */
char *weft_input_resolve(const char *value);
/* Binds `name` to the value in `word`, and sets `*tensor` unless that is a scalar. */
weft_argument weft_input_bind(weft_context *context, unsigned file_flags, const char *word,
                              const char *name, weft_tensor **tensor);

#endif
