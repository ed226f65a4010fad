/* A tape as text. A word is w and its offset, and a place is @ and an offset into the scratch
 * memory or an argument's number, with the element in brackets. */
#include <inttypes.h>

#include "base/op.h"
#include "interpret/make.h"

static void print_place(weft_text *text, const weft_tape_place *place)
{
    if (place->argument == WEFT_TAPE_SCRATCH)
        weft_text_print(text, " @%" PRId64 "[", place->offset);
    else
        weft_text_print(text, " arg%d[%" PRId64 " + ", place->argument,
                        place->offset / place->size);
    if (place->shift)
        weft_text_print(text, "w%d + ", place->shift);
    if (place->route)
        weft_text_print(text, "route%d]", place->route);
    else
        weft_text_print(text, "%" PRId64 "l]", place->stride);
}

static void print_terms(weft_text *text, const weft_tape_term *term, int count)
{
    static const char *const signs[] = {
        [WEFT_TERM_DIVIDE] = "//", [WEFT_TERM_MODULO] = "%", [WEFT_TERM_CLAMP] = "within"};
    for (const weft_tape_term *first = term; term < first + count; term++) {
        if (term->kind == WEFT_TERM_OPEN)
            weft_text_print(text, " %s%" PRId64, term == first ? "" : "+ (", term->first);
        else if (term->kind == WEFT_TERM_WORD)
            weft_text_print(text, " + w%" PRId64, term->first);
        else if (term->kind == WEFT_TERM_LANE)
            weft_text_add(text, " + l");
        else
            weft_text_print(text, ") %s %" PRId64, signs[term->kind], term->first);
        if (term->kind == WEFT_TERM_CLAMP)
            weft_text_print(text, "..%" PRId64, term->last);
        if (term->kind != WEFT_TERM_OPEN && term->coefficient != 1)
            weft_text_print(text, " * %" PRId64, term->coefficient);
    }
}

static void print_instruction(weft_text *text, const weft_tape *tape,
                              const weft_tape_instruction *own)
{
    static const char *const kinds[] = {"op",   "copy",    "index", "route", "fold",
                                        "scan", "scatter", "loop",  "repeat"};
    weft_text_print(text, "%s w%d", kinds[own->kind], own->count);
    if (own->turns)
        weft_text_print(text, " turns w%d", own->turns);
    if (own->pitch)
        weft_text_print(text, " pitch %" PRId64, own->pitch);
    if (own->op != WEFT_OP_COUNT)
        weft_text_print(text, " %s", weft_ops[own->op].name);
    if (own->result.size) {
        weft_text_print(text, " %s", weft_types[own->type].tag);
        print_place(text, &own->result);
        weft_text_add(text, " =");
    }
    for (int k = 0; k < 3; k++)
        if (own->operands[k].size && (own->kind != WEFT_TAPE_COPY || own->operands[k].offset || !k))
            print_place(text, &own->operands[k]);
    print_terms(text, weft_tape_terms(tape) + own->first_term, own->term_count);
}

void weft_tape_print(weft_text *text, const weft_tape *tape)
{
    weft_text_print(text, "tape of %" PRId64 " tasks, %d lanes and %d bytes\n", tape->tasks,
                    tape->lanes, tape->scratch_bytes);
    for (int word = 0; word < tape->image_bytes; word += sizeof(int64_t)) {
        int64_t contents = *weft_tape_word((char *)weft_tape_image(tape), word);
        if (contents)
            weft_text_print(text, "  w%d = %" PRId64 "\n", word, contents);
    }
    for (int k = 0, depth = 1; k < tape->instruction_count; k++) {
        const weft_tape_instruction *own = weft_tape_instructions(tape) + k;
        if (k == tape->first_of_task)
            weft_text_print(text, "each task w%d\n", WEFT_TAPE_TASK);
        depth -= own->kind == WEFT_TAPE_REPEAT;
        weft_text_print(text, "%*s", 2 * depth, "");
        print_instruction(text, tape, own);
        weft_text_add(text, "\n");
        depth += own->kind == WEFT_TAPE_LOOP;
    }
}
