/* The table of element types, and conversions of constants. */
#include "base/type.h"

#include <math.h>
#include <string.h>

const weft_type_traits weft_types[WEFT_TYPE_COUNT] = {
    [WEFT_BOOL] = {"bool", "bool", WEFT_KIND_BOOL, 1, WEFT_BOOL, WEFT_BOOL},
    [WEFT_I8] = {"int8", "i8", WEFT_KIND_SIGNED, 1, WEFT_I8, WEFT_I8},
    [WEFT_I16] = {"int16", "i16", WEFT_KIND_SIGNED, 2, WEFT_I16, WEFT_I16},
    [WEFT_I32] = {"int32", "i32", WEFT_KIND_SIGNED, 4, WEFT_I32, WEFT_I32},
    [WEFT_I64] = {"int64", "i64", WEFT_KIND_SIGNED, 8, WEFT_I64, WEFT_I64},
    [WEFT_U8] = {"uint8", "u8", WEFT_KIND_UNSIGNED, 1, WEFT_U8, WEFT_U8},
    [WEFT_U16] = {"uint16", "u16", WEFT_KIND_UNSIGNED, 2, WEFT_U16, WEFT_U16},
    [WEFT_U32] = {"uint32", "u32", WEFT_KIND_UNSIGNED, 4, WEFT_U32, WEFT_U32},
    [WEFT_U64] = {"uint64", "u64", WEFT_KIND_UNSIGNED, 8, WEFT_U64, WEFT_U64},
    [WEFT_F16] = {"float16", "f16", WEFT_KIND_FLOAT, 2, WEFT_F16, WEFT_F32},
    [WEFT_BF16] = {"bfloat16", "bf16", WEFT_KIND_FLOAT, 2, WEFT_BF16, WEFT_F32},
    [WEFT_F32] = {"float32", "f32", WEFT_KIND_FLOAT, 4, WEFT_F32, WEFT_F32},
    [WEFT_F64] = {"float64", "f64", WEFT_KIND_FLOAT, 8, WEFT_F64, WEFT_F64},
    [WEFT_C64] = {"complex64", "c64", WEFT_KIND_COMPLEX, 8, WEFT_F32, WEFT_C64},
    [WEFT_C128] = {"complex128", "c128", WEFT_KIND_COMPLEX, 16, WEFT_F64, WEFT_C128},
};

const char *weft_type_name(weft_type type)
{
    return (unsigned)type < WEFT_TYPE_COUNT ? weft_types[type].name : NULL;
}

size_t weft_type_size(weft_type type)
{
    return (unsigned)type < WEFT_TYPE_COUNT ? (size_t)weft_types[type].size : 0;
}

static int64_t wrap(int64_t value, weft_type type)
{
    int spare = 64 - 8 * weft_types[type].size;
    uint64_t high = (uint64_t)value << spare;
    return weft_type_is(type, WEFT_KIND_SIGNED) ? (int64_t)high >> spare : (int64_t)(high >> spare);
}

weft_number weft_number_highest(weft_type type)
{
    if (weft_type_is(type, WEFT_KIND_FLOAT))
        return (weft_number){.real = INFINITY};
    if (weft_type_is(type, WEFT_KIND_SIGNED))
        return (weft_number){.integer = INT64_MAX >> (64 - 8 * weft_types[type].size)};
    return (weft_number){.integer = type == WEFT_BOOL ? 1 : wrap(-1, type)};
}

weft_number weft_number_lowest(weft_type type)
{
    if (weft_type_is(type, WEFT_KIND_FLOAT))
        return (weft_number){.real = -INFINITY};
    bool is_signed = weft_type_is(type, WEFT_KIND_SIGNED);
    return (weft_number){.integer = is_signed ? -weft_number_highest(type).integer - 1 : 0};
}

/* Rounds to a binary format with `digits` significant bits and the given largest exponent. */
static double round_to_format(double value, int digits, int largest_exponent)
{
    if (!isfinite(value) || value == 0)
        return value;
    int exponent = ilogb(value), smallest_exponent = 1 - largest_exponent;
    int last_place = (exponent > smallest_exponent ? exponent : smallest_exponent) - digits + 1;
    double rounded = ldexp(nearbyint(ldexp(value, -last_place)), last_place);
    return fabs(rounded) >= ldexp(1, largest_exponent + 1) ? copysign(INFINITY, value) : rounded;
}

static double round_to_type(double value, weft_type type)
{
    switch (type) {
    case WEFT_F16: return round_to_format(value, 11, 15);
    case WEFT_BF16: return round_to_format(value, 8, 127);
    case WEFT_F32: return round_to_format(value, 24, 127);
    default: return value;
    }
}

static weft_number saturate(double value, weft_type type)
{
    bool is_signed = weft_type_is(type, WEFT_KIND_SIGNED);
    double past = ldexp(1, 8 * weft_types[type].size - is_signed);
    if (isnan(value))
        return (weft_number){.integer = 0};
    if (value >= past)
        return weft_number_highest(type);
    if (value <= (is_signed ? -past : 0))
        return weft_number_lowest(type);
    return (weft_number){.integer = is_signed ? (int64_t)value : (int64_t)(uint64_t)value};
}

weft_number weft_number_cast(weft_number number, weft_type from, weft_type to)
{
    bool from_float = weft_type_is(from, WEFT_KIND_FLOAT);
    if (to == WEFT_BOOL)
        return (weft_number){.integer = from_float ? number.real != 0 : number.integer != 0};
    if (!weft_type_is(to, WEFT_KIND_FLOAT))
        return from_float ? saturate(number.real, to)
                          : (weft_number){.integer = wrap(number.integer, to)};
    if (from_float)
        return (weft_number){.real = round_to_type(number.real, to)};
    uint64_t bits = (uint64_t)number.integer;
    if (to == WEFT_F64)
        return (weft_number){.real = from == WEFT_U64 ? (double)bits : (double)number.integer};
    float single = from == WEFT_U64 ? (float)bits : (float)number.integer;
    return (weft_number){.real = round_to_type(single, to)};
}

void weft_number_store(void *memory, weft_number number, weft_type type)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Weft needs a little-endian host");
    if (type == WEFT_F32)
        memcpy(memory, &(float){(float)number.real}, sizeof(float));
    else
        memcpy(memory, &number, (size_t)weft_types[type].size);
}
