/* Placing a body on a target's own groups and work-items, with loops for those that it lacks.
 *
 * A CPU has neither, and some OpenCL devices have no sub-groups; there one work-item runs a whole
 * sub-group. The body is cut wherever work-items meet, and each stretch gets its own loop over
 * them. Barriers cut the loop over sub-groups, and shuffles the loop over members inside it. What
 * lives across a cut is computed again, or kept in an array with an element for each work-item. */
#include <inttypes.h>

#include "draft/state.h"

enum { MOST_PRIVATE_BYTES = 2 << 20 };

typedef enum level { SUBGROUPS, MEMBERS } level;

typedef struct placer {
    weft_draft *d;
    weft_builder *builder;
    weft_block declarations;             /* that go first */
    int members, slots;                  /* work-items in the inner loop, and in all the loops */
    const weft_index *first;             /* the present sub-group's first work-item */
    const weft_index *slot, *first_slot; /* in the arrays: of this work-item, and of that one */
    weft_map stretches;                  /* from private memory to the stretch that declares it */
    weft_map widened;                    /* from private memory that crosses a cut to its array */
    weft_map originals, copies, spills;  /* by value */
    weft_map bound;    /* from a variable's atom to the block that last bound it */
    weft_map slots_in; /* from a stretch's block to its slot */
    int64_t private_bytes;
} placer;

static bool is_shuffle(const weft_statement *statement)
{
    return statement->kind == WEFT_STATEMENT_DEFINE &&
           statement->value->kind == WEFT_IR_FROM_MEMBER;
}

/* Whether the statement cuts the loop at this level, or holds one that does. */
static bool cuts(const weft_statement *statement, level at)
{
    if (statement->body)
        WEFT_EACH (inner, statement->body->statements)
            if (cuts(inner, at))
                return true;
    return statement->kind == WEFT_STATEMENT_BARRIER || (at == MEMBERS && is_shuffle(statement));
}

/* ---- Memory */

/* An OpenCL device may be a CPU, with a whole group on one stack. */
static void count_private(placer *p, const weft_memory *memory)
{
    const weft_draft *d = p->d;
    int copies = d->target.dialect == WEFT_DIALECT_OPENCL ? d->kernel.launch.group_size : 1;
    p->private_bytes +=
        copies * memory->end * weft_greatest(memory->lanes, 1) * weft_types[memory->type].size;
    if (p->private_bytes > MOST_PRIVATE_BYTES)
        WEFT_REFUSE(d->arena,
                    "'%s' brings private memory to %" PRId64 " bytes, past the limit of %d",
                    memory->name, p->private_bytes, MOST_PRIVATE_BYTES);
}

static const weft_memory *declare_first(placer *p, weft_memory memory)
{
    const weft_memory *kept = WEFT_DUPLICATE(p->d->arena, weft_memory, &memory, 1);
    WEFT_PUSH(p->d->arena, p->declarations.statements,
              (weft_statement){WEFT_STATEMENT_DECLARE, .memory = kept});
    count_private(p, kept);
    return kept;
}

static void note_use(placer *p, const weft_memory *memory, const void *stretch)
{
    const void *home = memory ? weft_map_find(&p->stretches, memory) : NULL;
    if (!home || home == stretch || weft_map_find(&p->widened, memory))
        return;
    weft_memory wide = *memory;
    if (!wide.lanes)
        wide.end = weft_round_up(wide.end, wide.alignment / weft_types[wide.type].size);
    wide.end *= p->slots;
    weft_map_put(p->d->arena, &p->widened, memory, declare_first(p, wide));
}

/* Finds the private memory that crosses a cut. A stretch is known by an address that is its own. */
static const void *survey(placer *p, const weft_block *block, const void *stretch)
{
    WEFT_EACH (statement, block->statements) {
        bool is_cut = cuts(statement, MEMBERS);
        stretch = is_cut ? statement : stretch;
        if (statement->kind == WEFT_STATEMENT_DECLARE)
            weft_map_put(p->d->arena, &p->stretches, statement->memory, stretch);
        note_use(p,
                 statement->kind == WEFT_STATEMENT_DEFINE ? statement->value->memory
                                                          : statement->memory,
                 stretch);
        if (statement->body)
            survey(p, statement->body, stretch);
        stretch = is_cut && statement->body ? statement->body : stretch;
    }
    return stretch;
}

/* ---- Copying statements into the new body */

static const weft_ir *fetch(placer *p, const weft_ir *value);

static void bind(placer *p, const weft_index *variable, const weft_ir *value)
{
    weft_build_bind(p->builder, variable, value);
    weft_map_put(p->d->arena, &p->bound, variable->terms[0].atom, p->builder->block);
}

static void bind_index(placer *p, const weft_index *variable, const weft_index *index)
{
    if (variable->count)
        bind(p, variable,
             weft_ir_unshared(p->builder, &(weft_ir){WEFT_IR_INDEX, WEFT_I32, 1, .index = index}));
}

static void bind_again(placer *p, const weft_index *index)
{
    for (int k = 0; index && k < index->count; k++) {
        const weft_atom *atom = index->terms[k].atom;
        const weft_block *home = weft_map_find(&p->bound, atom);
        bind_again(p, atom->inner);
        if (home && home->is_closed)
            bind(p, weft_index_of_atom(p->builder->pool, atom),
                 fetch(p, weft_draft_bound(p->d, atom)));
    }
}

static void relocate(placer *p, const weft_memory **memory, const weft_index **index)
{
    bind_again(p, *index);
    const weft_memory *wide = *memory ? weft_map_find(&p->widened, *memory) : NULL;
    if (!wide)
        return;
    *memory = wide;
    *index = weft_index_add_scaled(p->builder->pool, *index, wide->end / p->slots, p->slot);
}

/* The array of a value. The stretch that computed it is closed, but can still store it at its end.
 */
static const weft_memory *spill(placer *p, const weft_ir *value)
{
    const weft_memory *memory = weft_map_find(&p->spills, value);
    if (memory)
        return memory;
    memory = declare_first(p, (weft_memory){WEFT_SPACE_PRIVATE, value->type, "kept",
                                            .end = p->slots, .lanes = value->lanes});
    weft_map_put(p->d->arena, &p->spills, value, memory);
    const weft_ir *original = weft_map_find(&p->originals, value);
    weft_builder there = {.arena = p->d->arena, .block = (weft_block *)original->block};
    weft_build_store(&there, memory, weft_map_find(&p->slots_in, original->block), original);
    return memory;
}

static const weft_ir *compute(placer *p, const weft_ir *value)
{
    weft_pool *pool = p->builder->pool;
    if (value->kind == WEFT_IR_FROM_MEMBER && p->members > 1) {
        const weft_index *member = weft_build_variable(p->builder, 0, p->members - 1);
        bind(p, member, fetch(p, value->operands[1]));
        return weft_ir_load(p->builder, spill(p, value->operands[0]),
                            weft_index_add(pool, p->first_slot, member));
    }
    weft_ir copy = *value;
    const weft_ir **operands = WEFT_ALLOCATE(p->d->arena, const weft_ir *, value->count);
    for (int k = 0; k < value->count; k++)
        operands[k] = fetch(p, value->operands[k]);
    copy.operands = operands;
    relocate(p, &copy.memory, &copy.index);
    return weft_ir_unshared(p->builder, &copy);
}

static bool is_cheap(const weft_ir *value)
{
    if (value->kind == WEFT_IR_BROADCAST)
        return is_cheap(value->operands[0]);
    if (value->kind == WEFT_IR_LOAD)
        return value->memory->space == WEFT_SPACE_SCALAR;
    return !value->count && !value->snippet;
}

static const weft_ir *fetch(placer *p, const weft_ir *value)
{
    const weft_ir *copy = weft_map_find(&p->copies, value);
    if (!copy->block->is_closed)
        return copy;
    copy = is_cheap(value) ? compute(p, value) : weft_ir_load(p->builder, spill(p, value), p->slot);
    weft_map_put(p->d->arena, &p->copies, value, copy);
    return copy;
}

static void open_like(placer *p, weft_statement statement)
{
    const weft_block *model = statement.body;
    weft_block *block = weft_build_block(p->builder, statement);
    block->position = model->position;
    block->low = model->low;
    block->high = model->high;
}

static void copy_statement(placer *p, weft_statement statement)
{
    p->builder->line = statement.line;
    if (statement.kind == WEFT_STATEMENT_DEFINE) {
        const weft_ir *copy = compute(p, statement.value);
        weft_map_put(p->d->arena, &p->originals, statement.value, copy);
        weft_map_put(p->d->arena, &p->copies, statement.value, copy);
        return;
    }
    if (statement.kind == WEFT_STATEMENT_DECLARE) {
        if (weft_map_find(&p->widened, statement.memory))
            return;
        count_private(p, statement.memory);
    }
    statement.value = statement.value ? fetch(p, statement.value) : NULL;
    if (statement.kind == WEFT_STATEMENT_BIND) {
        bind(p, statement.index, statement.value);
        return;
    }
    relocate(p, &statement.memory, &statement.index);
    bind_again(p, statement.end);
    if (!statement.body) {
        weft_build_statement(p->builder, statement);
        return;
    }
    open_like(p, statement);
    WEFT_EACH (inner, statement.body->statements)
        copy_statement(p, *inner);
    weft_build_end(p->builder);
}

/* ---- Cutting */

static const weft_index *open_loop(placer *p, int position, int64_t turns)
{
    weft_pool *pool = p->builder->pool;
    open_like(p, (weft_statement){WEFT_STATEMENT_LOOP, .index = weft_index_constant(pool, 0),
                                  .end = weft_index_constant(pool, turns),
                                  .body = &(weft_block){.position = position, .high = turns - 1}});
    return weft_index_axis(pool, position, turns);
}

/* A loop over the present sub-group's first `count` members. */
static void open_stretch(placer *p, int count)
{
    const weft_index *member = open_loop(p, WEFT_MEMBER_LOOP, count);
    p->slot = weft_index_add(p->builder->pool, p->first_slot, member);
    weft_map_put(p->d->arena, &p->slots_in, p->builder->block, p->slot);
    bind_index(p, p->d->item, weft_index_add(p->builder->pool, p->first, member));
}

/* A condition or a count of turns, which is the same for all, as the first work-item has it. */
static const weft_ir *ask_first(placer *p, const weft_statement *statement)
{
    const weft_index *zero = weft_index_constant(p->builder->pool, 0);
    weft_type type = statement->value ? WEFT_BOOL : WEFT_I64;
    const weft_memory *answer =
        declare_first(p, (weft_memory){WEFT_SPACE_PRIVATE, type, "agreed", .end = 1, .lanes = 1});
    open_stretch(p, 1);
    bind_again(p, statement->end);
    weft_build_store(p->builder, answer, zero,
                     statement->value
                         ? fetch(p, statement->value)
                         : weft_ir_unshared(p->builder, &(weft_ir){WEFT_IR_INDEX, type, 1,
                                                                   .index = statement->end}));
    weft_build_end(p->builder);
    return weft_ir_load(p->builder, answer, zero);
}

static void place(placer *p, const weft_statement *begin, const weft_statement *end, level at);

static void place_cut_block(placer *p, weft_statement statement, level at)
{
    const weft_block *body = statement.body;
    if (statement.kind == WEFT_STATEMENT_WHILE) {
        p->slot = p->first_slot;
        relocate(p, &statement.memory, &statement.index);
    } else if (statement.kind == WEFT_STATEMENT_IF) {
        statement.value = ask_first(p, &statement);
    } else if (statement.end->count) {
        const weft_index *turns =
            weft_build_variable(p->builder, statement.end->low, statement.end->high);
        weft_build_bind(p->builder, turns, ask_first(p, &statement));
        statement.end = turns;
    }
    open_like(p, statement);
    place(p, body->statements.items, body->statements.items + body->statements.count, at);
    weft_build_end(p->builder);
}

static void place_uncut(placer *p, const weft_statement *begin, const weft_statement *end, level at)
{
    weft_pool *pool = p->builder->pool;
    if (at == MEMBERS) {
        open_stretch(p, p->members);
        while (begin < end)
            copy_statement(p, *begin++);
    } else {
        const weft_index *subgroup = open_loop(p, WEFT_SUBGROUP_LOOP, p->slots / p->members);
        p->first = p->first_slot = weft_index_affine(pool, subgroup, p->members, 0);
        place(p, begin, end, MEMBERS);
        p->first = p->first_slot = weft_index_constant(pool, 0);
    }
    weft_build_end(p->builder);
}

static void place(placer *p, const weft_statement *begin, const weft_statement *end, level at)
{
    while (begin < end) {
        const weft_statement *next = begin + 1;
        p->builder->line = begin->line;
        if (begin->kind == WEFT_STATEMENT_BARRIER) {
            if (p->d->target.is_gpu)
                weft_build_statement(p->builder, *begin);
        } else if (begin->body && cuts(begin, at)) {
            place_cut_block(p, *begin, at);
        } else {
            while (next < end && !cuts(next, at))
                next++;
            place_uncut(p, begin, next, at);
        }
        begin = next;
    }
}

/* ---- The whole */

static void place_on_cpu(placer *p, const weft_statement *begin, const weft_statement *end)
{
    weft_draft *d = p->d;
    weft_pool *pool = p->builder->pool;
    int64_t groups = d->group->high + 1;
    bind_index(p, d->group,
               weft_build_loop(p->builder, weft_index_variable(pool, 0, 0, groups),
                               weft_index_variable(pool, 1, 0, groups), 0, groups - 1));
    p->slots = weft_draft_items(d);
    p->members = d->has_shuffles || d->options[WEFT_OPTION_SUBGROUP_SIZE]
                     ? weft_draft_subgroup_size(d)
                     : p->slots;
    survey(p, d->body, d->body);
    if (p->slots > 1)
        place(p, begin, end, p->members < p->slots ? SUBGROUPS : MEMBERS);
    while (p->slots == 1 && begin < end)
        copy_statement(p, *begin++);
    weft_build_end(p->builder);
}

static void place_on_gpu(placer *p, const weft_statement *begin, const weft_statement *end)
{
    weft_draft *d = p->d;
    weft_pool *pool = p->builder->pool;
    int members = weft_draft_subgroup_size(d);
    bool has_subgroups = weft_draft_has_subgroups(d),
         is_chosen = d->options[WEFT_OPTION_SUBGROUP_SIZE];
    if (has_subgroups && (is_chosen || d->has_shuffles || d->has_matrix_units))
        d->kernel.subgroup_size = members;
    p->slots = p->members = !has_subgroups && (is_chosen || d->has_shuffles) ? members : 1;
    d->kernel.launch.group_size = weft_draft_items(d) / p->members;
    if (d->target.dialect == WEFT_DIALECT_CUDA && d->local_bytes > WEFT_MOST_STATIC_BYTES)
        d->kernel.launch.dynamic_bytes = (int)d->local_bytes;
    p->first = weft_index_affine(pool, weft_index_axis(pool, 1, d->kernel.launch.group_size),
                                 p->members, 0);
    bind_index(p, d->group, weft_index_axis(pool, 0, d->group->high + 1));
    if (p->members > 1) {
        survey(p, d->body, d->body);
        place(p, begin, end, MEMBERS);
        return;
    }
    bind_index(p, d->item, p->first);
    while (begin < end)
        copy_statement(p, *begin++);
}

void weft_draft_place(weft_draft *d)
{
    const weft_index *zero = weft_index_constant(d->builder.pool, 0);
    placer p = {d, &d->builder, .first = zero, .slot = zero, .first_slot = zero};
    weft_block *top = d->builder.block = WEFT_ALLOCATE(d->arena, weft_block, 1);
    top->position = 1;
    WEFT_EACH (local, d->locals)
        WEFT_PUSH(d->arena, p.declarations.statements,
                  (weft_statement){WEFT_STATEMENT_DECLARE, .memory = local->memory});
    const weft_statement *begin = d->body->statements.items;
    (d->target.is_gpu ? place_on_gpu
                      : place_on_cpu)(&p, begin, begin ? begin + d->body->statements.count : NULL);
    WEFT_EACH (statement, top->statements)
        WEFT_PUSH(d->arena, p.declarations.statements, *statement);
    top->statements = p.declarations.statements;
    d->kernel.body = top;
}
