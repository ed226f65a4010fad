/* Running a tape's instructions through the loops. */
#include "backend/native/machine.h"

#include <string.h>

#include "backend/native/route.h"
#include "base/integer.h"

const weft_loop_set *weft_loop_set_for(int register_bytes)
{
#ifdef __x86_64__
    if (register_bytes > 16)
        return register_bytes == 32 ? &weft_avx2_loops : &weft_avx512_loops;
#endif
    (void)register_bytes;
    return &weft_baseline_loops;
}

typedef struct machine {
    /* For the operands that all lanes share, and for a last packet that is not whole. */
    _Alignas(WEFT_WIDEST_PACKET) char packets[4][WEFT_WIDEST_PACKET];
    const weft_loop_set *loops;
    const weft_tape *tape;
    char *scratch;
    void *const *arguments;
} machine;

static int64_t word(const machine *m, int32_t offset)
{
    return *weft_tape_word(m->scratch, offset);
}

static char *first_of(const machine *m, const weft_tape_place *place)
{
    char *base = place->argument == WEFT_TAPE_SCRATCH ? m->scratch : m->arguments[place->argument];
    return base + (place->offset + word(m, place->shift) * place->size);
}

static weft_elements elements_of(const machine *m, const weft_tape_place *place)
{
    return (weft_elements){first_of(m, place), place->stride,
                           .route =
                               place->route ? (weft_route *)(m->scratch + place->route) : NULL};
}

/* Finds the operands as a loop wants them, and returns which of them move. */
static inline int find_operands(machine *m, const weft_tape_instruction *own, const char **operands)
{
    int moving = 0;
    for (int k = 0; k < 3; k++) {
        const weft_tape_place *place = &own->operands[k];
        operands[k] = m->packets[k];
        if (place->stride) {
            operands[k] = first_of(m, place);
            moving |= 1 << k;
        } else if (place->size) {
            m->loops->fill(m->packets[k], weft_element_pattern(first_of(m, place), place->size),
                           WEFT_WIDEST_PACKET);
        }
    }
    return moving;
}

static void run_op(machine *m, const weft_tape_instruction *own, int64_t count)
{
    weft_op_loop *loop = own->op == WEFT_OP_CAST ? m->loops->casts[own->type][own->operand_type]
                                                 : m->loops->types[own->operand_type]->ops[own->op];
    const char *operands[3];
    int moving = find_operands(m, own, operands);
    char *result = first_of(m, &own->result);
    int widest = (int)weft_greatest(own->result.size, own->operands[0].size);
    int64_t rest = count & ((m->loops->register_bytes >> __builtin_ctz((unsigned)widest)) - 1);
    bool may_overrun = own->may_overrun;
    for (int k = 0; rest && k < 3; k++)
        may_overrun &= !own->operands[k].stride || own->operands[k].argument == WEFT_TAPE_SCRATCH;
    int64_t whole = may_overrun ? count : count - rest;
    loop(result, operands[0], operands[1], operands[2], moving, whole);
    if (whole == count)
        return;
    for (int k = 0; k < 3; k++) {
        int size = own->operands[k].size;
        if (moving >> k & 1)
            memcpy(m->packets[k], operands[k] + whole * size, (size_t)(rest * size));
    }
    loop(m->packets[3], m->packets[0], m->packets[1], m->packets[2], 0, rest);
    memcpy(result + whole * own->result.size, m->packets[3], (size_t)(rest * own->result.size));
}

static void run_chain(machine *m, const weft_tape_instruction *own, int64_t count)
{
    weft_chain chain = {first_of(m, &own->result), .keeps_trail = own->kind == WEFT_TAPE_SCAN,
                        .count = count, .turns = word(m, own->turns)};
    chain.moving = find_operands(m, own, chain.operands);
    const weft_type_loops *loops = m->loops->types[own->type];
    if (own->pitch) {
        chain.operands[1] = first_of(m, &own->operands[1]);
        chain.pitch = own->pitch;
    }
    (own->pitch ? loops->product : loops->chains[own->op])(&chain);
}

static void run_copy(const machine *m, const weft_tape_instruction *own, int64_t count)
{
    weft_elements from = elements_of(m, &own->operands[0]);
    const char *offsets = first_of(m, &own->operands[1]);
    if (own->operands[1].stride)
        from.table = (const weft_offset *)offsets;
    else
        from.base += *(const weft_offset *)offsets * own->result.size;
    weft_elements_move(m->loops, elements_of(m, &own->result), from, own->result.size, count);
}

/* Adds elements to others, as the op ADD does. */
static void add_to(machine *m, const weft_tape_instruction *own, char *to, const char *from,
                   int64_t count)
{
    weft_chain chain = {to, {to, from, from}, .moving = 3, .count = count, .turns = 1};
    m->loops->types[own->type]->chains[own->op](&chain);
}

/* Lanes that share their offset and lie side by side go together. */
static void run_scatter(machine *m, const weft_tape_instruction *own, int64_t count)
{
    const weft_tape_place *places = own->operands;
    int size = own->result.size;
    char *target = first_of(m, &own->result);
    const char *values = first_of(m, &places[0]), *conditions = first_of(m, &places[2]);
    const weft_offset *offsets = (const weft_offset *)first_of(m, &places[1]);
    bool is_row =
        own->result.stride == 1 && places[0].stride && !places[1].stride && !places[2].stride;
    int64_t length = is_row ? count : 1;
    for (int64_t lane = 0; lane < count; lane += length) {
        if (!conditions[lane * places[2].stride])
            continue;
        char *to = target + (lane * own->result.stride + offsets[lane * places[1].stride]) * size;
        const char *from = values + lane * places[0].stride * size;
        if (own->op == WEFT_OP_COUNT)
            memmove(to, from, (size_t)(length * size));
        else
            add_to(m, own, to, from, length);
    }
}

static void run_index(const machine *m, const weft_tape_instruction *own, int64_t count)
{
    weft_formula formula = {m->loops, weft_tape_terms(m->tape) + own->first_term, own->term_count,
                            m->scratch};
    void *result = first_of(m, &own->result);
    if (own->kind == WEFT_TAPE_ROUTE)
        weft_formula_route(&formula, result, count);
    else if (count == 1 && own->type == WEFT_I64)
        *(weft_offset *)result = weft_tape_evaluate(formula.terms, formula.count, m->scratch, 0);
    else
        weft_formula_tabulate(&formula, result, own->result.size, count);
}

static void run(machine *m, int first, int end)
{
    const weft_tape_instruction *all = weft_tape_instructions(m->tape);
    for (const weft_tape_instruction *own = all + first; own < all + end; own++) {
        int64_t count = word(m, own->count), *turn = weft_tape_word(m->scratch, own->turns);
        if (count <= 0) {
            own = own->kind == WEFT_TAPE_LOOP ? all + own->partner : own;
            continue;
        }
        switch ((weft_tape_kind)own->kind) {
        case WEFT_TAPE_OP: run_op(m, own, count); break;
        case WEFT_TAPE_COPY: run_copy(m, own, count); break;
        case WEFT_TAPE_INDEX:
        case WEFT_TAPE_ROUTE: run_index(m, own, count); break;
        case WEFT_TAPE_FOLD:
        case WEFT_TAPE_SCAN: run_chain(m, own, count); break;
        case WEFT_TAPE_SCATTER: run_scatter(m, own, count); break;
        case WEFT_TAPE_LOOP: *turn = 0; break;
        case WEFT_TAPE_REPEAT: own = ++*turn < count ? all + own->partner : own; break;
        }
    }
}

void weft_machine_run(const weft_loop_set *loops, const weft_tape *tape, char *scratch,
                      void *const *arguments, int64_t begin, int64_t end)
{
    machine m = {.loops = loops, tape, scratch, arguments};
    memcpy(scratch, weft_tape_image(tape), (size_t)tape->image_bytes);
    run(&m, 0, tape->first_of_task);
    for (int64_t task = begin; task < end; task++) {
        *weft_tape_word(scratch, WEFT_TAPE_TASK) = task;
        run(&m, tape->first_of_task, tape->instruction_count);
    }
}
