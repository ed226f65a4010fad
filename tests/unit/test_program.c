/* Step programs: where temporaries go, and what the verifier refuses. */
#include "testing.h"

#include "program/program.h"

typedef struct sample {
    weft_arena arena;
    weft_program program;
} sample;

static int add_slot(sample *s, weft_slot_kind kind, int64_t bytes)
{
    weft_shape shape = {1, {bytes}};
    WEFT_PUSH(&s->arena, s->program.slots,
              (weft_slot){.kind = kind, .layout = weft_layout_contiguous(WEFT_U8, &shape)});
    return s->program.slots.count - 1;
}

static void add_kernel(sample *s, int from, int to)
{
    weft_step step = {.kind = WEFT_STEP_KERNEL};
    WEFT_PUSH(&s->arena, step.uses, (weft_use){from, WEFT_READ});
    WEFT_PUSH(&s->arena, step.uses, (weft_use){to, WEFT_WRITE});
    WEFT_PUSH(&s->arena, s->program.steps, step);
}

static void verify(void *data)
{
    sample *s = data;
    weft_program_verify(&s->arena, &s->program);
}

static weft_status verdict(sample *s)
{
    weft_failure failure;
    return weft_try(&s->arena, &failure, verify, s);
}

/* An input in slot 0, temporaries of 1000 bytes that each feed the next, and an output. */
static sample chain(int temporaries)
{
    sample s = {0};
    add_slot(&s, WEFT_SLOT_INPUT, 1000);
    for (int k = 0; k <= temporaries; k++)
        add_kernel(&s, k,
                   add_slot(&s, k < temporaries ? WEFT_SLOT_TEMPORARY : WEFT_SLOT_OUTPUT, 1000));
    weft_program_place_temporaries(&s.arena, &s.program);
    return s;
}

TEST(a_chain_alternates_between_two_places)
{
    sample s = chain(9);
    assert_int_equal(verdict(&s), WEFT_OK);
    assert_int_equal(s.program.temporary_bytes, 1024 + 1000);
    weft_arena_release(&s.arena);
}

TEST(random_lifetimes_never_collide)
{
    uint32_t seed = 1;
    for (int round = 0; round < 50; round++) {
        sample s = {0};
        add_slot(&s, WEFT_SLOT_INPUT, 1);
        for (int k = 1; k < 40; k++) {
            seed = seed * 1664525 + 1013904223;
            add_kernel(&s, (int)(seed >> 20) % k, add_slot(&s, WEFT_SLOT_TEMPORARY, seed >> 21));
        }
        weft_program_place_temporaries(&s.arena, &s.program);
        assert_int_equal(verdict(&s), WEFT_OK);
        weft_arena_release(&s.arena);
    }
}

TEST(broken_programs_are_refused)
{
    /* An input written; a temporary read after its memory is reused; two that share in one step;
     * and an output read before it is written. */
    static const int steps[][2] = {{3, 0}, {1, 4}, {3, 1}, {5, 4}};
    for (size_t k = 0; k < sizeof steps / sizeof *steps; k++) {
        sample s = chain(3);
        add_slot(&s, WEFT_SLOT_OUTPUT, 1000);
        assert_int_equal(verdict(&s), WEFT_OK);
        add_kernel(&s, steps[k][0], steps[k][1]);
        assert_int_equal(verdict(&s), WEFT_ERROR_INTERNAL);
        weft_arena_release(&s.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_chain_alternates_between_two_places),
                                       cmocka_unit_test(random_lifetimes_never_collide),
                                       cmocka_unit_test(broken_programs_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
