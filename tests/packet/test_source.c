/* What the packet layer pastes for a kernel, and its table of instruction sets. */
#include "packet/condition.h"
#include "packet/packet.h"
#include "testing.h"

#include <string.h>

static weft_arena arena;

static const char *source_of(int count, const weft_packet_need *needs)
{
    weft_text text = {.arena = &arena};
    weft_packet_source(&text, count, needs);
    return text.bytes;
}

static const char *source_for(const char *code)
{
    weft_text text = {.arena = &arena};
    weft_packet_source_for(&text, code);
    return text.bytes;
}

TEST(order_and_repeats_of_needs_do_not_matter)
{
    weft_packet_need type = {WEFT_F32, 8, WEFT_OP_COUNT, WEFT_F32};
    weft_packet_need root = {WEFT_F64, 1, WEFT_OP_SQRT, WEFT_F64};
    weft_packet_need cast = {WEFT_F32, 8, WEFT_OP_CAST, WEFT_U8};
    const char *source = source_of(3, (weft_packet_need[]){type, root, cast});
    assert_string_equal(source, source_of(4, (weft_packet_need[]){cast, root, cast, type}));
    assert_non_null(strstr(source, "u8x8 cast_u8x8_from_f32(f32x8 a)"));
    assert_non_null(strstr(source, "f64x1 sqrt_f64x1(f64x1 a)"));
    assert_non_null(strstr(source, "f32x8 gather_f32x8_by_i64("));
}

TEST(only_what_is_mentioned_is_pasted)
{
    const char *source = source_for("store_f32x16(y, add_f32x16(load_f32x16(x), a));");
    assert_non_null(strstr(source, "f32x16 add_f32x16(f32x16 a, f32x16 b)"));
    assert_null(strstr(source, "mul_f32x16"));
    assert_null(strstr(source, "boolx16"));
    assert_null(strstr(source, "#include"));
}

TEST(names_that_only_resemble_packets_paste_nothing)
{
    assert_string_equal(source_for("f32x3 f32x128 f32x0 f32x08 c64x4 myf32x4 f32x4y x_ _ f32x "
                                   "a_f32x4_from_ a_f32x4_from_c64 f32x99999999999999999999"),
                        source_for(""));
    assert_string_equal(source_for("speed_f32x4"), source_for("f32x4"));
}

TEST(conditions_are_decided_as_far_as_they_are_known)
{
    assert_int_equal(weft_condition_decide("16 > 1 && !(32 == 64)\n"), WEFT_ALWAYS);
    assert_int_equal(weft_condition_decide("TARGET || \\\n 4 <= 4"), WEFT_ALWAYS);
    assert_int_equal(weft_condition_decide("defined(TARGET) && 1 != 1"), WEFT_NEVER);
    assert_int_equal(weft_condition_decide("1 && (0 || !TARGET)"), WEFT_UNDECIDED);
    assert_int_equal(weft_condition_decide("64 > TARGET"), WEFT_UNDECIDED);
    assert_int_equal(weft_condition_decide("0 + 1"), WEFT_UNDECIDED);
    assert_int_equal(weft_condition_decide("0x10"), WEFT_UNDECIDED);
}

TEST(instruction_sets_are_found_by_name)
{
    const weft_packet_traits *host = weft_packet_traits_of_host();
    assert_ptr_equal(weft_packet_traits_named(host->name), host);
    assert_int_equal(weft_packet_traits_named("avx2")->vector_bytes, 32);
    assert_null(weft_packet_traits_named("mmx"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_and_repeats_of_needs_do_not_matter),
        cmocka_unit_test(only_what_is_mentioned_is_pasted),
        cmocka_unit_test(names_that_only_resemble_packets_paste_nothing),
        cmocka_unit_test(conditions_are_decided_as_far_as_they_are_known),
        cmocka_unit_test(instruction_sets_are_found_by_name)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_arena_release(&arena);
    return failures;
}
