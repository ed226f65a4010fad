/* Lowering a plan for plain arrays, and saving it as a C file and its header. */
#include <string.h>
#include <strings.h>
#include <weft/io.h>

#include "api/translation.h"
#include "export/save.h"
#include "export/standalone.h"

typedef struct exporting {
    weft_arena arena;
    const weft_plan *plan;
    weft_export_file source, header;
} exporting;

/* An input field is read by its real parts. In natural order those are its last axis. */
static weft_binding bind_plain_array(const weft_plan *plan, const weft_export_port *port,
                                     int number)
{
    weft_type type = port->type, part = weft_types[type].part;
    weft_shape shape = port->shape;
    if (port->input && port->input->sites.dimensions && type != part) {
        shape.extents[shape.rank++] = 2;
        type = part;
    }
    weft_layout layout = weft_layout_contiguous(type, &shape);
    for (int axis = 0; axis < shape.rank; axis++)
        layout.strides[axis] *= shape.extents[axis] > 1;
    return (weft_binding){weft_plan_port_name(plan, number), layout,
                          .alignment = weft_types[part].size};
}

static const weft_program *lower(weft_arena *arena, const weft_signature *signature,
                                 const weft_target *target)
{
    const weft_plan *plan = signature->plan;
    weft_binding *bindings = WEFT_ALLOCATE(arena, weft_binding, signature->count + 1);
    for (int k = 0; k < signature->count; k++)
        bindings[k] = bind_plain_array(plan, &signature->ports[k], k);
    const weft_node **values = WEFT_ALLOCATE(arena, const weft_node *, plan->output_count + 1);
    for (int k = 0; k < plan->output_count; k++)
        values[k] = plan->outputs[k].node;
    weft_request request = weft_plan_request(arena, plan, bindings, values, NULL, 0);
    request.target = target;
    return weft_lower(arena, &request);
}

static void compose(void *data)
{
    exporting *e = data;
    const char *path = e->source.path;
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    const char *dot = strrchr(file, '.');
    if (!dot || strcasecmp(dot, ".c") != 0)
        WEFT_REFUSE(&e->arena, "%s: a plan is exported to a file whose name ends in .c", path);
    if (weft_uses_file(&e->plan->points, path))
        WEFT_REFUSE(&e->arena,
                    "%s: the export would replace the source of its own point function: choose "
                    "another name",
                    path);
    weft_target target = e->plan->target;
    if (target.is_gpu)
        WEFT_REFUSE(&e->arena, "a plan is exported as C for a CPU, and this one is for %s",
                    e->plan->context->device->name);
    e->header.path = weft_format(&e->arena, "%.*s.h", (int)(dot - path), path);
    weft_signature signature = weft_signature_of(
        &e->arena, e->plan, weft_format(&e->arena, "%.*s", (int)(dot - file), file));
    weft_text source = {.arena = &e->arena}, header = source;
    weft_signature_write_header(&header, &signature);
    weft_standalone_write(&source, &signature, lower(&e->arena, &signature, &target), &target);
    e->source.text = source.bytes;
    e->header.text = header.bytes;
}

weft_status weft_plan_export(const weft_plan *plan, const char *path)
{
    if (!plan)
        return WEFT_ERROR_INPUT;
    exporting e = {.plan = plan, .source.path = path ? path : ""};
    weft_failure failure;
    weft_status status = weft_try(&e.arena, &failure, compose, &e)
                             ? weft_context_fail(plan->context, &failure)
                             : weft_export_save(plan->context, e.source, e.header);
    weft_arena_release(&e.arena);
    return status;
}
