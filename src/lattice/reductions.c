/* Reductions over sites. None depends on the order in which the sites are visited. */
#include "lattice/field.h"

/* Added to an op, in a row's variant. */
enum { MEAN = 1 << 8 };

static weft_type sum_type(weft_type type, bool is_mean)
{
    if (!weft_type_is(type, WEFT_KIND_BITS))
        return type;
    return is_mean ? WEFT_F64 : weft_type_is(type, WEFT_KIND_UNSIGNED) ? WEFT_U64 : WEFT_I64;
}

/* A half's axis along x mixes two coordinates, so to keep x it is spread over the whole lattice. */
static term spread_half(weft_scope *s, const weft_whole *field, weft_op op)
{
    weft_sites lattice = weft_sites_subset(&field->sites, WEFT_ALL_SITES);
    term half = field->node;
    term absent = weft_array_broadcast(s, weft_array_identity(s, op, half->type), half->shape);
    return field->sites.subset == WEFT_EVEN_SITES ? weft_field_merge(s, &lattice, half, absent)
                                                  : weft_field_merge(s, &lattice, absent, half);
}

static term add_up(weft_scope *s, const weft_whole *field, int kept, bool is_mean, int64_t count)
{
    term a = field->node;
    weft_type type = sum_type(a->type, is_mean);
    if (weft_type_is(type, WEFT_KIND_INTEGER))
        return weft_ranks_fold(s, WEFT_OP_ADD, weft_array_cast(s, a, type), &field->sites, kept);
    a = weft_array_cast(s, a, weft_type_is_complex(type) ? WEFT_C128 : WEFT_F64);
    term sum = weft_binned_sum(s, a, &field->sites, kept);
    if (is_mean)
        sum = weft_array_map_parts(s, WEFT_OP_DIV, sum,
                                   weft_array_full(s, WEFT_F64, sum->shape, (double)count));
    return weft_array_cast(s, sum, type);
}

/* Complex numbers that differ only in a zero's sign tie, and the first would win. */
static term find_extreme(weft_scope *s, weft_op op, const weft_whole *field, int kept)
{
    term extreme = weft_ranks_fold(s, op, field->node, &field->sites, kept);
    return weft_type_is_complex(extreme->type) ? plus(s, like(s, extreme, 0), extreme) : extreme;
}

static const weft_value *reduce_sites(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_op op = (weft_op)(call->variant & ~MEAN);
    weft_whole field = weft_call_whole(call, 0);
    int64_t count = 1;
    for (int direction = 0; direction < field.sites.dimensions; direction++)
        count *= weft_sites_position(&field.sites, direction, field.sites.extents[direction]);
    int kept = weft_call_has(call, "keep") ? weft_call_direction(call, "keep", &field.sites) : -1;
    if (kept >= 0 && field.sites.subset && field.sites.dimensions == 1)
        weft_call_refuse(call, "%s leave every other slice empty; merge() the field first",
                         weft_sites_describe(s->arena, &field.sites));
    if (kept == 0 && field.sites.subset) {
        field.node = spread_half(s, &field, op);
        field.sites.subset = WEFT_ALL_SITES;
    }
    count /= kept < 0 ? 1 : field.sites.extents[kept];
    term result = op == WEFT_OP_ADD ? add_up(s, &field, kept, call->variant & MEAN, count)
                                    : find_extreme(s, op, &field, kept);
    return weft_call_return(call, weft_node_settle(&s->dag, result));
}

const weft_builtin weft_site_reduction_builtins[] = {
    {"site_sum", "f, keep=None", reduce_sites, WEFT_OP_ADD},
    {"site_mean", "f, keep=None", reduce_sites, WEFT_OP_ADD + MEAN},
    {"site_max", "f, keep=None", reduce_sites, WEFT_OP_MAX},
    {"site_min", "f, keep=None", reduce_sites, WEFT_OP_MIN},
    {0},
};
