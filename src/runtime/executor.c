/* Resolving a program's slots to addresses once, so that a run only adds and launches. */
#include "runtime/executor.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/integer.h"
#include "base/map.h"
#include "interpret/make.h"
#include "program/summary.h"
#include "runtime/copy.h"
#include "runtime/custom.h"
#include "runtime/memory.h"
#include "runtime/traffic.h"

/* A slot's place: one of the run's addresses, and bytes past it. */
typedef struct operand {
    int address;
    int64_t offset;
} operand;

typedef struct action {
    weft_step_kind kind;
    int count;
    const operand *operands;
    weft_cost cost;
    weft_call call;                 /* KERNEL */
    weft_usage usage;               /* KERNEL */
    bool owns_module;               /* KERNEL: it is a tape, which no cache holds */
    weft_direction direction;       /* COPY */
    const weft_layout *layouts;     /* COPY: from, to */
    const weft_product *product;    /* LIBRARY */
    const weft_custom_call *custom; /* CUSTOM */
    const weft_traffic *traffic;    /* HALO, WAIT, ALL_REDUCE */
} action;

struct weft_executable {
    weft_device *device;
    int action_count, code_count;
    action *actions;
    size_t scratch_bytes, constant_bytes;
    void *constants;
    weft_code **codes; /* one for each distinct source */
    weft_traffic_needs traffic;
    weft_arena arena;
};

/* ---- Preparing */

typedef struct preparation {
    weft_executable *made;
    weft_arena work;
    const weft_program *program;
    int input_count;
    const char *const *sources;
    const weft_tape *const *tapes;
    operand *places;                  /* by slot */
    char *constants;                  /* their image on the host */
    WEFT_LIST(const char *) distinct; /* sources */
    int *codes;                       /* by step: which of them */
} preparation;

static void place_slots(preparation *p)
{
    int64_t constant_bytes = 0;
    operand *place = p->places = WEFT_ALLOCATE(&p->work, operand, p->program->slots.count);
    WEFT_EACH (slot, p->program->slots) {
        switch (slot->kind) {
        case WEFT_SLOT_INPUT: *place = (operand){WEFT_FIRST_INPUT + slot->number, 0}; break;
        case WEFT_SLOT_SCALAR:
            *place = (operand){WEFT_FIRST_INPUT + slot->number, slot->part * sizeof(weft_number)};
            break;
        case WEFT_SLOT_OUTPUT:
            *place = (operand){WEFT_FIRST_INPUT + p->input_count + slot->number, 0};
            break;
        case WEFT_SLOT_TEMPORARY: *place = (operand){WEFT_SCRATCH_ADDRESS, slot->offset}; break;
        case WEFT_SLOT_CONSTANT:
            *place = (operand){WEFT_CONSTANTS_ADDRESS, constant_bytes};
            constant_bytes += weft_round_up(weft_slot_bytes(slot), WEFT_BUFFER_ALIGNMENT);
            break;
        }
        place++;
    }
    p->made->constant_bytes = (size_t)constant_bytes;
    p->constants = WEFT_ALLOCATE(&p->work, char, constant_bytes);
    WEFT_EACH (slot, p->program->slots)
        if (slot->kind == WEFT_SLOT_CONSTANT && weft_slot_bytes(slot))
            memcpy(p->constants + p->places[slot - p->program->slots.items].offset, slot->data,
                   (size_t)weft_slot_bytes(slot));
}

/* The kernel's place among the distinct sources. */
static int number_source(preparation *p, weft_map *numbers, const char *source)
{
    void **number = weft_map_at(&p->work, numbers, source, strlen(source));
    if (!*number) {
        *number = WEFT_DUPLICATE(&p->work, int, &p->distinct.count, 1);
        WEFT_PUSH(&p->work, p->distinct, source);
    }
    return *(int *)*number;
}

static action make_action(preparation *p, const weft_step *step)
{
    weft_arena *arena = &p->made->arena;
    const weft_slot *slots = p->program->slots.items;
    const weft_use *uses = step->uses.items;
    int count = step->uses.count;
    WEFT_CHECK(arena, count <= WEFT_MAX_KERNEL_ARGUMENTS);
    operand *operands = WEFT_ALLOCATE(arena, operand, count);
    bool *is_scalar = WEFT_ALLOCATE(arena, bool, count);
    weft_access *access = WEFT_ALLOCATE(arena, weft_access, count);
    for (int k = 0; k < count; k++) {
        operands[k] = p->places[uses[k].slot];
        if (step->windows)
            operands[k].offset +=
                step->windows[k].offset * weft_types[step->windows[k].layout.type].size;
        is_scalar[k] = slots[uses[k].slot].kind == WEFT_SLOT_SCALAR;
        access[k] = uses[k].access;
    }
    action made = {step->kind, count, .operands = operands,
                   .cost = weft_step_cost(p->program, step)};
    if (step->kind == WEFT_STEP_KERNEL) {
        made.call = (weft_call){NULL, *weft_kernel_launch(step->kernel), count, is_scalar, access};
    } else if (step->kind == WEFT_STEP_LIBRARY) {
        made.product = WEFT_DUPLICATE(arena, weft_product, step->product, 1);
    } else if (step->traffic) {
        made.traffic = weft_traffic_keep(arena, step->traffic, &p->made->traffic);
    } else if (step->kind == WEFT_STEP_CUSTOM) {
        made.custom = weft_custom_call_new(arena, step);
    } else {
        weft_layout layouts[] = {slots[uses[0].slot].layout, slots[uses[1].slot].layout};
        made.layouts = WEFT_DUPLICATE(arena, weft_layout, layouts, 2);
        made.direction = slots[uses[0].slot].on_host ? WEFT_TO_DEVICE : WEFT_TO_HOST;
    }
    return made;
}

static void make_actions(void *data)
{
    preparation *p = data;
    weft_executable *made = p->made;
    made->actions = WEFT_ALLOCATE(&made->arena, action, p->program->steps.count);
    WEFT_EACH (step, p->program->steps)
        made->actions[made->action_count++] = make_action(p, step);
    made->codes = WEFT_ALLOCATE(&made->arena, weft_code *, p->distinct.count);
    made->code_count = p->distinct.count;
}

static void survey(void *data)
{
    preparation *p = data;
    place_slots(p);
    weft_map numbers = {0};
    p->codes = WEFT_ALLOCATE(&p->work, int, p->program->steps.count);
    for (int k = 0; k < p->program->steps.count; k++)
        if (p->program->steps.items[k].kind == WEFT_STEP_KERNEL && !p->tapes[k])
            p->codes[k] = number_source(p, &numbers, p->sources[k]);
}

static weft_status load_tapes(const preparation *p, weft_failure *failure)
{
    weft_device *device = p->made->device;
    for (int k = 0; k < p->made->action_count; k++) {
        action *step = &p->made->actions[k];
        if (!p->tapes[k])
            continue;
        if (device->calls->load_tape(device, p->tapes[k], &step->call.module, failure))
            return failure->status;
        step->owns_module = true;
        step->call.launch = weft_tape_launch(p->tapes[k], p->program->steps.items[k].kernel);
    }
    return WEFT_OK;
}

static weft_status upload_constants(weft_executable *made, const char *image, weft_failure *failure)
{
    weft_device *device = made->device;
    if (!device->calls || !made->constant_bytes)
        return WEFT_OK;
    if (device->calls->allocate(device, made->constant_bytes, &made->constants, failure) ||
        device->calls->copy(device, &device->private_queue, WEFT_TO_DEVICE, made->constants, image,
                            made->constant_bytes, failure))
        return failure->status;
    return weft_device_wait(device, &device->private_queue, failure);
}

weft_status weft_executable_new(weft_cache *cache, const weft_program *program, int input_count,
                                const char *const *sources, const weft_tape *const *tapes,
                                weft_executable **executable, weft_failure *failure)
{
    weft_executable *made = calloc(1, sizeof *made);
    if (!made)
        return weft_out_of_memory(failure);
    made->device = cache->device;
    made->scratch_bytes = (size_t)program->temporary_bytes;
    preparation p = {.made = made,
                     .program = program,
                     .input_count = input_count,
                     .sources = sources,
                     .tapes = tapes};
    if (weft_try(&p.work, failure, survey, &p) ||
        weft_try(&made->arena, failure, make_actions, &p) ||
        weft_cache_get(cache, made->code_count, p.distinct.items, made->codes, failure) ||
        load_tapes(&p, failure) || upload_constants(made, p.constants, failure)) {
        weft_executable_release(made);
        weft_arena_release(&p.work);
        return failure->status;
    }
    for (int k = 0; k < made->action_count; k++) {
        if (made->actions[k].kind == WEFT_STEP_KERNEL && !tapes[k]) {
            made->actions[k].call.module = made->codes[p.codes[k]]->module;
            made->actions[k].usage = made->codes[p.codes[k]]->usage;
        }
    }
    weft_arena_release(&p.work);
    *executable = made;
    return WEFT_OK;
}

void weft_executable_release(weft_executable *executable)
{
    if (!executable)
        return;
    weft_device *device = executable->device;
    if (executable->constants)
        device->calls->free(device, executable->constants, executable->constant_bytes);
    for (int k = 0; k < executable->action_count; k++)
        if (executable->actions[k].owns_module)
            device->calls->unload(device, executable->actions[k].call.module);
    for (int k = 0; k < executable->code_count; k++)
        weft_release(executable->codes[k]);
    weft_arena_release(&executable->arena);
    free(executable);
}

weft_usage weft_executable_usage(const weft_executable *executable, int step)
{
    return executable->actions[step].usage;
}

/* ---- Running */

/* An empty tensor may have no address. */
static char *locate(char *const *addresses, operand place)
{
    return place.offset ? addresses[place.address] + place.offset : addresses[place.address];
}

static weft_status perform(weft_device *device, const weft_queue *queue, const action *step,
                           char *const *addresses, weft_failure *failure)
{
    if (step->kind == WEFT_STEP_COPY) {
        weft_region from = {locate(addresses, step->operands[0]), &step->layouts[0]};
        weft_region to = {locate(addresses, step->operands[1]), &step->layouts[1]};
        return weft_copy_with_device(device, queue, step->direction, to, from, failure);
    }
    void *arguments[WEFT_MAX_KERNEL_ARGUMENTS];
    for (int k = 0; k < step->count; k++)
        arguments[k] = locate(addresses, step->operands[k]);
    if (step->product)
        return device->calls->multiply(device, queue, step->product, arguments, failure);
    if (step->traffic)
        return weft_traffic_run(device, queue, step->kind, step->traffic, arguments, failure);
    if (step->custom)
        return weft_custom_call_run(step->custom, device, queue, arguments, failure);
    if (!step->call.launch.tasks)
        return WEFT_OK;
    return device->calls->launch(device, queue, &step->call, arguments, failure);
}

static weft_status perform_timed(weft_device *device, const weft_queue *queue, const action *step,
                                 char *const *addresses, weft_failure *failure)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (perform(device, queue, step, addresses, failure) ||
        weft_device_wait(device, queue, failure))
        return failure->status;
    clock_gettime(CLOCK_MONOTONIC, &end);
    double seconds =
        (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
    queue->observe(queue->observer_data, &(weft_step_time){weft_step_kinds[step->kind], seconds,
                                                           step->cost.flops, step->cost.bytes});
    return WEFT_OK;
}

weft_status weft_executable_run(const weft_executable *executable, const weft_queue *queue,
                                char **addresses, weft_failure *failure)
{
    weft_device *device = executable->device;
    size_t bytes = executable->scratch_bytes;
    void *scratch = NULL;
    if (bytes && device->calls->borrow(device, queue, bytes, &scratch, failure))
        return failure->status;
    addresses[WEFT_SCRATCH_ADDRESS] = scratch;
    addresses[WEFT_CONSTANTS_ADDRESS] = executable->constants;
    weft_status status = executable->traffic.steps
                             ? weft_traffic_begin(device, &executable->traffic, failure)
                             : WEFT_OK;
    const action *step = executable->actions,
                 *end = status ? step : step + executable->action_count;
    for (; step < end && !status; step++)
        status =
            (queue->observe ? perform_timed : perform)(device, queue, step, addresses, failure);
    /* The other ranks wait for this one's messages, whatever has failed here. */
    for (weft_failure later; step < end; step++)
        if (step->traffic)
            perform(device, queue, step, addresses, &later);
    if (bytes)
        device->calls->give_back(device, queue, scratch, bytes);
    return status;
}
