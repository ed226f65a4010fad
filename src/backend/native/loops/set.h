/* Defines LOOP_SET, for the instruction set that the compiler's flags allow. */
#include <string.h>

#include "backend/native/loops.h"

/* A loop is named by its last operand's type, whatever its lanes: exp_loop_from_f32. */
#define OF_TYPE(name) PACKET_JOIN(name, PACKET_TYPE(PACKET_PICK_SUFFIX))
#define STEP(moving, operand, bytes) ((moving) >> (operand)&1 ? (bytes) : 0)
#define UNUSED __attribute__((unused))

/* The head of a weft_op_loop, and the loop over its packets. */
#define OP_LOOP(name)                                                                              \
    static void name(char *result, const char *a, UNUSED const char *b, UNUSED const char *c,      \
                     int moving, int64_t count)
#define EACH_PACKET(result_bytes, a_bytes, other_bytes)                                            \
    for (const int64_t a_step = STEP(moving, 0, a_bytes), b_step = STEP(moving, 1, other_bytes),   \
                       c_step = STEP(moving, 2, other_bytes);                                      \
         count > 0;                                                                                \
         count -= LANES, result += (result_bytes), a += a_step, b += b_step, c += c_step)

#define LANES 1
#include "packet/ahead.h"

/* The lanes that fill a register, for each size of element. */
#if PACKET_REGISTER_BYTES == 16
#define WIDTH 2
#include "backend/native/loops/width.h"
#endif
#if PACKET_REGISTER_BYTES <= 32
#define WIDTH 4
#include "backend/native/loops/width.h"
#endif
#define WIDTH 8
#include "backend/native/loops/width.h"
#define WIDTH 16
#include "backend/native/loops/width.h"
#if PACKET_REGISTER_BYTES >= 32
#define WIDTH 32
#include "backend/native/loops/width.h"
#endif
#if PACKET_REGISTER_BYTES == 64
#define WIDTH 64
#include "backend/native/loops/width.h"
#endif

static void fill(char *to, uint64_t pattern, int64_t bytes)
{
    typedef u64 packet PACKET_VECTOR(PACKET_REGISTER_BYTES) PACKET_ANYWHERE;
    const packet whole = (packet){0} + (u64)pattern;
    const int64_t size = sizeof whole;
    if (bytes < size) {
        memcpy(to, &whole, (size_t)bytes);
        return;
    }
    for (int64_t done = 0; done < bytes - size; done += size)
        *(packet *)(to + done) = whole;
    *(packet *)(to + bytes - size) = whole;
}

/* clang-format off */
#define EACH_TYPE(prefix)                                                                          \
    {[WEFT_BOOL] = prefix##_from_bool, [WEFT_I8] = prefix##_from_i8,                               \
     [WEFT_I16] = prefix##_from_i16, [WEFT_I32] = prefix##_from_i32,                               \
     [WEFT_I64] = prefix##_from_i64, [WEFT_U8] = prefix##_from_u8,                                 \
     [WEFT_U16] = prefix##_from_u16, [WEFT_U32] = prefix##_from_u32,                               \
     [WEFT_U64] = prefix##_from_u64, [WEFT_F16] = prefix##_from_f16,                               \
     [WEFT_BF16] = prefix##_from_bf16, [WEFT_F32] = prefix##_from_f32,                             \
     [WEFT_F64] = prefix##_from_f64}
/* clang-format on */

const weft_loop_set LOOP_SET = {PACKET_REGISTER_BYTES,
                                EACH_TYPE(&loops),
                                {[WEFT_BOOL] = EACH_TYPE(to_bool),
                                 [WEFT_I8] = EACH_TYPE(to_i8),
                                 [WEFT_I16] = EACH_TYPE(to_i16),
                                 [WEFT_I32] = EACH_TYPE(to_i32),
                                 [WEFT_I64] = EACH_TYPE(to_i64),
                                 [WEFT_U8] = EACH_TYPE(to_u8),
                                 [WEFT_U16] = EACH_TYPE(to_u16),
                                 [WEFT_U32] = EACH_TYPE(to_u32),
                                 [WEFT_U64] = EACH_TYPE(to_u64),
                                 [WEFT_F16] = EACH_TYPE(to_f16),
                                 [WEFT_BF16] = EACH_TYPE(to_bf16),
                                 [WEFT_F32] = EACH_TYPE(to_f32),
                                 [WEFT_F64] = EACH_TYPE(to_f64)},
                                fill,
                                {ramp_from_u32, ramp_from_u64}};
