/* Calling the compiler's stages in order. */
#include "api/translation.h"

#include "api/field.h"
#include "interpret/make.h"
#include "ops/ranks.h"

static weft_binding *describe_ports(weft_arena *arena, const weft_frame *frame)
{
    const weft_device *device = frame->plan->context->device;
    weft_binding *bindings = WEFT_ALLOCATE(arena, weft_binding, frame->port_count + 1);
    for (int port = 0; port < frame->port_count; port++) {
        const weft_tensor *tensor = frame->ports[port].tensor;
        bindings[port].name = weft_plan_port_name(frame->plan, port);
        if (!tensor)
            continue;
        bindings[port].layout = weft_tensor_plain_layout(tensor);
        bindings[port].alignment = tensor->alignment;
        bindings[port].on_host = tensor->in_host_memory && device->has_own_memory;
    }
    return bindings;
}

/* A plan's graph is shared between threads, so what a field's storage adds goes in another. */
static const weft_node **find_values(weft_arena *arena, const weft_frame *frame,
                                     weft_nodes *traffic)
{
    const weft_plan *plan = frame->plan;
    weft_scope *scope = WEFT_ALLOCATE(arena, weft_scope, 1);
    weft_scope_start(scope, arena);
    const weft_node **values = WEFT_ALLOCATE(arena, const weft_node *, plan->output_count + 1);
    /* A range may hold none of this rank's sites, so the traffic comes from the whole values. */
    weft_nodes wholes = {0};
    for (int k = 0; k < plan->output_count; k++) {
        const weft_plan_output *output = &plan->outputs[k];
        const weft_field *field = frame->ports[plan->input_count + k].tensor->field;
        const weft_node *whole = output->sites && !field
                                     ? weft_ranks_gather(scope, output->node, output->sites)
                                     : output->node;
        WEFT_PUSH(arena, wholes, whole);
        values[k] =
            field ? weft_storage_arrange(scope, &field->storage, whole, output->sites) : whole;
    }
    if (plan->check)
        WEFT_PUSH(arena, wholes, plan->check);
    if (plan->context->grid.count > 1)
        *traffic = weft_traffic_in_order(arena, wholes.count, wholes.items);
    return values;
}

/* A target with no device is taken to have one. */
static bool has_library(void *data)
{
    const weft_context *context = data;
    const weft_device_calls *calls = context->device->calls;
    return context->may_use_blas &&
           (!calls || (calls->load_library && calls->load_library(context->device)));
}

/* As an input and as an output, it has the number that leads to the address after the ports'. */
static void add_hidden_port(weft_arena *arena, const weft_plan *plan, weft_request *request,
                            weft_binding *bindings, const weft_node **values)
{
    int port = plan->input_count + plan->output_count;
    bindings[port] = (weft_binding){"%check", {.type = WEFT_I64}, .alignment = sizeof(int64_t)};
    weft_overlap *overlaps = WEFT_ALLOCATE(arena, weft_overlap, request->overlap_count + 1);
    for (int k = 0; k < request->overlap_count; k++)
        overlaps[k] = request->overlaps[k];
    overlaps[request->overlap_count++] = (weft_overlap){request->output_count, port, true};
    request->overlaps = overlaps;
    request->input_count = port + 1;
    values[request->output_count++] = plan->check;
}

/* Its number leads to the address after those of the hidden port and the host's scalars. */
static void add_status_input(weft_arena *arena, const weft_plan *plan, weft_request *request)
{
    int port = plan->input_count + plan->output_count + 2;
    weft_binding *inputs = WEFT_ALLOCATE(arena, weft_binding, port + 1);
    for (int k = 0; k < request->input_count; k++)
        inputs[k] = request->inputs[k];
    inputs[port] = (weft_binding){"%status", {.type = WEFT_I64}, .alignment = sizeof(int64_t)};
    request->inputs = inputs;
    request->input_count = port + 1;
    request->status_input = port;
}

weft_request weft_plan_request(weft_arena *arena, const weft_plan *plan, weft_binding *bindings,
                               const weft_node **values, const weft_overlap *overlaps,
                               int overlap_count)
{
    weft_request request = {.target = &plan->target,
                            .input_count = plan->input_count,
                            .output_count = plan->output_count,
                            .overlap_count = overlap_count,
                            .inputs = bindings,
                            .outputs = bindings + plan->input_count,
                            .values = values,
                            .overlaps = overlaps,
                            .has_lattice = plan->has_lattice};
    if (plan->check)
        add_hidden_port(arena, plan, &request, bindings, values);
    if (plan->points.can_fail)
        add_status_input(arena, plan, &request);
    return request;
}

weft_translation weft_translate(weft_arena *arena, const weft_frame *frame, bool has_sources)
{
    const weft_plan *plan = frame->plan;
    weft_frame_check(arena, frame);
    weft_nodes traffic = {0};
    const weft_node **values = find_values(arena, frame, &traffic);
    weft_request request = weft_plan_request(arena, plan, describe_ports(arena, frame), values,
                                             frame->overlaps, frame->overlap_count);
    request.traffic = traffic;
    request.has_library = has_library;
    request.library_data = plan->context;
    request.prefers_library = plan->context->prefers_blas;
    request.is_unscheduled = !has_sources;
    const weft_program *program = weft_lower(arena, &request);

    int count = program->steps.count;
    weft_source *sources = WEFT_ALLOCATE(arena, weft_source, count);
    for (int k = 0; k < count; k++)
        if (has_sources && program->steps.items[k].kind == WEFT_STEP_KERNEL)
            sources[k] = weft_emit_kernel(arena, program->steps.items[k].kernel, &plan->target);
    return (weft_translation){arena,
                              plan,
                              values,
                              program,
                              sources,
                              WEFT_ALLOCATE(arena, weft_usage, count),
                              .tapes = WEFT_ALLOCATE(arena, const weft_tape *, count)};
}

weft_executable *weft_translation_compile(const weft_translation *translation)
{
    weft_arena *arena = translation->arena;
    const weft_plan *plan = translation->plan;
    int count = translation->program->steps.count;
    const char **units = WEFT_ALLOCATE(arena, const char *, count);
    for (int k = 0; k < count; k++)
        if (translation->sources[k].kernel && !translation->tapes[k])
            units[k] = weft_source_unit(arena, &translation->sources[k]);
    weft_executable *executable;
    weft_failure failure;
    if (weft_executable_new(&plan->context->cache, translation->program, plan->input_count, units,
                            translation->tapes, &executable, &failure))
        weft_raise(arena, weft_uses_blame(&plan->points, &failure), "%s", failure.message);
    for (int k = 0; k < count; k++)
        translation->usages[k] = weft_executable_usage(executable, k);
    return executable;
}

/* A kernel with no source is shown as its tape. */
static weft_step_note annotate(const weft_translation *translation, int step, unsigned flags)
{
    const weft_step *own = &translation->program->steps.items[step];
    if (own->kind != WEFT_STEP_KERNEL)
        return (weft_step_note){0};
    const weft_tape *tape = translation->tapes[step];
    const char *source = translation->sources[step].kernel;
    weft_step_note note = {.usage = translation->usages[step],
                           .launch = source ? *weft_kernel_launch(own->kernel)
                                            : weft_tape_launch(tape, own->kernel)};
    note.usage.shared_bytes += note.launch.dynamic_bytes;
    if (flags & WEFT_EXPLAIN_SOURCE) {
        weft_text listing = {.arena = translation->arena};
        if (!source)
            weft_tape_print(&listing, tape);
        note.source = source ? source : weft_text_string(&listing);
    }
    if (flags & WEFT_EXPLAIN_IR) {
        weft_text ir = {.arena = translation->arena};
        weft_kernel_print(&ir, own->kernel);
        note.ir = weft_text_string(&ir);
    }
    return note;
}

void weft_translation_print(weft_text *text, const weft_translation *translation, unsigned flags)
{
    weft_arena *arena = translation->arena;
    const weft_plan *plan = translation->plan;
    int count = translation->program->steps.count;
    weft_step_note *notes = WEFT_ALLOCATE(arena, weft_step_note, count);
    for (int k = 0; k < count; k++)
        notes[k] = annotate(translation, k, flags);
    weft_report report = {.program = translation->program,
                          .device = plan->context->device->name,
                          .target = plan->target.name,
                          .path = translation->path,
                          .reason = translation->reason,
                          .notes = notes};
    if (flags & WEFT_EXPLAIN_IR) {
        weft_text graph = {.arena = arena};
        weft_nodes_print(&graph,
                         weft_nodes_in_order(arena, plan->output_count, translation->values));
        report.graph = weft_text_string(&graph);
    }
    if (flags & WEFT_EXPLAIN_DOT)
        weft_report_print_dot(text, &report);
    else
        (flags & WEFT_EXPLAIN_JSON ? weft_report_print_json : weft_report_print)(text, &report);
}
