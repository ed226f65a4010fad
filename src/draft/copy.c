/* Copies into local memory that run while the work-item goes on. Where the hardware has none, a
 * plain load and store stand in. */
#include <inttypes.h>

#include "draft/ptx.h"

enum { COPY_BYTES = 16, FIRST_CAPABILITY = 80, MOST_PENDING = 16 };

static bool is_asynchronous(const weft_draft *d)
{
    return d->target.compute_capability >= FIRST_CAPABILITY;
}

static const weft_symbol *aligned_index(weft_draft *d, const weft_symbol *array,
                                        const weft_symbol *index)
{
    index = weft_draft_size(d, index, "an index");
    if (array->memory->alignment < COPY_BYTES ||
        weft_symbol_multiple(index) * weft_types[array->type].size < COPY_BYTES)
        WEFT_REFUSE(d->arena, "the copy's place in %s is not known to be aligned to %d bytes",
                    weft_symbol_describe(array), COPY_BYTES);
    return index;
}

static const weft_symbol *make_copy(weft_draft *d, const weft_call_data *call)
{
    weft_kernel *k = &d->kernel;
    const weft_symbol *local = call->operands[0], *buffer = call->operands[2];
    if (local->kind != WEFT_SYMBOL_ARRAY || local->memory->space != WEFT_SPACE_SHARED)
        WEFT_REFUSE(d->arena, "a copy goes to a local array, not to %s",
                    weft_symbol_describe(local));
    if (buffer->kind != WEFT_SYMBOL_ARRAY || buffer->memory->space != WEFT_SPACE_BUFFER ||
        buffer->access != WEFT_READ)
        WEFT_REFUSE(d->arena, "a copy comes from a read-only buffer, not from %s",
                    weft_symbol_describe(buffer));
    if (local->type != buffer->type)
        WEFT_REFUSE(d->arena, "type mismatch: %s cannot be copied to %s",
                    weft_symbol_describe(buffer), weft_symbol_describe(local));
    const weft_symbol *to = aligned_index(d, local, call->operands[1]);
    const weft_symbol *from = aligned_index(d, buffer, call->operands[3]);
    int size = weft_types[local->type].size, lanes = COPY_BYTES / size;
    const weft_symbol *count = weft_draft_size(d, call->operands[4], "a count");
    count = weft_draft_with(d, WEFT_OP_MIN, weft_draft_with(d, WEFT_OP_MAX, count, 0), lanes);
    if (!is_asynchronous(d)) {
        const weft_symbol *mask =
            weft_kernel_binary(k, "<", weft_kernel_ramp(k, weft_kernel_int(k, 0), lanes), count);
        weft_kernel_store(
            k, local, weft_kernel_ramp(k, to, lanes),
            weft_kernel_load_masked(k, buffer, weft_kernel_ramp(k, from, lanes), mask));
        return NULL;
    }
    const weft_symbol *bytes =
        weft_kernel_cast(k, weft_draft_with(d, WEFT_OP_MUL, count, size), WEFT_I32);
    return weft_draft_code(
        k, "copy_async",
        "asm volatile(\"cp.async.cg.shared.global [%0], [%1], 16, %2;\"\n"
        "    :: \"r\"(" WEFT_LOCAL_ADDRESS("a0",
                                           "a1") "), \"l\"(a2 + a3), \"r\"(a4) : \"memory\");",
        WEFT_I32, 0, WEFT_SYMBOLS(local, weft_kernel_cast(k, to, WEFT_I32), buffer, from, bytes));
}

void weft_kernel_copy_async(weft_kernel *kernel, const weft_symbol *local, const weft_symbol *to,
                            const weft_symbol *buffer, const weft_symbol *from,
                            const weft_symbol *count)
{
    weft_draft_call(kernel, make_copy,
                    (weft_call_data){WEFT_SYMBOLS(local, to, buffer, from, count), .name = NULL});
}

static const weft_symbol *make_commit(weft_draft *d,
                                      __attribute__((unused)) const weft_call_data *call)
{
    if (is_asynchronous(d))
        weft_draft_ptx(d, "commit_copies", "cp.async.commit_group;");
    return NULL;
}

void weft_kernel_commit_copies(weft_kernel *kernel)
{
    weft_draft_call(kernel, make_commit, (weft_call_data){0});
}

static const weft_symbol *make_wait(weft_draft *d, const weft_call_data *call)
{
    int64_t pending = call->numbers[0];
    if (pending < 0 || pending > MOST_PENDING)
        WEFT_REFUSE(d->arena, "from 0 to %d batches of copies can stay pending, not %" PRId64,
                    MOST_PENDING, pending);
    if (is_asynchronous(d))
        weft_draft_ptx(d, "await_copies",
                       weft_format(d->arena, "cp.async.wait_group %" PRId64 ";", pending));
    return NULL;
}

void weft_kernel_await_copies(weft_kernel *kernel, int pending)
{
    weft_draft_call(kernel, make_wait, (weft_call_data){.numbers = {pending}});
}
