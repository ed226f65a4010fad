/* Checking a launch's arguments against the interface and the assumptions. */
#include "draft/binding.h"

#include <inttypes.h>

static const weft_formal *formal_at(const weft_bound *bound, int position)
{
    return &bound->draft->interface.formals[position];
}

static void check_assumption(const weft_bound *bound, int position, int64_t value)
{
    const char *name = formal_at(bound, position)->declared.name, *giver = bound->givers[position];
    weft_assumption assumed = bound->draft->assumptions[position];
    bool is_in_range = value >= assumed.low && value <= assumed.high;
    if (is_in_range && value % assumed.multiple == 0)
        return;
    WEFT_REFUSE(bound->arena, "'%s' is %" PRId64 "%s, which breaks the assumption %s", name, value,
                giver ? weft_format(bound->arena, ", from the shape of '%s'", giver) : "",
                is_in_range
                    ? weft_format(bound->arena, "%s %% %" PRId64 " == 0", name, assumed.multiple)
                    : weft_format(bound->arena, "%" PRId64 " <= %s <= %" PRId64, assumed.low, name,
                                  assumed.high));
}

void weft_bind_scalar(weft_bound *bound, int position, weft_type type, weft_number number)
{
    const weft_declaration *declared = &formal_at(bound, position)->declared;
    weft_number held = weft_number_cast(number, type, declared->type);
    if (!weft_type_is(declared->type, WEFT_KIND_FLOAT) &&
        (type == WEFT_F64 || held.integer != number.integer))
        WEFT_REFUSE(bound->arena, "type mismatch: '%s' is %s, and cannot hold %s", declared->name,
                    weft_type_name(declared->type),
                    type == WEFT_F64 ? "a float"
                                     : weft_format(bound->arena, "%" PRId64, number.integer));
    bool is_any_bits =
        type == WEFT_U64 && !((bound->draft->assumed | bound->draft->sizes) & weft_bit(position));
    if (weft_type_is(declared->type, WEFT_KIND_INTEGER) && !is_any_bits)
        check_assumption(bound, position, number.integer);
    bound->scalars[position] = held;
    bound->known |= weft_bit(position);
}

static _Noreturn void refuse_shape(const weft_bound *bound, const weft_formal *formal,
                                   const weft_shape *shape, int scalar)
{
    const char *where = "";
    if (scalar >= 0)
        where =
            weft_format(bound->arena, ", and '%s' is %" PRId64,
                        formal_at(bound, scalar)->declared.name, bound->scalars[scalar].integer);
    WEFT_REFUSE(bound->arena, "'%s' has shape %s, but is declared as [%s]%s", formal->declared.name,
                weft_shape_format(bound->arena, shape), formal->declared.shape, where);
}

void weft_bind_buffer(weft_bound *bound, int position, weft_type type, const weft_shape *shape)
{
    const weft_formal *formal = formal_at(bound, position);
    if (type != formal->declared.type)
        WEFT_REFUSE(bound->arena, "type mismatch: '%s' is declared as %s, but is given %s",
                    formal->declared.name, weft_type_name(formal->declared.type),
                    weft_type_name(type));
    if (formal->declared.shape && shape->rank != formal->rank)
        refuse_shape(bound, formal, shape, -1);
    for (int axis = 0; axis < formal->rank; axis++) {
        int scalar = formal->extents[axis].scalar;
        if (scalar >= 0 && !(bound->known & weft_bit(scalar))) {
            bound->givers[scalar] = formal->declared.name;
            weft_bind_scalar(bound, scalar, WEFT_I64, (weft_number){shape->extents[axis]});
        }
        if (shape->extents[axis] !=
            (scalar < 0 ? formal->extents[axis].number : bound->scalars[scalar].integer))
            refuse_shape(bound, formal, shape, scalar);
    }
}

weft_shape weft_bound_shape(const weft_bound *bound, int position)
{
    const weft_formal *formal = formal_at(bound, position);
    weft_shape shape = {.rank = formal->rank};
    for (int axis = 0; axis < formal->rank; axis++) {
        weft_extent extent = formal->extents[axis];
        shape.extents[axis] =
            extent.scalar < 0 ? extent.number : bound->scalars[extent.scalar].integer;
    }
    return shape;
}

weft_launch weft_bound_launch(const weft_bound *bound)
{
    weft_launch launch = bound->draft->kernel.launch;
    int64_t groups = weft_grid_size(bound->draft, bound->scalars);
    if (groups < 0)
        WEFT_REFUSE(bound->arena, "these arguments need 2^31 groups or more");
    launch.work *= (double)groups / (double)launch.tasks;
    launch.tasks = groups;
    return launch;
}

uint64_t weft_draft_fixed_scalars(const weft_draft *d)
{
    uint64_t fixed = d->grid_scalars | d->assumed;
    for (int k = 0; k < d->interface.count; k++)
        fixed |= weft_formal_scalars(&d->interface.formals[k]);
    return fixed;
}

/* The body's statements are shared, after some that give each scalar its value. */
weft_kernel *weft_bound_kernel(const weft_bound *bound, weft_pool *pool)
{
    weft_arena *arena = bound->arena;
    const weft_kernel *model = &bound->draft->kernel;
    weft_kernel *kernel = WEFT_DUPLICATE(arena, weft_kernel, model, 1);
    weft_builder builder = {arena, pool, .block = WEFT_ALLOCATE(arena, weft_block, 1)};
    builder.block->position = model->body->position;
    kernel->body = builder.block;
    kernel->launch = weft_bound_launch(bound);
    kernel->parameters = (weft_parameters){0};
    for (int k = 0; k < model->parameters.count; k++) {
        weft_parameter parameter = model->parameters.items[k];
        const weft_memory *scalar = parameter.memory;
        if (scalar->space == WEFT_SPACE_SCALAR) {
            weft_memory cell = {WEFT_SPACE_BUFFER, scalar->type, scalar->name, .end = 1};
            parameter.memory = WEFT_DUPLICATE(arena, weft_memory, &cell, 1);
            const weft_ir *value =
                bound->known & weft_bit(k)
                    ? weft_ir_constant(&builder, scalar->type, bound->scalars[k])
                    : weft_ir_load(&builder, parameter.memory, weft_index_constant(pool, 0));
            weft_build_statement(&builder,
                                 (weft_statement){WEFT_STATEMENT_DECLARE, value, .memory = scalar});
        }
        if (!(bound->known & weft_bit(k)))
            WEFT_PUSH(arena, kernel->parameters, parameter);
    }
    WEFT_EACH (statement, model->body->statements)
        WEFT_PUSH(arena, builder.block->statements, *statement);
    return kernel;
}
