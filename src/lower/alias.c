/* Deciding whether one buffer may be written straight over another.
 *
 * Within one turn of a nest's loops, folds run before the stores that have loops of their own, and
 * every load comes before the stores beside it. So an element may be overwritten by the very turn
 * that reads it, and by any later nest. */
#include "lower/alias.h"

#include "kernel/survey.h"
#include "lower/bulk.h"
#include "lower/passes.h"

typedef struct hazard {
    weft_arena *arena;
    const weft_nest *nest;
    int input, output;       /* slots */
    const weft_loops *loops; /* of every store to the output */
} hazard;

static bool is_stored_at(const hazard *h, const weft_index *index)
{
    WEFT_EACH (store, h->nest->stores)
        if (store->memory->slot == h->output && store->index == index)
            return true;
    return false;
}

/* `allowed` is false where even a load at a store's index may be of another turn's element. */
static bool reads_safely(const hazard *h, const weft_ir *value, bool allowed, weft_map seen[2])
{
    if (weft_map_find(&seen[allowed], value))
        return true;
    weft_map_put(h->arena, &seen[allowed], value, value);
    if (value->memory && value->memory->slot == h->input)
        return allowed && value->kind == WEFT_IR_LOAD && is_stored_at(h, value->index);
    if (value->fold) {
        uint64_t shared = weft_loops_variables(&h->nest->loops);
        uint64_t hidden = weft_loops_variables(&value->fold->loops);
        bool in_store_loop = value->variables & weft_loops_variables(h->loops) & ~hidden;
        bool is_cut = weft_loops_variables(&h->nest->loops) >> WEFT_FIRST_PIECE;
        allowed &= !(hidden & shared) && !in_store_loop && !(is_cut && !value->variables);
    }
    for (int k = 0; k < value->count; k++)
        if (!reads_safely(h, value->operands[k], allowed, seen))
            return false;
    return true;
}

static bool updates_in_place(hazard *h)
{
    WEFT_EACH (store, h->nest->stores)
        if (store->memory->slot == h->output)
            h->loops = store->loops;
    WEFT_EACH (store, h->nest->stores)
        if (store->memory->slot == h->output && store->loops != h->loops)
            return false;
    /* Stores without loops come first, and those with other loops may come afterwards. */
    weft_map seen[2] = {0};
    WEFT_EACH (store, h->nest->stores)
        if (!reads_safely(h, store->value, store->loops == h->loops || !store->loops->count, seen))
            return false;
    return true;
}

static bool may_overwrite(weft_arena *arena, const weft_task *task, const weft_memory *input,
                          const weft_memory *output)
{
    return task->is_fused && weft_type_size(input->type) == weft_type_size(output->type) &&
           updates_in_place(&(hazard){arena, task->nest, input->slot, output->slot, NULL});
}

static bool uses(const weft_task *task, const weft_memory *memory, weft_access access)
{
    WEFT_EACH (parameter, task->parameters)
        if (memory && parameter->memory->slot == memory->slot && parameter->access & access)
            return true;
    return false;
}

bool weft_overlap_is_harmful(const weft_tasks *tasks, const weft_memory *input,
                             const weft_memory *output, bool is_exact)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    bool is_written = false;
    WEFT_EACH (task, *tasks) {
        bool reads = uses(task, input, WEFT_READ), writes = uses(task, output, WEFT_WRITE);
        if (reads && is_written)
            return true;
        if (reads && writes && !(is_exact && may_overwrite(arena, task, input, output)))
            return true;
        is_written |= writes;
    }
    return false;
}

/* Moves a result that `task` is the last to read into a buffer that `task` is the first to use. */
static void move_result(const weft_tasks *tasks, const weft_task *task, const weft_job *job,
                        int number, const weft_task **first)
{
    weft_memory *result = (weft_memory *)job->results[number].memory;
    const weft_slot *slots = tasks->buffers->program->slots.items, *own = &slots[result->slot];
    WEFT_EACH (parameter, task->parameters) {
        weft_memory *target = (weft_memory *)parameter->memory;
        weft_operand moved = {.home = job->results[number]};
        moved.home.memory = target;
        if (parameter->access != WEFT_WRITE || first[target->slot] != task || target->may_alias ||
            target->alignment < weft_types[own->layout.type].size ||
            !weft_layout_equal(&own->layout, &slots[target->slot].layout) ||
            !weft_job_accepts(job, job->node->count + number, &moved) ||
            !may_overwrite(tasks->buffers->builder->arena, task, result, target))
            continue;
        result->may_alias = target->may_alias = true;
        result->slot = target->slot;
        result->alignment = target->alignment;
        return;
    }
}

void weft_overwrite_results(const weft_tasks *tasks, const weft_jobs *jobs)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    const weft_program *program = tasks->buffers->program;
    const weft_task **first = WEFT_ALLOCATE(arena, const weft_task *, program->slots.count);
    const weft_task **last = WEFT_ALLOCATE(arena, const weft_task *, program->slots.count);
    WEFT_EACH (task, *tasks) {
        WEFT_EACH (parameter, task->parameters) {
            int slot = parameter->memory->slot;
            first[slot] = first[slot] ? first[slot] : task;
            last[slot] = task;
        }
    }
    WEFT_EACH (job, *jobs) {
        for (int k = 0; k < (*job)->node->bulk->count; k++) {
            const weft_memory *result = (*job)->results[k].memory;
            if ((*job)->own_results >> k & 1 && !result->may_alias && last[result->slot] &&
                !uses(last[result->slot], result, WEFT_WRITE))
                move_result(tasks, last[result->slot], *job, k, first);
        }
    }
}
