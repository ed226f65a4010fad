/* The weft command: opens a context, and carries out the command named. */
#include "export.h"
#include "fields.h"
#include "job.h"
#include "launch.h"
#include "print.h"
#include "save.h"
#include "stop.h"
#include "timing.h"

#include <stdio.h>
#include <string.h>
#include <weft/io.h>

static weft_context *open_context(const weft_options *options)
{
    /* Describing files and the cache needs no device, so a missing one must not stop them. */
    bool runs = options->command != WEFT_COMMAND_INFO && options->command != WEFT_COMMAND_CACHE;
    const char *device = runs ? options->device : "cpu";
    if (!device && options->command == WEFT_COMMAND_EXPORT)
        device = "cpu";
    weft_context *context =
        options->target ? weft_open_target(options->target) : weft_launch_open(device);
    if (weft_context_status(context) || weft_context_set_threads(context, options->threads) ||
        weft_context_set_vectorize(context, !options->no_vectorize))
        weft_stop(context);
    if (options->grid)
        weft_fields_set_grid(context, options->grid);
    return context;
}

/* Takes text that the library gave, or NULL after a failure. */
static void print_text(weft_context *context, char *text)
{
    if (!text)
        weft_stop(context);
    fputs(text, stdout);
    if (*text && text[strlen(text) - 1] != '\n')
        putchar('\n');
    weft_text_release(text);
}

static void evaluate(weft_job *job)
{
    weft_job_plan(job);
    weft_destinations destinations = weft_save_prepare(job);
    weft_stop_unless_all_agree();
    weft_job_allocate_outputs(job);
    weft_job_run(job);
    weft_stop_unless_all_agree();
    weft_save_outputs(job, destinations);
    for (size_t i = job->input_count; i < job->count && !job->options->outputs.count; i++)
        weft_print_tensor(weft_job_fetch(job, i));
}

static void explain(weft_job *job)
{
    const weft_options *options = job->options;
    unsigned flags = (options->json ? WEFT_EXPLAIN_JSON : 0) |
                     (options->source ? WEFT_EXPLAIN_SOURCE : 0) |
                     (options->ir ? WEFT_EXPLAIN_IR : 0) | (options->dot ? WEFT_EXPLAIN_DOT : 0);
    if (options->dot && flags != WEFT_EXPLAIN_DOT)
        weft_refuse("--dot prints a drawing alone, so it cannot go with --json, --source or --ir");
    weft_job_plan(job);
    weft_job_allocate_fields(job);
    print_text(job->context, weft_plan_explain(job->plan, job->arguments, job->count, flags));
}

static void run_job(const weft_options *options, weft_place place, void (*action)(weft_job *job))
{
    weft_context *context = open_context(options);
    weft_job job;
    weft_job_start(&job, options, context, place);
    action(&job);
    weft_stop_unless_all_agree();
    weft_launch_end();
    weft_job_release(&job);
    weft_context_release(context);
}

static void describe_devices(const weft_options *options)
{
    if (options->operands.count)
        weft_refuse("'weft devices' takes no arguments, and was given '%s'",
                    options->operands.items[0]);
    print_text(NULL, weft_devices_describe());
}

static void describe_files(const weft_options *options)
{
    const weft_words *paths = &options->operands;
    if (!paths->count)
        weft_refuse("name a file: weft info FILE");
    weft_context *context = open_context(options);
    for (size_t i = 0; i < paths->count; i++) {
        char *text = weft_file_describe(context, paths->items[i], weft_options_file_flags(options));
        if (text && paths->count > 1)
            printf("%s: ", paths->items[i]);
        print_text(context, text);
    }
    weft_context_release(context);
}

static void manage_cache(const weft_options *options)
{
    const weft_words *words = &options->operands;
    if (words->count > 1 || (words->count && strcmp(words->items[0], "clear") != 0))
        weft_refuse("expected 'weft cache' or 'weft cache clear', and found '%s'",
                    words->items[words->count - 1]);
    weft_context *context = open_context(options);
    if (words->count && weft_cache_clear(context))
        weft_stop(context);
    print_text(context, weft_cache_describe(context));
    weft_context_release(context);
}

/* Under a launcher, the first rank alone carries out what runs no program. */
static bool is_for_this_rank(const weft_options *options)
{
    weft_command command = options->command;
    if (!options->target && (command == WEFT_COMMAND_EVAL || command == WEFT_COMMAND_EXPLAIN ||
                             command == WEFT_COMMAND_TIME))
        return true;
    weft_stop_unless_all_agree();
    weft_launch_end();
    return weft_launch_is_first();
}

static void carry_out(const weft_options *options)
{
    switch (options->command) {
    case WEFT_COMMAND_EVAL: run_job(options, WEFT_HOST, evaluate); break;
    case WEFT_COMMAND_EXPLAIN: run_job(options, WEFT_HOST, explain); break;
    case WEFT_COMMAND_TIME: run_job(options, WEFT_DEVICE, weft_time_job); break;
    case WEFT_COMMAND_EXPORT: run_job(options, WEFT_HOST, weft_export_job); break;
    case WEFT_COMMAND_DEVICES: describe_devices(options); break;
    case WEFT_COMMAND_INFO: describe_files(options); break;
    case WEFT_COMMAND_CACHE: manage_cache(options); break;
    case WEFT_COMMAND_HELP: weft_options_print_help(); break;
    case WEFT_COMMAND_VERSION: printf("weft %s\n", weft_version()); break;
    }
}

int main(int argc, char **argv)
{
    weft_options options;
    weft_launch_notice();
    weft_options_parse(&options, argc, argv);
    if (is_for_this_rank(&options))
        carry_out(&options);
    weft_options_release(&options);
    if (fflush(stdout) || ferror(stdout))
        weft_stop_errno("write the output");
    return 0;
}
