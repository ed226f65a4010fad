/* One table of options, from which come the parser and the help. */
#include "options.h"
#include "stop.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/io.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const command_names[] = {
    [WEFT_COMMAND_EVAL] = "eval",       [WEFT_COMMAND_EXPLAIN] = "explain",
    [WEFT_COMMAND_TIME] = "time",       [WEFT_COMMAND_EXPORT] = "export",
    [WEFT_COMMAND_DEVICES] = "devices", [WEFT_COMMAND_INFO] = "info",
    [WEFT_COMMAND_CACHE] = "cache",     [WEFT_COMMAND_HELP] = "help",
    [WEFT_COMMAND_VERSION] = "version"};

/* Sets of commands. */
enum {
    EVAL = 1 << WEFT_COMMAND_EVAL,
    EXPLAIN = 1 << WEFT_COMMAND_EXPLAIN,
    TIME = 1 << WEFT_COMMAND_TIME,
    EXPORT = 1 << WEFT_COMMAND_EXPORT,
    INFO = 1 << WEFT_COMMAND_INFO,
    PROGRAMS = EVAL | EXPLAIN | TIME | EXPORT,
    ALL = (1 << COUNT(command_names)) - 1
};

/* The type of an option's member: bool, const char *, int or weft_words. */
typedef enum option_kind { FLAG, TEXT, NUMBER, LIST } option_kind;

typedef struct option {
    const char *name, *value;
    option_kind kind;
    unsigned commands;
    size_t member;
    const char *help;
} option;

#define AT(member) offsetof(weft_options, member)
static const option table[] = {
    {"-f", "FILE", LIST, PROGRAMS, AT(program_files),
     "read the program from a file, or - for input"},
    {"-o", "[NAME=]FILE", LIST, PROGRAMS, AT(outputs), "save the result, or a named value"},
    {"--field", "NAME=FILE", LIST, PROGRAMS, AT(fields), "an array as a lattice field"},
    {"--dims", "D", NUMBER, PROGRAMS, AT(dimensions),
     "the site axes of each --field; 4 by default"},
    {"--lattice", "8x8x8x16", TEXT, PROGRAMS, AT(lattice),
     "the lattice, x first, if no input is a field"},
    {"--grid", "1x1x2x4", TEXT, EVAL | EXPLAIN | TIME, AT(grid),
     "under mpirun, the ranks along each direction"},
    {"--function", "NAME=FILE:SYMBOL", LIST, PROGRAMS, AT(functions), "a point function in C"},
    {"-I", "FOLDER", LIST, PROGRAMS, AT(includes), "where its includes are"},
    {"-D", "NAME[=VALUE]", LIST, PROGRAMS, AT(defines), "a macro for it"},
    {"--device", "DEVICE", TEXT, ALL, AT(device), "cpu by default; 'weft devices' lists them"},
    {"--threads", "N", NUMBER, ALL, AT(threads), "CPU threads"},
    {"--no-vectorize", "", FLAG, ALL, AT(no_vectorize), "one lane everywhere, with the same bits"},
    {"--compress", "", FLAG, PROGRAMS, AT(compress), "deflate .npz files"},
    {"--no-verify", "", FLAG, PROGRAMS | INFO, AT(no_verify),
     "load a gauge file that fails its checks"},
    {"--repeat", "N", NUMBER, TIME, AT(repeat), "time: the number of counted runs"},
    {"--target", "sm_90", TEXT, EXPLAIN, AT(target),
     "explain: compile for a GPU, without having one"},
    {"--source", "", FLAG, EXPLAIN, AT(source), "explain: show the generated code"},
    {"--ir", "", FLAG, EXPLAIN, AT(ir), "explain: show the graph and each kernel's IR"},
    {"--dot", "", FLAG, EXPLAIN, AT(dot), "explain: draw the steps and buffers for Graphviz"},
    {"--json", "", FLAG, EXPLAIN | TIME, AT(json), "explain, time: print one JSON object"}};

void weft_options_print_help(void)
{
    puts("Usage: weft COMMAND [OPTIONS] ...\n\n"
         "  eval    PROGRAM [NAME=VALUE...]  run; print the result, or save it with -o\n"
         "  explain PROGRAM [NAME=VALUE...]  show steps, kernels, buffers and temporaries\n"
         "  time    PROGRAM [NAME=VALUE...]  plan once, and run often on the device\n"
         "  export  PROGRAM [NAME=VALUE...]  write it as standalone C, with -o FILE.c\n"
         "  devices                          list the devices\n"
         "  info FILE...                     describe a .npy, .npz or gauge file\n"
         "  cache [clear]                    describe or empty the kernel cache\n\n"
         "PROGRAM is Python with NumPy's functions in scope. VALUE is a number, a list,\n"
         "a .npy file, FILE.npz:MEMBER or a gauge file, which is a field. The extension of\n"
         "a saved file picks its format: .npy, .npz, .nersc or .ildg.\n\n"
         "Options, which may stand anywhere before --:");
    enum { WIDTH = 22 };
    for (const option *row = table; row < table + COUNT(table); row++) {
        int used = printf("  %s %s", row->name, row->value);
        printf("%s%*s%s\n", used < WIDTH ? "" : "\n", used < WIDTH ? WIDTH - used : WIDTH, "",
               row->help);
    }
    puts("  --help, --version\n\n"
         "Examples:\n"
         "  weft eval 'sum(x * s, axis=0)' 'x=[[1, 2], [3, 4]]' s=0.5\n"
         "  weft eval 'e = exp(x - max(x)); e / sum(e)' x=scores.npy -o softmax.npy\n\n"
         "The exit status is 0 on success, 2 for a wrong program, argument or file, and 1\n"
         "for anything else.");
}

size_t weft_word_name_length(const char *word)
{
    size_t length = 0;
    for (unsigned char c; (c = (unsigned char)word[length]); length++) {
        bool is_letter = c == '_' || c > 127 || ((c | 32) >= 'a' && (c | 32) <= 'z');
        if (!is_letter && !(length && c >= '0' && c <= '9'))
            break;
    }
    return word[length] == '=' ? length : 0;
}

static void append(weft_words *words, const char *word)
{
    words->items = weft_need(realloc(words->items, (words->count + 1) * sizeof *words->items));
    words->items[words->count++] = word;
}

static int parse_count(const option *row, const char *text)
{
    char *end;
    errno = 0;
    long count = strtol(text, &end, 10);
    if (*end || count < 1)
        weft_refuse("%s needs a whole number of at least 1, not '%s'", row->name, text);
    if (errno || count > INT_MAX)
        weft_refuse("%s %s: the number is too large", row->name, text);
    return (int)count;
}

static void set_option(weft_options *options, const option *row, const char *value)
{
    void *member = (char *)options + row->member;
    if (row->kind == FLAG && value)
        weft_refuse("%s takes no value", row->name);
    if (row->kind != FLAG && !value)
        weft_refuse("%s needs a value: %s %s", row->name, row->name, row->value);
    switch (row->kind) {
    case FLAG: *(bool *)member = true; break;
    case TEXT: *(const char **)member = value; break;
    case NUMBER: *(int *)member = parse_count(row, value); break;
    case LIST:
        append(member, value);
        append(&options->in_order, value);
        break;
    }
}

/* Only an exact name is an option, so that a program may start with a minus sign. Sets `*value`
 * for --name=value. */
static const option *find_option(const char *word, const char **value)
{
    bool is_long = strncmp(word, "--", 2) == 0;
    size_t length = is_long ? strcspn(word, "=") : strlen(word);
    *value = word[length] ? word + length + 1 : NULL;
    for (const option *row = table; row < table + COUNT(table); row++)
        if (strncmp(word, row->name, length) == 0 && !row->name[length])
            return row;
    if (is_long && strspn(word, "-abcdefghijklmnopqrstuvwxyz") == length)
        weft_refuse("there is no option %.*s; 'weft --help' lists the options", (int)length, word);
    return NULL;
}

static void add_operand(weft_options *options, const char *word)
{
    append(&options->operands, word);
    append(&options->in_order, word);
}

/* As for a compiler, -I and -D may touch their values, where there is a function to take them. */
static const option *find_joined_option(const char *word, char **argv, const char **value)
{
    bool has_function = false;
    for (; *argv; argv++)
        has_function |= strncmp(*argv, "--function", strlen("--function")) == 0;
    if (!has_function || word[0] != '-' || (word[1] != 'I' && word[1] != 'D') ||
        strchr(" @*+-[", word[2]))
        return NULL;
    const option *row = find_option(word[1] == 'I' ? "-I" : "-D", value);
    *value = word + 2;
    return row;
}

static void take_command(weft_options *options)
{
    weft_words *operands = &options->operands;
    if (!operands->count)
        weft_refuse("name a command, such as eval; 'weft --help' lists them");
    size_t command = 0;
    while (command < COUNT(command_names) &&
           strcmp(operands->items[0], command_names[command]) != 0)
        command++;
    if (command == COUNT(command_names))
        weft_refuse(
            "'%s' is not a command: use eval, explain, time, export, devices, info or cache",
            operands->items[0]);
    options->command = (weft_command)command;
    memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
}

void weft_options_parse(weft_options *options, int argc, char **argv)
{
    *options = (weft_options){0};
    bool given[COUNT(table)] = {false};
    int at = 1;
    for (; at < argc && strcmp(argv[at], "--") != 0; at++) {
        bool is_help = strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0;
        if (is_help || strcmp(argv[at], "--version") == 0) {
            options->command = is_help ? WEFT_COMMAND_HELP : WEFT_COMMAND_VERSION;
            return;
        }
        const char *value;
        const option *row = find_option(argv[at], &value);
        row = row ? row : find_joined_option(argv[at], argv, &value);
        if (!row) {
            add_operand(options, argv[at]);
            continue;
        }
        set_option(options, row, row->kind == FLAG || value ? value : argv[++at]);
        given[row - table] = true;
    }
    while (++at < argc)
        add_operand(options, argv[at]);
    take_command(options);
    for (size_t i = 0; i < COUNT(table); i++)
        if (given[i] && !(table[i].commands >> options->command & 1))
            weft_refuse("%s does not apply to 'weft %s'", table[i].name,
                        command_names[options->command]);
}

void weft_options_release(weft_options *options)
{
    free(options->operands.items);
    free(options->in_order.items);
    free(options->program_files.items);
    free(options->outputs.items);
    free(options->fields.items);
    free(options->functions.items);
    free(options->includes.items);
    free(options->defines.items);
}

unsigned weft_options_file_flags(const weft_options *options)
{
    return (options->no_verify ? WEFT_FILE_UNVERIFIED : 0) |
           (options->compress ? WEFT_FILE_COMPRESS : 0);
}
