/* The vector loops that are built ahead of time, for each instruction set. */
#ifndef WEFT_BACKEND_NATIVE_LOOPS_H
#define WEFT_BACKEND_NATIVE_LOOPS_H

#include "base/op.h"

/* A packet has as many lanes as a register holds of the widest type that its loop touches. */
enum { WEFT_WIDEST_PACKET = 64 };

/* An op on whole packets, until `count` lanes are done. Operand k moves on with the result if bit k
 * of `moving` is set, and is otherwise one packet. */
typedef void weft_op_loop(char *result, const char *a, const char *b, const char *c, int moving,
                          int64_t count);

/* A FOLD or a SCAN, whose operands are given in the same way. It touches only its own lanes. */
typedef struct weft_chain {
    char *result;
    const char *operands[3];
    int moving;
    bool keeps_trail;
    int64_t count, turns, pitch;
} weft_chain;

typedef void weft_chain_loop(const weft_chain *chain);

/* The loops whose last operand is of one type. Those that the op table rules out are NULL. */
typedef struct weft_type_loops {
    weft_op_loop *ops[WEFT_OP_COUNT];
    weft_chain_loop *chains[WEFT_OP_MAX + 1];
    weft_chain_loop *product; /* the chain of FMA with a pitch, where only c moves with the lanes */
} weft_type_loops;

typedef struct weft_loop_set {
    int register_bytes;
    const weft_type_loops *types[WEFT_TYPE_COUNT];
    weft_op_loop *casts[WEFT_TYPE_COUNT][WEFT_TYPE_COUNT]; /* by the result's type first */
    /* Repeats the eight bytes. */
    void (*fill)(char *to, uint64_t pattern, int64_t bytes);
    /* Writes first, first + stride and so on, as int32 or as int64. */
    void (*ramps[2])(char *to, int64_t first, int64_t stride, int64_t count);
} weft_loop_set;

/* The baseline is SSE2, NEON, or whatever the compiler makes of 16-byte vectors. */
extern const weft_loop_set weft_baseline_loops, weft_avx2_loops, weft_avx512_loops;

#endif
