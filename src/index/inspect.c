/* Reading an index: queries, evaluation, printing and verification. */
#include <inttypes.h>
#include <math.h>

#include "base/integer.h"
#include "index/atom.h"

const weft_atom *weft_index_as_variable(const weft_index *a)
{
    bool lone = a->count == 1 && a->constant == 0 && a->terms[0].coefficient == 1;
    return lone && a->terms[0].atom->kind == WEFT_ATOM_VARIABLE ? a->terms[0].atom : NULL;
}

int64_t weft_index_coefficient(const weft_index *a, int position)
{
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        if (term->atom->kind == WEFT_ATOM_VARIABLE && term->atom->position == position)
            return term->coefficient;
    return 0;
}

double weft_index_slope(const weft_index *a, int position)
{
    double slope = 0;
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++) {
        const weft_atom *atom = term->atom;
        if (!(atom->variables & weft_bit(position)))
            continue;
        double inner = atom->inner ? weft_index_slope(atom->inner, position) : 1;
        if (atom->kind == WEFT_ATOM_DIVIDE)
            inner /= (double)atom->divisor;
        slope = fmax(slope, inner * fabs((double)term->coefficient));
    }
    return slope;
}

uint64_t weft_index_nonlinear(const weft_index *a)
{
    uint64_t variables = 0;
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        if (term->atom->kind != WEFT_ATOM_VARIABLE)
            variables |= term->atom->variables;
    return variables;
}

int64_t weft_index_multiple(const weft_index *a)
{
    int64_t multiple = weft_magnitude(a->constant);
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        multiple = weft_gcd(multiple, term->coefficient);
    return multiple;
}

static int64_t evaluate_atom(const weft_atom *atom, const int64_t *values)
{
    if (!atom->inner)
        return values[atom->position];
    int64_t inner = weft_index_evaluate(atom->inner, values);
    if (atom->kind == WEFT_ATOM_DIVIDE)
        return weft_floor_divide(inner, atom->divisor);
    if (atom->kind == WEFT_ATOM_MODULO)
        return weft_modulo(inner, atom->divisor);
    return weft_clamp(inner, atom->low, atom->high);
}

int64_t weft_index_evaluate(const weft_index *a, const int64_t *values)
{
    int64_t total = a->constant;
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        total += term->coefficient * evaluate_atom(term->atom, values);
    return total;
}

static void print_atom(weft_text *text, const weft_atom *atom)
{
    if (!atom->inner) {
        weft_text_print(text, "i%d", atom->position);
    } else if (atom->kind == WEFT_ATOM_CLAMP) {
        weft_text_add(text, "clamp(");
        weft_index_print(text, atom->inner);
        weft_text_print(text, ", %" PRId64 ", %" PRId64 ")", atom->low, atom->high);
    } else {
        bool bare = weft_index_as_variable(atom->inner);
        weft_text_add(text, bare ? "(" : "((");
        weft_index_print(text, atom->inner);
        weft_text_print(text, "%s %s %" PRId64 ")", bare ? "" : ")",
                        atom->kind == WEFT_ATOM_DIVIDE ? "//" : "%", atom->divisor);
    }
}

void weft_index_print(weft_text *text, const weft_index *a)
{
    for (int k = 0; k < a->count; k++) {
        int64_t coefficient = a->terms[k].coefficient;
        weft_text_add(text, coefficient < 0 ? (k ? " - " : "-") : (k ? " + " : ""));
        if (weft_magnitude(coefficient) != 1)
            weft_text_print(text, "%" PRId64 "*", weft_magnitude(coefficient));
        print_atom(text, a->terms[k].atom);
    }
    if (!a->count)
        weft_text_print(text, "%" PRId64, a->constant);
    else if (a->constant)
        weft_text_print(text, " %c %" PRId64, a->constant < 0 ? '-' : '+',
                        weft_magnitude(a->constant));
}

void weft_index_verify(weft_arena *arena, const weft_index *a)
{
    WEFT_CHECK(arena, a->low <= a->high);
    for (int k = 0; k < a->count; k++) {
        const weft_atom *atom = a->terms[k].atom;
        WEFT_CHECK(arena, a->terms[k].coefficient != 0 && atom->low < atom->high);
        WEFT_CHECK(arena, k == 0 || weft_atom_compare(a->terms[k - 1].atom, atom) < 0);
        WEFT_CHECK(arena, (atom->variables & ~a->variables) == 0);
        if (atom->inner)
            weft_index_verify(arena, atom->inner);
    }
}
