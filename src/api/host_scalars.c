/* Cutting the scalars' arithmetic out of a graph, and running it through the pre-compiled loops,
 * which give the bits that a kernel would. */
#include "api/host_scalars.h"

#include <stdlib.h>
#include <string.h>

#include "backend/native/machine.h"
#include "base/float_mode.h"
#include "packet/packet.h"
#include "runtime/memory.h"

/* A loop works on whole packets. Only the first lane matters. */
typedef struct cell {
    char bytes[WEFT_WIDEST_PACKET];
} cell;

/* Step k fills cell k: from a leaf, or by a loop over earlier cells. */
typedef struct step {
    const weft_node *leaf;
    weft_op_loop *loop;
    int operands[3];
} step;

typedef struct weft_host_scalars {
    int count, capacity;
    step *items;
} steps;

typedef struct cutter {
    weft_plan *plan;
    weft_dag *dag;
    const weft_loop_set *loops;
    steps steps;
    bool has_cut;
    weft_map cells;    /* for each node that is the same everywhere, the number of its cell */
    weft_map replaced; /* for each node, what stands for it */
} cutter;

static int add_step(cutter *c, step added)
{
    WEFT_PUSH(c->dag->arena, c->steps, added);
    return c->steps.count - 1;
}

static int add_cast(cutter *c, int operand, weft_type from, weft_type to)
{
    return from == to ? operand : add_step(c, (step){.loop = c->loops->casts[to][from], {operand}});
}

/* The cell of a node's value, or -1 if that depends on a tensor or a position. */
static int add_steps(cutter *c, const weft_node *node)
{
    if (node->kind == WEFT_NODE_CONSTANT || node->kind == WEFT_NODE_SCALAR)
        return add_step(c, (step){.leaf = node});
    if (node->kind != WEFT_NODE_MAP && node->kind != WEFT_NODE_VIEW)
        return -1;
    step made = {0};
    for (int k = 0; k < node->count; k++) {
        const int *operand = weft_map_find(&c->cells, node->operands[k]);
        if (!operand)
            return -1;
        made.operands[k] = *operand;
    }
    if (node->kind == WEFT_NODE_VIEW || node->op == WEFT_OP_BITCAST)
        return made.operands[0];
    weft_type from = weft_types[node->operands[node->count - 1]->type].computed;
    if (node->op == WEFT_OP_CAST)
        return add_cast(c, add_cast(c, made.operands[0], from, node->type), node->type,
                        weft_types[node->type].computed);
    made.loop = c->loops->types[from]->ops[node->op];
    return add_step(c, made);
}

static const weft_node *read_cell(cutter *c, const weft_node *node, int number)
{
    c->has_cut = true;
    const weft_index *no_map[1] = {0};
    const weft_node *scalar = weft_node_intern(
        c->dag, (weft_node){WEFT_NODE_SCALAR, weft_types[node->type].computed, &(weft_shape){0},
                            .number = c->plan->input_count + c->plan->output_count + 1,
                            .part = number * (int)(sizeof(cell) / sizeof(weft_number))});
    return weft_node_view(c->dag, weft_node_cast(c->dag, scalar, node->type), node->shape, no_map);
}

/* Its operands are done. */
static const weft_node *replace(cutter *c, const weft_node *node)
{
    weft_arena *arena = c->dag->arena;
    int number = add_steps(c, node);
    if (number >= 0)
        weft_map_put(arena, &c->cells, node, WEFT_DUPLICATE(arena, int, &number, 1));
    const weft_node **operands = WEFT_ALLOCATE(arena, const weft_node *, node->count);
    for (int k = 0; k < node->count; k++) {
        if (number >= 0 && node->type != WEFT_F64 && node->operands[k]->type == WEFT_F64)
            return read_cell(c, node, number);
        operands[k] = weft_map_find(&c->replaced, node->operands[k]);
    }
    weft_node copy = *node;
    copy.operands = operands;
    return node->count ? weft_node_intern(c->dag, copy) : node;
}

static void cut(cutter *c, const weft_node **root)
{
    weft_nodes nodes = weft_nodes_in_order(c->dag->arena, 1, root);
    WEFT_EACH (node, nodes)
        if (!weft_map_find(&c->replaced, *node))
            weft_map_put(c->dag->arena, &c->replaced, *node, replace(c, *node));
    *root = weft_map_find(&c->replaced, *root);
}

static void cut_all(void *data)
{
    cutter *c = data;
    for (int k = 0; k < c->plan->output_count; k++)
        cut(c, &c->plan->outputs[k].node);
    if (c->plan->check)
        cut(c, &c->plan->check);
}

void weft_host_scalars_plan(weft_plan *plan, weft_scope *scope)
{
    if (!plan->target.lacks_doubles)
        return;
    cutter c = {plan, &scope->dag,
                .loops = weft_loop_set_for(weft_packet_traits_of_host()->vector_bytes)};
    weft_failure failure;
    if (weft_try(scope->arena, &failure, cut_all, &c))
        weft_raise(&plan->arena, failure.status, "%s", failure.message);
    if (c.has_cut)
        plan->host_scalars = WEFT_DUPLICATE(&plan->arena, steps, &c.steps, 1);
}

weft_status weft_host_scalars_compute(weft_frame *frame, weft_failure *failure)
{
    const steps *all = frame->plan->host_scalars;
    cell *cells = frame->host_scalars = calloc((size_t)all->count, sizeof *cells);
    if (!cells)
        return weft_out_of_memory(failure);
    frame->addresses[WEFT_FIRST_INPUT + frame->port_count + 1] = cells->bytes;
    weft_float_mode mode = weft_float_mode_enter();
    for (int k = 0; k < all->count; k++) {
        const step *s = &all->items[k];
        if (s->loop)
            s->loop(cells[k].bytes, cells[s->operands[0]].bytes, cells[s->operands[1]].bytes,
                    cells[s->operands[2]].bytes, 0, 1);
        else if (s->leaf->kind == WEFT_NODE_CONSTANT)
            weft_number_store(cells[k].bytes, s->leaf->constant,
                              weft_types[s->leaf->type].computed);
        else
            memcpy(cells[k].bytes,
                   frame->addresses[WEFT_FIRST_INPUT + s->leaf->number] +
                       s->leaf->part * sizeof(weft_number),
                   sizeof(weft_number));
    }
    weft_float_mode_leave(mode);
    return WEFT_OK;
}
