/* Making slots and memory, with a copy on the device for what lies on the host. */
#include "lower/buffers.h"

void weft_buffers_start(weft_buffers *buffers, weft_builder *builder, const weft_request *request)
{
    weft_arena *arena = builder->arena;
    *buffers = (weft_buffers){builder, request, WEFT_ALLOCATE(arena, weft_program, 1),
                              WEFT_ALLOCATE(arena, weft_home, request->input_count),
                              .outputs = WEFT_ALLOCATE(arena, weft_home, request->output_count)};
}

static int add_slot(weft_buffers *buffers, const weft_slot *slot)
{
    WEFT_PUSH(buffers->builder->arena, buffers->program->slots, *slot);
    return buffers->program->slots.count - 1;
}

/* Kernels see a complex buffer as twice as many reals, and a bool as a byte. */
static weft_home add_home(weft_buffers *buffers, const weft_slot *slot, weft_memory memory)
{
    weft_arena *arena = buffers->builder->arena;
    weft_type type = slot->layout.type;
    int parts = weft_type_is(type, WEFT_KIND_COMPLEX) ? 2 : 1;
    memory.space = slot->kind == WEFT_SLOT_SCALAR ? WEFT_SPACE_SCALAR : WEFT_SPACE_BUFFER;
    memory.type = type == WEFT_BOOL ? WEFT_U8 : weft_types[type].part;
    memory.name = slot->name;
    memory.slot = add_slot(buffers, slot);
    memory.is_dense = weft_layout_is_dense(&slot->layout);
    weft_layout_span(&slot->layout, &memory.begin, &memory.end);
    memory.begin *= parts;
    memory.end *= parts;
    return (weft_home){WEFT_DUPLICATE(arena, weft_memory, &memory, 1),
                       WEFT_DUPLICATE(arena, weft_layout, &slot->layout, 1), 0, 0};
}

weft_home weft_buffers_temporary(weft_buffers *buffers, const weft_layout *layout)
{
    const char *name = weft_format(buffers->builder->arena, "%%%d", buffers->temporaries++);
    return add_home(buffers, &(weft_slot){WEFT_SLOT_TEMPORARY, name, .layout = *layout},
                    (weft_memory){.alignment = WEFT_BUFFER_ALIGNMENT});
}

/* A packed copy on the device of a host tensor, and the step that moves it. */
static weft_home add_mirror(weft_buffers *buffers, weft_slot *slot)
{
    weft_arena *arena = buffers->builder->arena;
    for (int axis = 0; axis < slot->layout.shape.rank; axis++)
        if (slot->layout.strides[axis] == 0)
            slot->layout.shape.extents[axis] = 1;
    bool is_input = slot->kind == WEFT_SLOT_INPUT;
    int host = add_slot(buffers, slot);
    weft_slot mirror = {WEFT_SLOT_TEMPORARY, weft_format(arena, "%s@device", slot->name),
                        .layout = weft_layout_packed(&slot->layout)};
    weft_home home = add_home(buffers, &mirror, (weft_memory){.alignment = WEFT_BUFFER_ALIGNMENT});
    weft_step copy = {.kind = WEFT_STEP_COPY};
    WEFT_PUSH(arena, copy.uses, (weft_use){is_input ? host : home.memory->slot, WEFT_READ});
    WEFT_PUSH(arena, copy.uses, (weft_use){is_input ? home.memory->slot : host, WEFT_WRITE});
    if (is_input)
        WEFT_PUSH(arena, buffers->uploads, copy);
    else
        WEFT_PUSH(arena, buffers->downloads, copy);
    return home;
}

static weft_home bound_home(weft_buffers *buffers, weft_slot_kind kind, int number)
{
    const weft_request *request = buffers->request;
    bool is_input = kind == WEFT_SLOT_INPUT;
    weft_home *home = &(is_input ? buffers->inputs : buffers->outputs)[number];
    if (home->memory)
        return *home;
    const weft_binding *binding = &(is_input ? request->inputs : request->outputs)[number];
    weft_slot slot = {kind, binding->name, binding->layout, binding->on_host, .number = number};
    weft_memory memory = {.alignment = binding->alignment};
    for (int k = 0; k < request->overlap_count; k++)
        memory.may_alias |=
            number == (is_input ? request->overlaps[k].input : request->overlaps[k].output);
    *home = binding->on_host ? add_mirror(buffers, &slot) : add_home(buffers, &slot, memory);
    return *home;
}

weft_home weft_buffers_output(weft_buffers *buffers, int output)
{
    return bound_home(buffers, WEFT_SLOT_OUTPUT, output);
}

static weft_home add_table(weft_buffers *buffers, const weft_node *node)
{
    weft_type type = weft_types[node->type].computed;
    size_t count = (size_t)weft_shape_size(node->shape), size = weft_type_size(type);
    char *data = weft_allocate(buffers->builder->arena, count, size);
    for (size_t k = 0; k < count; k++)
        weft_number_store(data + k * size, node->table[k], type);
    weft_slot slot = {WEFT_SLOT_CONSTANT, "table", weft_layout_contiguous(type, node->shape),
                      .data = data};
    return add_home(buffers, &slot,
                    (weft_memory){.alignment = WEFT_BUFFER_ALIGNMENT, .table = node->table});
}

static weft_home add_scalar(weft_buffers *buffers, const weft_node *node)
{
    const weft_request *request = buffers->request;
    bool is_bound = node->number < request->input_count; /* or else computed by the host */
    weft_slot slot = {WEFT_SLOT_SCALAR, is_bound ? request->inputs[node->number].name : "%scalar",
                      .layout = {.type = node->type}, .number = node->number, .part = node->part};
    return add_home(buffers, &slot, (weft_memory){0});
}

const weft_node *weft_buffers_resolve(const weft_buffers *buffers, const weft_node *node)
{
    while (node->kind == WEFT_NODE_EITHER)
        node = node->operands[buffers->takes_every_outcome ||
                              weft_map_find(&buffers->leaves, node->operands[1])];
    return node;
}

weft_home weft_buffers_leaf(weft_buffers *buffers, const weft_node *node)
{
    weft_arena *arena = buffers->builder->arena;
    if (node->kind == WEFT_NODE_INPUT) {
        weft_home home = bound_home(buffers, WEFT_SLOT_INPUT, node->number);
        home.part = node->part;
        return home;
    }
    weft_home *home = weft_map_find(&buffers->leaves, node);
    if (!home) {
        home = WEFT_ALLOCATE(arena, weft_home, 1);
        *home = node->table ? add_table(buffers, node) : add_scalar(buffers, node);
        weft_map_put(arena, &buffers->leaves, node, home);
    }
    return *home;
}

const weft_index *weft_home_locate(weft_pool *pool, weft_home home, const weft_index *const *at)
{
    int parts = weft_type_is(home.layout->type, WEFT_KIND_COMPLEX) ? 2 : 1;
    return weft_index_affine(pool, weft_layout_offset(pool, home.layout, at), parts,
                             home.offset * parts + home.part);
}

const weft_ir *weft_home_load(weft_builder *builder, weft_home home, const weft_index *const *at)
{
    const weft_ir *stored =
        weft_ir_load(builder, home.memory, weft_home_locate(builder->pool, home, at));
    return weft_ir_cast(builder, stored, weft_types[weft_types[home.layout->type].part].computed);
}

const weft_ir *weft_convert(weft_builder *builder, const weft_ir *value, weft_type type)
{
    weft_type computed = weft_types[type].computed;
    if (computed != type && !weft_type_is(value->type, WEFT_KIND_FLOAT))
        value = weft_ir_cast(builder, value, computed);
    return weft_ir_cast(builder, weft_ir_cast(builder, value, type), computed);
}

weft_store weft_home_store(weft_builder *builder, weft_home home, const weft_index *const *at,
                           const weft_ir *value)
{
    value = weft_convert(builder, value, weft_types[home.layout->type].part);
    return (weft_store){home.memory, weft_home_locate(builder->pool, home, at),
                        weft_ir_cast(builder, value, home.memory->type),
                        weft_loops_intern(builder, &(weft_loops){0})};
}
