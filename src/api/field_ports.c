/* Fields as a plan's arguments and outputs. */
#include "api/field.h"
#include "ops/array.h"

weft_argument weft_argument_field_in(const char *name, const weft_field *field)
{
    return weft_argument_in(name, field ? &field->tensor : NULL);
}

weft_argument weft_argument_field_out(const char *name, weft_field *field)
{
    return weft_argument_out(name, field ? &field->tensor : NULL);
}

weft_argument weft_argument_lattice(const char *name, const weft_lattice *lattice)
{
    return weft_argument_field_in(name, lattice ? &lattice->empty : NULL);
}

static weft_shape local_shape(const weft_plan_output *output)
{
    const weft_shape *shape = output->node->shape;
    return weft_shape_between(shape, output->sites ? output->sites->dimensions : 0, shape->rank);
}

weft_shape weft_plan_output_natural_shape(weft_arena *arena, const weft_plan_output *output)
{
    weft_shape local = local_shape(output);
    weft_sites all = output->sites ? weft_sites_undivided(output->sites) : (weft_sites){0};
    return weft_sites_shape(arena, &all, &local);
}

void weft_field_check_output(weft_arena *arena, const weft_plan_output *output,
                             const weft_field *field)
{
    const weft_sites *sites = output->sites, *held = &field->storage.sites;
    if (sites && (!weft_sites_share_lattice(sites, held) ||
                  (sites->subset && sites->subset != held->subset)))
        WEFT_REFUSE(arena, "output '%s' is on %s, but its field is on %s", output->name,
                    weft_sites_describe(arena, sites), weft_sites_describe(arena, held));
    weft_shape local = local_shape(output);
    if (!weft_shape_equal(&local, &field->storage.local))
        WEFT_REFUSE(arena, "output '%s' has local shape %s, but its field has local shape %s",
                    output->name, weft_shape_format(arena, &local),
                    weft_shape_format(arena, &field->storage.local));
}

bool weft_plan_output_is_field(const weft_plan *plan, int output)
{
    return weft_plan_output_name(plan, output) && plan->outputs[output].sites;
}

weft_field *weft_field_for_output(const weft_plan *plan, int output)
{
    if (!plan)
        return NULL;
    if (!weft_plan_output_is_field(plan, output)) {
        weft_failure failure;
        weft_fail(&failure, WEFT_ERROR_INPUT, "the plan's output %d is not a field", output);
        weft_errors_record(&plan->context->errors, &failure, true);
        return NULL;
    }
    const weft_plan_output *chosen = &plan->outputs[output];
    weft_shape local = local_shape(chosen);
    weft_lattice *lattice =
        weft_lattice_new(plan->context, chosen->sites->dimensions, chosen->sites->extents);
    weft_field *field = weft_field_new(lattice, chosen->sites->subset, chosen->node->type,
                                       local.rank, local.extents);
    weft_lattice_release(lattice);
    return field;
}
