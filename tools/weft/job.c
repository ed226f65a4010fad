/* Taking a job from the command line to a plan that has run. */
#include "job.h"
#include "fields.h"
#include "functions.h"
#include "input.h"
#include "stop.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <weft/io.h>
#include <weft/ranks.h>

static const weft_binding *find(const weft_binding *from, const weft_binding *end, const char *name,
                                size_t length)
{
    for (; from < end; from++)
        if (strncmp(from->name, name, length) == 0 && !from->name[length])
            return from;
    return NULL;
}

const weft_binding *weft_job_find_output(const weft_job *job, const char *name, size_t length)
{
    return find(job->bindings + job->input_count, job->bindings + job->count, name, length);
}

bool weft_job_reads(const weft_job *job, const char *file)
{
    for (size_t i = 0; i < job->input_count; i++)
        if (job->bindings[i].file && strcmp(job->bindings[i].file, file) == 0)
            return true;
    return false;
}

static void reserve(weft_job *job, size_t count)
{
    job->bindings = weft_need(realloc(job->bindings, (count + 1) * sizeof *job->bindings));
    job->arguments = weft_need(realloc(job->arguments, (count + 1) * sizeof *job->arguments));
}

static weft_binding *add_binding(weft_job *job, const char *name, size_t length)
{
    weft_binding *binding = &job->bindings[job->count++];
    *binding = (weft_binding){.name = weft_need(strndup(name, length))};
    return binding;
}

/* Keeps the strides, since they fix the order of a reduction and so its bits. */
static void move_to_device(weft_job *job, weft_binding *binding)
{
    weft_tensor *host = binding->tensor;
    binding->tensor =
        weft_tensor_new(job->context, WEFT_DEVICE, weft_tensor_type(host), weft_tensor_rank(host),
                        weft_tensor_shape(host), weft_tensor_strides(host));
    if (!binding->tensor || weft_tensor_copy(binding->tensor, host))
        weft_stop(job->context);
    weft_tensor_release(host);
    job->arguments[binding - job->bindings] = WEFT_IN(binding->name, binding->tensor);
}

static void turn_into_field(weft_job *job, weft_binding *binding, const char *word, int dimensions)
{
    binding->field = weft_fields_convert(job->context, word, binding->tensor, dimensions);
    weft_tensor_release(binding->tensor);
    binding->tensor = NULL;
    job->arguments[binding - job->bindings] = WEFT_FIELD_IN(binding->name, binding->field);
}

/* Has each of several ranks read its own sites, if the value is a field's file. */
static bool load_in_parts(weft_job *job, weft_binding *binding, const char *path, int dimensions)
{
    struct stat about;
    dimensions = weft_file_is_gauge(path) ? WEFT_USUAL_DIMENSIONS : dimensions;
    if (weft_context_rank_count(job->context) == 1 || !dimensions || stat(path, &about))
        return false;
    binding->field =
        weft_field_load(job->context, path, dimensions, weft_options_file_flags(job->options));
    if (!binding->field)
        weft_stop(job->context);
    job->arguments[binding - job->bindings] = WEFT_FIELD_IN(binding->name, binding->field);
    return true;
}

/* Its name is one that no program can spell. */
static void add_lattice(weft_job *job)
{
    static const char name[] = "--lattice";
    job->lattice = weft_fields_parse_lattice(job->context, job->options->lattice);
    weft_binding *binding = add_binding(job, name, strlen(name));
    job->arguments[job->count - 1] = WEFT_LATTICE(binding->name, job->lattice);
}

/* With no dimensions, only a gauge file is a field. */
static void add_input(weft_job *job, const char *word, int dimensions)
{
    size_t length = weft_word_name_length(word);
    if (!length && word[0] == '-')
        weft_refuse("there is no option %s; 'weft --help' lists the options", word);
    if (!length)
        weft_refuse("expected NAME=VALUE, with no spaces around '=', and found '%s'. The program "
                    "comes first. Put it or a list in quotes if it has spaces",
                    word);
    if (find(job->bindings, job->bindings + job->count, word, length))
        weft_refuse("'%.*s' is given a value twice", (int)length, word);
    weft_binding *binding = add_binding(job, word, length);
    binding->file = weft_input_resolve(word + length + 1);
    if (load_in_parts(job, binding, word + length + 1, dimensions))
        return;
    job->arguments[job->count - 1] = weft_input_bind(
        job->context, weft_options_file_flags(job->options), word, binding->name, &binding->tensor);
    if (binding->tensor && weft_file_is_gauge(word + length + 1))
        dimensions = WEFT_USUAL_DIMENSIONS;
    if (dimensions)
        turn_into_field(job, binding, word, dimensions);
    else if (binding->tensor && job->place == WEFT_DEVICE)
        move_to_device(job, binding);
}

void weft_job_start(weft_job *job, const weft_options *options, weft_context *context,
                    weft_place place)
{
    *job = (weft_job){.options = options, .context = context, .place = place};
    weft_functions_register(context, options);
    const weft_words *operands = &options->operands;
    size_t next = 0;
    for (size_t i = 0; i < options->program_files.count; i++)
        if (!strcmp(options->program_files.items[i], "-") && weft_context_rank_count(context) > 1)
            weft_refuse("-f -: only the first rank has the standard input; name a file");
    if (options->program_files.count)
        job->program = weft_input_read_program(&options->program_files);
    else if (operands->count)
        job->program = weft_need(strdup(operands->items[next++]));
    else
        weft_refuse("give a program, as in: weft eval 'x + 1' x=2, or a file of one with -f FILE");
    reserve(job, operands->count + options->fields.count + 1 + options->outputs.count);
    if (options->lattice)
        add_lattice(job);
    /* An exported function takes its inputs in this order. */
    for (size_t i = 0, field = 0; i < options->in_order.count; i++) {
        const char *word = options->in_order.items[i];
        if (next < operands->count && word == operands->items[next])
            add_input(job, operands->items[next++], 0);
        else if (field < options->fields.count && word == options->fields.items[field])
            add_input(job, options->fields.items[field++],
                      weft_fields_dimensions(options, job->lattice));
    }
    job->input_count = job->count;
    const weft_lattice *first = job->lattice;
    for (size_t i = 0; !first && i < job->count; i++)
        first = weft_field_lattice(job->bindings[i].field);
    if (options->grid && first)
        weft_fields_check_grid(options->grid, first);
}

/* Plans for the inputs, and for the first `output_count` outputs or else the result. */
static void make_plan(weft_job *job, size_t output_count)
{
    weft_plan_release(job->plan);
    job->plan =
        weft_plan_new(job->context, job->program, job->arguments, job->input_count + output_count);
    if (!job->plan)
        weft_stop(job->context);
}

static void ask_for(weft_job *job, const char *name, size_t length)
{
    weft_binding *binding = add_binding(job, name, length);
    job->arguments[job->count - 1] = WEFT_NEW(binding->name, &binding->tensor);
}

static void ask_for_plan_output(weft_job *job, int output)
{
    const char *name = weft_plan_output_name(job->plan, output);
    ask_for(job, name, strlen(name));
}

static void plan_result(weft_job *job)
{
    make_plan(job, 0);
    job->result_first = job->count;
    job->result_count = (size_t)weft_plan_output_count(job->plan);
    reserve(job, job->count + job->result_count);
    for (size_t i = 0; i < job->result_count; i++)
        ask_for_plan_output(job, (int)i);
}

/* The result may be one of the named values, and only a plan can tell which. */
static void plan_result_and_names(weft_job *job)
{
    make_plan(job, 0);
    if (weft_plan_output_count(job->plan) > 1)
        weft_refuse("the result is a tuple: beside -o NAME=FILE, save its members by name too");
    const char *name = weft_plan_output_name(job->plan, 0);
    const weft_binding *named = weft_job_find_output(job, name, strlen(name));
    job->result_first = named ? (size_t)(named - job->bindings) : job->count;
    job->result_count = 1;
    if (!named) {
        ask_for_plan_output(job, 0);
        job->arguments[job->result_first] =
            WEFT_NEW(NULL, &job->bindings[job->result_first].tensor);
    }
    make_plan(job, job->count - job->input_count);
}

void weft_job_plan(weft_job *job)
{
    const weft_words *outputs = &job->options->outputs;
    bool wants_result = false;
    for (size_t i = 0; i < outputs->count; i++) {
        size_t length = weft_word_name_length(outputs->items[i]);
        wants_result |= length == 0;
        if (length && !weft_job_find_output(job, outputs->items[i], length))
            ask_for(job, outputs->items[i], length);
    }
    if (job->count == job->input_count)
        plan_result(job);
    else if (wants_result)
        plan_result_and_names(job);
    else
        make_plan(job, job->count - job->input_count);
}

void weft_job_allocate_fields(weft_job *job)
{
    for (int output = 0; output < weft_plan_output_count(job->plan); output++) {
        if (!weft_plan_output_is_field(job->plan, output))
            continue;
        weft_binding *binding = &job->bindings[job->input_count + (size_t)output];
        binding->field = weft_field_for_output(job->plan, output);
        if (!binding->field)
            weft_stop(job->context);
        job->arguments[binding - job->bindings] = WEFT_FIELD_OUT(binding->name, binding->field);
    }
}

void weft_job_allocate_outputs(weft_job *job)
{
    weft_job_allocate_fields(job);
    for (int output = 0; output < weft_plan_output_count(job->plan); output++) {
        weft_binding *binding = &job->bindings[job->input_count + (size_t)output];
        if (binding->field)
            continue;
        binding->tensor =
            weft_tensor_new(job->context, job->place, weft_plan_output_type(job->plan, output),
                            weft_plan_output_rank(job->plan, output),
                            weft_plan_output_shape(job->plan, output), NULL);
        if (!binding->tensor)
            weft_stop(job->context);
        job->arguments[binding - job->bindings] = WEFT_OUT(binding->name, binding->tensor);
    }
}

void weft_job_run(weft_job *job)
{
    if (weft_plan_run(job->plan, job->arguments, job->count))
        weft_stop(job->context);
}

const weft_tensor *weft_job_fetch(const weft_job *job, size_t output)
{
    weft_binding *binding = &job->bindings[output];
    if (!binding->tensor && !(binding->tensor = weft_field_to_tensor(binding->field)))
        weft_stop(job->context);
    return binding->tensor;
}

void weft_job_release(weft_job *job)
{
    for (size_t i = 0; i < job->count; i++) {
        free(job->bindings[i].name);
        free(job->bindings[i].file);
        weft_tensor_release(job->bindings[i].tensor);
        weft_field_release(job->bindings[i].field);
    }
    weft_lattice_release(job->lattice);
    free(job->bindings);
    free(job->arguments);
    free(job->program);
    weft_plan_release(job->plan);
}
