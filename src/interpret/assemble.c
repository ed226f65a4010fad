/* Putting the drafts in order, giving each cell an address, and writing the tape. */
#include "interpret/maker.h"

enum { ALIGNMENT = 64 };

typedef struct assembler {
    weft_maker *m;
    WEFT_LIST(weft_draft *) drafts;
    WEFT_LIST(weft_cell *) words;
    weft_map idle; /* from a size to a chain of the cells of that size that are no longer needed */
    weft_cell **starting; /* for each instruction, a chain of the cells that it first needs */
    int first_of_task, term_count;
    int64_t bytes;
} assembler;

/* ---- Order */

/* Has the op that fills a cell write where the cell would only be copied to. */
static bool merge_copy(const weft_draft *copy)
{
    const weft_tape_instruction *own = &copy->instruction;
    const weft_cell *cell = copy->places[1].cell;
    weft_draft *writer = cell && cell->readers == 1 ? cell->writer : NULL;
    if (!copy->may_merge || !writer || writer->body != copy->body || writer->count != copy->count ||
        own->result.stride != 1 || own->operands[0].stride != 1 || copy->places[0].route)
        return false;
    writer->instruction.result = own->result;
    writer->instruction.may_overrun = false;
    writer->places[0] = copy->places[0];
    return true;
}

static void line_up(assembler *a, const weft_body *body)
{
    weft_arena *arena = a->m->arena;
    WEFT_EACH (each, body->drafts) {
        weft_draft *draft = *each;
        if (merge_copy(draft))
            continue;
        int number = a->drafts.count;
        WEFT_PUSH(arena, a->drafts, draft);
        a->term_count += draft->instruction.term_count;
        if (!draft->inner)
            continue;
        line_up(a, draft->inner);
        weft_draft *repeat = WEFT_DUPLICATE(arena, weft_draft, draft, 1);
        repeat->instruction.kind = WEFT_TAPE_REPEAT;
        repeat->instruction.partner = number;
        draft->instruction.partner = a->drafts.count;
        WEFT_PUSH(arena, a->drafts, repeat);
    }
}

/* ---- Addresses */

static void place_word(assembler *a, weft_cell *cell)
{
    if (!cell || !cell->is_word || cell->first)
        return;
    cell->first = 1;
    cell->offset = (int32_t)(a->words.count * sizeof(int64_t));
    WEFT_PUSH(a->m->arena, a->words, cell);
}

static void place_words(assembler *a)
{
    place_word(a, &a->m->zero);
    place_word(a, &a->m->task);
    WEFT_EACH (draft, a->drafts) {
        place_word(a, (*draft)->count);
        place_word(a, (*draft)->turns);
        for (int k = 0; k < 4; k++) {
            place_word(a, (*draft)->places[k].cell);
            place_word(a, (*draft)->places[k].shift);
        }
    }
    a->bytes = weft_round_up(a->words.count * (int64_t)sizeof(int64_t), ALIGNMENT);
}

typedef struct span {
    int first, last;
} span;

/* A cell from outside a loop is needed for all of it. */
static void note_use(assembler *a, weft_cell *cell, int at, const span *loops, int depth)
{
    if (!cell || cell->is_word)
        return;
    int entered = a->drafts.items[at - 1]->body->depth - cell->depth;
    span needed = entered ? loops[depth - entered] : (span){at, at};
    if (!cell->first) {
        cell->first = needed.first;
        cell->next = a->starting[needed.first];
        a->starting[needed.first] = cell;
    }
    cell->last = needed.last;
}

static void find_lives(assembler *a)
{
    a->starting = WEFT_ALLOCATE(a->m->arena, weft_cell *, a->drafts.count + 1);
    span loops[WEFT_MAX_VARIABLES];
    int depth = 0;
    for (int at = 1; at <= a->drafts.count; at++) {
        const weft_draft *draft = a->drafts.items[at - 1];
        if (at == a->first_of_task + 1)
            loops[depth++] = (span){at, a->drafts.count + 1};
        if (draft->instruction.kind == WEFT_TAPE_LOOP)
            loops[depth++] = (span){at, draft->instruction.partner + 1};
        depth -= draft->instruction.kind == WEFT_TAPE_REPEAT;
        for (int k = 0; k < 4; k++) {
            note_use(a, draft->places[k].cell, at, loops, depth);
            note_use(a, draft->places[k].route, at, loops, depth);
        }
    }
}

static weft_cell **idle_like(assembler *a, const weft_cell *cell)
{
    return (weft_cell **)weft_map_at(a->m->arena, &a->idle, &cell->bytes, sizeof cell->bytes);
}

/* Whether the instruction may write its result over this cell as it reads it. */
static bool can_overwrite(const weft_draft *draft, const weft_cell *cell)
{
    const weft_tape_instruction *own = &draft->instruction;
    bool can = own->kind == WEFT_TAPE_OP;
    for (int k = 0; k < 3; k++)
        if (draft->places[k + 1].cell == cell)
            can &= !own->operands[k].offset && !draft->places[k + 1].shift &&
                   own->operands[k].stride == 1 && own->operands[k].size == own->result.size;
    return can;
}

/* Frees the cells of a chain: all, or those that the draft may overwrite. Returns the others. */
static weft_cell *set_idle(assembler *a, weft_cell *chain, const weft_draft *draft)
{
    weft_cell *kept = NULL;
    while (chain) {
        weft_cell *cell = chain;
        chain = cell->next;
        bool is_free = !draft || can_overwrite(draft, cell);
        weft_cell **list = is_free ? idle_like(a, cell) : &kept;
        cell->next = *list;
        *list = cell;
    }
    return kept;
}

/* The memory that was freed last is taken first, since it is still in the cache. */
static void place_cells(assembler *a)
{
    weft_cell **ending = WEFT_ALLOCATE(a->m->arena, weft_cell *, a->drafts.count + 2);
    for (int at = 1; at <= a->drafts.count; at++) {
        ending[at] = set_idle(a, ending[at], a->drafts.items[at - 1]);
        for (weft_cell *cell; (cell = a->starting[at]);) {
            a->starting[at] = cell->next;
            weft_cell **idle = idle_like(a, cell);
            cell->offset = *idle ? (*idle)->offset : (int32_t)a->bytes;
            a->bytes += *idle ? 0 : cell->bytes;
            *idle = *idle ? (*idle)->next : NULL;
            cell->next = ending[cell->last];
            ending[cell->last] = cell;
        }
        set_idle(a, ending[at], NULL);
    }
}

/* ---- Writing */

static int32_t offset_of(const weft_cell *cell)
{
    return cell ? cell->offset : 0;
}

static weft_tape_instruction finish(const weft_draft *draft, int first_term, weft_tape_term *terms)
{
    weft_tape_instruction made = draft->instruction;
    made.count = offset_of(draft->count);
    made.turns = offset_of(draft->turns);
    made.first_term = first_term;
    for (int k = 0; k < 4; k++) {
        weft_tape_place *place = k ? &made.operands[k - 1] : &made.result;
        place->offset += offset_of(draft->places[k].cell);
        place->shift = offset_of(draft->places[k].shift);
        place->route = offset_of(draft->places[k].route);
    }
    for (int k = 0; k < made.term_count; k++) {
        terms[first_term + k] = draft->terms[k];
        if (draft->words[k])
            terms[first_term + k].first = draft->words[k]->offset;
    }
    return made;
}

static const weft_tape *write_tape(const assembler *a, int64_t image_bytes)
{
    size_t size = sizeof(weft_tape) + (size_t)a->drafts.count * sizeof(weft_tape_instruction) +
                  (size_t)a->term_count * sizeof(weft_tape_term) + (size_t)image_bytes;
    weft_tape *tape = weft_allocate(a->m->arena, 1, size);
    /* The last bytes are there for a machine that reads whole packets. */
    *tape = (weft_tape){(int64_t)size,
                        a->m->tasks,
                        a->drafts.count,
                        a->first_of_task,
                        a->term_count,
                        (int32_t)image_bytes,
                        (int32_t)(a->bytes + ALIGNMENT),
                        .lanes = (int32_t)a->m->lanes};
    weft_tape_instruction *made = (weft_tape_instruction *)weft_tape_instructions(tape);
    int first_term = 0;
    WEFT_EACH (draft, a->drafts) {
        *made = finish(*draft, first_term, (weft_tape_term *)weft_tape_terms(tape));
        tape->types |= 1U << made->type | 1U << made->operand_type;
        first_term += made++->term_count;
    }
    WEFT_EACH (word, a->words)
        *weft_tape_word((char *)weft_tape_image(tape), (*word)->offset) = (*word)->contents;
    return tape;
}

const weft_tape *weft_maker_assemble(weft_maker *m)
{
    assembler a = {.m = m};
    line_up(&a, &m->opening);
    if (m->task_body) {
        a.first_of_task = a.drafts.count;
        line_up(&a, m->task_body);
    }
    place_words(&a);
    int64_t image_bytes = a.bytes;
    find_lives(&a);
    place_cells(&a);
    WEFT_CHECK(m->arena, a.bytes < INT32_MAX / 2);
    return write_tape(&a, image_bytes);
}
