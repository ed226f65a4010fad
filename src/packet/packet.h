/* The packet layer, as the emitter sees it: which targets exist, and the source text of the vector
 * vocabulary that a kernel calls.
 *
 * A packet type is a tag and a lane count: f32x16, u8x64, boolx8, f64x1. The lane count is a power
 * of two up to 64. Every type works at every count, and is fast where it fits one register. A
 * one-lane packet is the plain C scalar, and is all that a GPU dialect has. Float packets take the
 * operators + - * /. A bool packet is a mask in the target's own form, and a byte in memory. f16
 * and bf16 packets are bit patterns, which can be moved, and cast to and from f32, and from f64.
 *
 * With P a packet type, T its element in memory, and `count` in 0..lanes:
 *
 *   P add_P(P, P)                       and so on, for each scalar op; a comparison gives a mask
 *   P select_P(boolxN, P, P)
 *   P cast_P_from_i32(i32xN)            likewise bitcast_P_from_i32
 *   P broadcast_P(T)    P iota_P(void)    T lane_P(P, int)    P set_lane_P(P, int, T)
 *   P shuffle_P(P a, P b, ...)          a macro with a constant for each lane; b's follow a's
 *   boolxN first_boolxN(int count)      true in the first `count` lanes
 *   bool any_boolxN(boolxN), all_boolxN(boolxN)
 *   T reduce_add_P(P)                   by halves; likewise reduce_min_P and reduce_max_P
 *   P load_P(const T *)                 void store_P(T *, P)          at any address
 *   P load_first_P(const T *, count)    void store_first_P(T *, P, count)
 *                                       touch only `count` elements; other lanes load as zero
 *   P gather_P_by_i32(const T *, i32xN) likewise by_i64; offsets count elements
 *   P gather_apart_P_by_i32             the same, never inlined
 *   void stream_P(T *, P)               past the cache, to an address aligned to the packet
 *   void stream_bytes(void *to, const void *from, count)    x86: whole lines go past the cache
 *   void stream_fence(void)             void prefetch(const void *), and prefetch_distant on a CPU
 *   void align_frame(void)              first in any function that may hold arrays
 *
 * The element types are defined too, named by their tags, except bool. Addresses are passed as
 * void pointers. On a GPU they are aligned to the element.
 */
#ifndef WEFT_PACKET_PACKET_H
#define WEFT_PACKET_PACKET_H

#include "base/op.h"
#include "base/text.h"

typedef struct weft_packet_traits {
    const char *name; /* "scalar", "sse2", "avx2", "avx512", "neon", "cuda" */
    int vector_bytes; /* 0 for one lane */
    int vector_registers;
    bool has_fma, has_masks, has_gather, has_streaming_stores;
    const char *const *flags; /* for gcc and clang, or for NVRTC; ending in NULL */
} weft_packet_traits;

/* The named instruction set, or NULL. */
const weft_packet_traits *weft_packet_traits_named(const char *name);
/* The widest one that this machine runs. */
const weft_packet_traits *weft_packet_traits_of_host(void);

/* One thing that a kernel uses. */
typedef struct weft_packet_need {
    weft_type type; /* of the operands */
    int lanes;
    weft_op op;       /* WEFT_OP_COUNT for the type itself, with its lane and memory functions */
    weft_type result; /* of a CAST or a BITCAST */
} weft_packet_need;

/* Appends C that defines all that is needed, and little else, since parsing it delays every first
 * call. The text includes no header, and finds its instruction set or GPU dialect from the
 * compiler's own macros. The order of the needs, and repeats among them, do not change it. */
void weft_packet_source(weft_text *text, int count, const weft_packet_need *needs);
/* The same for the packet types and functions that `code` mentions, which makes less text. */
void weft_packet_source_for(weft_text *text, const char *code);

#endif
