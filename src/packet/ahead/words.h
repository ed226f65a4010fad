/* The templates' words as macros. Their values follow LANES, PACKET_TYPE and PACKET_FROM, of which
 * the last two each name a row of the table here. */
#ifndef WEFT_PACKET_AHEAD_WORDS_H
#define WEFT_PACKET_AHEAD_WORDS_H

/* The start of a packet's name, the end of a cast's, the element, its bits, and the IS_ words. */
#define PACKET_TYPE_BOOL(pick) pick(boolx, _from_bool, packet_bool, 8, 1, 0, 0, 0, 0, 0)
#define PACKET_TYPE_I8(pick) pick(i8x, _from_i8, i8, 8, 0, 1, 1, 0, 0, 0)
#define PACKET_TYPE_I16(pick) pick(i16x, _from_i16, i16, 16, 0, 1, 1, 0, 0, 0)
#define PACKET_TYPE_I32(pick) pick(i32x, _from_i32, i32, 32, 0, 1, 1, 0, 0, 0)
#define PACKET_TYPE_I64(pick) pick(i64x, _from_i64, i64, 64, 0, 1, 1, 0, 0, 0)
#define PACKET_TYPE_U8(pick) pick(u8x, _from_u8, u8, 8, 0, 1, 0, 0, 0, 0)
#define PACKET_TYPE_U16(pick) pick(u16x, _from_u16, u16, 16, 0, 1, 0, 0, 0, 0)
#define PACKET_TYPE_U32(pick) pick(u32x, _from_u32, u32, 32, 0, 1, 0, 0, 0, 0)
#define PACKET_TYPE_U64(pick) pick(u64x, _from_u64, u64, 64, 0, 1, 0, 0, 0, 0)
#define PACKET_TYPE_F16(pick) pick(f16x, _from_f16, f16, 16, 0, 0, 0, 0, 1, 0)
#define PACKET_TYPE_BF16(pick) pick(bf16x, _from_bf16, bf16, 16, 0, 0, 0, 0, 1, 1)
#define PACKET_TYPE_F32(pick) pick(f32x, _from_f32, f32, 32, 0, 0, 0, 1, 0, 0)
#define PACKET_TYPE_F64(pick) pick(f64x, _from_f64, f64, 64, 0, 0, 0, 1, 0, 0)

#define PACKET_PICK_NAME(name, ...) PACKET_JOIN(name, LANES)
#define PACKET_PICK_ONE(name, ...) name##1
#define PACKET_PICK_SUFFIX(name, suffix, ...) suffix
#define PACKET_PICK_ELEMENT(name, suffix, element, ...) element
#define PACKET_PICK_BITS(name, suffix, element, bits, ...) bits
#define PACKET_PICK_BOOL(name, suffix, element, bits, a, b, c, d, e, f) a
#define PACKET_PICK_INTEGER(name, suffix, element, bits, a, b, c, d, e, f) b
#define PACKET_PICK_SIGNED(name, suffix, element, bits, a, b, c, d, e, f) c
#define PACKET_PICK_FLOAT(name, suffix, element, bits, a, b, c, d, e, f) d
#define PACKET_PICK_HALF(name, suffix, element, bits, a, b, c, d, e, f) e
#define PACKET_PICK_BFLOAT(name, suffix, element, bits, a, b, c, d, e, f) f

/* Some macros paste BYTES into a name, so it must be a single number. */
#define PACKET_BYTES(bits) PACKET_JOIN(PACKET_BYTES_, LANES)(PACKET_JOIN(PACKET_PICK_, bits))
#define PACKET_BYTES_1(pick) pick(1, 2, 4, 8)
#define PACKET_BYTES_2(pick) pick(2, 4, 8, 16)
#define PACKET_BYTES_4(pick) pick(4, 8, 16, 32)
#define PACKET_BYTES_8(pick) pick(8, 16, 32, 64)
#define PACKET_BYTES_16(pick) pick(16, 32, 64, 128)
#define PACKET_BYTES_32(pick) pick(32, 64, 128, 256)
#define PACKET_BYTES_64(pick) pick(64, 128, 256, 512)
#define PACKET_PICK_8(a, b, c, d) a
#define PACKET_PICK_16(a, b, c, d) b
#define PACKET_PICK_32(a, b, c, d) c
#define PACKET_PICK_64(a, b, c, d) d

#define T PACKET_TYPE(PACKET_PICK_ELEMENT)
#define BITS PACKET_TYPE(PACKET_PICK_BITS)
#define BYTES PACKET_BYTES(BITS)
#define IS_BOOL PACKET_TYPE(PACKET_PICK_BOOL)
#define IS_INTEGER PACKET_TYPE(PACKET_PICK_INTEGER)
#define IS_SIGNED PACKET_TYPE(PACKET_PICK_SIGNED)
#define IS_FLOAT PACKET_TYPE(PACKET_PICK_FLOAT)
#define IS_HALF PACKET_TYPE(PACKET_PICK_HALF)
#define IS_BFLOAT PACKET_TYPE(PACKET_PICK_BFLOAT)
#define IS_PASTED 0
#define FROM_BITS PACKET_FROM(PACKET_PICK_BITS)
#define FROM_BYTES PACKET_BYTES(FROM_BITS)
#define FROM_IS_BOOL PACKET_FROM(PACKET_PICK_BOOL)
#define FROM_IS_INTEGER PACKET_FROM(PACKET_PICK_INTEGER)
#define FROM_IS_SIGNED PACKET_FROM(PACKET_PICK_SIGNED)
#define FROM_IS_FLOAT PACKET_FROM(PACKET_PICK_FLOAT)
#define FROM_IS_HALF PACKET_FROM(PACKET_PICK_HALF)
#define FROM_IS_BFLOAT PACKET_FROM(PACKET_PICK_BFLOAT)

/* The row of each word that is a type. */
#define PACKET_TYPE_P PACKET_TYPE
#define PACKET_TYPE_FROM PACKET_FROM
#define PACKET_TYPE_MASK PACKET_TYPE_BOOL
#define PACKET_TYPE_INT(pick) PACKET_ROW(PACKET_TYPE_I, BITS, pick)
#define PACKET_TYPE_UINT(pick) PACKET_ROW(PACKET_TYPE_U, BITS, pick)
#define PACKET_ROW(family, bits, pick) PACKET_JOIN(family, bits)(pick)

#define ONE PACKET_TYPE(PACKET_PICK_ONE)
#define P PACKET_TYPE_P(PACKET_PICK_NAME)
#define FROM PACKET_TYPE_FROM(PACKET_PICK_NAME)
#define MASK PACKET_TYPE_MASK(PACKET_PICK_NAME)
#define INT PACKET_TYPE_INT(PACKET_PICK_NAME)
#define UINT PACKET_TYPE_UINT(PACKET_PICK_NAME)
#define I8 PACKET_TYPE_I8(PACKET_PICK_NAME)
#define I16 PACKET_TYPE_I16(PACKET_PICK_NAME)
#define I32 PACKET_TYPE_I32(PACKET_PICK_NAME)
#define I64 PACKET_TYPE_I64(PACKET_PICK_NAME)
#define U8 PACKET_TYPE_U8(PACKET_PICK_NAME)
#define U16 PACKET_TYPE_U16(PACKET_PICK_NAME)
#define U32 PACKET_TYPE_U32(PACKET_PICK_NAME)
#define U64 PACKET_TYPE_U64(PACKET_PICK_NAME)
#define F32 PACKET_TYPE_F32(PACKET_PICK_NAME)
#define F64 PACKET_TYPE_F64(PACKET_PICK_NAME)

#define ONE_(name) PACKET_JOIN(name##_, ONE)
#define P_(name) PACKET_JOIN(name##_, P)
#define FROM_(name) PACKET_JOIN(name##_, FROM)
#define MASK_(name) PACKET_JOIN(name##_, MASK)
#define INT_(name) PACKET_JOIN(name##_, INT)
#define UINT_(name) PACKET_JOIN(name##_, UINT)
#define I8_(name) PACKET_JOIN(name##_, I8)
#define I16_(name) PACKET_JOIN(name##_, I16)
#define I32_(name) PACKET_JOIN(name##_, I32)
#define I64_(name) PACKET_JOIN(name##_, I64)
#define U8_(name) PACKET_JOIN(name##_, U8)
#define U16_(name) PACKET_JOIN(name##_, U16)
#define U32_(name) PACKET_JOIN(name##_, U32)
#define U64_(name) PACKET_JOIN(name##_, U64)
#define F32_(name) PACKET_JOIN(name##_, F32)
#define F64_(name) PACKET_JOIN(name##_, F64)

#define PACKET_PAIR(verb, to, row) PACKET_JOIN(PACKET_JOIN(verb, to), row(PACKET_PICK_SUFFIX))
#define CAST(to, from) PACKET_PAIR(cast_, to, PACKET_TYPE_##from)
#define BITCAST(to, from) PACKET_PAIR(bitcast_, to, PACKET_TYPE_##from)
#define CONVERT(to, from) PACKET_PAIR(convert_, to, PACKET_TYPE_##from)
#define GATHER_APART(to, from) PACKET_JOIN(apart_, GATHER(to, from))
#define GATHER(to, from) PACKET_JOIN(PACKET_JOIN(gather_, to), PACKET_JOIN(_by_i, FROM_BITS))

#endif
