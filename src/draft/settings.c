/* Options and assumptions: setting them, refusing the impossible, and reading them back. */
#include <inttypes.h>

#include "draft/state.h"

enum {
    USUAL_SUBGROUP = 32,
    MOST_SUBGROUP = 64,
    MOST_CPU_GROUP = 1024,
    CPU_LOCAL_BYTES = 1 << 20, /* on the stack */
    MOST_ALIGNMENT = 256,
    FEWEST_CUDA_REGISTERS = 24,
    CUDA_GROUP_REGISTERS = 1 << 16,
    INTEL_MATRIX_SUBGROUP = 16,
    INTEL_REGISTER_BANK = 128
};

static const char *const option_names[WEFT_OPTION_COUNT] = {
    [WEFT_OPTION_VECTOR_BYTES] = "vector_bytes",
    [WEFT_OPTION_REGISTER_BYTES] = "register_bytes",
    [WEFT_OPTION_REGISTER_COUNT] = "register_count",
    [WEFT_OPTION_LOCAL_BYTES] = "local_bytes",
    [WEFT_OPTION_MATRIX_UNITS] = "matrix_units",
    [WEFT_OPTION_SUBGROUP_SIZE] = "subgroup_size",
    [WEFT_OPTION_REGISTER_BUDGET] = "register_budget",
    [WEFT_OPTION_REQUIRES_MATRIX_UNITS] = "requires_matrix_units"};

static int64_t hardware(const weft_target *target, weft_option option)
{
    bool is_gpu = target->is_gpu;
    switch (option) {
    case WEFT_OPTION_VECTOR_BYTES: return target->vector_bytes;
    case WEFT_OPTION_REGISTER_BYTES: return is_gpu ? target->register_bytes : target->vector_bytes;
    case WEFT_OPTION_REGISTER_COUNT:
        return is_gpu ? target->register_count : target->vector_registers;
    case WEFT_OPTION_LOCAL_BYTES: return is_gpu ? target->local_bytes : CPU_LOCAL_BYTES;
    case WEFT_OPTION_MATRIX_UNITS: return target->has_matrix_units;
    default: return 0;
    }
}

void weft_settings_start(weft_draft *d)
{
    for (weft_option option = 0; (int)option < WEFT_OPTION_COUNT; option++)
        d->options[option] = hardware(&d->target, option);
    for (int axis = 0; axis < WEFT_AXES; axis++)
        d->group_size[axis] = 1;
}

static void require_no_body(weft_draft *d, const char *what)
{
    if (d->body)
        WEFT_REFUSE(d->arena, "%s must come before the body", what);
}

/* ---- Groups and sub-groups */

int weft_draft_items(const weft_draft *d)
{
    return d->group_size[0] * d->group_size[1] * d->group_size[2];
}

int weft_draft_subgroup_size(const weft_draft *d)
{
    int items = weft_draft_items(d), own = d->target.subgroup_sizes ? d->target.subgroup_size : 0;
    if (d->target.has_matrix_units && d->target.shuffles == WEFT_SHUFFLES_INTEL)
        own = INTEL_MATRIX_SUBGROUP;
    int chosen = (int)d->options[WEFT_OPTION_SUBGROUP_SIZE];
    return chosen ? chosen : (int)weft_least(own ? own : USUAL_SUBGROUP, items & -items);
}

bool weft_draft_has_subgroups(const weft_draft *d)
{
    return d->target.subgroup_sizes & (unsigned)weft_draft_subgroup_size(d);
}

static const weft_symbol *set_group_size(weft_draft *d, const weft_call_data *call)
{
    require_no_body(d, "the group size");
    const int64_t *size = call->numbers;
    int most = d->target.is_gpu ? d->target.max_group_size : MOST_CPU_GROUP;
    if (size[0] < 1 || size[1] < 1 || size[2] < 1 || size[0] * size[1] > most / size[2])
        WEFT_REFUSE(d->arena,
                    "the group size cannot be %" PRId64 "x%" PRId64 "x%" PRId64
                    ": a group on %s has from 1 to %d work-items",
                    size[0], size[1], size[2], d->target.name, most);
    for (int axis = 0; axis < WEFT_AXES; axis++)
        d->group_size[axis] = (int)size[axis];
    return NULL;
}

weft_status weft_kernel_set_group_size(weft_kernel *kernel, int x, int y, int z)
{
    return weft_draft_configure(kernel, set_group_size, (weft_call_data){.numbers = {x, y, z}});
}

/* ---- Options. Each `object_` function gives the reason why a value is impossible, or NULL. */

static const char *object_to_registers(weft_draft *d, int64_t count)
{
    int most = d->target.register_count;
    if (!most)
        return "its compiler takes no limit on registers";
    if (d->target.dialect == WEFT_DIALECT_CUDA)
        return count >= FEWEST_CUDA_REGISTERS && count <= most
                   ? NULL
                   : weft_format(d->arena, "a work-item has from %d to %d registers",
                                 FEWEST_CUDA_REGISTERS, most);
    if (count == INTEL_REGISTER_BANK || count == most)
        return NULL;
    return weft_format(d->arena, "a thread has %s%d registers",
                       most > INTEL_REGISTER_BANK ? "128 or " : "", most);
}

static const char *object_to_subgroups(weft_draft *d, int64_t size)
{
    unsigned sizes = d->target.subgroup_sizes ? d->target.subgroup_sizes : 2 * MOST_SUBGROUP - 1;
    if (size <= MOST_SUBGROUP && size == weft_power_of_two_below(size) && sizes & size)
        return NULL;
    weft_text text = {.arena = d->arena};
    for (unsigned each = 1; each <= MOST_SUBGROUP; each *= 2)
        if (sizes & each)
            weft_text_print(&text, "%s%u", text.length ? ", " : "its sub-group sizes are ", each);
    return text.bytes;
}

static const char *object_to(weft_draft *d, weft_option option, int64_t value)
{
    int64_t own = hardware(&d->target, option);
    if (value == own)
        return NULL;
    switch (option) {
    case WEFT_OPTION_VECTOR_BYTES:
        return value < own && value == weft_power_of_two_below(value)
                   ? NULL
                   : weft_format(d->arena, "a vector is a power of two up to %" PRId64 " bytes",
                                 own);
    case WEFT_OPTION_REGISTER_BYTES:
        return weft_format(d->arena, "its register size is fixed, at %" PRId64, own);
    case WEFT_OPTION_LOCAL_BYTES:
        return value >= 0 && value < own
                   ? NULL
                   : weft_format(d->arena, "a group has up to %" PRId64 " bytes", own);
    case WEFT_OPTION_SUBGROUP_SIZE: return object_to_subgroups(d, value);
    case WEFT_OPTION_REGISTER_COUNT:
    case WEFT_OPTION_REGISTER_BUDGET: return object_to_registers(d, value);
    default:
        if (value != 0 && value != 1)
            return "it is 0 or 1";
        return value && !d->target.has_matrix_units ? "it has no matrix units" : NULL;
    }
}

static const weft_symbol *set_option(weft_draft *d, const weft_call_data *call)
{
    int64_t option = call->numbers[0], value = call->numbers[1];
    if (option < 0 || option >= WEFT_OPTION_COUNT)
        WEFT_REFUSE(d->arena, "%" PRId64 " is not an option", option);
    require_no_body(d, option_names[option]);
    const char *objection = object_to(d, (weft_option)option, value);
    if (objection)
        WEFT_REFUSE(d->arena, "%s=%" PRId64 " is impossible on %s: %s", option_names[option], value,
                    d->target.name, objection);
    d->options[option] = value;
    return NULL;
}

weft_status weft_kernel_set_option(weft_kernel *kernel, weft_option option, int64_t value)
{
    return weft_draft_configure(kernel, set_option,
                                (weft_call_data){.numbers = {(int)option, value}});
}

int64_t weft_kernel_option(const weft_kernel *kernel, weft_option option)
{
    const weft_draft *d = weft_draft_of(kernel);
    if (!d || (unsigned)option >= WEFT_OPTION_COUNT)
        return -1;
    return option == WEFT_OPTION_SUBGROUP_SIZE ? weft_draft_subgroup_size(d) : d->options[option];
}

int weft_kernel_lanes(const weft_kernel *kernel, weft_type type)
{
    int64_t bytes = weft_kernel_option(kernel, WEFT_OPTION_VECTOR_BYTES);
    return (int)weft_greatest(bytes / weft_greatest((int64_t)weft_type_size(type), 1), 1);
}

void weft_settings_fix(weft_draft *d)
{
    int items = weft_draft_items(d), members = weft_draft_subgroup_size(d);
    int count = (int)d->options[WEFT_OPTION_REGISTER_COUNT];
    int budget = (int)d->options[WEFT_OPTION_REGISTER_BUDGET];
    if (items % members)
        WEFT_REFUSE(d->arena, "subgroup_size=%d does not divide the group size, %d", members,
                    items);
    if (budget > count)
        WEFT_REFUSE(d->arena, "register_budget=%d is more than register_count=%d", budget, count);
    if (d->options[WEFT_OPTION_REQUIRES_MATRIX_UNITS] && !d->options[WEFT_OPTION_MATRIX_UNITS])
        WEFT_REFUSE(d->arena, "requires_matrix_units=1 is impossible with matrix_units=0");
    if (!budget && count < d->target.register_count)
        budget = count;
    if (d->target.dialect == WEFT_DIALECT_CUDA &&
        weft_round_up(budget, 8) * weft_round_up(items, USUAL_SUBGROUP) > CUDA_GROUP_REGISTERS)
        WEFT_REFUSE(d->arena,
                    "register_budget=%d is impossible for %d work-items: a group has %d registers",
                    budget, items, CUDA_GROUP_REGISTERS);
    d->kernel.register_budget = budget;
}

/* ---- Assumptions */

weft_assumption weft_assumption_of_size(weft_assumption assumption)
{
    return (weft_assumption){assumption.multiple, weft_greatest(assumption.low, -WEFT_MOST_SIZE),
                             weft_least(assumption.high, WEFT_MOST_SIZE)};
}

/* What holds of any argument of this kind. A uint64 is assumed to fit an int64 once anything
 * else is assumed of it. */
static weft_assumption nothing_assumed(const weft_declaration *declared)
{
    weft_type type = declared->type;
    if (declared->is_buffer || !weft_type_is(type, WEFT_KIND_INTEGER))
        return (weft_assumption){declared->is_buffer ? weft_types[type].size : 1, INT64_MIN,
                                 INT64_MAX};
    if (type == WEFT_U64)
        return (weft_assumption){1, 0, INT64_MAX};
    return (weft_assumption){1, weft_number_lowest(type).integer,
                             weft_number_highest(type).integer};
}

void weft_draft_declare(weft_draft *d, weft_declaration declaration)
{
    int position = d->interface.count;
    weft_interface_declare(d->arena, &d->interface, declaration);
    d->assumptions[position] = nothing_assumed(&declaration);
    if (weft_types[declaration.type].size < 8)
        d->sizes |= weft_bit(position);
    const weft_formal *formal = &d->interface.formals[position];
    for (int axis = 0; axis < formal->rank; axis++) {
        int scalar = formal->extents[axis].scalar;
        if (scalar < 0)
            continue;
        d->assumptions[scalar] = weft_assumption_of_size(d->assumptions[scalar]);
        d->assumptions[scalar].low = 0;
        d->sizes |= weft_bit(scalar);
    }
}

static const weft_symbol *assume_of_scalar(weft_draft *d, const weft_call_data *call)
{
    require_no_body(d, "an assumption");
    int position = weft_interface_require(d->arena, &d->interface, call->name);
    const weft_declaration *declared = &d->interface.formals[position].declared;
    if (declared->is_buffer || !weft_type_is(declared->type, WEFT_KIND_INTEGER))
        WEFT_REFUSE(d->arena, "'%s' is not an integer scalar, so it has no factor or range",
                    call->name);
    weft_assumption *assumed = &d->assumptions[position];
    int64_t factor = call->numbers[0];
    if (factor < 1 || factor > WEFT_MOST_SIZE / assumed->multiple)
        WEFT_REFUSE(d->arena, "'%s' cannot be assumed to be a multiple of %" PRId64, call->name,
                    factor);
    assumed->multiple *= factor / weft_gcd(factor, assumed->multiple);
    assumed->low = weft_greatest(assumed->low, call->numbers[1]);
    assumed->high = weft_least(assumed->high, call->numbers[2]);
    if (weft_ceil_divide(assumed->low, assumed->multiple) >
        weft_floor_divide(assumed->high, assumed->multiple))
        WEFT_REFUSE(d->arena, "no value of '%s' meets all that is assumed of it", call->name);
    d->assumed |= weft_bit(position);
    weft_assumption as_size = weft_assumption_of_size(*assumed);
    if (as_size.low > as_size.high ||
        (as_size.low == assumed->low && as_size.high == assumed->high))
        d->sizes |= weft_bit(position);
    return NULL;
}

weft_status weft_kernel_assume_multiple(weft_kernel *kernel, const char *scalar, int64_t factor)
{
    return weft_draft_configure(
        kernel, assume_of_scalar,
        (weft_call_data){.name = scalar, .numbers = {factor, INT64_MIN, INT64_MAX}});
}

weft_status weft_kernel_assume_range(weft_kernel *kernel, const char *scalar, int64_t low,
                                     int64_t high)
{
    return weft_draft_configure(kernel, assume_of_scalar,
                                (weft_call_data){.name = scalar, .numbers = {1, low, high}});
}

static const weft_symbol *assume_aligned(weft_draft *d, const weft_call_data *call)
{
    require_no_body(d, "an assumption");
    int position = weft_interface_require(d->arena, &d->interface, call->name);
    int64_t bytes = call->numbers[0];
    if (!d->interface.formals[position].declared.is_buffer)
        WEFT_REFUSE(d->arena, "'%s' is a scalar, so it has no alignment", call->name);
    if (bytes > MOST_ALIGNMENT || bytes != weft_power_of_two_below(bytes))
        WEFT_REFUSE(d->arena,
                    "'%s' cannot be aligned to %" PRId64 " bytes: use a power of two up to %d",
                    call->name, bytes, MOST_ALIGNMENT);
    d->assumptions[position].multiple = weft_greatest(d->assumptions[position].multiple, bytes);
    return NULL;
}

weft_status weft_kernel_assume_aligned(weft_kernel *kernel, const char *buffer, int bytes)
{
    return weft_draft_configure(kernel, assume_aligned,
                                (weft_call_data){.name = buffer, .numbers = {bytes}});
}

const weft_assumption *weft_kernel_assumption(const weft_kernel *kernel, const char *name)
{
    const weft_draft *d = weft_draft_of(kernel);
    int position = d ? weft_interface_search(&d->interface, name) : -1;
    return position < 0 ? NULL : &d->assumptions[position];
}

/* ---- Printing */

static void print_assumption(weft_text *text, const weft_declaration *declared,
                             weft_assumption assumed)
{
    weft_assumption plain = nothing_assumed(declared);
    if (assumed.multiple != plain.multiple)
        weft_text_print(
            text, declared->is_buffer ? "; %s aligned to %" PRId64 : "; %s %% %" PRId64 " == 0",
            declared->name, assumed.multiple);
    if (assumed.low != plain.low || assumed.high != plain.high)
        weft_text_print(text, "; %" PRId64 " <= %s <= %" PRId64, assumed.low, declared->name,
                        assumed.high);
}

void weft_settings_print(weft_text *text, const weft_draft *d)
{
    weft_text_print(text, "target=%s group_size=%dx%dx%d", d->target.name, d->group_size[0],
                    d->group_size[1], d->group_size[2]);
    for (weft_option option = 0; (int)option < WEFT_OPTION_COUNT; option++)
        weft_text_print(text, " %s=%" PRId64, option_names[option],
                        weft_kernel_option(&d->kernel, option));
    for (int k = 0; k < d->interface.count; k++)
        print_assumption(text, &d->interface.formals[k].declared, d->assumptions[k]);
}
