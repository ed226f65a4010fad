/* The command line, parsed. */
#ifndef WEFT_COMMAND_OPTIONS_H
#define WEFT_COMMAND_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum weft_command {
    WEFT_COMMAND_EVAL,
    WEFT_COMMAND_EXPLAIN,
    WEFT_COMMAND_TIME,
    WEFT_COMMAND_EXPORT,
    WEFT_COMMAND_DEVICES,
    WEFT_COMMAND_INFO,
    WEFT_COMMAND_CACHE,
    WEFT_COMMAND_HELP,
    WEFT_COMMAND_VERSION
} weft_command;

typedef struct weft_words {
    const char **items; /* they point into argv */
    size_t count;
} weft_words;

typedef struct weft_options {
    weft_command command;
    weft_words operands; /* what follows the command, options aside */
    weft_words program_files, outputs, fields, functions, includes, defines;
    weft_words in_order; /* the operands and the values of repeatable options, as they came */
    const char *device, *target, *lattice, *grid;
    int threads, repeat, dimensions; /* 0 if not given */
    bool no_vectorize, no_verify, compress, source, ir, dot, json;
} weft_options;

void weft_options_parse(weft_options *options, int argc, char **argv);
void weft_options_release(weft_options *options);
void weft_options_print_help(void);
/* The flags for weft/io.h's calls. */
unsigned weft_options_file_flags(const weft_options *options);

/* The length of NAME if `word` is NAME=..., and otherwise 0. */
size_t weft_word_name_length(const char *word);

#endif
