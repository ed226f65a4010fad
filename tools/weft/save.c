/* Gathering the values that go to each file, and saving them. */
#include "save.h"
#include "launch.h"
#include "stop.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <weft/io.h>

static const char *path_of(const char *word)
{
    size_t length = weft_word_name_length(word);
    const char *path = length ? word + length + 1 : word;
    return strcmp(path, "-") == 0 ? "/dev/stdout" : path;
}

static bool is_archive(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".npz") == 0;
}

static bool goes_to(const weft_job *job, size_t binding, const char *path)
{
    const weft_words *words = &job->options->outputs;
    bool is_result =
        binding >= job->result_first && binding < job->result_first + job->result_count;
    for (size_t i = 0; i < words->count; i++) {
        size_t length = weft_word_name_length(words->items[i]);
        bool asked =
            length ? weft_job_find_output(job, words->items[i], length) == &job->bindings[binding]
                   : is_result;
        if (asked && strcmp(path_of(words->items[i]), path) == 0)
            return true;
    }
    return false;
}

/* Calls `action` once for each file, in the order of the command line. */
static void each_file(const weft_job *job, void (*action)(const weft_job *job, const char *path))
{
    const weft_words *words = &job->options->outputs;
    for (size_t i = 0; i < words->count; i++) {
        size_t first = 0;
        while (strcmp(path_of(words->items[first]), path_of(words->items[i])) != 0)
            first++;
        if (first == i)
            action(job, path_of(words->items[i]));
    }
}

static void check_file(const weft_job *job, const char *path)
{
    if (!*path)
        weft_refuse("-o needs a file's name");
    size_t count = 0;
    for (size_t i = job->input_count; i < job->count; i++)
        count += goes_to(job, i, path);
    if (count > 1 && !is_archive(path))
        weft_refuse("%s: %zu values would go to this file, and it holds one. Save them to a .npz "
                    "file, or each to its own with -o NAME=FILE",
                    path, count);
    char *copy = weft_need(strdup(path));
    struct stat about;
    int reason = stat(dirname(copy), &about) ? errno : 0;
    free(copy);
    if (reason)
        weft_refuse("%s: cannot write in its folder: %s", path, strerror(reason));
}

static void save_file(const weft_job *job, const char *path)
{
    const char **names = weft_need(calloc(job->count, sizeof *names));
    const weft_tensor **tensors = weft_need(calloc(job->count, sizeof *tensors));
    const weft_field *field = NULL;
    size_t count = 0;
    for (size_t i = job->input_count; i < job->count; i++)
        if (goes_to(job, i, path)) {
            field = is_archive(path) ? NULL : job->bindings[i].field;
            names[count] = job->bindings[i].name;
            tensors[count++] = field ? NULL : weft_job_fetch(job, i);
        }
    unsigned flags = weft_options_file_flags(job->options);
    weft_status status = WEFT_OK;
    if (field)
        status = weft_field_save(job->context, path, field, flags);
    else if (weft_launch_is_first())
        status = is_archive(path)
                     ? weft_archive_save(job->context, path, names, tensors, count, flags)
                     : weft_file_save(job->context, path, tensors[0], flags);
    free(names);
    free(tensors);
    if (status)
        weft_stop(job->context);
}

void weft_save_check(const weft_job *job)
{
    each_file(job, check_file);
}

void weft_save_outputs(const weft_job *job)
{
    each_file(job, save_file);
}
