/* Making vectors, and taking them apart. */
#include "draft/state.h"

const weft_symbol *weft_draft_ramp(weft_draft *d, const weft_symbol *first, int lanes)
{
    if (lanes == 1)
        return first;
    return weft_symbol_new(d, (weft_symbol){WEFT_SYMBOL_VALUE, WEFT_I64, lanes, .first = first});
}

const weft_symbol *weft_draft_lane(weft_draft *d, const weft_symbol *a, int lane)
{
    if (a->lanes == 1)
        return a;
    if (a->first)
        return weft_draft_with(d, WEFT_OP_ADD, a->first, lane);
    if (a->limit)
        return weft_draft_binary(d, WEFT_OP_LT, weft_draft_integer(d, lane), a->limit);
    return weft_symbol_of_ir(&d->kernel, weft_ir_lane(&d->builder, a->ir, lane));
}

/* A mask has no lanes that can be set one by one, so it is packed as bytes. */
const weft_symbol *weft_draft_pack(weft_draft *d, int lanes, const weft_symbol *const *scalars)
{
    if (lanes == 1)
        return scalars[0];
    weft_type type = scalars[0]->type;
    const weft_ir *values[WEFT_MAX_LANES];
    for (int lane = 0; lane < lanes; lane++)
        values[lane] =
            weft_ir_cast(&d->builder, weft_symbol_ir(scalars[lane]), weft_stored_type(type));
    return weft_symbol_of_ir(
        &d->kernel, weft_ir_cast(&d->builder, weft_ir_pack(&d->builder, lanes, values), type));
}

static const weft_symbol *make_ramp(weft_draft *d, const weft_call_data *call)
{
    weft_draft_check_lanes(d, call->numbers[0]);
    return weft_draft_ramp(d, weft_draft_size(d, call->operands[0], "the start of a ramp"),
                           (int)call->numbers[0]);
}

const weft_symbol *weft_kernel_ramp(weft_kernel *kernel, const weft_symbol *first, int lanes)
{
    return weft_draft_call(kernel, make_ramp, (weft_call_data){&first, 1, .numbers = {lanes}});
}

static const weft_symbol *make_broadcast(weft_draft *d, const weft_call_data *call)
{
    const weft_symbol *a = call->operands[0];
    weft_draft_check_lanes(d, call->numbers[0]);
    return weft_draft_weaken(
        d, weft_draft_fit(d, a, a->type, (int)call->numbers[0], "the broadcast"), &a, 1, true);
}

const weft_symbol *weft_kernel_broadcast(weft_kernel *kernel, const weft_symbol *a, int lanes)
{
    return weft_draft_call(kernel, make_broadcast, (weft_call_data){&a, 1, .numbers = {lanes}});
}

static const weft_symbol *make_pack(weft_draft *d, const weft_call_data *call)
{
    weft_draft_check_lanes(d, (int64_t)call->count);
    int lanes = (int)call->count;
    const weft_symbol *scalars[WEFT_MAX_LANES] = {0}, *model = call->operands[0];
    for (int lane = 0; lane < lanes; lane++)
        if (weft_symbol_is_weak(model) &&
            (!weft_symbol_is_weak(call->operands[lane]) || call->operands[lane]->type == WEFT_F64))
            model = call->operands[lane];
    for (int lane = 0; lane < lanes; lane++)
        scalars[lane] =
            weft_draft_fit(d, call->operands[lane], model->type, 1, "a lane of the pack");
    return weft_draft_weaken(d, weft_draft_pack(d, lanes, scalars), call->operands, lanes, true);
}

const weft_symbol *weft_kernel_pack(weft_kernel *kernel, const weft_symbol *const *scalars,
                                    size_t lanes)
{
    return weft_draft_call(kernel, make_pack, (weft_call_data){scalars, .count = lanes});
}

static const weft_symbol *make_lane(weft_draft *d, const weft_call_data *call)
{
    const weft_symbol *a = weft_draft_value(d, call->operands[0]);
    int lane = (int)call->numbers[0];
    if (lane < 0 || lane >= a->lanes)
        WEFT_REFUSE(d->arena, "%s has no lane %d", weft_symbol_describe(a), lane);
    return weft_draft_lane(d, a, lane);
}

const weft_symbol *weft_kernel_lane(weft_kernel *kernel, const weft_symbol *a, int lane)
{
    return weft_draft_call(kernel, make_lane, (weft_call_data){&a, 1, .numbers = {lane}});
}

static const weft_symbol *make_reduce(weft_draft *d, const weft_call_data *call)
{
    weft_op op = weft_draft_reducer(d, call->name);
    const weft_symbol *a = weft_draft_value(d, call->operands[0]);
    for (int half = a->lanes / 2; half; half /= 2) {
        uint8_t pattern[WEFT_MAX_LANES];
        for (int lane = 0; lane < a->lanes; lane++)
            pattern[lane] = (uint8_t)(lane ^ half);
        const weft_ir *value = weft_symbol_ir(a);
        value = weft_ir_shuffle(&d->builder, value, value, pattern);
        a = weft_draft_binary(d, op, a, weft_symbol_of_ir(&d->kernel, value));
    }
    return weft_draft_lane(d, a, 0);
}

const weft_symbol *weft_kernel_reduce(weft_kernel *kernel, const char *function,
                                      const weft_symbol *a)
{
    return weft_draft_call(kernel, make_reduce, (weft_call_data){&a, 1, .name = function});
}
