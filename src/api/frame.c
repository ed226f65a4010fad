/* Binding a run's arguments. The usual path is short, and messages are made away from it. */
#include "api/frame.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/memory.h"
#include "runtime/overlap.h"

#define RARE __attribute__((cold, noinline))

/* ---- Refusals */

static const char *role_of(bool is_output)
{
    return is_output ? "output" : "input";
}

void weft_frame_check(weft_arena *arena, const weft_frame *frame)
{
    const weft_plan *plan = frame->plan;
    for (int port = 0; port < frame->port_count; port++) {
        const weft_argument *argument = frame->ports[port].argument;
        int output = port - plan->input_count;
        if (!argument)
            WEFT_REFUSE(arena, "%s '%s' is not bound", role_of(output >= 0),
                        weft_plan_port_name(plan, port));
        if (output >= 0)
            weft_plan_check_output(arena, plan, output, frame->ports[port].tensor);
        else if (!weft_argument_suits(argument, &plan->inputs[port]))
            weft_argument_refuse(arena, argument, &plan->inputs[port]);
    }
}

typedef struct inquiry {
    weft_arena arena;
    const weft_frame *frame;
    const weft_argument *stray; /* that names no port, or NULL */
} inquiry;

static void raise_reason(void *data)
{
    inquiry *i = data;
    const weft_plan *plan = i->frame->plan;
    if (!i->stray) {
        weft_frame_check(&i->arena, i->frame);
        WEFT_CHECK(&i->arena, i->stray);
    }
    bool is_output = weft_argument_is_output(i->stray);
    weft_text names = {.arena = &i->arena};
    for (int port = 0; port < i->frame->port_count; port++)
        if ((port >= plan->input_count) == is_output)
            weft_text_print(&names, "%s%s", names.length ? ", " : "",
                            weft_plan_port_name(plan, port));
    if (!i->stray->name)
        WEFT_REFUSE(&i->arena, "an output needs its name here; the plan has %s", names.bytes);
    WEFT_REFUSE(&i->arena, "the plan has no %s '%s'; it has %s", role_of(is_output), i->stray->name,
                names.length ? names.bytes : "none");
}

RARE static weft_status refuse(const weft_frame *frame, const weft_argument *stray,
                               weft_failure *failure)
{
    inquiry i = {.frame = frame, .stray = stray};
    weft_status status = weft_try(&i.arena, failure, raise_reason, &i);
    weft_arena_release(&i.arena);
    return status;
}

/* ---- Names */

static int port_of(const weft_plan *plan, const weft_argument *argument, size_t position)
{
    if (position < (size_t)plan->expected.count) {
        const weft_expected *expected = &plan->expected.items[position];
        if (expected->is_output == weft_argument_is_output(argument) &&
            weft_names_equal(expected->name, argument->name))
            return expected->port;
    }
    return weft_plan_find_port(plan, argument);
}

/* Returns whether the argument is of the port's kind, and keeps the plan's assumptions. */
static bool bind_port(weft_frame *frame, int port, const weft_argument *argument)
{
    const weft_plan *plan = frame->plan;
    if (weft_argument_is_scalar(argument)) {
        frame->ports[port] = (weft_port){argument, NULL};
        frame->addresses[WEFT_FIRST_INPUT + port] = (char *)weft_argument_value(argument);
        return weft_argument_suits(argument, &plan->inputs[port]);
    }
    const weft_tensor *tensor = argument->pointer;
    if (argument->kind == WEFT_ARGUMENT_NEW) {
        tensor = &plan->sketches[port - plan->input_count];
        frame->is_plain = false;
    }
    frame->ports[port] = (weft_port){argument, tensor};
    frame->addresses[WEFT_FIRST_INPUT + port] = tensor->data;
    frame->is_plain &= !tensor->is_hollow && tensor->context == plan->context;
    return port >= plan->input_count || !plan->inputs[port].is_scalar;
}

static weft_status bind_ports(weft_frame *frame, const weft_argument *arguments, size_t count,
                              weft_failure *failure)
{
    bool all_suit = count == (size_t)frame->port_count;
    for (size_t k = 0; k < count; k++) {
        int port = port_of(frame->plan, &arguments[k], k);
        if (port < 0)
            return refuse(frame, &arguments[k], failure);
        if (frame->ports[port].argument)
            return weft_fail(failure, WEFT_ERROR_INPUT, "%s '%s' is bound twice",
                             role_of(weft_argument_is_output(&arguments[k])),
                             weft_plan_port_name(frame->plan, port));
        all_suit &= bind_port(frame, port, &arguments[k]);
    }
    return all_suit ? WEFT_OK : refuse(frame, NULL, failure);
}

/* ---- Overlaps */

static bool is_same_view(const weft_tensor *a, const weft_tensor *b)
{
    return a->data == b->data && a->in_host_memory == b->in_host_memory &&
           weft_types[a->layout.type].size == weft_types[b->layout.type].size &&
           a->form_length == b->form_length &&
           !memcmp(a->form + 1, b->form + 1, (size_t)(a->form_length - 1) * sizeof(int64_t));
}

RARE static bool grow_overlaps(weft_frame *frame)
{
    size_t bytes = (size_t)frame->overlap_count * sizeof(weft_overlap);
    weft_overlap *larger = frame->overlap_count < INT_MAX / 2 ? malloc(2 * bytes) : NULL;
    if (!larger)
        return false;
    memcpy(larger, frame->overlaps, bytes);
    if (frame->overlaps != frame->small_overlaps)
        free(frame->overlaps);
    frame->overlaps = larger;
    frame->overlap_capacity *= 2;
    return true;
}

/* For an output's port and an earlier one, whose spans meet. */
static weft_status examine(weft_frame *frame, int port, int earlier, weft_failure *failure)
{
    const weft_plan *plan = frame->plan;
    const weft_tensor *a = frame->ports[port].tensor, *b = frame->ports[earlier].tensor;
    bool is_exact = is_same_view(a, b);
    if (!is_exact && !weft_may_share_memory(weft_tensor_region(a), weft_tensor_region(b)))
        return WEFT_OK;
    if (earlier >= plan->input_count)
        return weft_fail(failure, WEFT_ERROR_INPUT, "outputs '%s' and '%s' overlap in memory",
                         weft_plan_port_name(plan, earlier), weft_plan_port_name(plan, port));
    if (frame->overlap_count == frame->overlap_capacity && !grow_overlaps(frame))
        return weft_out_of_memory(failure);
    frame->overlaps[frame->overlap_count++] =
        (weft_overlap){port - plan->input_count, earlier, is_exact};
    return WEFT_OK;
}

static weft_status find_overlaps(weft_frame *frame, weft_failure *failure)
{
    for (int port = frame->plan->input_count; port < frame->port_count; port++) {
        const weft_tensor *output = frame->ports[port].tensor;
        for (int earlier = 0; earlier < port; earlier++) {
            const weft_tensor *other = frame->ports[earlier].tensor;
            if (other && other->begin < output->end && output->begin < other->end &&
                examine(frame, port, earlier, failure))
                return failure->status;
        }
    }
    return WEFT_OK;
}

/* ---- The frame */

static bool start(weft_frame *frame, weft_plan *plan)
{
    int count = plan->input_count + plan->output_count;
    frame->plan = plan;
    frame->port_count = count;
    frame->overlap_count = 0;
    frame->overlap_capacity = WEFT_SMALL_FRAME;
    frame->overlaps = frame->small_overlaps;
    frame->is_plain = true;
    frame->host_scalars = NULL;
    if (count > WEFT_SMALL_FRAME) {
        frame->ports = calloc((size_t)count, sizeof *frame->ports);
        frame->addresses = calloc(WEFT_FIRST_INPUT + (size_t)count + 3, sizeof *frame->addresses);
        return frame->ports && frame->addresses;
    }
    frame->ports = frame->small_ports;
    frame->addresses = frame->small_addresses;
    for (int port = 0; port < count; port++)
        frame->ports[port].argument = NULL;
    return true;
}

weft_status weft_frame_bind(weft_frame *frame, weft_plan *plan, const weft_argument *arguments,
                            size_t count, weft_failure *failure)
{
    if (!start(frame, plan))
        return weft_out_of_memory(failure);
    if (weft_arguments_check(plan->context, arguments, count, failure) ||
        bind_ports(frame, arguments, count, failure))
        return failure->status;
    return find_overlaps(frame, failure);
}

void weft_frame_finish(weft_frame *frame)
{
    if (frame->ports != frame->small_ports) {
        free(frame->ports);
        free(frame->addresses);
    }
    if (frame->overlaps != frame->small_overlaps)
        free(frame->overlaps);
    if (frame->host_scalars)
        free(frame->host_scalars);
}
