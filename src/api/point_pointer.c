/* The points go through the function a block at a time, in scratch memory where components lie Q
 * apart. Blocks do not depend on the threads, so neither do the results. */
#include "api/point_pointer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "api/context.h"
#include "backend/cpu/threads.h"
#include "point/call.h"
#include "runtime/custom.h"

enum { BLOCK = 128, WORK_A_COMPONENT = 2 };

typedef int point_function(void *context, int32_t count, void *const *in, void *const *out);

typedef struct running {
    const weft_pointer_call *call;
    const weft_buffer *inputs, *outputs;
    void *context;
    int64_t points, components;
    size_t size; /* of an element */
    atomic_int code;
} running;

/* Gives each field its place in `scratch`, and returns the end of the last. */
static char *lay_out(const running *r, const weft_buffer *fields, int count, int64_t points,
                     char *scratch, void **places)
{
    for (int k = 0; k < count; k++) {
        places[k] = scratch;
        scratch += (size_t)(fields[k].shape[0] * points) * r->size;
    }
    return scratch;
}

static void move(const running *r, const weft_buffer *field, char *block, int64_t first,
                 int64_t points, bool is_input)
{
    size_t bytes = (size_t)points * r->size;
    for (int64_t k = 0; k < field->shape[0]; k++, block += bytes) {
        char *row = (char *)field->data + (size_t)(k * r->points + first) * r->size;
        memcpy(is_input ? block : row, is_input ? row : block, bytes);
    }
}

static int run_block(const running *r, char *scratch, int64_t first)
{
    const weft_pointer_call *call = r->call;
    int64_t points = weft_least(BLOCK, r->points - first);
    void *in[WEFT_MAX_POINT_FIELDS] = {0}, *out[WEFT_MAX_POINT_FIELDS] = {0};
    char *middle = lay_out(r, r->inputs, call->input_count, points, scratch, in);
    char *end = lay_out(r, r->outputs, call->output_count, points, middle, out);
    memset(middle, 0, (size_t)(end - middle));
    for (int k = 0; k < call->input_count; k++)
        move(r, &r->inputs[k], in[k], first, points, true);
    int code = ((point_function *)call->description->pointer)(r->context, (int32_t)points, in, out);
    for (int k = 0; k < call->output_count; k++)
        move(r, &r->outputs[k], out[k], first, points, false);
    return code;
}

static void run_blocks(void *const *arguments, int64_t begin, int64_t end)
{
    running *r = arguments[0];
    char *scratch = malloc((size_t)r->components * BLOCK * r->size);
    int code = scratch ? 0 : WEFT_CUSTOM_OUT_OF_MEMORY;
    for (int64_t block = begin; !code && block < end; block++)
        code = run_block(r, scratch, block * BLOCK);
    free(scratch);
    if (code)
        r->code = code;
}

int weft_pointer_run(void *data, const weft_buffer *inputs, const weft_buffer *outputs,
                     __attribute__((unused)) void *stream)
{
    const weft_pointer_call *call = data;
    bool changes = call->description->writes_context;
    running r = {call, inputs + call->has_context, outputs + changes,
                 .context = changes             ? outputs->data
                            : call->has_context ? inputs->data
                                                : NULL};
    if (changes)
        memcpy(outputs->data, inputs->data,
               (size_t)inputs->shape[0] * weft_type_size(inputs->type));
    r.points = r.inputs->shape[1];
    r.size = weft_type_size(r.inputs->type);
    for (int k = 0; k < call->input_count; k++)
        r.components += r.inputs[k].shape[0];
    for (int k = 0; k < call->output_count; k++)
        r.components += r.outputs[k].shape[0];
    weft_launch launch = {weft_ceil_divide(r.points, BLOCK),
                          .work = (double)r.points * (double)r.components * WORK_A_COMPONENT};
    weft_threads_run(run_blocks, (void *[]){&r}, &launch,
                     changes ? 1 : call->description->context->threads);
    return r.code;
}
