/* The functions of math.h, in terms of Weft's own, so that every device gives the same bits. */
#include <string.h>

#include "base/integer.h"
#include "emit/call.h"

typedef struct math_function {
    const char *name; /* for doubles; the one for floats ends in f */
    weft_op op;
    const char *shortcut; /* how its result starts, if it is not just the op's */
} math_function;

/* Compilers turn pow(x, 2) into a product, and users count on it. MIN and MAX would keep a NaN. */
static const math_function functions[] = {{"fabs", WEFT_OP_ABS, ""},
                                          {"sqrt", WEFT_OP_SQRT, ""},
                                          {"floor", WEFT_OP_FLOOR, ""},
                                          {"ceil", WEFT_OP_CEIL, ""},
                                          {"trunc", WEFT_OP_TRUNC, ""},
                                          {"rint", WEFT_OP_RINT, ""},
                                          {"nearbyint", WEFT_OP_RINT, ""},
                                          {"round", WEFT_OP_ROUND_AWAY, ""},
                                          {"fma", WEFT_OP_FMA, ""},
                                          {"copysign", WEFT_OP_COPYSIGN, ""},
                                          {"fmod", WEFT_OP_FMOD, ""},
                                          {"pow", WEFT_OP_POW, "y == 2 ? x * x : "},
                                          {"cbrt", WEFT_OP_CBRT, ""},
                                          {"hypot", WEFT_OP_HYPOT, ""},
                                          {"exp", WEFT_OP_EXP, ""},
                                          {"exp2", WEFT_OP_EXP2, ""},
                                          {"expm1", WEFT_OP_EXPM1, ""},
                                          {"log", WEFT_OP_LOG, ""},
                                          {"log2", WEFT_OP_LOG2, ""},
                                          {"log10", WEFT_OP_LOG10, ""},
                                          {"log1p", WEFT_OP_LOG1P, ""},
                                          {"sin", WEFT_OP_SIN, ""},
                                          {"cos", WEFT_OP_COS, ""},
                                          {"tan", WEFT_OP_TAN, ""},
                                          {"asin", WEFT_OP_ASIN, ""},
                                          {"acos", WEFT_OP_ACOS, ""},
                                          {"atan", WEFT_OP_ATAN, ""},
                                          {"atan2", WEFT_OP_ATAN2, ""},
                                          {"sinh", WEFT_OP_SINH, ""},
                                          {"cosh", WEFT_OP_COSH, ""},
                                          {"tanh", WEFT_OP_TANH, ""},
                                          {"asinh", WEFT_OP_ASINH, ""},
                                          {"acosh", WEFT_OP_ACOSH, ""},
                                          {"atanh", WEFT_OP_ATANH, ""},
                                          {"erf", WEFT_OP_ERF, ""},
                                          {"erfc", WEFT_OP_ERFC, ""},
                                          {"lgamma", WEFT_OP_LGAMMA, ""},
                                          {"fmin", WEFT_OP_MIN, "x < y || y != y ? x : y"},
                                          {"fmax", WEFT_OP_MAX, "x > y || y != y ? x : y"}};

static bool mentions(const weft_unit *unit, const char *name, const char *suffix)
{
    char word[16];
    char *end = stpcpy(stpcpy(word, name), suffix);
    return weft_map_get(&unit->words, word, (size_t)(end - word));
}

/* Whether a unit in C has math.h's names take floats too. */
static bool is_generic(const weft_unit *unit)
{
    WEFT_EACH (header, unit->headers)
        if (!strcmp(*header, "tgmath.h"))
            return !unit->is_cxx;
    return false;
}

static const char *parameters(weft_arena *arena, int arity, const char *type)
{
    weft_text text = {.arena = arena};
    for (int k = 0; k < arity; k++)
        weft_text_print(&text, "%s%s%s%c", k ? ", " : "", type, *type ? " " : "", 'x' + k);
    return text.bytes;
}

/* A CPU's compiler can vectorise what is exact by itself, but not the packets' assembly. */
static void write_function(weft_text *text, const math_function *f, weft_type type,
                           const weft_target *target, bool has_lanes)
{
    weft_arena *arena = text->arena;
    const char *tag = weft_types[type].tag, *op = weft_ops[f->op].name;
    const char *name = weft_format(arena, "%s%s", f->name, type == WEFT_F32 ? "f" : "");
    int arity = weft_ops[f->op].arity;
    int lanes = has_lanes ? target->vector_bytes / weft_types[type].size : 1;
    const char *callee = weft_format(arena, "%s_%sx1", op, tag);
    if (f->op >= WEFT_OP_FMOD) {
        weft_text_print(text, "WEFT_MATH(%s, %s, %d, %s, %sx%d, %s_%sx%d, %d)\n", name, tag, arity,
                        callee, tag, lanes, op, tag, lanes, f->op == WEFT_OP_COS);
        callee = weft_format(arena, "weft_math_%s", name);
    } else if (!target->is_gpu) {
        callee = weft_format(arena, "__builtin_%s", name);
    }
    bool is_whole = f->op == WEFT_OP_MIN || f->op == WEFT_OP_MAX;
    weft_text_print(text, "PACKET_INLINE %s weft_c_%s(%s) { return %s%s; }\n", tag, name,
                    parameters(arena, arity, tag), f->shortcut,
                    is_whole ? ""
                             : weft_format(arena, "%s(%s)", callee, parameters(arena, arity, "")));
}

/* In C++ the plain name takes floats too. */
static void write_overloads(weft_text *text, const math_function *f, const weft_target *target)
{
    int arity = weft_ops[f->op].arity;
    bool is_opencl = target->dialect == WEFT_DIALECT_OPENCL;
    for (int is_double = 0; is_double <= is_opencl; is_double++) {
        const char *type = is_double ? "f64" : "f32";
        weft_text_print(text, "PACKET_INLINE %s%s weft_cxx_%s(%s) { return weft_c_%s%s(%s); }\n",
                        is_opencl ? "__attribute__((overloadable)) " : "", type, f->name,
                        parameters(text->arena, arity, type), f->name, is_double ? "" : "f",
                        parameters(text->arena, arity, ""));
    }
    if (!is_opencl)
        weft_text_print(text,
                        "template <class... T> PACKET_INLINE f64 weft_cxx_%s(T... x) "
                        "{ return weft_c_%s(x...); }\n"
                        "namespace std { using ::weft_cxx_%s; using ::weft_c_%sf; }\n",
                        f->name, f->name, f->name, f->name);
}

void weft_write_math(weft_text *text, weft_calls calls, const weft_target *target, bool has_lanes)
{
    for (const math_function *f = functions; f < functions + WEFT_LENGTH(functions); f++) {
        bool has_double = false, has_float = false, is_overloaded = false;
        WEFT_EACH (call, calls) {
            const weft_unit *unit = (*call)->callee->unit;
            has_double |= mentions(unit, f->name, "");
            has_float |=
                mentions(unit, f->name, "f") || (is_generic(unit) && mentions(unit, f->name, ""));
            is_overloaded |= unit->is_cxx && mentions(unit, f->name, "");
        }
        if (has_double)
            write_function(text, f, WEFT_F64, target, has_lanes);
        if (has_float || is_overloaded)
            write_function(text, f, WEFT_F32, target, has_lanes);
        if (is_overloaded)
            write_overloads(text, f, target);
    }
}

static void write_generic_name(weft_text *text, const math_function *f)
{
    int arity = weft_ops[f->op].arity;
    const char *list = parameters(text->arena, arity, "");
    weft_text_print(text, "#define %s(%s) WEFT_GENERIC(weft_c_%s, 0.0f", f->name, list, f->name);
    for (int k = 0; k < arity; k++)
        weft_text_print(text, " + WEFT_SAMPLE(%c)", 'x' + k);
    weft_text_print(text, ")(%s)\n", list);
}

void weft_write_math_names(weft_text *text, const weft_unit *unit, bool defines)
{
    for (int k = 0; k < 2 * WEFT_LENGTH(functions); k++) {
        const char *name = functions[k / 2].name, *suffix = k % 2 ? "f" : "";
        if (!mentions(unit, name, suffix))
            continue;
        weft_text_print(text, "#undef %s%s\n", name, suffix);
        if (defines && !*suffix && is_generic(unit))
            write_generic_name(text, &functions[k / 2]);
        else if (defines)
            weft_text_print(text, "#define %s%s weft_%s_%s%s\n", name, suffix,
                            unit->is_cxx && !*suffix ? "cxx" : "c", name, suffix);
    }
}
