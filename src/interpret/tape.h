/* A tape: one kernel as plain data, for a machine that has no compiler.
 *
 * A tape is `size` bytes with no pointers, so it can be copied to any device. This header is also
 * C++, and its functions are fit for device code.
 *
 * A machine has `scratch_bytes` of its own memory, aligned to 64 bytes. It copies the tape's image
 * to the start of that, and runs the instructions before `first_of_task` once. Then, for each of
 * its tasks, it writes the task's number to the word WEFT_TAPE_TASK and runs the remaining
 * instructions. Tasks are independent, so any number of machines may share them in any way.
 *
 * A *word* is an int64_t in the scratch memory, named by its byte offset. Words hold every count
 * and position, so control flow is the same for all lanes. An instruction works on lanes
 * 0..count-1, in any order unless it says otherwise, and finishes before the next starts. Its count
 * may be 0. A bool is a byte, which is written as 0 or 1 and is true unless it is 0. */
#ifndef WEFT_INTERPRET_TAPE_H
#define WEFT_INTERPRET_TAPE_H

#include <stdint.h>

enum {
    WEFT_TAPE_ZERO = 0,     /* the word that always holds 0 */
    WEFT_TAPE_TASK = 8,     /* the word that holds the task's number */
    WEFT_TAPE_SCRATCH = -1, /* in place of an argument's number */
    WEFT_TAPE_DEPTH = 32    /* of the stack that an index needs */
};

/* Where each lane's element lies: see weft_tape_address(). */
typedef struct weft_tape_place {
    int64_t offset; /* in bytes */
    int64_t stride; /* elements from one lane to the next */
    int32_t
        argument;  /* of the launch, or WEFT_TAPE_SCRATCH. A scalar is a buffer of one element. */
    int32_t shift; /* a word, in elements */
    int32_t route; /* where a ROUTE left more elements to add for each lane, or 0 for none */
    int32_t size;  /* of an element, in bytes */
} weft_tape_place;

/* Below, r is the result, a, b and c are the operands, and l is the lane. Only COPY's r and a, and
 * SCATTER's r, may have a route, or a stride other than 0 and 1. */
typedef enum weft_tape_kind {
    /* r[l] = op(a[l], ...). An operand may be the result's very elements. */
    WEFT_TAPE_OP,
    /* r[l] = the element that is b[l] elements past a[l]. b is int64. */
    WEFT_TAPE_COPY,
    /* r[l] = the index at lane l, as int32 or int64. */
    WEFT_TAPE_INDEX,
    /* The same as int64, but only a place's `route` reads it. So a machine may keep it in a form of
     * its own: r has room for WEFT_TAPE_ROUTE_BYTES(count). */
    WEFT_TAPE_ROUTE,
    /* s = a[l]; for each t in 0..turns-1, s = op(s, b[t * count + l]); then r[l] = s. r is a.
     * The op is ADD, MUL, MIN, MAX, AND or OR; or FMA, for s = fma(b[...], c[...], s). With FMA
     * and a b of stride 0, b moves on by `pitch` elements each turn. */
    WEFT_TAPE_FOLD,
    /* The same without FMA, AND and OR, but every turn stores its s, in r[t * count + l]. */
    WEFT_TAPE_SCAN,
    /* For each l in order, if the bool c[l]: the element that is b[l] past r[l] becomes a[l], or
     * with the op ADD grows by it. Lanes meet only if they differ by a multiple of `width`. */
    WEFT_TAPE_SCATTER,
    /* Sets the word `turns` to 0. If count is 0, goes on after the instruction `partner`. */
    WEFT_TAPE_LOOP,
    /* Adds 1 to the word `turns`. If that is less than count, goes on after `partner`. */
    WEFT_TAPE_REPEAT
} weft_tape_kind;

#define WEFT_TAPE_ROUTE_BYTES(count) (8 * (count) + 64)

typedef struct weft_tape_instruction {
    uint8_t kind;         /* a weft_tape_kind */
    uint8_t op;           /* a weft_op, or WEFT_OP_COUNT for none */
    uint8_t type;         /* the result's weft_type */
    uint8_t operand_type; /* OP: that of the last operand */
    uint8_t
        may_overrun; /* OP: lanes past the count are unused, up to the next multiple of 64 bytes */
    int32_t count;   /* a word */
    int32_t turns;   /* a word */
    int32_t partner; /* LOOP, REPEAT: the other's number */
    int32_t width;   /* SCATTER */
    int32_t first_term, term_count; /* INDEX, ROUTE */
    int64_t pitch;                  /* FOLD */
    weft_tape_place result, operands[3];
} weft_tape_instruction;

/* An index is a list of terms for a stack machine: see weft_tape_evaluate(). */
typedef enum weft_tape_term_kind {
    WEFT_TERM_OPEN,   /* pushes `first` */
    WEFT_TERM_WORD,   /* the others add coefficient * x to the top; here x is the word `first` */
    WEFT_TERM_LANE,   /* x is the lane */
    WEFT_TERM_DIVIDE, /* x is a popped value divided by `first`, rounded down */
    WEFT_TERM_MODULO, /* x is what that division leaves */
    WEFT_TERM_CLAMP   /* x is a popped value, held within first..last */
} weft_tape_term_kind;

typedef struct weft_tape_term {
    int64_t kind, coefficient, first, last;
} weft_tape_term;

/* The instructions follow it, then the terms, and then the image. */
typedef struct weft_tape {
    int64_t size; /* of all that, in bytes */
    int64_t tasks;
    int32_t instruction_count, first_of_task, term_count;
    int32_t image_bytes, scratch_bytes; /* multiples of 64 */
    int32_t lanes;                      /* the most that an instruction works on */
    uint32_t types;                     /* a bit for each weft_type that it computes or moves */
} weft_tape;

/* What a device asks of its tapes. */
typedef struct weft_tape_limits {
    int32_t lanes;         /* at most, in a block: a power of two, and at least 32 */
    int32_t scratch_bytes; /* a wish: blocks get shorter to meet it, but only down to 32 lanes */
} weft_tape_limits;

static inline const weft_tape_instruction *weft_tape_instructions(const weft_tape *tape)
{
    return (const weft_tape_instruction *)(tape + 1);
}

static inline const weft_tape_term *weft_tape_terms(const weft_tape *tape)
{
    return (const weft_tape_term *)(weft_tape_instructions(tape) + tape->instruction_count);
}

static inline const char *weft_tape_image(const weft_tape *tape)
{
    return (const char *)(weft_tape_terms(tape) + tape->term_count);
}

static inline int64_t *weft_tape_word(char *scratch, int64_t word)
{
    return (int64_t *)(scratch + word);
}

/* For a machine that keeps a route as an int64 for each lane. */
static inline char *weft_tape_address(const weft_tape_place *place, char *scratch,
                                      void *const *arguments, int64_t lane)
{
    char *base =
        place->argument == WEFT_TAPE_SCRATCH ? scratch : (char *)arguments[place->argument];
    int64_t element = *weft_tape_word(scratch, place->shift) + lane * place->stride +
                      (place->route ? weft_tape_word(scratch, place->route)[lane] : 0);
    return base + (place->offset + element * place->size);
}

/* What a DIVIDE, MODULO or CLAMP term makes of the popped value. */
static inline int64_t weft_tape_atom(const weft_tape_term *term, int64_t inner)
{
    if (term->kind == WEFT_TERM_CLAMP)
        return inner < term->first ? term->first : inner > term->last ? term->last : inner;
    int64_t quotient = inner / term->first - (inner % term->first < 0);
    return term->kind == WEFT_TERM_DIVIDE ? quotient : inner - quotient * term->first;
}

static inline int64_t weft_tape_evaluate(const weft_tape_term *terms, int count, char *scratch,
                                         int64_t lane)
{
    int64_t below[WEFT_TAPE_DEPTH], top = 0;
    int depth = 0;
    for (const weft_tape_term *term = terms; term < terms + count; term++) {
        if (term->kind == WEFT_TERM_OPEN) {
            below[depth++] = top;
            top = term->first;
        } else if (term->kind == WEFT_TERM_WORD) {
            top += term->coefficient * *weft_tape_word(scratch, term->first);
        } else if (term->kind == WEFT_TERM_LANE) {
            top += term->coefficient * lane;
        } else {
            top = below[--depth] + term->coefficient * weft_tape_atom(term, top);
        }
    }
    return top;
}

#endif
