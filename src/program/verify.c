/* Checking that a step program keeps its rules. */
#include "program/program.h"

typedef struct verifier {
    weft_arena *arena;
    const weft_program *program;
    bool *is_written;
    WEFT_LIST(int) intact; /* the temporaries that still hold what was written to them */
} verifier;

static bool share_memory(const weft_slot *a, const weft_slot *b)
{
    int64_t a_bytes = weft_slot_bytes(a), b_bytes = weft_slot_bytes(b);
    return a->kind == WEFT_SLOT_TEMPORARY && b->kind == WEFT_SLOT_TEMPORARY && a_bytes && b_bytes &&
           a->offset < b->offset + b_bytes && b->offset < a->offset + a_bytes;
}

static void verify_use(const verifier *v, const weft_step *step, const weft_use *use)
{
    const weft_slot *slots = v->program->slots.items, *slot = &slots[use->slot];
    bool is_writable = slot->kind == WEFT_SLOT_OUTPUT || slot->kind == WEFT_SLOT_TEMPORARY;
    WEFT_CHECK(v->arena, is_writable || use->access == WEFT_READ);
    if (is_writable && use->access == WEFT_READ)
        WEFT_CHECK(v->arena, v->is_written[use->slot] || !weft_slot_bytes(slot));
    WEFT_CHECK(v->arena, step->kind == WEFT_STEP_COPY || !slot->on_host);
    if (slot->kind != WEFT_SLOT_TEMPORARY)
        return;

    int64_t begin, end;
    weft_layout_span(&slot->layout, &begin, &end);
    WEFT_CHECK(v->arena, begin == 0);
    WEFT_CHECK(v->arena, slot->offset >= 0 && slot->offset % WEFT_BUFFER_ALIGNMENT == 0);
    WEFT_CHECK(v->arena, slot->offset + weft_slot_bytes(slot) <= v->program->temporary_bytes);
    WEFT_EACH (other, step->uses)
        WEFT_CHECK(v->arena, other->slot == use->slot || !share_memory(slot, &slots[other->slot]));
}

static void verify_copy(const verifier *v, const weft_step *step)
{
    WEFT_CHECK(v->arena, step->uses.count == 2);
    const weft_use *uses = step->uses.items;
    const weft_slot *from = &v->program->slots.items[uses[0].slot];
    const weft_slot *to = &v->program->slots.items[uses[1].slot];
    WEFT_CHECK(v->arena, uses[0].access == WEFT_READ && uses[1].access == WEFT_WRITE);
    WEFT_CHECK(v->arena, from->layout.type == to->layout.type);
    WEFT_CHECK(v->arena, weft_shape_equal(&from->layout.shape, &to->layout.shape));
    WEFT_CHECK(v->arena, from->on_host != to->on_host);
    WEFT_CHECK(v->arena, weft_layout_is_dense(from->on_host ? &to->layout : &from->layout));
}

static void verify_window(const verifier *v, const weft_window *window, const weft_slot *slot)
{
    int64_t begin, end, slot_begin, slot_end;
    weft_layout_span(&window->layout, &begin, &end);
    weft_layout_span(&slot->layout, &slot_begin, &slot_end);
    WEFT_CHECK(v->arena, window->layout.type == slot->layout.type);
    WEFT_CHECK(v->arena, window->offset + begin >= slot_begin && window->offset + end <= slot_end);
}

/* A write to a temporary destroys every other one in the same memory. */
static void record_write(verifier *v, int written)
{
    const weft_slot *slots = v->program->slots.items;
    if (slots[written].kind == WEFT_SLOT_TEMPORARY && !v->is_written[written]) {
        int kept = 0;
        WEFT_EACH (other, v->intact) {
            if (share_memory(&slots[written], &slots[*other]))
                v->is_written[*other] = false;
            else
                v->intact.items[kept++] = *other;
        }
        v->intact.count = kept;
        WEFT_PUSH(v->arena, v->intact, written);
    }
    v->is_written[written] = true;
}

void weft_program_verify(weft_arena *arena, const weft_program *program)
{
    verifier v = {arena, program, WEFT_ALLOCATE(arena, bool, program->slots.count), {0}};
    WEFT_EACH (step, program->steps) {
        WEFT_EACH (use, step->uses)
            WEFT_CHECK(arena, use->slot >= 0 && use->slot < program->slots.count);
        if (step->kind == WEFT_STEP_COPY)
            verify_copy(&v, step);
        for (int k = 0; step->windows && k < step->uses.count; k++)
            verify_window(&v, &step->windows[k], &program->slots.items[step->uses.items[k].slot]);
        WEFT_EACH (use, step->uses)
            verify_use(&v, step, use);
        WEFT_EACH (use, step->uses)
            if (use->access & WEFT_WRITE)
                record_write(&v, use->slot);
    }
}
