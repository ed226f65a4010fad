/* Device code: the scalar op table as loops over lanes, on the packet layer's own functions. */
#ifndef WEFT_PLUGINS_SYCL_OPS_HPP
#define WEFT_PLUGINS_SYCL_OPS_HPP

#include <type_traits>

#include <sycl/sycl.hpp>

#include "base/op.h"
#include "interpret/tape.h"

namespace weft
{

/* Elements that lie a constant number of bytes apart. */
struct row {
    char *first;
    int64_t step;

    template <class Element> Element read(int64_t lane) const
    {
        if constexpr (std::is_same_v<Element, bool>)
            return first[lane * step] != 0;
        else
            return *reinterpret_cast<const Element *>(first + lane * step);
    }

    template <class Element> void write(int64_t lane, Element value) const
    {
        *reinterpret_cast<Element *>(first + lane * step) = value;
    }
};

/* One work-item's share of an OP, a FOLD or a SCAN. */
struct work {
    int kind;
    row result, operands[3];
    int64_t first_lane, count, lane_step, turns, pitch;
};

/* What a device has in hardware, by the names that the packet layer calls. */
using sycl::ceil, sycl::floor, sycl::fma, sycl::rint, sycl::sqrt, sycl::trunc;

template <auto function, class = decltype(function)> struct loops;

template <auto function, class Result, class... Operands>
struct loops<function, Result (*)(Operands...)> {
    static constexpr bool uses_doubles =
        (std::is_same_v<Result, double> || ... || std::is_same_v<Operands, double>);

    template <size_t... k> static void map(const work w, std::index_sequence<k...>)
    {
        for (int64_t lane = w.first_lane; lane < w.count; lane += w.lane_step)
            w.result.write(lane, function(w.operands[k].read<Operands>(lane)...));
    }

    static void accumulate(const work w)
    {
        const auto [start, b, c] = w.operands;
        for (int64_t lane = w.first_lane; lane < w.count; lane += w.lane_step) {
            auto state = start.read<Result>(lane);
            row factor = b;
            for (int64_t at = lane; at < w.turns * w.count; at += w.count) {
                if constexpr (sizeof...(Operands) == 3)
                    state = function(factor.read<Result>(at), c.read<Result>(at), state);
                else
                    state = function(state, b.read<Result>(at));
                factor.first += w.pitch * (int64_t)sizeof(Result);
                if (w.kind == WEFT_TAPE_SCAN)
                    w.result.write(at, state);
            }
            if (w.kind == WEFT_TAPE_FOLD)
                w.result.write(lane, state);
        }
    }

    template <bool has_doubles, weft_op op> static void run(const work &w)
    {
        constexpr bool may_accumulate = op == WEFT_OP_ADD || op == WEFT_OP_MUL ||
                                        op == WEFT_OP_MIN || op == WEFT_OP_MAX ||
                                        op == WEFT_OP_AND || op == WEFT_OP_OR || op == WEFT_OP_FMA;
        if constexpr (has_doubles || !uses_doubles) {
            if (w.kind == WEFT_TAPE_OP)
                map(w, std::index_sequence_for<Operands...>());
            else if constexpr (may_accumulate)
                accumulate(w);
        }
    }
};

#define LANES 1
#include "packet/ahead.h"

/* X(TYPE, tag, ...) for each type in a set of kinds. The one UNSIGNED op has only 32 bits. */
#define TYPES_FLOAT(X, ...) X(WEFT_F32, f32, __VA_ARGS__) X(WEFT_F64, f64, __VA_ARGS__)
#define TYPES_UNSIGNED(X, ...) X(WEFT_U32, u32, __VA_ARGS__)
#define TYPES_8(X, ...) X(WEFT_I8, i8, __VA_ARGS__) X(WEFT_U8, u8, __VA_ARGS__)
#define TYPES_16(X, ...) X(WEFT_I16, i16, __VA_ARGS__) X(WEFT_U16, u16, __VA_ARGS__)
#define TYPES_32(X, ...) X(WEFT_I32, i32, __VA_ARGS__) X(WEFT_U32, u32, __VA_ARGS__)
#define TYPES_64(X, ...) X(WEFT_I64, i64, __VA_ARGS__) X(WEFT_U64, u64, __VA_ARGS__)
#define TYPES_INTEGER(...)                                                                         \
    TYPES_8(__VA_ARGS__) TYPES_16(__VA_ARGS__) TYPES_32(__VA_ARGS__) TYPES_64(__VA_ARGS__)
#define TYPES_BITS(X, ...) X(WEFT_BOOL, bool, __VA_ARGS__) TYPES_INTEGER(X, __VA_ARGS__)
#define TYPES_NUMBER(X, ...) TYPES_INTEGER(X, __VA_ARGS__) TYPES_FLOAT(X, __VA_ARGS__)
#define TYPES_REAL(X, ...) X(WEFT_BOOL, bool, __VA_ARGS__) TYPES_NUMBER(X, __VA_ARGS__)
#define TYPES_HALF(X, ...) X(WEFT_F16, f16, __VA_ARGS__) X(WEFT_BF16, bf16, __VA_ARGS__)

constexpr int key(int first, int second)
{
    return first * WEFT_TYPE_COUNT + second;
}

#define CASE(first, second, op, function)                                                          \
    case key(first, second): return loops<function>::run<has_doubles, op>(w);

template <bool has_doubles> void cast(int to, int from, const work &w)
{
#define CAST_CASE(TO, to, FROM, from) CASE(TO, FROM, WEFT_OP_CAST, cast_##to##x1_from_##from)
#define CASTS_FROM(...) TYPES_REAL(CAST_CASE, __VA_ARGS__) TYPES_HALF(CAST_CASE, __VA_ARGS__)
    switch (key(to, from)) {
        CASTS_FROM(WEFT_BOOL, bool)
        CASTS_FROM(WEFT_I8, i8)
        CASTS_FROM(WEFT_I16, i16)
        CASTS_FROM(WEFT_I32, i32)
        CASTS_FROM(WEFT_I64, i64)
        CASTS_FROM(WEFT_U8, u8)
        CASTS_FROM(WEFT_U16, u16)
        CASTS_FROM(WEFT_U32, u32)
        CASTS_FROM(WEFT_U64, u64)
        CASTS_FROM(WEFT_F16, f16)
        CASTS_FROM(WEFT_BF16, bf16)
        CASTS_FROM(WEFT_F32, f32)
        CASTS_FROM(WEFT_F64, f64)
    default: return;
    }
}

/* Any op of a tape but CAST. `type` is that of its last operand. */
template <bool has_doubles> [[gnu::noinline]] void apply(int op, int type, const work &w)
{
#define OP_CASE(TYPE, tag, op, prefix) CASE(op, TYPE, op, prefix##tag##x1)
#define OP_CASES_GIVEN(...)
#define OP_CASES_SAME(op, prefix, types) types(OP_CASE, op, prefix)
#define OP_CASES_BOOL OP_CASES_SAME
#define OP_CASES(NAME, name, arity, KINDS, RESULT, cost)                                           \
    OP_CASES_##RESULT(WEFT_OP_##NAME, name##_, TYPES_##KINDS)
    switch (key(op, type)) {
        WEFT_OPS(OP_CASES)
        TYPES_HALF(OP_CASE, WEFT_OP_SELECT, select_)
    default: return;
    }
}

} // namespace weft

#endif
