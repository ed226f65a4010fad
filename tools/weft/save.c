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

struct weft_destination {
    const char *path; /* as it was first written */
    char *resolved;
    size_t count, *bindings; /* of the values that go there, each once */
};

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

/* One spelling for all the paths to a file, which need not exist yet. The caller frees it. */
static char *resolve(const char *path)
{
    if (!*path)
        weft_refuse("-o needs a file's name");
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    char *copy = weft_need(strdup(path)), *folder = realpath(dirname(copy), NULL);
    int reason = errno;
    free(copy);
    if (!folder)
        weft_refuse("%s: cannot write in its folder: %s", path, strerror(reason));
    const char *slash = strrchr(path, '/');
    if (asprintf(&resolved, "%s/%s", folder, slash ? slash + 1 : path) < 0)
        resolved = NULL;
    free(folder);
    return weft_need(resolved);
}

static weft_destination *destination_for(weft_destinations *all, const char *path)
{
    char *resolved = resolve(path);
    for (weft_destination *known = all->items; known < all->items + all->count; known++) {
        if (strcmp(known->resolved, resolved) == 0) {
            free(resolved);
            return known;
        }
    }
    all->items[all->count] = (weft_destination){path, resolved, .count = 0};
    return &all->items[all->count++];
}

static void send_to(weft_destination *to, size_t first, size_t count)
{
    size_t known = to->count;
    to->bindings = weft_need(realloc(to->bindings, (known + count) * sizeof *to->bindings));
    for (size_t binding = first; binding < first + count; binding++) {
        size_t at = 0;
        while (at < known && to->bindings[at] != binding)
            at++;
        if (at == known)
            to->bindings[to->count++] = binding;
    }
}

static void check(const weft_job *job, const weft_destination *to)
{
    if (to->count > 1 && !is_archive(to->path))
        weft_refuse("%s: %zu values would go to this file, and it holds one. Save them to a "
                    ".npz file, or each to its own with -o NAME=FILE",
                    to->path, to->count);
    const weft_plan *plan = job->plan;
    int output = (int)(*to->bindings - job->input_count);
    if (weft_launch_is_first() &&
        weft_file_check_save(job->context, to->path, weft_plan_output_type(plan, output),
                             weft_plan_output_rank(plan, output),
                             weft_plan_output_shape(plan, output)))
        weft_stop(job->context);
}

weft_destinations weft_save_prepare(const weft_job *job)
{
    const weft_words *words = &job->options->outputs;
    weft_destinations all = {weft_need(calloc(words->count + 1, sizeof *all.items)), 0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        weft_destination *to = destination_for(&all, path_of(word));
        size_t length = weft_word_name_length(word);
        if (length)
            send_to(to, (size_t)(weft_job_find_output(job, word, length) - job->bindings), 1);
        else
            send_to(to, job->result_first, job->result_count);
    }
    for (const weft_destination *to = all.items; to < all.items + all.count; to++)
        check(job, to);
    return all;
}

static void save(const weft_job *job, const weft_destination *to)
{
    const char *path = to->path;
    const char **names = weft_need(calloc(to->count, sizeof *names));
    const weft_tensor **tensors = weft_need(calloc(to->count, sizeof *tensors));
    const weft_field *field = is_archive(path) ? NULL : job->bindings[*to->bindings].field;
    for (size_t i = 0; !field && i < to->count; i++) {
        names[i] = job->bindings[to->bindings[i]].name;
        tensors[i] = weft_job_fetch(job, to->bindings[i]);
    }
    unsigned flags = weft_options_file_flags(job->options);
    weft_status status = WEFT_OK;
    if (field)
        status = weft_field_save(job->context, path, field, flags);
    else if (weft_launch_is_first())
        status = is_archive(path)
                     ? weft_archive_save(job->context, path, names, tensors, to->count, flags)
                     : weft_file_save(job->context, path, tensors[0], flags);
    free(names);
    free(tensors);
    if (status)
        weft_stop(job->context);
}

void weft_save_outputs(const weft_job *job, weft_destinations all)
{
    weft_destination *end = all.items + all.count;
    for (weft_destination *to = all.items; to < end; to++)
        if (!weft_job_reads(job, to->resolved))
            save(job, to);
    for (weft_destination *to = all.items; to < end; to++) {
        if (weft_job_reads(job, to->resolved))
            save(job, to);
        free(to->resolved);
        free(to->bindings);
    }
    free(all.items);
}
