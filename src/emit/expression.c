/* Writing indices, constants and ops. */
#include "emit/expression.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/integer.h"

enum { WIDEST_OPENCL_VECTOR = 16 };

static const char *name_of(const weft_emitter *e, const void *thing)
{
    return weft_map_find(&e->names, thing);
}

const char *weft_emit_type(const weft_emitter *e, weft_type type, int lanes)
{
    return weft_format(e->arena, lanes > 1 ? e->words->packet_type : "%sx%d", weft_types[type].tag,
                       lanes);
}

/* Whether no partial sum of the index can leave 32 bits, with room to spare for a divisor. */
static bool is_narrow(const weft_emitter *e, const weft_index *index, int64_t spare)
{
    double reach = fabs((double)index->constant) + (double)spare;
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++)
        reach += fabs((double)term->coefficient) *
                 fmax(fabs((double)term->atom->low), fabs((double)term->atom->high));
    return e->target->is_gpu && reach < INT32_MAX;
}

const char *weft_emit_index_type(const weft_emitter *e, const weft_index *index)
{
    return is_narrow(e, index, 0) ? "i32" : "i64";
}

/* Division is unsigned, after adding a multiple of the divisor if the index can be negative. */
const char *weft_emit_atom(const weft_emitter *e, const weft_atom *atom)
{
    if (name_of(e, atom))
        return name_of(e, atom);
    if (!atom->inner)
        return weft_format(e->arena, "i%d_", atom->position);
    const char *inner = weft_emit_index(e, atom->inner);
    int bits = is_narrow(e, atom->inner, atom->divisor) ? 32 : 64;
    if (atom->kind == WEFT_ATOM_CLAMP) {
        if (atom->inner->low < atom->low)
            inner = weft_format(e->arena, "max_i%dx1(%s, %" PRId64 ")", bits, inner, atom->low);
        if (atom->inner->high > atom->high)
            inner = weft_format(e->arena, "min_i%dx1(%s, %" PRId64 ")", bits, inner, atom->high);
        return inner;
    }
    int64_t turns = atom->inner->low < 0 ? -weft_floor_divide(atom->inner->low, atom->divisor) : 0;
    const char *lifted = weft_format(e->arena, "(u%d)(%s)", bits, inner);
    if (turns)
        lifted = weft_format(e->arena, "(%s + %" PRId64 "u)", lifted, turns * atom->divisor);
    bool divides = atom->kind == WEFT_ATOM_DIVIDE;
    const char *result = weft_format(e->arena, "(i%d)(%s %c %" PRId64 "u)", bits, lifted,
                                     divides ? '/' : '%', atom->divisor);
    return divides && turns ? weft_format(e->arena, "(%s - %" PRId64 ")", result, turns) : result;
}

const char *weft_emit_index(const weft_emitter *e, const weft_index *index)
{
    weft_text text = {.arena = e->arena};
    const char *widen = e->target->is_gpu && !is_narrow(e, index, 0) ? "(i64)" : "";
    for (int k = 0; k < index->count; k++) {
        int64_t coefficient = index->terms[k].coefficient;
        weft_text_add(&text, coefficient < 0 ? (k ? " - " : "-") : (k ? " + " : ""));
        weft_text_print(&text, "%s%s", widen, weft_emit_atom(e, index->terms[k].atom));
        if (weft_magnitude(coefficient) != 1)
            weft_text_print(&text, " * %" PRId64, weft_magnitude(coefficient));
    }
    if (!index->count)
        weft_text_print(&text, "%" PRId64, index->constant);
    else if (index->constant)
        weft_text_print(&text, " %c %" PRId64, index->constant < 0 ? '-' : '+',
                        weft_magnitude(index->constant));
    return text.bytes;
}

const char *weft_emit_space(const weft_emitter *e, const weft_memory *memory)
{
    if (!*e->words->global || memory->space == WEFT_SPACE_PRIVATE)
        return "";
    return memory->space == WEFT_SPACE_SHARED ? e->words->shared : e->words->global;
}

/* The constant goes last and apart, so that neighbouring accesses share the rest. */
const char *weft_emit_address(const weft_emitter *e, const weft_memory *memory,
                              const weft_index *index)
{
    const char *address = name_of(e, memory);
    if (index->count) {
        weft_index *varying = weft_duplicate(
            e->arena, index, 1, sizeof *index + (size_t)index->count * sizeof(weft_term));
        varying->constant = 0;
        address = weft_format(e->arena, "%s + (%s)", address, weft_emit_index(e, varying));
    }
    return index->constant
               ? weft_format(e->arena, "%s %c %" PRId64, address, index->constant < 0 ? '-' : '+',
                             weft_magnitude(index->constant))
               : address;
}

const char *weft_emit_address_at(const weft_emitter *e, const weft_memory *memory,
                                 const weft_index *index, const weft_ir *offset)
{
    const char *address = weft_emit_address(e, memory, index);
    return offset ? weft_format(e->arena, "%s + %s", address, name_of(e, offset)) : address;
}

const char *weft_emit_packet(const weft_emitter *e, const weft_memory *memory,
                             const weft_index *index)
{
    if (memory->end == 1)
        return name_of(e, memory);
    return weft_format(e->arena, "%s[%s]", name_of(e, memory), weft_emit_index(e, index));
}

static const char *emit_constant(const weft_emitter *e, weft_type type, weft_number number)
{
    weft_text text = {.arena = e->arena};
    int bits = 8 * weft_types[type].size;
    if (!weft_type_is(type, WEFT_KIND_FLOAT)) {
        bool is_plain = number.integer > -INT32_MAX && (type != WEFT_U64 || number.integer >= 0);
        weft_text_print(&text, is_plain ? "(%sx1)%" PRId64 : "(%sx1)%#" PRIx64 "u",
                        weft_types[type].tag, number.integer);
    } else if (isfinite(number.real)) {
        weft_text_add_number(&text, number, type);
        weft_text_add(&text, type == WEFT_F32 ? "f" : "");
    } else {
        uint64_t pattern = 0;
        weft_number_store(&pattern, number, type);
        weft_text_print(&text, "bitcast_f%dx1_from_u%d(%#" PRIx64 "u)", bits, bits, pattern);
    }
    return text.bytes;
}

/* Past OpenCL's own vectors a packet is a struct, as it is in CUDA. */
static const weft_dialect_words *packet_words(const weft_emitter *e, int lanes)
{
    static const weft_target cuda = {.dialect = WEFT_DIALECT_CUDA};
    return e->target->is_gpu && lanes > WIDEST_OPENCL_VECTOR ? weft_dialect_words_of(&cuda)
                                                             : e->words;
}

/* Lane `lane` of a value on a GPU, or all of it if `lane` is negative. */
static const char *operand(const weft_emitter *e, const weft_ir *value, int lane)
{
    if (lane < 0 || value->lanes == 1)
        return name_of(e, value);
    return weft_format(e->arena, packet_words(e, value->lanes)->lane, name_of(e, value), lane);
}

static const char *emit_op(const weft_emitter *e, const weft_ir *value, int lane)
{
    static const char signs[WEFT_OP_COUNT] = {
        [WEFT_OP_ADD] = '+', [WEFT_OP_SUB] = '-', [WEFT_OP_MUL] = '*', [WEFT_OP_DIV] = '/'};
    const weft_ir *const *operands = value->operands;
    weft_type type = operands[value->count - 1]->type;
    if (signs[value->op] && weft_type_is(type, WEFT_KIND_FLOAT))
        return weft_format(e->arena, "%s %c %s", operand(e, operands[0], lane), signs[value->op],
                           operand(e, operands[1], lane));
    weft_text text = {.arena = e->arena};
    bool converts = weft_ops[value->op].result == WEFT_RESULT_GIVEN;
    weft_text_print(&text, "%s_%s", weft_ops[value->op].name,
                    weft_emit_type(e, converts ? value->type : type, lane < 0 ? value->lanes : 1));
    if (converts)
        weft_text_print(&text, "_from_%s", weft_types[type].tag);
    for (int k = 0; k < value->count; k++)
        weft_text_print(&text, "%s%s", k ? ", " : "(", operand(e, operands[k], lane));
    weft_text_add(&text, ")");
    return text.bytes;
}

static const char *emit_load(const weft_emitter *e, const weft_ir *value)
{
    const weft_memory *memory = value->memory;
    if (memory->space == WEFT_SPACE_SCALAR)
        return name_of(e, memory);
    if (memory->lanes)
        return weft_emit_packet(e, memory, value->index);
    const char *type = weft_emit_type(e, value->type, value->lanes);
    if (value->kind == WEFT_IR_LOAD_FIRST)
        return weft_format(e->arena, "load_first_%s(%s, %s)", type,
                           weft_emit_address(e, memory, value->index),
                           name_of(e, value->operands[0]));
    const char *address =
        weft_emit_address_at(e, memory, value->index, value->count ? value->operands[0] : NULL);
    if (e->target->is_gpu)
        return weft_format(e->arena, "*(%sconst %s *)(%s)", weft_emit_space(e, memory), type,
                           address);
    if (value->number < value->lanes)
        return weft_format(e->arena, "load_first_%s(%s, %d)", type, address, value->number);
    return weft_format(e->arena, "load_%s(%s)", type, address);
}

static const char *emit_lane_by_lane(const weft_emitter *e, const weft_ir *value)
{
    weft_text text = {.arena = e->arena};
    for (int lane = 0; lane < value->lanes; lane++) {
        weft_text_add(&text, lane ? ", " : "");
        int picked = value->pattern ? value->pattern[lane] : 0;
        if (value->kind == WEFT_IR_OP)
            weft_text_add(&text, emit_op(e, value, lane));
        else if (value->kind == WEFT_IR_IOTA)
            weft_text_print(&text, "%d", lane);
        else if (value->kind == WEFT_IR_SHUFFLE)
            weft_text_add(
                &text, operand(e, value->operands[picked / value->lanes], picked % value->lanes));
        else
            weft_text_add(&text, name_of(e, value->operands[lane % value->count]));
    }
    return weft_format(e->arena, packet_words(e, value->lanes)->packet,
                       weft_emit_type(e, value->type, value->lanes), text.bytes);
}

/* gcc's time grows as the square of the lanes that it loads one by one: 9 s for 480. With this
 * many, calls are as fast. */
static const char *gather_name(const weft_emitter *e, const weft_ir *gather)
{
    enum { MOST_INLINED = 128 };
    return weft_gathers_singly(e, gather) && e->single_loads > MOST_INLINED ? "gather_apart"
                                                                            : "gather";
}

static const char *emit_in_vectors(const weft_emitter *e, const weft_ir *value)
{
    const char *type = weft_emit_type(e, value->type, value->lanes);
    if (value->kind == WEFT_IR_IOTA)
        return weft_format(e->arena, "iota_%s()", type);
    const weft_ir *first = value->operands[0];
    if (value->kind == WEFT_IR_BROADCAST)
        return weft_format(e->arena, "broadcast_%s(%s)", type, name_of(e, first));
    if (value->kind == WEFT_IR_GATHER)
        return weft_format(e->arena, "%s_%s_by_%s(%s, %s)", gather_name(e, value), type,
                           weft_types[first->type].tag,
                           weft_emit_address(e, value->memory, value->index), name_of(e, first));
    WEFT_CHECK(e->arena, value->kind == WEFT_IR_SHUFFLE);
    weft_text text = {.arena = e->arena};
    weft_text_print(&text, "shuffle_%s(%s, %s", type, name_of(e, first),
                    name_of(e, value->operands[1]));
    for (int lane = 0; lane < value->lanes; lane++)
        weft_text_print(&text, ", %d", value->pattern[lane]);
    weft_text_add(&text, ")");
    return text.bytes;
}

const char *weft_emit_value(const weft_emitter *e, const weft_ir *value)
{
    const weft_ir *first = value->count ? value->operands[0] : value;
    bool is_gpu = e->target->is_gpu;
    switch (value->kind) {
    case WEFT_IR_CONSTANT: return emit_constant(e, value->type, value->constant);
    case WEFT_IR_INDEX:
        return weft_format(e->arena, value->type == WEFT_BOOL ? "%s != 0" : "%s",
                           weft_emit_index(e, value->index));
    case WEFT_IR_LOAD:
    case WEFT_IR_LOAD_FIRST: return emit_load(e, value);
    case WEFT_IR_PLACE:
        return (value->memory->lanes ? weft_emit_packet : weft_emit_address)(e, value->memory,
                                                                             value->index);
    case WEFT_IR_FROM_MEMBER:
        return weft_format(e->arena, e->words->from_member, name_of(e, first),
                           name_of(e, value->operands[1]), value->number);
    case WEFT_IR_RESULT: return weft_format(e->arena, "%s[%d]", name_of(e, first), value->number);
    case WEFT_IR_EXCHANGE:
        return weft_format(e->arena,
                           value->number < e->target->subgroup_size ? e->words->exchange
                                                                    : e->words->relay,
                           weft_emit_type(e, value->type, 1), name_of(e, first), value->number);
    case WEFT_IR_LANE:
        return is_gpu ? operand(e, first, value->number)
                      : weft_format(e->arena, "lane_%s(%s, %d)",
                                    weft_emit_type(e, first->type, first->lanes), name_of(e, first),
                                    value->number);
    default:
        if ((is_gpu || value->kind == WEFT_IR_PACK) && value->lanes > 1)
            return emit_lane_by_lane(e, value);
        return value->kind == WEFT_IR_OP ? emit_op(e, value, -1) : emit_in_vectors(e, value);
    }
}
