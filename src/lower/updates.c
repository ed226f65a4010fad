/* Ordering tasks around updates in place.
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
    for (int task = 0; task < tasks->count; task++) {
        const weft_job *job = tasks->items[task].job;
        if (job && job->replaced)
            follow(arena, &before[task], task, history_of(arena, &histories, job->replaced), true,
                   job);
    }
    return before;
}

bool weft_order_updates(weft_tasks *tasks, const weft_jobs *jobs, weft_map *copying)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    bool has_updates = false, is_possible = true;
    WEFT_EACH (job, *jobs)
        has_updates |= (*job)->replaced != NULL;
    if (!has_updates)
        return true;

    const edges *before = find_edges(arena, tasks);
    weft_tasks ordered = {.buffers = tasks->buffers};
    mark *marks = WEFT_ALLOCATE(arena, mark, tasks->count);
    visit *stack = WEFT_ALLOCATE(arena, visit, tasks->count);
    for (int start = 0; start < tasks->count; start++) {
        stack[0] = (visit){.task = start};
        for (int depth = marks[start] == UNSEEN; depth;) {
            visit *top = &stack[depth - 1];
            marks[top->task] = OPEN;
            if (top->next == before[top->task].count) {
                marks[top->task] = DONE;
                WEFT_PUSH(arena, ordered, tasks->items[top->task]);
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
    *tasks = ordered;
    return is_possible;
}
