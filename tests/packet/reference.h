/* The scalar ops, worked out one number at a time with the C library and wide integers. */
#ifndef WEFT_TESTS_PACKET_REFERENCE_H
#define WEFT_TESTS_PACKET_REFERENCE_H

#include "base/op.h"

weft_number reference_read(const void *memory, weft_type type);
/* For any op but BITCAST and SELECT, on operands of `type`. */
weft_number reference_apply(weft_op op, weft_type type, weft_type result, const weft_number x[3]);

#endif
