/* Finding the rows of a site's values that repeat others up to sign, as half of a spin projection's
 * do. Each element goes through the kernels' own simplifier, which makes equal values one. */
#include "kernel/build.h"
#include "kernel/simplify.h"
#include "lattice/halo.h"

/* Past these limits a value is an unknown, equal only to itself. */
enum { MOST_ELEMENTS = 1024, MOST_VISITS = 1 << 16, DEEPEST = 64, LONGEST_FOLD = 64 };

typedef struct reader {
    weft_builder builder;
    weft_map known;
    int visits, depth, unknowns;
} reader;

/* `state` holds a reducer's parameters, within its expressions. */
static const weft_ir *element(reader *r, term node, const int64_t *at, const weft_ir *const *state);

static const weft_ir *unknown(reader *r, term node)
{
    return weft_ir_parameter(&r->builder, r->unknowns++, weft_types[node->type].computed);
}

static const weft_ir *mapped(reader *r, term node, const int64_t *at, const weft_ir *const *state)
{
    const weft_ir *operands[3] = {0};
    for (int k = 0; k < node->count; k++) {
        if (weft_types[node->operands[k]->type].computed != node->operands[k]->type)
            return unknown(r, node);
        operands[k] = element(r, node->operands[k], at, state);
    }
    if (node->op == WEFT_OP_FMA && node->number)
        return weft_ir_add_product(&r->builder, operands[0], operands[1], operands[2]);
    return weft_ir_op(&r->builder, node->op, node->type, operands);
}

/* Only a field's folds are known to go in index order. */
static const weft_ir *folded(reader *r, term result, const int64_t *at)
{
    term fold = result->operands[0];
    const weft_shape *whole = fold->operands[0]->shape;
    int64_t turns = weft_shape_count(whole, fold->axes), inner[WEFT_MAX_AXES];
    if (!fold->sites || turns > LONGEST_FOLD)
        return unknown(r, result);
    int count = (int)fold->reducer->count;
    const weft_ir *state[2 * WEFT_MAX_STATE], *next[WEFT_MAX_STATE];
    for (int k = 0; k < count; k++)
        state[k] = element(r, fold->reducer->identity[k], at, NULL);
    for (int64_t turn = 0; turn < turns; turn++) {
        int64_t rest = turn;
        for (int axis = whole->rank - 1, kept = fold->shape->rank; axis >= 0; axis--) {
            bool is_folded = fold->axes & weft_axes_of(axis);
            inner[axis] = is_folded ? rest % whole->extents[axis] : at[--kept];
            rest /= is_folded ? whole->extents[axis] : 1;
        }
        for (int k = 0; k < fold->count; k++)
            state[count + k] = element(r, fold->operands[k], inner, NULL);
        for (int k = 0; k < count; k++)
            next[k] = element(r, fold->reducer->step[k], at, state);
        for (int k = 0; k < count; k++)
            state[k] = next[k];
    }
    return state[result->number];
}

static const weft_ir *compute(reader *r, term node, const int64_t *at, const weft_ir *const *state)
{
    int64_t inner[WEFT_MAX_AXES] = {0};
    switch (weft_types[node->type].computed == node->type ? node->kind : WEFT_NODE_SITE) {
    case WEFT_NODE_CONSTANT: return weft_ir_constant(&r->builder, node->type, node->constant);
    case WEFT_NODE_TABLE:
        for (int axis = 0; axis < node->shape->rank; axis++)
            inner[0] = inner[0] * node->shape->extents[axis] + at[axis];
        return weft_ir_constant(&r->builder, node->type, node->table[inner[0]]);
    case WEFT_NODE_INDEX:
        return weft_ir_integer(&r->builder, node->type, weft_index_evaluate(node->map[0], at));
    case WEFT_NODE_VIEW:
        for (int axis = 0; axis < node->operands[0]->shape->rank; axis++)
            inner[axis] = weft_index_evaluate(node->map[axis], at);
        return element(r, node->operands[0], inner, state);
    case WEFT_NODE_PARAMETER: return state ? state[node->number] : unknown(r, node);
    case WEFT_NODE_MAP: return mapped(r, node, at, state);
    case WEFT_NODE_RESULT: return folded(r, node, at);
    default: return unknown(r, node);
    }
}

static const weft_ir *element(reader *r, term node, const int64_t *at, const weft_ir *const *state)
{
    int64_t key[1 + WEFT_MAX_AXES] = {(intptr_t)node};
    for (int axis = 0; axis < node->shape->rank; axis++)
        key[1 + axis] = at[axis];
    void *unkept = NULL;
    void **place = state ? &unkept
                         : weft_map_at(r->builder.arena, &r->known, key,
                                       (size_t)(1 + node->shape->rank) * sizeof *key);
    if (!*place) {
        bool is_too_far = ++r->depth > DEEPEST || ++r->visits > MOST_VISITS;
        *place = (void *)(is_too_far ? unknown(r, node) : compute(r, node, at, state));
        r->depth--;
    }
    return *place;
}

/* `from_zero` says that every element is 0 + x or 0 - x, as a contraction's are. */
static void find_same(weft_row *row, const weft_ir *const *elements, int64_t length, bool from_zero)
{
    const weft_ir *const *own = elements + row->same * length;
    for (int earlier = 0; earlier < row->same; earlier++, elements += length) {
        bool is_same = true, is_opposite = from_zero;
        for (int64_t k = 0; k < length; k++) {
            is_same &= own[k] == elements[k];
            is_opposite = is_opposite && own[k]->op != elements[k]->op &&
                          own[k]->operands[1] == elements[k]->operands[1];
        }
        if (is_same || is_opposite)
            *row = (weft_row){row->array, row->position, earlier, is_opposite};
    }
}

weft_rows weft_rows_compare(weft_scope *scope, int count, const term *arrays)
{
    weft_rows rows = {0};
    const weft_shape *shape = arrays[0]->shape;
    int64_t size = weft_shape_size(shape), at[WEFT_MAX_AXES] = {0};
    bool can_compare = shape->rank && size && size * count <= MOST_ELEMENTS;
    for (int k = 0; k < count; k++)
        can_compare &= arrays[k]->shape == shape && arrays[k]->type == arrays[0]->type;
    if (!can_compare)
        return rows;
    reader r = {.builder = {scope->arena, .pool = &scope->dag.pool}};
    const weft_ir **elements = WEFT_ALLOCATE(scope->arena, const weft_ir *, size *count);
    bool from_zero = true;
    for (int64_t k = 0; k < size * count; k++) {
        int64_t rest = k;
        for (int axis = shape->rank - 1; axis >= 0; rest /= shape->extents[axis--])
            at[axis] = rest % shape->extents[axis];
        elements[k] = element(&r, arrays[rest], at, NULL);
        from_zero &= weft_ir_starts_from_zero(elements[k]);
    }
    for (int array = 0; array < count; array++) {
        for (int position = 0; position < shape->extents[0]; position++) {
            weft_row row = {array, position, .same = rows.count};
            find_same(&row, elements, size / shape->extents[0], from_zero);
            WEFT_PUSH(scope->arena, rows, row);
        }
    }
    return rows;
}
