/* Making arguments, and comparing them with a plan's inputs. */
#include "api/argument.h"

#include <inttypes.h>
#include <string.h>

#include "api/field.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a bool is its integer's first byte");

enum { MOST_ARGUMENTS = 1 << 24 };

weft_argument weft_argument_in(const char *name, const weft_tensor *tensor)
{
    return (weft_argument){.name = name, .kind = WEFT_ARGUMENT_IN, .pointer = (void *)tensor};
}

weft_argument weft_argument_out(const char *name, weft_tensor *tensor)
{
    return (weft_argument){.name = name, .kind = WEFT_ARGUMENT_OUT, .pointer = tensor};
}

weft_argument weft_argument_new(const char *name, weft_tensor **tensor)
{
    return (weft_argument){.name = name, .kind = WEFT_ARGUMENT_NEW, .pointer = tensor};
}

weft_argument weft_argument_bool(const char *name, bool value)
{
    return (weft_argument){.name = name, .kind = WEFT_ARGUMENT_BOOL, .integer = value};
}

weft_argument weft_argument_int(const char *name, int64_t value)
{
    return (weft_argument){.name = name, .kind = WEFT_ARGUMENT_INT, .integer = value};
}

weft_argument weft_argument_real(const char *name, double value)
{
    return (weft_argument){.name = name, .kind = WEFT_ARGUMENT_REAL, .parts = {value}};
}

weft_argument weft_argument_complex(const char *name, double re, double im)
{
    return (weft_argument){.name = name, .kind = WEFT_ARGUMENT_COMPLEX, .parts = {re, im}};
}

static weft_status refuse_null_tensor(weft_context *context, const weft_argument *argument,
                                      weft_failure *failure)
{
    const char *role = weft_argument_is_output(argument) ? "output" : "input";
    const char *name = argument->name ? argument->name : "result";
    weft_fail(failure, WEFT_ERROR_INPUT, "%s '%s' is NULL", role, name);
    return weft_errors_explain_null(&context->errors, failure);
}

weft_status weft_arguments_check(weft_context *context, const weft_argument *arguments,
                                 size_t count, weft_failure *failure)
{
    if (count > MOST_ARGUMENTS || (count && !arguments))
        return weft_fail(failure, WEFT_ERROR_INPUT, "the list of %zu arguments is %s", count,
                         arguments ? "too long" : "NULL");
    for (size_t k = 0; k < count; k++) {
        const weft_argument *argument = &arguments[k];
        if (argument->kind < WEFT_ARGUMENT_OUT || argument->kind > WEFT_ARGUMENT_COMPLEX)
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "argument %zu was not made by WEFT_IN, WEFT_OUT or the like", k);
        if (!argument->name && !weft_argument_is_output(argument))
            return weft_fail(failure, WEFT_ERROR_INPUT, "argument %zu is an input with no name", k);
        if (!argument->pointer && !weft_argument_is_scalar(argument))
            return refuse_null_tensor(context, argument, failure);
        const weft_field *field = weft_argument_field(argument);
        if (field && weft_context_ranks(field->tensor.context) != weft_context_ranks(context))
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "argument %zu is a field of another context, with other ranks", k);
        const weft_tensor *input = argument->kind == WEFT_ARGUMENT_IN ? argument->pointer : NULL;
        if (input && input->field && input->field->parent)
            return weft_fail(
                failure, WEFT_ERROR_INPUT,
                "input '%s' is a range of sites, which can only be an output; bind its whole field",
                argument->name);
    }
    return WEFT_OK;
}

static weft_type scalar_type(const weft_argument *argument)
{
    static const weft_type types[] = {[WEFT_ARGUMENT_BOOL] = WEFT_BOOL,
                                      [WEFT_ARGUMENT_INT] = WEFT_I64,
                                      [WEFT_ARGUMENT_REAL] = WEFT_F64,
                                      [WEFT_ARGUMENT_COMPLEX] = WEFT_C128};
    return types[argument->kind];
}

static size_t scalar_bytes(const weft_argument *argument)
{
    return (argument->kind == WEFT_ARGUMENT_COMPLEX ? 2 : 1) * sizeof(weft_number);
}

weft_input weft_argument_as_input(const weft_argument *argument)
{
    weft_input input = {.name = argument->name, .is_scalar = weft_argument_is_scalar(argument)};
    if (input.is_scalar) {
        input.type = scalar_type(argument);
        memcpy(input.value, weft_argument_value(argument), scalar_bytes(argument));
    } else {
        const weft_tensor *tensor = argument->pointer;
        const weft_storage *storage = tensor->field ? &tensor->field->storage : NULL;
        input.type = storage ? storage->type : tensor->layout.type;
        input.shape = storage ? storage->local : tensor->layout.shape;
        input.sites = storage ? storage->sites : input.sites;
    }
    return input;
}

static bool tensor_suits(const weft_tensor *tensor, const weft_input *input)
{
    if (!tensor->field)
        return !input->sites.dimensions && tensor->layout.type == input->type &&
               weft_shape_equal(&tensor->layout.shape, &input->shape);
    const weft_storage *storage = &tensor->field->storage;
    return storage->type == input->type && weft_shape_equal(&storage->local, &input->shape) &&
           storage->sites.subset == input->sites.subset &&
           weft_sites_share_lattice(&storage->sites, &input->sites);
}

bool weft_argument_suits(const weft_argument *argument, const weft_input *input)
{
    if (input->is_scalar != weft_argument_is_scalar(argument))
        return false;
    if (!input->is_scalar)
        return tensor_suits(argument->pointer, input);
    if (scalar_type(argument) != input->type)
        return false;
    if (input->is_pinned)
        return !memcmp(input->value, weft_argument_value(argument), scalar_bytes(argument));
    return input->type != WEFT_I64 ||
           (argument->integer >= input->low && argument->integer <= input->high);
}

static const char *describe(weft_arena *arena, const weft_input *input)
{
    const weft_number *value = input->value;
    if (input->sites.dimensions)
        return weft_format(arena, "a field of type %s and local shape %s on %s",
                           weft_types[input->type].name, weft_shape_format(arena, &input->shape),
                           weft_sites_describe(arena, &input->sites));
    if (!input->is_scalar)
        return weft_format(arena, "a tensor of type %s and shape %s", weft_types[input->type].name,
                           weft_shape_format(arena, &input->shape));
    switch (input->type) {
    case WEFT_BOOL: return value->integer ? "the bool True" : "the bool False";
    case WEFT_I64: return weft_format(arena, "the int %" PRId64, value->integer);
    case WEFT_F64: return weft_format(arena, "the float %.15g", value->real);
    default: return weft_format(arena, "the complex %.15g%+.15gj", value[0].real, value[1].real);
    }
}

void weft_argument_refuse(weft_arena *arena, const weft_argument *argument, const weft_input *input)
{
    weft_input given = weft_argument_as_input(argument);
    const char *is = weft_format(arena, "input '%s' is %s", input->name, describe(arena, &given));
    if (!given.is_scalar || !input->is_scalar || given.type != input->type)
        WEFT_REFUSE(arena, "%s, but the plan was made with %s", is, describe(arena, input));
    if (input->is_pinned)
        WEFT_REFUSE(arena,
                    "%s, but the plan holds only for %s, because a shape, an axis or a branch "
                    "depends on it; make another plan, or use weft_eval()",
                    is, describe(arena, input));
    WEFT_REFUSE(arena,
                "%s, but the plan holds only from %" PRId64 " to %" PRId64
                ", because it meets an array of a narrower type, or could overflow",
                is, input->low, input->high);
}
