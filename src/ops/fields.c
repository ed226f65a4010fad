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

const weft_value *weft_value_keep_sites(weft_scope *scope, const weft_value *result, int count,
                                        const weft_value *const *operands)
{
    if (result->kind != WEFT_VALUE_ARRAY)
        return result;
    const weft_sites *sites = result->node->sites;
    bool has_data = result->node->has_field_data;
    for (int i = 0; i < count; i++) {
        sites = weft_sites_join(scope->arena, sites, weft_value_sites(operands[i]));
        has_data |= operands[i]->node && operands[i]->node->has_field_data;
    }
    if (sites == result->node->sites)
        return result;
    weft_value *field = WEFT_DUPLICATE(scope->arena, weft_value, result, 1);
    field->node = weft_node_site(&scope->dag, weft_node_whole(&scope->dag, result->node, sites),
                                 sites, has_data);
    return field;
}
