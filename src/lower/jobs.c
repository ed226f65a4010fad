/* Planning jobs. A pass from the outputs decides which are wanted and where their results go, and
 * each operand then stays where it lies, if its job can use it there. */
#include "lower/jobs.h"

#include "lower/bulk.h"
#include "lower/strided.h"

static weft_arena *arena_of(const weft_jobs *jobs)
{
    return jobs->buffers->builder->arena;
}

weft_job *weft_jobs_find(const weft_jobs *jobs, const weft_node *node)
{
    return weft_map_find(&jobs->by_node, node);
}

void weft_job_precede(weft_job *job, int stage)
{
    job->stage = stage > job->stage ? stage : job->stage;
}

bool weft_job_is_in_place(const weft_request *request, const weft_job *job)
{
    for (int k = 0; k < request->overlap_count; k++) {
        const weft_overlap *overlap = &request->overlaps[k];
        if (overlap->input == job->input && overlap->output == job->output)
            return overlap->is_exact && !request->inputs[job->input].on_host &&
                   request->inputs[job->input].layout.type == job->node->bulk->types[0];
    }
    return false;
}

/* ---- Results */

/* The leaf that a base is, or would be if its EITHER nodes took their outcomes. */
static const weft_node *possible_leaf(weft_jobs *jobs, const weft_node *value, weft_peeled *peeled)
{
    weft_buffers hoping = *jobs->buffers;
    hoping.takes_every_outcome = true;
    *peeled = weft_peeled_start(&hoping, value);
    while (weft_peeled_next(&hoping, peeled))
        continue;
    return weft_peeled_leaf(&hoping, peeled);
}

/* The same, only if the value is that leaf itself and no view of it. */
static const weft_node *exact_leaf(weft_jobs *jobs, const weft_node *value)
{
    weft_peeled peeled;
    const weft_node *leaf = possible_leaf(jobs, value, &peeled);
    const weft_node *real = value->kind == WEFT_NODE_COMPLEX ? value->operands[0] : value;
    real = real->kind == WEFT_NODE_EITHER ? real->operands[1] : real;
    return leaf == real && !peeled.is_conjugate ? leaf : NULL;
}

static weft_job *maker_of(const weft_jobs *jobs, const weft_node *leaf)
{
    return leaf && leaf->kind == WEFT_NODE_OUTCOME ? weft_jobs_find(jobs, leaf->operands[0]) : NULL;
}

static void add_job(weft_jobs *jobs, const weft_node *node, int rank)
{
    weft_job *job = WEFT_ALLOCATE(arena_of(jobs), weft_job, 1);
    *job = (weft_job){node,         node->bulk->details, jobs->buffers->request,
                      .rank = rank, .input = -1,         .output = -1};
    weft_map_put(arena_of(jobs), &jobs->by_node, node, job);
    if (!weft_job_rule(job)->updates)
        return;
    const weft_node *leaf = exact_leaf(jobs, node->operands[0]);
    const weft_job *earlier = leaf && leaf->number == 0 ? maker_of(jobs, leaf) : NULL;
    job->links = earlier ? earlier->links + 1 : 1;
    if (earlier)
        job->input = earlier->input;
    else if (leaf && leaf->kind == WEFT_NODE_INPUT)
        job->input = leaf->number;
}

/* Offers the home of `value` to the job whose result it is. That counts only if the job proves to
 * be wanted. */
static weft_job *offer(weft_jobs *jobs, const weft_node *value, weft_home home, int output)
{
    weft_peeled peeled;
    const weft_node *leaf = possible_leaf(jobs, value, &peeled);
    weft_job *job = maker_of(jobs, leaf);
    if (!job || job->results[leaf->number].memory || home.layout->type != value->type ||
        !weft_peeled_invert(jobs->buffers, &peeled, &home) ||
        !weft_job_accepts(job, job->node->count + leaf->number, &(weft_operand){.home = home}))
        return NULL;
    job->results[leaf->number] = home;
    if (leaf->number == 0 && exact_leaf(jobs, value))
        job->output = output;
    return job;
}

static weft_home add_temporary(weft_jobs *jobs, weft_type type, const weft_shape *shape)
{
    weft_layout layout = weft_layout_contiguous(type, shape);
    return weft_buffers_temporary(jobs->buffers, &layout);
}

/* The same memory under another name, for another value in a chain of updates. */
static weft_home another_value(weft_jobs *jobs, weft_home home)
{
    ((weft_memory *)home.memory)->may_alias = true;
    home.memory = WEFT_DUPLICATE(arena_of(jobs), weft_memory, home.memory, 1);
    return home;
}

/* Called once all that reads the job's results is known. */
static void decide(weft_jobs *jobs, weft_job *job, bool has_choice, const weft_map *copying)
{
    const weft_bulk_rule *rule = weft_job_rule(job);
    const weft_bulk *bulk = job->node->bulk;
    job->is_decided = true;
    job->is_wanted =
        !has_choice || !rule->is_wanted || rule->is_wanted(jobs->buffers->request, job);
    if (!job->is_wanted)
        return;
    for (int k = 0; k < bulk->count; k++) {
        if (job->results[k].memory)
            continue;
        job->results[k] = add_temporary(jobs, bulk->types[k], bulk->shapes[k]);
        job->own_results |= 1U << k;
    }
    const weft_node *operand = rule->updates ? job->node->operands[0] : NULL;
    const weft_node *leaf = operand ? exact_leaf(jobs, operand) : NULL;
    weft_job *earlier = leaf ? maker_of(jobs, leaf) : NULL;
    if (!earlier)
        return;
    earlier->is_continued = true;
    if (!weft_map_find(copying, job->node) && offer(jobs, operand, job->results[0], job->output))
        earlier->results[leaf->number] = another_value(jobs, earlier->results[leaf->number]);
}

static void need(weft_jobs *jobs, weft_map *needed, const weft_node *node, const weft_map *copying)
{
    bool has_choice = node->kind == WEFT_NODE_EITHER;
    const weft_node *outcome = has_choice ? node->operands[1] : node;
    weft_job *job = maker_of(jobs, outcome);
    if (job && !job->is_decided)
        decide(jobs, job, has_choice, copying);
    if (job && job->is_wanted) {
        weft_home *home =
            WEFT_DUPLICATE(arena_of(jobs), weft_home, &job->results[outcome->number], 1);
        home->part = outcome->part;
        weft_map_put(arena_of(jobs), &jobs->buffers->leaves, outcome, home);
    }
    for (int k = 0; k < node->count; k++)
        if (!has_choice || k == (job && job->is_wanted))
            weft_map_put(arena_of(jobs), needed, node->operands[k], node);
}

/* ---- Operands */

static weft_sink *add_sink(weft_jobs *jobs, const weft_peeled *base, weft_home home,
                           bool is_private)
{
    weft_sink *sink = WEFT_ALLOCATE(arena_of(jobs), weft_sink, 1);
    *sink = (weft_sink){{base->parts[0], base->parts[1]}, home, .is_private = is_private};
    if (!is_private && home.layout->type == base->value->type)
        *weft_map_at(arena_of(jobs), &jobs->sinks, (const void *)base->parts, sizeof base->parts) =
            sink;
    return sink;
}

/* An update must not read the memory that it writes. */
static bool may_stay(weft_jobs *jobs, const weft_job *job, int port, const weft_peeled *peeled,
                     weft_operand *place)
{
    place->is_conjugate = peeled->is_conjugate;
    return !(weft_job_rule(job)->updates && place->home.memory->may_alias) &&
           weft_peeled_view(jobs->buffers, peeled, &place->home) &&
           weft_job_accepts(job, port, place);
}

/* Whether the base lies in memory already, where the job can use it. */
static bool find_base(weft_jobs *jobs, const weft_job *job, int port, const weft_peeled *peeled,
                      weft_operand *place)
{
    const weft_node *leaf = weft_peeled_leaf(jobs->buffers, peeled);
    if (leaf) {
        *place =
            (weft_operand){weft_buffers_leaf(jobs->buffers, leaf), .maker = maker_of(jobs, leaf)};
        if (may_stay(jobs, job, port, peeled, place))
            return true;
    }
    weft_sink *sink = weft_map_get(&jobs->sinks, (const void *)peeled->parts, sizeof peeled->parts);
    if (sink)
        *place = (weft_operand){sink->home, .sink = sink};
    return sink && may_stay(jobs, job, port, peeled, place);
}

static weft_operand store_base(weft_jobs *jobs, const weft_peeled *peeled)
{
    weft_operand place = {add_temporary(jobs, peeled->value->type, peeled->parts[0]->shape),
                          .is_conjugate = peeled->is_conjugate};
    place.sink = add_sink(jobs, peeled, place.home, false);
    weft_peeled_view(jobs->buffers, peeled, &place.home);
    return place;
}

static weft_operand place_operand(weft_jobs *jobs, const weft_job *job, int port)
{
    const weft_node *value = job->node->operands[port];
    if (!weft_shape_size(value->shape))
        return (weft_operand){.home = add_temporary(jobs, value->type, value->shape)};
    weft_peeled peeled = weft_peeled_start(jobs->buffers, value), itself = peeled;
    weft_operand place;
    do {
        if (find_base(jobs, job, port, &peeled, &place))
            return place;
    } while (weft_peeled_next(jobs->buffers, &peeled));

    /* Storing the base rather than a view of it saves a transposition or a broadcast. */
    weft_layout layout = weft_layout_contiguous(value->type, peeled.parts[0]->shape);
    weft_operand stored = {
        .home = {&(weft_memory){.alignment = WEFT_BUFFER_ALIGNMENT}, .layout = &layout}};
    bool stores_base = weft_shape_size(&layout.shape) <= weft_shape_size(value->shape) &&
                       may_stay(jobs, job, port, &peeled, &stored);
    return store_base(jobs, stores_base ? &peeled : &itself);
}

/* The operand of an update is in the result's memory already, or is first stored there. */
static weft_operand place_updated(weft_jobs *jobs, weft_job *job, const weft_map *copying)
{
    const weft_node *value = job->node->operands[0], *leaf = exact_leaf(jobs, value);
    weft_operand place = {job->results[0], .maker = maker_of(jobs, leaf)};
    int slot = place.home.memory->slot;
    if (place.maker && place.maker->is_wanted &&
        place.maker->results[leaf->number].memory->slot == slot) {
        job->replaced = place.maker->results[leaf->number].memory;
    } else if (leaf && leaf->kind == WEFT_NODE_INPUT && !weft_map_find(copying, job->node) &&
               weft_job_is_in_place(jobs->buffers->request, job) &&
               jobs->buffers->program->slots.items[slot].kind == WEFT_SLOT_OUTPUT) {
        job->replaced = weft_buffers_leaf(jobs->buffers, leaf).memory;
    } else {
        weft_peeled itself = weft_peeled_start(jobs->buffers, value);
        place.maker = NULL;
        place.sink = add_sink(jobs, &itself, place.home, true);
    }
    return place;
}

static weft_operand place_part(weft_jobs *jobs, const weft_job *job, int port)
{
    weft_home home = weft_job_rule(job)->part_for(arena_of(jobs), job, port);
    weft_peeled itself = weft_peeled_start(jobs->buffers, job->node->operands[port]);
    return (weft_operand){home, .sink = add_sink(jobs, &itself, home, true)};
}

static void place_operands(weft_jobs *jobs, weft_job *job, const weft_map *copying)
{
    job->operands = WEFT_ALLOCATE(arena_of(jobs), weft_operand, job->node->count);
    const weft_bulk_rule *rule = weft_job_rule(job);
    for (int port = 0; port < job->node->count; port++)
        job->operands[port] = port == 0 && rule->updates ? place_updated(jobs, job, copying)
                              : rule->part_for           ? place_part(jobs, job, port)
                                                         : place_operand(jobs, job, port);
    WEFT_PUSH(arena_of(jobs), *jobs, job);
}

void weft_jobs_plan(weft_jobs *jobs, weft_buffers *buffers, const weft_home *homes,
                    const weft_map *copying)
{
    *jobs = (weft_jobs){.buffers = buffers};
    weft_arena *arena = arena_of(jobs);
    const weft_request *request = buffers->request;
    weft_nodes roots = {0};
    WEFT_EACH (outcome, request->traffic)
        WEFT_PUSH(arena, roots, *outcome);
    for (int k = 0; k < request->output_count; k++)
        WEFT_PUSH(arena, roots, request->values[k]);
    weft_nodes all = weft_nodes_in_order(arena, roots.count, roots.items);
    for (int k = 0; k < all.count; k++)
        if (all.items[k]->bulk)
            add_job(jobs, all.items[k], k);

    weft_map needed = {0};
    const weft_job **writers = WEFT_ALLOCATE(arena, const weft_job *, request->output_count);
    WEFT_EACH (root, roots)
        weft_map_put(arena, &needed, *root, *root);
    for (int k = 0; k < request->output_count; k++)
        writers[k] = homes[k].memory ? offer(jobs, request->values[k], homes[k], k) : NULL;
    for (int k = all.count - 1; k >= 0; k--)
        if (weft_map_find(&needed, all.items[k]))
            need(jobs, &needed, all.items[k], copying);

    for (int k = 0; k < request->output_count; k++) {
        weft_peeled itself = weft_peeled_start(buffers, request->values[k]);
        if (homes[k].memory && !(writers[k] && writers[k]->is_wanted))
            WEFT_PUSH(arena, jobs->outputs, add_sink(jobs, &itself, homes[k], false));
    }
    WEFT_EACH (node, all) {
        if (!weft_map_find(&needed, *node))
            continue;
        WEFT_PUSH(arena, jobs->nodes, *node);
        if ((*node)->bulk)
            place_operands(jobs, weft_jobs_find(jobs, *node), copying);
    }
}
