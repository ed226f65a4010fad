/* A wrapper gives the user's function one point at a time, in arrays of its own, from a loop over
 * the lanes that the compiler vectorises. It is written in the words of device/library.h. */
#include <inttypes.h>
#include <string.h>

#include "base/integer.h"
#include "emit/call.h"

enum {
    INLINED_COST = 250,
    /* A context this small is copied, so that its loads can leave their conditions. */
    CPU_COPIED_BYTES = 1024,
    GPU_COPIED_BYTES = 256,
    WATCHED_BYTES = 65536, /* of the largest context that a check reads for each call */
    WORDS_A_LINE = 4
};

typedef struct wrapper {
    weft_text *text;
    const weft_callee *callee;
    const weft_target *target;
    const char *global, *type; /* the buffers' address space, and the outputs' element */
    int lanes, bits;
    bool has_copy; /* of the context */
} wrapper;

/* PoCL gives every work-item of a group its own copy of a kernel's arrays, all on one thread's
 * stack. Those of a function that the kernel calls are there only once. */
static void write_signature(const wrapper *w)
{
    const weft_callee *c = w->callee;
    bool is_inlined = w->target->is_gpu ? !w->target->is_on_cpu : c->cost <= INLINED_COST;
    weft_text_print(w->text, "PACKET_%s void weft_%s_%dx%d(%sx%d *__restrict out",
                    is_inlined ? "INLINE" : "OUTLINE", c->name, c->number, w->lanes, w->type,
                    w->lanes);
    for (int k = 0; k < c->input_count; k++)
        weft_text_print(w->text, ", const %sx%d *in%d", weft_types[c->input_types[k]].tag, w->lanes,
                        k);
    if (c->has_context_operand)
        weft_text_print(w->text, ", %sconst void *bytes", w->global);
    if (!c->is_plain)
        weft_text_print(w->text, ", %sconst i64 *status", w->global);
    weft_text_add(w->text, is_inlined ? ")\n{\n" : ")\n{\n    align_frame();\n");
}

static void write_constant(const wrapper *w, int word)
{
    for (int64_t at = 0; at < w->callee->context_bytes; at += word) {
        uint64_t bits = 0;
        memcpy(&bits, w->callee->constant + at, (size_t)word);
        weft_text_print(w->text, "%swords[%" PRId64 "] = 0x%" PRIx64 "u;",
                        at / word % WORDS_A_LINE ? " " : "\n    ", at / word, bits);
    }
    weft_text_add(w->text, "\n");
}

/* Where a private pointer cannot reach a buffer, even a large context is copied. */
static void write_context(wrapper *w)
{
    const weft_callee *c = w->callee;
    bool is_small = c->context_bytes <= (w->target->is_gpu ? GPU_COPIED_BYTES : CPU_COPIED_BYTES);
    bool can_reach = w->target->dialect != WEFT_DIALECT_OPENCL || w->target->has_one_address_space;
    w->has_copy =
        c->constant || (c->context_bytes && (!can_reach || (is_small && !c->writes_context)));
    if (!w->has_copy) {
        weft_text_print(w->text, "    void *context = %s;\n",
                        c->context_bytes ? "(void *)(size_t)bytes" : "0");
        return;
    }
    int word = weft_context_word(c);
    int64_t whole = (c->context_bytes + 7) / 8;
    weft_text_print(w->text,
                    "    weft_word64 context[%" PRId64 " + WEFT_SLACK];\n"
                    "    WEFT_EACH (k, WEFT_GUARD) context[%" PRId64 " + k] = %s;\n"
                    "    weft_word%d *words = (weft_word%d *)context;",
                    whole, c->context_bytes / 8, c->context_bytes % 8 ? "0" : "WEFT_MARK_64(1)",
                    8 * word, 8 * word);
    if (c->constant) {
        write_constant(w, word);
        return;
    }
    weft_text_print(w->text,
                    is_small ? "\n    WEFT_EACH (k, %" PRId64 ")"
                             : "\n    for (i64 k = 0; k < %" PRId64 "; k++)",
                    c->context_bytes / word);
    weft_text_print(w->text, " words[k] = ((%sconst weft_word%d *)bytes)[k];\n", w->global,
                    8 * word);
}

_Static_assert(WEFT_FAULT_CONTEXT == 1 && WEFT_FAULT_COUNT == 64,
               "as the text above and in library.h");

static const char *mark(const wrapper *w, int fault)
{
    return weft_format(w->text->arena, "bitcast_f%dx1_from_u%d(WEFT_MARK_%d(%d))", w->bits, w->bits,
                       w->bits, fault);
}

static int64_t report(const wrapper *w, int fault)
{
    return (int64_t)(w->callee->number * WEFT_FAULT_COUNT + fault) << WEFT_CODE_BITS;
}

/* One more array than there are fields stands for all that are missing. */
static void write_pointers(const wrapper *w, const char *qualifier, char letter, int count)
{
    weft_text_print(w->text, "        %s%s *%cs[] = {", qualifier, w->type, letter);
    for (int k = 0; k < WEFT_MAX_POINT_FIELDS; k++)
        weft_text_print(w->text, "%s%c%d", k ? ", " : "", letter, k < count ? k : count);
    weft_text_add(w->text, "};\n");
}

static int size_of(const int *sizes, int count, int field)
{
    return field < count ? sizes[field] : 0;
}

static void write_inputs(const wrapper *w)
{
    const weft_callee *c = w->callee;
    for (int f = 0; f <= c->input_count; f++) {
        int size = size_of(c->input_sizes, c->input_count, f);
        weft_text_print(w->text, "        %s x%d[%d + WEFT_SLACK];\n", w->type, f, size);
        if (size)
            weft_text_print(
                w->text, "        WEFT_EACH (k, %d) x%d[k] = ((const %s *)in%d)[k * %d + lane];\n",
                size, f, w->type, f, w->lanes);
        weft_text_print(w->text, "        WEFT_EACH (k, WEFT_GUARD) x%d[%d + k] = %s;\n", f, size,
                        mark(w, WEFT_FAULT_READ + f));
    }
    write_pointers(w, "const ", 'x', c->input_count);
}

static void write_outputs(const wrapper *w)
{
    const weft_callee *c = w->callee;
    for (int f = 0; f <= c->output_count; f++) {
        int size = size_of(c->output_sizes, c->output_count, f);
        weft_text_print(w->text,
                        "        %s y%d[%d + WEFT_SLACK];\n"
                        "        WEFT_EACH (k, %d + 1) y%d[k] = k < %d ? %s : WEFT_CANARY;\n",
                        w->type, f, size, size, f, size,
                        c->is_checking ? mark(w, WEFT_FAULT_UNWRITTEN + f) : "0");
    }
    write_pointers(w, "", 'y', c->output_count);
}

static void write_point(const wrapper *w)
{
    const weft_callee *c = w->callee;
    write_inputs(w);
    write_outputs(w);
    weft_text_print(w->text,
                    "        i64 own = (u32)weft_function_%d(context, xs, ys);\n"
                    "        own = own ? own + %#" PRIx64 " : 0;\n",
                    c->number, report(w, WEFT_FAULT_CODE));
    for (int f = 0, first = 0; f <= c->output_count; f++) {
        int size = size_of(c->output_sizes, c->output_count, f);
        weft_text_print(w->text, "        own = y%d[%d] != WEFT_CANARY ? %#" PRIx64 " : own;\n", f,
                        size, report(w, WEFT_FAULT_WRITE + f));
        if (size)
            weft_text_print(
                w->text, "        WEFT_EACH (k, %d) ((%s *)out)[(%d + k) * %d + lane] = y%d[k];\n",
                size, w->type, first, w->lanes, f);
        first += size;
    }
    weft_text_add(w->text, "        fault = own > fault ? own : fault;\n");
}

/* A check sums a context's bytes before and after the points, if they are not to change. */
static void write_checksum(const wrapper *w, const char *name)
{
    int word = weft_context_word(w->callee);
    weft_text_print(w->text,
                    "    u64 %s = 0;\n    for (i64 k = 0; k < %" PRId64 "; k++) "
                    "%s = WEFT_MIX(%s ^ ((const weft_word%d *)context)[k]);\n",
                    name, w->callee->context_bytes / word, name, name, 8 * word);
}

/* A variable for each thread is still one for all its lanes. */
static bool has_independent_lanes(const wrapper *w)
{
    static const char *const words[] = {"_Thread_local", "thread_local", "__thread"};
    for (int k = 0; k < WEFT_LENGTH(words); k++)
        if (weft_map_get(&w->callee->unit->words, words[k], strlen(words[k])))
            return false;
    return w->lanes > 1;
}

static void write_plain_point(const wrapper *w)
{
    const weft_callee *c = w->callee;
    weft_text_print(w->text, "        ((%s *)out)[lane] = weft_function_%d(", w->type, c->number);
    for (int k = 0; k < c->input_count; k++)
        weft_text_print(w->text, "%s((const %s *)in%d)[lane]", k ? ", " : "",
                        weft_types[c->input_types[k]].tag, k);
    weft_text_add(w->text, ");\n");
}

/* The outputs are copied before they are searched, so that they need no address otherwise. */
static void write_ending(const wrapper *w)
{
    const weft_callee *c = w->callee;
    const char *packet = weft_format(w->text->arena, "%sx%d", w->type, w->lanes);
    int n = w->lanes, total = c->output_total;
    if (total)
        weft_text_print(w->text,
                        "    boolx%d is_nan = ne_%s(out[0], out[0]);\n"
                        "    WEFT_EACH (k, %d - 1) is_nan = or_boolx%d(is_nan, ne_%s(out[k + 1], "
                        "out[k + 1]));\n"
                        "    if (WEFT_SELDOM(any_boolx%d(is_nan)) && !fault) {\n"
                        "        %s kept[%d];\n"
                        "        WEFT_EACH (k, %d) kept[k] = out[k];\n"
                        "        fault = (i64)weft_find_mark(kept, %d, %d) << %d;\n"
                        "        fault = fault ? fault + %#" PRIx64 " : 0;\n"
                        "    }\n",
                        n, packet, total, n, packet, n, packet, total, total, total * n,
                        w->bits / 8, WEFT_CODE_BITS, report(w, 0));
    if (c->writes_context && w->has_copy)
        weft_text_print(w->text,
                        "    for (i64 k = 0; k < %" PRId64 "; k++) "
                        "((%sweft_word%d *)bytes)[k] = words[k];\n",
                        c->context_bytes / weft_context_word(c), w->global,
                        8 * weft_context_word(c));
    weft_text_print(w->text,
                    "    if (WEFT_SELDOM(fault))\n        *(%svolatile i64 *)status = fault;\n",
                    w->global);
}

void weft_write_wrapper(weft_text *text, const weft_ir *call, const weft_target *target)
{
    const weft_callee *callee = call->callee;
    wrapper w = {text,
                 callee,
                 target,
                 weft_dialect_words_of(target)->global,
                 weft_types[callee->type].tag,
                 call->lanes,
                 .bits = 8 * weft_types[callee->type].size};
    write_signature(&w);
    if (!callee->is_plain) {
        write_context(&w);
        weft_text_add(text, "    i64 fault = 0;\n");
    }
    bool is_watched = callee->is_checking && !callee->writes_context && callee->context_bytes &&
                      callee->context_bytes <= WATCHED_BYTES;
    if (is_watched)
        write_checksum(&w, "before");
    weft_text_print(text, "    %sfor (int lane = 0; lane < %d; lane++) {\n",
                    has_independent_lanes(&w) ? "WEFT_ACROSS_LANES " : "", w.lanes);
    (callee->is_plain ? write_plain_point : write_point)(&w);
    weft_text_add(text, "    }\n");
    if (is_watched) {
        write_checksum(&w, "after");
        weft_text_print(text, "    fault = after != before ? %#" PRIx64 " : fault;\n",
                        report(&w, WEFT_FAULT_CONTEXT_WRITTEN));
    }
    if (!callee->is_plain)
        write_ending(&w);
    weft_text_add(text, "}\n\n");
}
