/* Small matrices on the last two axes: adjoints, determinants, inverses and the gamma matrices. */
#include "lattice/field.h"

enum { LARGEST = 4 };

static const weft_value *adjoint(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term m = weft_call_array(call, 0);
    int rank = m->shape->rank;
    if (rank < 2)
        weft_call_refuse(call, "m needs two axes, but has shape %s; use conj()",
                         weft_call_shape_text(call, m));
    return weft_call_return(
        call, weft_array_conjugate(s, weft_array_swap_axes(s, m, rank - 2, rank - 1)));
}

typedef struct matrix {
    weft_scope *scope;
    weft_type type;
    int size;
    term entries[LARGEST][LARGEST];
} matrix;

static matrix read_matrix(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term a = weft_call_array_of_rank(call, 0, 2);
    int row = a->shape->rank - 2, column = row + 1;
    int64_t size = a->shape->extents[row];
    if (size != a->shape->extents[column] || size < 1 || size > LARGEST)
        weft_call_refuse(call, "m must be square, from 1x1 to %dx%d, but has shape %s", LARGEST,
                         LARGEST, weft_call_shape_text(call, a));
    matrix m = {s, weft_type_is(a->type, WEFT_KIND_BITS) ? WEFT_F64 : a->type, .size = (int)size};
    a = weft_array_cast(s, a, m.type);
    weft_shape batch = weft_shape_between(a->shape, 0, row);
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            term entry = weft_array_slice(s, weft_array_slice(s, a, row, i, 1, 1), column, j, 1, 1);
            m.entries[i][j] = weft_array_reshape(s, entry, &batch);
        }
    }
    return m;
}

/* The determinant of some rows and columns, expanded along the first row. The graph shares the
 * minors that repeat. */
static term minor_of(const matrix *m, unsigned rows, unsigned columns)
{
    weft_scope *s = m->scope;
    if (!rows)
        return like(s, m->entries[0][0], 1);
    int row = __builtin_ctz(rows), count = 0;
    unsigned other_rows = rows & (rows - 1);
    term sum = NULL;
    for (unsigned rest = columns; rest; rest &= rest - 1) {
        int column = __builtin_ctz(rest);
        term entry = m->entries[row][column];
        if (!other_rows)
            return entry;
        term below = minor_of(m, other_rows, columns & ~(1U << column));
        entry = count++ % 2 ? negated(s, entry) : entry;
        sum = sum ? fused(s, entry, below, sum) : times(s, entry, below);
    }
    return sum;
}

static const weft_value *determinant(const weft_op_call *call)
{
    matrix m = read_matrix(call);
    unsigned all = (1U << m.size) - 1;
    return weft_call_return(call, minor_of(&m, all, all));
}

/* The power of two that brings a positive number between 1 and 2. */
static term normaliser(weft_scope *s, term number)
{
    bool is_double = number->type == WEFT_F64;
    weft_type real = is_double ? WEFT_F64 : WEFT_F32, bits = is_double ? WEFT_I64 : WEFT_I32;
    term wide = weft_array_cast(s, number, real);
    /* With only the exponent's bits kept, those of 2^-e are those of infinity less those of 2^e,
     * less one step. The same step keeps the greatest power's reciprocal from becoming 0. */
    term infinity = weft_node_bitcast(&s->dag, like(s, wide, INFINITY), bits);
    term exponent = both(s, weft_node_bitcast(&s->dag, wide, bits), infinity);
    term step = like(s, exponent, is_double ? 0x1p52 : 0x1p23);
    term reciprocal = combine(s, WEFT_OP_MAX, minus(s, minus(s, infinity, step), exponent), step);
    return weft_array_cast(s, weft_node_bitcast(&s->dag, reciprocal, real), number->type);
}

/* Scales a row or a column so that its largest part is near 1, and gives the factor. No float16
 * needs that, since those are computed in float32. */
static term balance(matrix *m, int line, bool is_row)
{
    weft_scope *s = m->scope;
    if (m->type == WEFT_F16)
        return like(s, m->entries[0][0], 1);
    term *entries[LARGEST], largest = NULL;
    for (int k = 0; k < m->size; k++) {
        entries[k] = is_row ? &m->entries[line][k] : &m->entries[k][line];
        term size = weft_array_map_parts(s, WEFT_OP_ABS, *entries[k], NULL);
        size = weft_type_is_complex(m->type) ? combine(s, WEFT_OP_MAX, re(size), im(size)) : size;
        largest = largest ? combine(s, WEFT_OP_MAX, largest, size) : size;
    }
    term factor = normaliser(s, largest);
    for (int k = 0; k < m->size; k++)
        *entries[k] = weft_array_map_parts(s, WEFT_OP_MUL, *entries[k], factor);
    return factor;
}

/* Powers of two change no rounding, and keep the determinant in range. */
static const weft_value *inverse(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    matrix m = read_matrix(call);
    term of_rows[LARGEST] = {0}, of_columns[LARGEST] = {0};
    for (int i = 0; i < m.size; i++)
        of_rows[i] = balance(&m, i, true);
    for (int j = 0; j < m.size; j++)
        of_columns[j] = balance(&m, j, false);
    unsigned all = (1U << m.size) - 1;
    term det = minor_of(&m, all, all), factor = over(s, like(s, det, 1), det);
    term rows[LARGEST], entries[LARGEST];
    for (int i = 0; i < m.size; i++) {
        for (int j = 0; j < m.size; j++) {
            term cofactor = minor_of(&m, all & ~(1U << j), all & ~(1U << i));
            term entry = times(s, (i + j) % 2 ? negated(s, cofactor) : cofactor, factor);
            entry = weft_array_map_parts(s, WEFT_OP_MUL, entry, of_columns[i]);
            entries[j] = weft_array_map_parts(s, WEFT_OP_MUL, entry, of_rows[j]);
        }
        rows[i] = weft_field_stack(s, m.size, entries, det->shape->rank);
    }
    return weft_call_return(call, weft_field_stack(s, m.size, rows, det->shape->rank));
}

/* DeGrand and Rossi's basis. Each row has one entry that is not zero, a power of i. */
static const weft_value *gamma_matrix(const weft_op_call *call)
{
    static const struct {
        int columns[4], powers[4];
    } matrices[] = {
        {{3, 2, 1, 0}, {1, 1, 3, 3}},       {{3, 2, 1, 0}, {2, 0, 0, 2}},
        {{2, 3, 0, 1}, {1, 3, 3, 1}},       {{2, 3, 0, 1}, {0, 0, 0, 0}},
        [5] = {{0, 1, 2, 3}, {0, 0, 2, 2}},
    };
    int64_t mu = weft_call_int(call, "mu");
    if (mu < 0 || mu == 4 || mu > 5)
        weft_call_refuse(call, "mu must be 0, 1, 2, 3 or 5, not %lld", (long long)mu);
    weft_number parts[2][16] = {0};
    for (int row = 0; row < 4; row++) {
        int power = matrices[mu].powers[row];
        parts[power % 2][4 * row + matrices[mu].columns[row]].real = power < 2 ? 1 : -1;
    }
    weft_dag *dag = &call->scope->dag;
    const weft_shape shape = {2, {4, 4}};
    return weft_call_return(call,
                            pair(call->scope, weft_node_table(dag, WEFT_F64, &shape, parts[0]),
                                 weft_node_table(dag, WEFT_F64, &shape, parts[1])));
}

const weft_builtin weft_matrix_builtins[] = {
    {"adj", "m", adjoint, 0},
    {"det", "m", determinant, 0},
    {"inv", "m", inverse, 0},
    {"gamma", "mu", gamma_matrix, 0},
    {0},
};
