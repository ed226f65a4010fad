/* Arranging kernels around the traffic between ranks. */
#include "lower/traffic.h"

#include "base/integer.h"
#include "graph/traffic.h"
#include "kernel/survey.h"

/* Of the halos that are under way at once, so that a step's buffers stay few. */
enum { MOST_BUFFERS = 256, STAGING_ALIGNMENT = 64 };

/* ---- Before fusion */

/* The nodes that wait for an all-reduce. */
static weft_map find_reduced(weft_arena *arena, weft_nodes nodes)
{
    weft_map reduced = {0};
    WEFT_EACH (each, nodes) {
        const weft_node *node = *each;
        bool waits = node->bulk && node->bulk->kind == WEFT_BULK_ALL_REDUCE;
        for (int k = 0; k < node->count; k++)
            waits |= weft_map_find(&reduced, node->operands[k]) != NULL;
        if (waits)
            weft_map_put(arena, &reduced, node, node);
    }
    return reduced;
}

void weft_traffic_prepare(weft_fusion *fusion)
{
    const weft_request *request = fusion->buffers->request;
    weft_arena *arena = fusion->buffers->builder->arena;
    if (!request->traffic.count)
        return;
    WEFT_EACH (job, *fusion->jobs)
        if ((*job)->node->bulk->kind == WEFT_BULK_HALO)
            ((weft_memory *)(*job)->results[0].memory)->is_halo = true;
    /* Kernels compute in the program's own order, which keeps fewer values alive. */
    weft_nodes nodes = weft_nodes_in_order(arena, request->output_count, request->values);
    for (int k = 0; k < nodes.count; k++) {
        weft_placement *placement = weft_placement_of(fusion, nodes.items[k]);
        if (placement && nodes.items[k]->kind != WEFT_NODE_EITHER)
            placement->rank = k;
    }
    /* An update comes before the all-reduce of its norm, so that the two still share a pass. */
    weft_map reduced = find_reduced(arena, nodes);
    WEFT_EACH (sink, fusion->jobs->outputs)
        (*sink)->stage = reduced.count && !weft_map_find(&reduced, (*sink)->parts[0]) &&
                         !weft_map_find(&reduced, (*sink)->parts[1]);
}

/* ---- After ordering */

typedef struct overlapper {
    weft_arena *arena;
    weft_tasks made;
    weft_task wait;   /* for all that is under way; no traffic if nothing is */
    weft_map pending; /* the memory of those halos */
} overlapper;

/* Adds a halo's buffers and messages to a step's, with the messages staged from `staged_at` on. */
static void join(weft_arena *arena, weft_task *step, const weft_task *halo, int64_t staged_at)
{
    if (!step->step.traffic)
        step->step.traffic = WEFT_ALLOCATE(arena, weft_traffic, 1);
    weft_traffic *traffic = (weft_traffic *)step->step.traffic;
    WEFT_EACH (each, halo->step.traffic->messages) {
        weft_message message = *each;
        message.use += step->parameters.count;
        message.staged_at = staged_at;
        staged_at += weft_round_up(message.bytes, STAGING_ALIGNMENT);
        WEFT_PUSH(arena, traffic->messages, message);
    }
    WEFT_EACH (parameter, halo->parameters)
        WEFT_PUSH(arena, step->parameters, *parameter);
    traffic->topic += step->step.kind == WEFT_STEP_HALO ? halo->step.traffic->topic : 0;
    traffic->directions |= halo->step.traffic->directions;
    traffic->staging_bytes = staged_at;
}

static void wait_for_halos(overlapper *o)
{
    if (o->wait.step.traffic)
        WEFT_PUSH(o->arena, o->made, o->wait);
    o->wait = (weft_task){.step.kind = WEFT_STEP_WAIT};
    o->pending = (weft_map){0};
}

static void start_halo(overlapper *o, const weft_task *halo)
{
    if (o->wait.parameters.count >= MOST_BUFFERS)
        wait_for_halos(o);
    if (!o->made.count || o->made.items[o->made.count - 1].step.kind != WEFT_STEP_HALO)
        WEFT_PUSH(o->arena, o->made, (weft_task){.step.kind = WEFT_STEP_HALO});
    int64_t staged_at = o->wait.step.traffic ? o->wait.step.traffic->staging_bytes : 0;
    join(o->arena, &o->made.items[o->made.count - 1], halo, staged_at);
    join(o->arena, &o->wait, halo, staged_at);
    WEFT_EACH (parameter, halo->parameters)
        weft_map_put(o->arena, &o->pending, parameter->memory, halo);
}

static bool uses_any(const weft_task *task, const weft_map *memories)
{
    WEFT_EACH (parameter, task->parameters)
        if (weft_map_find(memories, parameter->memory))
            return true;
    return false;
}

/* An all-reduce stages its records where the messages lie. */
static void add_task(overlapper *o, const weft_task *task)
{
    if (task->step.traffic || uses_any(task, &o->pending))
        wait_for_halos(o);
    WEFT_PUSH(o->arena, o->made, *task);
}

/* The pieces share out a nest's turns, which are independent, so what was safe in place still is.
 */
static void add_in_pieces(overlapper *o, const weft_task *task)
{
    weft_pieces pieces = weft_cut_interior(o->made.buffers->builder, task->nest);
    WEFT_EACH (nest, pieces) {
        weft_task piece = *task;
        piece.nest = nest;
        piece.parameters = weft_nest_parameters(o->arena, nest);
        add_task(o, &piece);
    }
}

void weft_traffic_overlap(weft_tasks *tasks)
{
    if (!tasks->buffers->request->traffic.count)
        return;
    overlapper o = {tasks->buffers->builder->arena,
                    {.buffers = tasks->buffers},
                    .wait.step.kind = WEFT_STEP_WAIT};
    WEFT_EACH (task, *tasks) {
        if (task->step.kind == WEFT_STEP_HALO)
            start_halo(&o, task);
        else if (task->is_fused)
            add_in_pieces(&o, task);
        else
            add_task(&o, task);
    }
    wait_for_halos(&o);
    *tasks = o.made;
}
