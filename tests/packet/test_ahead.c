/* The templates as plain includes. test_vocabulary.c checks their values in depth. */
#include "testing.h"

#include <math.h>
#include <stdbool.h>

#define LANES 1
#include "packet/ahead.h"
#define LANES 4
#include "packet/ahead.h"

TEST(types_and_pairs_work_together)
{
    const float numbers[] = {-1.5F, 2.5F, 300, NAN};
    uint8_t bytes[4] = {9, 9, 9, 9};
    f32x4 x = load_f32x4(numbers);
    store_first_u8x4(bytes, cast_u8x4_from_f32(rint_f32x4(x)), 3);
    assert_memory_equal(bytes, ((uint8_t[]){0, 2, 255, 9}), 4);
    store_boolx4(bytes, lt_f32x4(x, broadcast_f32x4(3)));
    assert_memory_equal(bytes, ((uint8_t[]){1, 1, 0, 0}), 4);
    assert_int_equal(lane_f16x4(cast_f16x4_from_f32(x), 0), 0xbe00);
    assert_true(lane_f32x4(gather_f32x4_by_i64(numbers, iota_i64x4() ^ 3), 1) == 300);
}

TEST(one_lane_is_a_plain_scalar)
{
    assert_int_equal(floor_divide_i32x1(INT32_MIN, -1), INT32_MIN);
    assert_int_equal(remainder_i32x1(-7, 3), 2);
    assert_true(signbit(min_f64x1(0.0, -0.0)));
    assert_true(fma_f64x1(1 + 0x1p-30, 1 - 0x1p-30, -1) == -0x1p-60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(types_and_pairs_work_together),
                                       cmocka_unit_test(one_lane_is_a_plain_scalar)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
