/* The attributes and methods of arrays, numbers and types. */
#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "ops/builtin.h"
#include "ops/promote.h"
#include "ops/python.h"

/* Each method is the function of that name, with the array as its first argument. */
static const char *const methods[] = {
    "all",  "any",      "argmax", "argmin",   "astype",    "clip",    "conj",    "conjugate",
    "copy", "cumprod",  "cumsum", "diagonal", "dot",       "flatten", "max",     "mean",
    "min",  "prod",     "ravel",  "repeat",   "reshape",   "round",   "squeeze", "std",
    "sum",  "swapaxes", "take",   "trace",    "transpose", "var"};

/* Most of an array's attributes are a function of it, too. */
static const struct {
    const char *name, *function;
} attributes[] = {{"T", "transpose"}, {"mT", "matrix_transpose"}, {"real", "real"},
                  {"imag", "imag"},   {"shape", "shape"},         {"ndim", "ndim"},
                  {"size", "size"},   {"flat", "ravel"},          {"dtype", "result_type"}};

static bool is_method(const char *name)
{
    for (int i = 0; i < WEFT_LENGTH(methods); i++)
        if (!strcmp(name, methods[i]))
            return true;
    return false;
}

static const char *array_hint(weft_arena *arena, const char *name)
{
    if (is_method(name))
        return weft_format(arena, "; call it, as x.%s()", name);
    if (weft_builtin_find(name))
        return weft_format(arena, "; write %s(x)", name);
    weft_spelling spelling = {.word = name};
    for (int i = 0; i < WEFT_LENGTH(attributes); i++) {
        if (!strcmp(name, attributes[i].name))
            return weft_format(arena, "; write x.%s, with no brackets", name);
        weft_spelling_consider(&spelling, attributes[i].name);
    }
    for (int i = 0; i < WEFT_LENGTH(methods); i++)
        weft_spelling_consider(&spelling, methods[i]);
    return weft_spelling_hint(arena, &spelling);
}

static _Noreturn void refuse_member(weft_scope *scope, const weft_value *self, const char *name,
                                    const char *sort)
{
    const char *hint = weft_value_is_sequence(self) ? "; make it an array with array()" : "";
    WEFT_REFUSE(scope->arena, "%s has no %s '%s'%s", weft_value_describe(scope, self), sort, name,
                self->kind == WEFT_VALUE_ARRAY ? array_hint(scope->arena, name) : hint);
}

const weft_value *weft_ops_call_method(weft_scope *scope, const weft_value *self, const char *name,
                                       const weft_arguments *arguments)
{
    if (!strcmp(name, "item") && self->kind == WEFT_VALUE_ARRAY && !arguments->count)
        return weft_python_item(scope, self);
    if (!strcmp(name, "conjugate") && weft_value_is_weak(self) && !arguments->count)
        return weft_python_conjugate(scope, self);
    if (!strncmp(name, "conj", 4) && is_method(name) && self->kind == WEFT_VALUE_ARRAY &&
        self->node->type == WEFT_BOOL && !arguments->count)
        return self; /* though the function gives int8 */
    if (!is_method(name) || self->kind != WEFT_VALUE_ARRAY)
        refuse_member(scope, self, name, "method");

    int positional = 0, count = 0;
    while (positional < arguments->count &&
           !(arguments->keywords && arguments->keywords[positional]))
        positional++;
    /* x.reshape(2, 3) is x.reshape((2, 3)). */
    bool gathers = !strcmp(name, "reshape") || !strcmp(name, "transpose");
    int gathered = gathers && positional > 1 ? positional : 0;
    const weft_value **values =
        WEFT_ALLOCATE(scope->arena, const weft_value *, arguments->count + 1);
    const char **keywords = WEFT_ALLOCATE(scope->arena, const char *, arguments->count + 1);
    values[count++] = self;
    if (gathered)
        values[count++] = weft_value_sequence(scope, WEFT_VALUE_TUPLE, gathered, arguments->values);
    for (int i = gathered; i < arguments->count; i++) {
        keywords[count] = arguments->keywords ? arguments->keywords[i] : NULL;
        values[count++] = arguments->values[i];
    }
    const weft_builtin *builtin = weft_builtin_find(strcmp(name, "flatten") ? name : "ravel");
    WEFT_CHECK(scope->arena, builtin);
    return weft_builtin_call(scope, builtin, &(weft_arguments){count, values, keywords});
}

static const weft_value *array_attribute(weft_scope *scope, const weft_value *self,
                                         const char *name)
{
    for (int i = 0; i < WEFT_LENGTH(attributes); i++)
        if (!strcmp(name, attributes[i].name))
            return weft_builtin_run(scope, attributes[i].function, 1, &self);
    int size = weft_types[self->node->type].size;
    if (!strcmp(name, "itemsize"))
        return weft_value_int(scope, size);
    if (!strcmp(name, "nbytes"))
        return weft_value_int(scope,
                              size * weft_shape_size(weft_value_as_node(scope, self)->shape));
    return NULL;
}

static const weft_value *float_limit(weft_scope *scope, weft_type type, const char *name)
{
    static const struct {
        int digits, largest_exponent;
    } formats[] = {[WEFT_F16] = {11, 15},
                   [WEFT_BF16] = {8, 127},
                   [WEFT_F32] = {24, 127},
                   [WEFT_F64] = {53, 1023}};
    double epsilon = ldexp(1, 1 - formats[type].digits);
    double largest = ldexp(2 - epsilon, formats[type].largest_exponent);
    double tiny = ldexp(1, 1 - formats[type].largest_exponent);
    const struct {
        const char *name;
        double value;
    } limits[] = {{"eps", epsilon},          {"max", largest},
                  {"min", -largest},         {"tiny", tiny},
                  {"smallest_normal", tiny}, {"smallest_subnormal", tiny * epsilon}};
    for (int i = 0; i < WEFT_LENGTH(limits); i++)
        if (!strcmp(name, limits[i].name))
            return weft_value_array(
                scope, weft_array_full(scope, type, &(weft_shape){0}, limits[i].value));
    return NULL;
}

static const weft_value *limit(weft_scope *scope, weft_type type, const char *name)
{
    if (!strcmp(name, "bits"))
        return weft_value_int(scope, 8 * weft_types[type].size);
    if (weft_type_is(type, WEFT_KIND_FLOAT))
        return float_limit(scope, type, name);
    if (!strcmp(name, "min"))
        return weft_value_int(scope, weft_integer_lowest(type));
    return strcmp(name, "max") ? NULL : weft_value_int(scope, weft_integer_highest(type));
}

static const weft_value *type_attribute(weft_scope *scope, const weft_value *self, const char *name)
{
    static const char *const kinds[] = {"b", "u", "i", "f", "c"};
    const weft_type_traits *traits = &weft_types[self->type];
    if (!strcmp(name, "itemsize"))
        return weft_value_int(scope, traits->size);
    if (!strcmp(name, "name"))
        return weft_value_string(scope, traits->name);
    if (!strcmp(name, "kind"))
        return weft_value_string(scope, kinds[__builtin_ctz(traits->kind)]);
    return strcmp(name, "type") ? NULL : self;
}

const weft_value *weft_ops_attribute(weft_scope *scope, const weft_value *self, const char *name)
{
    const weft_value *result = NULL;
    if (weft_value_is_weak(self) && (!strcmp(name, "real") || !strcmp(name, "imag")))
        result = weft_python_part(scope, self, *name == 'i');
    else if (self->kind == WEFT_VALUE_ARRAY)
        result = array_attribute(scope, self, name);
    else if (self->kind == WEFT_VALUE_TYPE)
        result = type_attribute(scope, self, name);
    else if (self->kind == WEFT_VALUE_LIMITS)
        result = limit(scope, self->type, name);
    if (!result)
        refuse_member(scope, self, name, "attribute");
    return result;
}
