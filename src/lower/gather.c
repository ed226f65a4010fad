/* Parting an index into what the loops decide and what the data does. */
#include "lower/gather.h"

#include "base/integer.h"

const weft_index *weft_lookup_terms(weft_pool *pool, const weft_index *index)
{
    return weft_index_terms_with(pool, index, weft_bit(WEFT_LOOKUP_POSITION));
}

/* Whether every partial sum, at any depth, is far within 32 bits. */
static bool is_narrow(const weft_index *index)
{
    double reach = (double)weft_magnitude(index->constant);
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++) {
        const weft_atom *atom = term->atom;
        if (atom->inner && (atom->divisor > INT32_MAX || !is_narrow(atom->inner)))
            return false;
        reach += (double)weft_magnitude(term->coefficient) *
                 (double)weft_greatest(weft_magnitude(atom->low), weft_magnitude(atom->high));
    }
    return reach < INT32_MAX / 2;
}

static const weft_ir *evaluate(weft_builder *builder, const weft_index *index,
                               const weft_ir *position)
{
    const weft_index *terms = weft_lookup_terms(builder->pool, index);
    const weft_ir *sum = weft_ir_index(builder, position->type,
                                       weft_index_add_scaled(builder->pool, index, -1, terms));
    for (const weft_term *term = terms->terms; term < terms->terms + terms->count; term++) {
        const weft_atom *atom = term->atom;
        const weft_ir *value =
            atom->inner ? weft_ir_atom(builder, atom, evaluate(builder, atom->inner, position))
                        : position;
        sum = weft_ir_binary(builder, WEFT_OP_ADD, sum,
                             weft_ir_with_integer(builder, WEFT_OP_MUL, value, term->coefficient));
    }
    return sum;
}

const weft_ir *weft_lookup_offset(weft_builder *builder, const weft_index *index,
                                  const weft_ir *position)
{
    const weft_index *terms = weft_lookup_terms(builder->pool, index);
    return evaluate(builder, terms,
                    weft_ir_cast(builder, position, is_narrow(index) ? WEFT_I32 : WEFT_I64));
}

const weft_ir *weft_home_gather(weft_builder *builder, weft_home home, const weft_index *const *at,
                                const weft_ir *position)
{
    weft_pool *pool = builder->pool;
    const weft_index *index = weft_home_locate(pool, home, at);
    const weft_index *base = weft_index_add_scaled(pool, index, -1, weft_lookup_terms(pool, index));
    const weft_ir *stored =
        weft_ir_gather(builder, home.memory, base, weft_lookup_offset(builder, index, position));
    return weft_ir_cast(builder, stored, weft_types[weft_types[home.layout->type].part].computed);
}

void weft_gather_source(weft_pool *pool, const weft_node *gather, const weft_index *const *at,
                        const weft_index **source)
{
    const weft_index *values[WEFT_MAX_AXES + 1];
    int rank = gather->shape->rank;
    for (int axis = 0; axis < rank; axis++)
        values[axis] = at[axis];
    values[rank] = weft_index_axis(pool, WEFT_LOOKUP_POSITION, gather->constant.integer);
    for (int axis = 0; axis < gather->operands[1]->shape->rank; axis++)
        source[axis] = weft_index_substitute(pool, gather->map[axis], values);
}
