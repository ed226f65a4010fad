/* Computing the number of groups on the host, from a launch's scalars. */
#include "draft/state.h"

enum { MOST_STEPS = 1000 };

typedef struct evaluation {
    const weft_draft *d;
    const weft_number *scalars;
    uint64_t read; /* scalars, by position */
    int steps;     /* past MOST_STEPS if it cannot be done */
} evaluation;

static int64_t evaluate(evaluation *e, const weft_ir *value);

static int64_t give_up(evaluation *e)
{
    e->steps = MOST_STEPS + 1;
    return 0;
}

static int64_t evaluate_index(evaluation *e, const weft_index *index)
{
    uint64_t total = (uint64_t)index->constant;
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++) {
        const weft_atom *atom = term->atom;
        int64_t x = atom->inner ? evaluate_index(e, atom->inner)
                                : evaluate(e, weft_draft_bound(e->d, atom));
        if (atom->kind == WEFT_ATOM_CLAMP)
            x = weft_clamp(x, atom->low, atom->high);
        else if (atom->inner)
            x = (atom->kind == WEFT_ATOM_DIVIDE ? weft_floor_divide : weft_modulo)(x,
                                                                                   atom->divisor);
        total += (uint64_t)term->coefficient * (uint64_t)x;
    }
    return (int64_t)total;
}

static bool is_below(int64_t a, int64_t b, bool is_unsigned)
{
    return is_unsigned ? (uint64_t)a < (uint64_t)b : a < b;
}

static int64_t floor_quotient(int64_t a, int64_t b, bool is_unsigned)
{
    if (b && is_unsigned)
        return (int64_t)((uint64_t)a / (uint64_t)b);
    if (b == 0 || b == -1)
        return (int64_t)((uint64_t)a * (uint64_t)b);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static int64_t evaluate_op(evaluation *e, const weft_ir *value)
{
    int64_t a = evaluate(e, value->operands[0]);
    int64_t b = value->count > 1 ? evaluate(e, value->operands[1]) : 0;
    int64_t c = value->count > 2 ? evaluate(e, value->operands[2]) : 0;
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    bool is_unsigned = value->operands[0]->type == WEFT_U64;
    switch (value->op) {
    case WEFT_OP_CAST:
    case WEFT_OP_BITCAST: return a;
    case WEFT_OP_SELECT: return a ? b : c;
    case WEFT_OP_EQ: return a == b;
    case WEFT_OP_NE: return a != b;
    case WEFT_OP_LT: return is_below(a, b, is_unsigned);
    case WEFT_OP_LE: return !is_below(b, a, is_unsigned);
    case WEFT_OP_NOT: return value->type == WEFT_BOOL ? !a : ~a;
    case WEFT_OP_AND: return a & b;
    case WEFT_OP_OR: return a | b;
    case WEFT_OP_XOR: return a ^ b;
    case WEFT_OP_SHL: return y < 64 ? (int64_t)(x << y) : 0;
    case WEFT_OP_SHR: return is_unsigned ? (int64_t)(y < 64 ? x >> y : 0) : a >> (y < 64 ? y : 63);
    case WEFT_OP_NEG: return (int64_t)-x;
    case WEFT_OP_ABS: return is_below(a, 0, is_unsigned) ? (int64_t)-x : a;
    case WEFT_OP_ADD: return (int64_t)(x + y);
    case WEFT_OP_SUB: return (int64_t)(x - y);
    case WEFT_OP_MUL: return (int64_t)(x * y);
    case WEFT_OP_MIN: return is_below(a, b, is_unsigned) ? a : b;
    case WEFT_OP_MAX: return is_below(a, b, is_unsigned) ? b : a;
    case WEFT_OP_FLOOR_DIVIDE: return floor_quotient(a, b, is_unsigned);
    case WEFT_OP_REMAINDER:
        return b ? (int64_t)(x - y * (uint64_t)floor_quotient(a, b, is_unsigned)) : 0;
    default: return give_up(e);
    }
}

static int64_t read_scalar(evaluation *e, const weft_memory *memory)
{
    for (int k = 0; memory->space == WEFT_SPACE_SCALAR && k < e->d->interface.count; k++)
        if (e->d->kernel.parameters.items[k].memory == memory) {
            e->read |= weft_bit(k);
            return e->scalars[k].integer;
        }
    return give_up(e);
}

static int64_t evaluate(evaluation *e, const weft_ir *value)
{
    if (!value || e->steps++ >= MOST_STEPS || !weft_type_is(value->type, WEFT_KIND_BITS))
        return give_up(e);
    weft_number result;
    switch (value->kind) {
    case WEFT_IR_CONSTANT: result = value->constant; break;
    case WEFT_IR_INDEX: result.integer = evaluate_index(e, value->index); break;
    case WEFT_IR_OP: result.integer = evaluate_op(e, value); break;
    case WEFT_IR_LOAD: result.integer = read_scalar(e, value->memory); break;
    default: return give_up(e);
    }
    return weft_number_cast(result, WEFT_I64, value->type).integer;
}

void weft_grid_check(weft_draft *d, const weft_ir *count)
{
    evaluation e = {d, (weft_number[WEFT_MAX_DECLARATIONS]){{0}}, 0, 0};
    evaluate(&e, count);
    d->grid_scalars |= e.read;
    if (e.steps > MOST_STEPS)
        WEFT_REFUSE(d->arena, "a number of groups must be plain arithmetic on integer arguments");
}

int64_t weft_grid_size(const weft_draft *d, const weft_number *scalars)
{
    int64_t size = 1, too_many = (int64_t)INT32_MAX + 1;
    for (int axis = 0; axis < d->axes; axis++) {
        int64_t count = evaluate(&(evaluation){d, scalars, 0, 0}, d->group_counts[axis]);
        size = weft_least(size * weft_clamp(count, 0, too_many), too_many);
    }
    return size < too_many ? size : -1;
}
