/* The loops of each op that the table allows on P, if that fills a register. */

#if BYTES == PACKET_REGISTER_BYTES

/* Each of the table's sets of kinds keeps or drops what follows it. */
#define KEEP(...) __VA_ARGS__
#define DROP(...)
#define IF_0 DROP
#define IF_1 KEEP
#define UNLESS_0 KEEP
#define UNLESS_1 DROP
#define ON_FLOAT PACKET_JOIN(IF_, IS_FLOAT)
#define ON_INTEGER PACKET_JOIN(IF_, IS_INTEGER)
#define ON_NUMBER(...) ON_FLOAT(__VA_ARGS__) ON_INTEGER(__VA_ARGS__)
#define ON_BITS(...) ON_INTEGER(__VA_ARGS__) PACKET_JOIN(IF_, IS_BOOL)(__VA_ARGS__)
#define ON_REAL(...) ON_FLOAT(__VA_ARGS__) ON_BITS(__VA_ARGS__)
#undef ON_UNSIGNED
#if IS_INTEGER && !IS_SIGNED && BITS == 32
#define ON_UNSIGNED KEEP
#else
#define ON_UNSIGNED DROP
#endif

/* Casts have a table of their own, and a bitcast needs no instruction. */
#define FOR_SAME KEEP
#define FOR_BOOL KEEP
#define FOR_GIVEN DROP
#define STORE_SAME P_(store)
#define STORE_BOOL MASK_(store)
#define BYTES_SAME BYTES
#define BYTES_BOOL LANES

/* Of all the operands, only SELECT's first is not a P. */
#define CALL_1(function, kinds) function(P_(load)(a))
#define CALL_2(function, kinds) function(P_(load)(a), P_(load)(b))
#define CALL_3(function, kinds) function(FIRST_##kinds(a), P_(load)(b), P_(load)(c))
#define FIRST_FLOAT P_(load)
#define FIRST_REAL MASK_(load)

#define DEFINE_OP(NAME, name, arity, kinds, gives, cost)                                           \
    FOR_##gives(ON_##kinds(OP_LOOP(OF_TYPE(name##_loop)) {                                         \
        EACH_PACKET(BYTES_##gives, WEFT_OP_##NAME == WEFT_OP_SELECT ? LANES : BYTES, BYTES)        \
        STORE_##gives(result, CALL_##arity(P_(name), kinds));                                      \
    }))
#define LIST_OP(NAME, name, arity, kinds, gives, cost)                                             \
    FOR_##gives(ON_##kinds([WEFT_OP_##NAME] = OF_TYPE(name##_loop), ))

WEFT_OPS(DEFINE_OP)

#if IS_INTEGER || IS_FLOAT
#define CHAIN add
#include "backend/native/loops/chain.h"
#define CHAIN mul
#include "backend/native/loops/chain.h"
#define CHAIN min
#include "backend/native/loops/chain.h"
#define CHAIN max
#include "backend/native/loops/chain.h"
#endif
#if IS_INTEGER || IS_BOOL
#define CHAIN and
#include "backend/native/loops/chain.h"
#define CHAIN or
#include "backend/native/loops/chain.h"
#endif
#if IS_FLOAT
#define CHAIN fma
#define CHAIN_MULTIPLIES
#include "backend/native/loops/chain.h"
#undef CHAIN_MULTIPLIES
#include "backend/native/loops/product.h"
#endif

#if IS_INTEGER && !IS_SIGNED && BITS >= 32
static void OF_TYPE(ramp)(char *to, int64_t first, int64_t stride, int64_t count)
{
    P values = P_(iota)() * (T)stride + (T)first;
    for (; count > LANES; count -= LANES, to += BYTES, values += (T)stride * LANES)
        P_(store)(to, values);
    P_(store_first)(to, values, (int)count);
}
#endif

#define LIST_CHAIN(NAME, name) [WEFT_OP_##NAME] = OF_TYPE(name##_chain),

/* clang-format off */
static const weft_type_loops OF_TYPE(loops) = {
    {[WEFT_OP_CAST] = NULL, WEFT_OPS(LIST_OP)},
    {[WEFT_OP_CAST] = NULL,
     ON_NUMBER(LIST_CHAIN(ADD, add) LIST_CHAIN(MUL, mul) LIST_CHAIN(MIN, min) LIST_CHAIN(MAX, max))
     ON_BITS(LIST_CHAIN(AND, and) LIST_CHAIN(OR, or))
     ON_FLOAT(LIST_CHAIN(FMA, fma))},
    .product = ON_FLOAT(OF_TYPE(product)) PACKET_JOIN(UNLESS_, IS_FLOAT)(NULL)};
/* clang-format on */

#endif
