/* Reordering tasks: around updates in place, and to keep few temporaries alive.
 *
 * Each value in a chain of updates has a weft_memory of its own, though they share a slot. So the
 * tasks' parameters say which value each one reads, and a depth-first walk finds an order. */
#include "lower/alias.h"

/* A task that must run earlier. `update` is the job that needs that only to work in place. */
typedef struct edge {
    int task;
    const weft_job *update;
} edge;

typedef WEFT_LIST(edge) edges;

typedef struct history {
    int writer;    /* one more than the latest task to write the memory, or 0 */
    edges readers; /* since then */
} history;

typedef struct visit {
    int task, next;
    const weft_job *update; /* of the latest such edge on the way here */
} visit;

typedef enum mark { UNSEEN, OPEN, DONE } mark;

static history *history_of(weft_arena *arena, weft_map *histories, const weft_memory *memory)
{
    void **place = weft_map_at(arena, histories, (const void *)&memory, sizeof(void *));
    if (!*place)
        *place = WEFT_ALLOCATE(arena, history, 1);
    return *place;
}

static void follow(weft_arena *arena, edges *before, int task, const history *h, bool writes,
                   const weft_job *update)
{
    if (h->writer && h->writer - 1 != task)
        WEFT_PUSH(arena, *before, (edge){h->writer - 1, NULL});
    for (int k = 0; writes && k < h->readers.count; k++)
        if (update || h->readers.items[k].task != task)
            WEFT_PUSH(arena, *before, (edge){h->readers.items[k].task, update});
}

static edges *find_edges(weft_arena *arena, const weft_tasks *tasks)
{
    edges *before = WEFT_ALLOCATE(arena, edges, tasks->count);
    weft_map histories = {0};
    for (int task = 0; task < tasks->count; task++) {
        WEFT_EACH (parameter, tasks->items[task].parameters) {
            history *h = history_of(arena, &histories, parameter->memory);
            follow(arena, &before[task], task, h, parameter->access & WEFT_WRITE, NULL);
            if (parameter->access & WEFT_WRITE)
                *h = (history){.writer = task + 1};
            else
                WEFT_PUSH(arena, h->readers, (edge){task, NULL});
        }
    }
    history traffic = {0}; /* keeps its order, which all ranks share */
    for (int task = 0; task < tasks->count; task++) {
        if (tasks->items[task].step.traffic) {
            follow(arena, &before[task], task, &traffic, true, NULL);
            traffic.writer = task + 1;
        }
        const weft_job *job = tasks->items[task].job;
        if (job && job->replaced)
            follow(arena, &before[task], task, history_of(arena, &histories, job->replaced), true,
                   job);
    }
    return before;
}

/* Lists the tasks, each after all that it follows. */
static bool sort_tasks(weft_arena *arena, const weft_tasks *tasks, const edges *before, int *order,
                       weft_map *copying)
{
    bool is_possible = true;
    mark *marks = WEFT_ALLOCATE(arena, mark, tasks->count);
    visit *stack = WEFT_ALLOCATE(arena, visit, tasks->count);
    for (int start = 0; start < tasks->count; start++) {
        stack[0] = (visit){.task = start};
        for (int depth = marks[start] == UNSEEN; depth;) {
            visit *top = &stack[depth - 1];
            marks[top->task] = OPEN;
            if (top->next == before[top->task].count) {
                marks[top->task] = DONE;
                *order++ = top->task;
                depth--;
                continue;
            }
            edge next = before[top->task].items[top->next++];
            const weft_job *update = next.update ? next.update : top->update;
            if (marks[next.task] == UNSEEN) {
                stack[depth++] = (visit){next.task, 0, update};
            } else if (marks[next.task] == OPEN) {
                /* Every other edge leads to an earlier task, so each cycle holds an update's. */
                WEFT_CHECK(arena, update);
                weft_map_put(arena, copying, update->node, update->node);
                is_possible = false;
            }
        }
    }
    return is_possible;
}

/* Stages run each task as late as they can, so a running sum would keep all its terms alive. */
typedef struct hastening {
    const weft_tasks *tasks;
    weft_tasks ordered;
    edges *after;
    int *waiting;   /* by task: its edges that are not yet met, or -1 once it is taken */
    int *uses_left; /* by slot */
    bool *is_used;  /* by slot */
} hastening;

/* Outputs are written no earlier than they were, since they may lie over inputs. */
static bool frees_memory(const hastening *h, const weft_task *task)
{
    int64_t freed = 0;
    WEFT_EACH (parameter, task->parameters) {
        int number = parameter->memory->slot;
        const weft_slot *slot = &h->tasks->buffers->program->slots.items[number];
        if (slot->kind == WEFT_SLOT_TEMPORARY)
            freed += weft_slot_bytes(slot) * ((h->uses_left[number] == 1) - !h->is_used[number]);
        else if (parameter->access & WEFT_WRITE)
            return false;
    }
    return freed > 0;
}

/* Takes a task, and then those that it makes ready and that free memory. */
static void take(weft_arena *arena, hastening *h, int first)
{
    edges ready = {0};
    WEFT_PUSH(arena, ready, (edge){first, NULL});
    while (ready.count) {
        int task = ready.items[--ready.count].task;
        h->waiting[task] = -1;
        WEFT_PUSH(arena, h->ordered, h->tasks->items[task]);
        WEFT_EACH (parameter, h->tasks->items[task].parameters) {
            h->uses_left[parameter->memory->slot]--;
            h->is_used[parameter->memory->slot] = true;
        }
        WEFT_EACH (next, h->after[task])
            if (!--h->waiting[next->task] && frees_memory(h, &h->tasks->items[next->task]))
                WEFT_PUSH(arena, ready, *next);
    }
}

static weft_tasks hasten(weft_arena *arena, const weft_tasks *tasks, const edges *before,
                         const int *order)
{
    int slots = tasks->buffers->program->slots.count;
    hastening h = {tasks,
                   {.buffers = tasks->buffers},
                   WEFT_ALLOCATE(arena, edges, tasks->count),
                   WEFT_ALLOCATE(arena, int, tasks->count),
                   WEFT_ALLOCATE(arena, int, slots),
                   WEFT_ALLOCATE(arena, bool, slots)};
    for (int task = 0; task < tasks->count; task++) {
        h.waiting[task] = before[task].count;
        WEFT_EACH (earlier, before[task])
            WEFT_PUSH(arena, h.after[earlier->task], (edge){task, NULL});
        WEFT_EACH (parameter, tasks->items[task].parameters)
            h.uses_left[parameter->memory->slot]++;
    }
    for (int k = 0; k < tasks->count; k++)
        if (h.waiting[order[k]] >= 0)
            take(arena, &h, order[k]);
    return h.ordered;
}

bool weft_reorder_tasks(weft_tasks *tasks, weft_map *copying)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    const edges *before = find_edges(arena, tasks);
    int *order = WEFT_ALLOCATE(arena, int, tasks->count);
    if (!sort_tasks(arena, tasks, before, order, copying))
        return false;
    *tasks = hasten(arena, tasks, before, order);
    return true;
}
