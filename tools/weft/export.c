/* Writing a job's plan as C. */
#include "export.h"
#include "stop.h"

#include <string.h>
#include <weft/io.h>

static const char *path_of(const char *word)
{
    size_t length = weft_word_name_length(word);
    return length ? word + length + 1 : word;
}

void weft_export_job(weft_job *job)
{
    const weft_words *outputs = &job->options->outputs;
    if (!outputs->count)
        weft_refuse("name the file to write: weft export PROGRAM NAME=VALUE... -o FILE.c");
    const char *path = path_of(outputs->items[0]);
    for (size_t i = 1; i < outputs->count; i++)
        if (strcmp(path_of(outputs->items[i]), path) != 0)
            weft_refuse("'weft export' writes one function, so each -o must name one file, not "
                        "%s and %s",
                        path, path_of(outputs->items[i]));
    weft_job_plan(job);
    if (weft_plan_export(job->plan, path))
        weft_stop(job->context);
}
