/* The table that joins generated packet code to the checker. It needs no other header. */
#ifndef WEFT_TESTS_PACKET_CASES_H
#define WEFT_TESTS_PACKET_CASES_H

/* Loads its operands from a, b and c, applies one packet function, and stores the result. `n` is
 * the lane or the count, for a function that takes one. */
typedef void packet_function(void *out, const void *a, const void *b, const void *c, int n);

typedef struct packet_case {
    const char *name;
    int op;               /* a weft_op, or WEFT_OP_COUNT for a lane or memory function */
    int types[3], result; /* each a weft_type */
    int lanes;
    int divisor; /* if not 0, the second operand is this constant */
    packet_function *function;
} packet_case;

/* Ends with a case that has no name. */
extern const packet_case packet_cases[];

#endif
