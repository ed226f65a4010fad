/* Running sums and products. */
#include "graph/details.h"
#include "graph/sites.h"
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/promote.h"

/* Added to a row's variant to leave out NaNs. */
enum { SKIPS_NAN = 1 << 8 };

/* The scan casts its operand itself, so that a narrow input needs no wide copy. */
static term scan(weft_scope *s, const char *name, weft_op op, term a, int axis, weft_type type)
{
    const weft_sites *sites = a->sites;
    term whole = sites ? weft_node_whole(&s->dag, a, sites) : a;
    weft_scan_details details = {op, axis + (sites ? sites->dimensions : 0), sites != NULL};
    weft_bulk bulk = {WEFT_BULK_SCAN, 1, name, {type}, {whole->shape}, &details, sizeof details};
    whole = weft_node_outcome(&s->dag, weft_node_bulk(&s->dag, &bulk, 1, &whole), 0);
    return sites ? weft_node_site(&s->dag, whole, sites, a->has_field_data) : whole;
}

static const weft_value *accumulate(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_op op = (weft_op)(call->variant % SKIPS_NAN);
    term a = weft_array_at_least(s, weft_call_array(call, 0), 1);
    bool is_flat = !weft_call_has(call, "axis");
    int axis = is_flat ? 0 : weft_call_axis(call, "axis", a->shape->rank);
    a = is_flat ? weft_array_ravel(s, a) : a;
    if (call->variant & SKIPS_NAN && !weft_type_is(a->type, WEFT_KIND_BITS))
        a = choose(s, equal(s, a, a), a, weft_array_identity(s, op, a->type));

    weft_type type = weft_call_accumulator(call, a->type), computed = weft_types[type].computed;
    if (a->shape->extents[axis] <= 1)
        return weft_call_return(call, weft_array_cast(s, a, type));
    if (type == WEFT_BOOL) {
        computed = WEFT_U8;
        op = op == WEFT_OP_ADD ? WEFT_OP_MAX : WEFT_OP_MIN;
    }
    if (computed != type || weft_type_is_complex(type) != weft_type_is_complex(a->type))
        a = weft_array_cast(s, a, type);
    const char *name = call->variant % SKIPS_NAN == WEFT_OP_ADD ? "cumsum" : "cumprod";
    return weft_call_return(call, weft_array_cast(s, scan(s, name, op, a, axis, computed), type));
}

#define SCAN "a, axis=None, dtype=None, out=None"

const weft_builtin weft_scan_builtins[] = {
    {"cumsum", SCAN, accumulate, WEFT_OP_ADD},
    {"cumprod", SCAN, accumulate, WEFT_OP_MUL},
    {"nancumsum", SCAN, accumulate, WEFT_OP_ADD + SKIPS_NAN},
    {"nancumprod", SCAN, accumulate, WEFT_OP_MUL + SKIPS_NAN},
    {0},
};
