/* The sites of an op's arguments, and of its result. */
#include "ops/fields.h"

#include "ops/builtin.h"

const weft_sites *weft_call_like(const weft_op_call *call)
{
    const weft_value *like = weft_call_value(call, "like");
    if (!weft_value_sites(like))
        weft_call_refuse(call, "like must be a lattice field, not %s",
                         weft_value_describe(call->scope, like));
    return weft_value_sites(like);
}

typedef struct origin {
    const weft_sites *sites;
    bool has_data;
} origin;

static void add_origin(weft_scope *scope, origin *from, const weft_value *value)
{
    from->sites = weft_sites_join(scope->arena, from->sites, weft_value_sites(value));
    from->has_data |= value->node && value->node->has_field_data;
}

static const weft_value *with_origin(weft_scope *scope, const weft_value *value, origin from)
{
    if (value->kind != WEFT_VALUE_ARRAY)
        return value;
    add_origin(scope, &from, value);
    if (from.sites == value->node->sites)
        return value;
    weft_value *field = WEFT_DUPLICATE(scope->arena, weft_value, value, 1);
    field->node = weft_node_site(&scope->dag, weft_node_whole(&scope->dag, value->node, from.sites),
                                 from.sites, from.has_data);
    return field;
}

const weft_value *weft_value_keep_sites(weft_scope *scope, const weft_value *result, int count,
                                        const weft_value *const *operands)
{
    bool is_sequence = weft_value_is_sequence(result);
    if (!is_sequence && result->kind != WEFT_VALUE_ARRAY)
        return result;
    origin from = {0};
    for (int i = 0; i < count; i++) {
        add_origin(scope, &from, operands[i]);
        for (int k = 0; weft_value_is_sequence(operands[i]) && k < operands[i]->count; k++)
            add_origin(scope, &from, operands[i]->items[k]);
    }
    if (!is_sequence)
        return with_origin(scope, result, from);
    const weft_value **members = WEFT_ALLOCATE(scope->arena, const weft_value *, result->count);
    for (int k = 0; k < result->count; k++)
        members[k] = with_origin(scope, result->items[k], from);
    return weft_value_sequence(scope, result->kind, result->count, members);
}
