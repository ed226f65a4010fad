/* Drafting instructions, and the words that they count and address with. */
#include "interpret/maker.h"

enum { CELL_ALIGNMENT = 64 };

weft_body *weft_body_deeper(weft_body *a, weft_body *b)
{
    return a->depth >= b->depth ? a : b;
}

weft_body *weft_maker_home(weft_maker *m, const weft_index *index)
{
    weft_body *home = &m->opening;
    for (uint64_t rest = index->variables & ~m->axes & ~weft_bit(WEFT_LANE); rest; rest &= rest - 1)
        home = weft_body_deeper(home, m->variables[__builtin_ctzll(rest)].body);
    return home;
}

int weft_maker_reserve(weft_maker *m)
{
    WEFT_CHECK(m->arena, m->variable_count < WEFT_LANE);
    m->axes &= ~weft_bit(m->variable_count);
    return m->variable_count++;
}

const weft_index *weft_maker_variable(weft_maker *m, weft_cell *word, int64_t low, int64_t high)
{
    int position = weft_maker_reserve(m);
    m->variables[position] = (weft_variable){word, .body = m->body};
    return weft_index_variable(m->pool, position, low, high);
}

static weft_cell *new_word(weft_maker *m)
{
    return WEFT_DUPLICATE(m->arena, weft_cell, (&(weft_cell){sizeof(int64_t), .is_word = true}), 1);
}

static weft_cell *constant_word(weft_maker *m, int64_t contents)
{
    if (!contents)
        return &m->zero;
    weft_cell **known = (weft_cell **)weft_map_at(m->arena, &m->constants, &contents, 8);
    if (!*known) {
        *known = new_word(m);
        (*known)->contents = contents;
    }
    return *known;
}

weft_cell *weft_maker_word(weft_maker *m, const weft_index *index)
{
    if (weft_index_is_constant(index))
        return constant_word(m, index->constant);
    const weft_atom *variable = weft_index_as_variable(index);
    if (variable)
        return m->variables[variable->position].word;
    weft_cell *word = weft_map_find(&m->words, index);
    if (word && !word->writer->body->is_closed)
        return word;
    word = new_word(m);
    weft_body *home = weft_maker_home(m, index);
    weft_strip to = {{WEFT_I64, .cell = word, .index = weft_index_constant(m->pool, 0), home},
                     .stride = 1};
    weft_maker_evaluate(m, home, WEFT_TAPE_INDEX, weft_index_constant(m->pool, 1), to, index);
    weft_map_put(m->arena, &m->words, index, word);
    return word;
}

weft_tile weft_maker_constant(weft_maker *m, weft_type type, weft_number number)
{
    int64_t contents = 0;
    weft_number_store(&contents, number, type);
    return (weft_tile){type, .cell = constant_word(m, contents),
                       .index = weft_index_constant(m->pool, 0), &m->opening};
}

weft_strip weft_maker_strip(weft_maker *m, weft_body *body, weft_type type, int64_t lanes)
{
    weft_cell *cell = WEFT_ALLOCATE(m->arena, weft_cell, 1);
    cell->depth = body->depth;
    cell->bytes = weft_round_up(lanes * weft_types[type].size, CELL_ALIGNMENT);
    return (weft_strip){{type, .cell = cell, .index = weft_index_constant(m->pool, 0), body},
                        .stride = 1};
}

weft_strip weft_strip_advance(weft_maker *m, weft_strip strip, const weft_index *lanes)
{
    strip.tile.index = weft_index_add_scaled(m->pool, strip.tile.index, strip.stride, lanes);
    return strip;
}

/* The constant stays apart, so that neighbouring places share their word. */
static weft_tape_place draft_place(weft_maker *m, weft_draft *draft, int k, weft_strip strip)
{
    const weft_index *index = strip.tile.index;
    int size = weft_types[strip.tile.type].size;
    draft->places[k].cell = strip.tile.cell;
    draft->places[k].route = strip.route;
    if (index->count)
        draft->places[k].shift =
            weft_maker_word(m, weft_index_affine(m->pool, index, 1, -index->constant));
    return (weft_tape_place){index->constant * size, strip.stride,
                             strip.tile.cell ? WEFT_TAPE_SCRATCH : strip.tile.argument,
                             .size = size};
}

weft_draft *weft_maker_add(weft_maker *m, weft_body *body, weft_tape_kind kind, weft_op op,
                           const weft_index *count, int operands, const weft_strip *strips)
{
    weft_draft *draft = WEFT_ALLOCATE(m->arena, weft_draft, 1);
    weft_tape_instruction *made = &draft->instruction;
    *made = (weft_tape_instruction){(uint8_t)kind, (uint8_t)op, (uint8_t)strips[0].tile.type,
                                    (uint8_t)strips[operands].tile.type,
                                    .result = draft_place(m, draft, 0, strips[0])};
    for (int k = 0; k < 3; k++) {
        made->operands[k] = k < operands ? draft_place(m, draft, k + 1, strips[k + 1])
                                         : (weft_tape_place){.argument = WEFT_TAPE_SCRATCH};
        if (draft->places[k + 1].cell)
            draft->places[k + 1].cell->readers++;
    }
    draft->count = weft_maker_word(m, count);
    draft->body = body;
    m->lanes = weft_greatest(m->lanes, count->high);
    WEFT_PUSH(m->arena, body->drafts, draft);
    return draft;
}

weft_draft *weft_maker_copy(weft_maker *m, weft_body *body, const weft_index *count, weft_strip to,
                            weft_strip from)
{
    weft_draft *draft =
        weft_maker_add(m, body, WEFT_TAPE_COPY, WEFT_OP_COUNT, count, 1, (weft_strip[]){to, from});
    draft->instruction.operands[1].size = sizeof(int64_t);
    return draft;
}

static void add_term(weft_draft *draft, weft_tape_term term, weft_cell *word)
{
    draft->words[draft->instruction.term_count] = word;
    draft->terms[draft->instruction.term_count++] = term;
}

static void add_terms(weft_maker *m, weft_draft *draft, const weft_index *index, int depth)
{
    static const weft_tape_term_kind kinds[] = {[WEFT_ATOM_DIVIDE] = WEFT_TERM_DIVIDE,
                                                [WEFT_ATOM_MODULO] = WEFT_TERM_MODULO,
                                                [WEFT_ATOM_CLAMP] = WEFT_TERM_CLAMP};
    WEFT_CHECK(m->arena, depth < WEFT_TAPE_DEPTH);
    add_term(draft, (weft_tape_term){WEFT_TERM_OPEN, .first = index->constant}, NULL);
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++) {
        const weft_atom *atom = term->atom;
        weft_tape_term made = {WEFT_TERM_LANE, .coefficient = term->coefficient};
        weft_cell *word = NULL;
        if (atom->inner) {
            add_terms(m, draft, atom->inner, depth + 1);
            made.kind = kinds[atom->kind];
            made.first = atom->kind == WEFT_ATOM_CLAMP ? atom->low : atom->divisor;
            made.last = atom->high;
        } else if (atom->position != WEFT_LANE) {
            made.kind = WEFT_TERM_WORD;
            word = m->variables[atom->position].word;
        }
        add_term(draft, made, word);
    }
}

void weft_maker_evaluate(weft_maker *m, weft_body *body, weft_tape_kind kind,
                         const weft_index *count, weft_strip to, const weft_index *index)
{
    weft_draft *draft = weft_maker_add(m, body, kind, WEFT_OP_COUNT, count, 0, &to);
    size_t most = 2 * (size_t)index->weight + 1;
    draft->terms = WEFT_ALLOCATE(m->arena, weft_tape_term, most);
    draft->words = WEFT_ALLOCATE(m->arena, weft_cell *, most);
    add_terms(m, draft, index, 0);
    to.tile.cell->writer = draft;
}

/* A loop joins its parent only when it closes, so what is hoisted from it meanwhile comes first. */
const weft_index *weft_maker_open(weft_maker *m, const weft_index *turns, int64_t most)
{
    weft_draft *loop = WEFT_ALLOCATE(m->arena, weft_draft, 1);
    weft_body *inner = WEFT_ALLOCATE(m->arena, weft_body, 1);
    *loop = (weft_draft){{WEFT_TAPE_LOOP, .op = WEFT_OP_COUNT},
                         .count = weft_maker_word(m, turns),
                         .turns = new_word(m),
                         .body = m->body,
                         .inner = inner};
    *inner = (weft_body){.loop = loop, m->body->depth + 1, m->variable_count};
    m->body = inner;
    return weft_maker_variable(m, loop->turns, 0, most - 1);
}

void weft_maker_close(weft_maker *m)
{
    weft_body *inner = m->body;
    inner->is_closed = true;
    m->variable_count = inner->first_variable;
    m->body = inner->loop->body;
    WEFT_PUSH(m->arena, m->body->drafts, inner->loop);
}
