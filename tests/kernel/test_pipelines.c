/* Asynchronous copies, a group's tile, NVIDIA's warp tile, and large local memory. */
#include "kernel/support.h"

enum { SIDE = WEFT_BLOCK_SIDE, BLOCK = SIDE * SIDE, PACKET = 8 };

/* The upper halves of numbers(), which lose nothing. */
static weft_tensor *bfloats(const float *data, int64_t count)
{
    weft_tensor *tensor = keep(weft_tensor_new(context, WEFT_HOST, WEFT_BF16, SHAPE(count), NULL));
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &data[i], sizeof bits);
        ((uint16_t *)weft_tensor_data(tensor))[i] = (uint16_t)(bits >> 16);
    }
    return tensor;
}

static void start_aligned(weft_type from, int items)
{
    start(from, WEFT_F32);
    weft_kernel_set_group_size(k, items, 1, 1);
    weft_kernel_assume_aligned(k, "x", 16);
}

static void build_copy(int64_t local_count)
{
    symbol local = weft_kernel_local(k, "local", WEFT_F32, local_count);
    symbol own = OP(ITEM, "*", INT(4)), last = INT(local_count - 32);
    weft_kernel_copy_async(k, local, OP(last, "+", own), ARGUMENT("x"), own,
                           OP(ARGUMENT("n"), "-", own));
    weft_kernel_commit_copies(k);
    weft_kernel_await_copies(k, 0);
    weft_kernel_barrier(k);
    symbol other = weft_kernel_ramp(k, OP(INT(28), "-", own), 4);
    SET_Y(other, weft_kernel_load(k, local, OP(other, "+", last)));
}

TEST(a_copy_fills_its_tail_with_zeros_at_the_end_of_local_memory)
{
    start_aligned(WEFT_F32, 8);
    build_copy(weft_kernel_option(k, WEFT_OPTION_LOCAL_BYTES) / 64 * 16);
    if (!can_run())
        return;
    float *x = numbers(32, 1), *y = numbers(32, 2);
    assert_ok(
        weft_kernel_run(k, WEFT_ARGS(WEFT_INT("n", 13), WEFT_IN("x", floats(x, SHAPE(32), NULL)),
                                     WEFT_OUT("y", floats(y, SHAPE(32), NULL)))));
    for (int i = 0; i < 32; i++)
        assert_true(y[i] == (i < 13 ? x[i] : 0));
}

/* y = the first `rows` rows of a b, where x holds the two square factors' lines. */
static void build_group_product(int rows, bool a_is_across, bool b_is_across)
{
    symbol blocks = weft_kernel_local(k, "blocks", WEFT_BF16, 2L * BLOCK);
    symbol tile = weft_kernel_group_tile(k, WEFT_BF16, rows, SIDE);
    symbol packet = weft_kernel_for(k, ITEM, INT(2 * BLOCK / PACKET), INT(128));
    symbol from = OP(packet, "*", INT(PACKET));
    symbol to = weft_kernel_block_index(k, OP(from, "//", INT(SIDE)), OP(from, "%", INT(SIDE)));
    weft_kernel_copy_async(k, blocks, to, ARGUMENT("x"), from, INT(PACKET));
    weft_kernel_end(k);
    weft_kernel_commit_copies(k);
    weft_kernel_await_copies(k, 0);
    weft_blocks_view a = {blocks, INT(0), a_is_across}, b = {blocks, INT(BLOCK), b_is_across};
    weft_kernel_group_multiply(k, tile, &a, &b);
    weft_kernel_group_store(k, tile, ARGUMENT("y"), INT(0), INT(SIDE));
}

static void check_product(int rows, bool a_is_across, bool b_is_across, int second)
{
    if (!can_run())
        return;
    float *a = numbers(2L * BLOCK, 3), *b = a + second, *y = numbers(BLOCK, 4);
    assert_ok(weft_kernel_run(k, WEFT_ARGS(WEFT_INT("n", 0), WEFT_IN("x", bfloats(a, 2L * BLOCK)),
                                           WEFT_OUT("y", floats(y, SHAPE(BLOCK), NULL)))));
    for (int at = 0; at < rows * SIDE; at++) {
        float sum = 0;
        for (int i = at / SIDE, j = at % SIDE, p = 0; p < SIDE; p++)
            sum += a[a_is_across ? p * SIDE + i : i * SIDE + p] *
                   b[b_is_across ? p * SIDE + j : j * SIDE + p];
        assert_true(y[at] == sum);
    }
}

/* On Hopper the taller tile uses wgmma, and the shorter one mma.sync. */
TEST(a_group_multiplies_blocks_that_lie_either_way)
{
    for (int variant = 0; variant < 4; variant++) {
        int rows = variant < 2 ? SIDE : SIDE / 2;
        bool is_across = variant % 2;
        start_aligned(WEFT_BF16, 128);
        build_group_product(rows, is_across, !is_across);
        check_product(rows, is_across, !is_across, BLOCK);
    }
}

TEST(a_warp_multiplies_a_tile)
{
    start(WEFT_BF16, WEFT_F32);
    bool is_cuda = strstr(weft_kernel_settings(k), "target=sm_");
    if (!is_cuda)
        skip_because("only NVIDIA's GPUs have this form of tile");
    build_product(WEFT_BF16, SIDE, 32, 16, 32);
    check_product(SIDE, false, false, 0);
}

static const char *group_source(const char *target, bool uses_units)
{
    switch_target(target);
    start_aligned(WEFT_BF16, 128);
    if (!uses_units)
        weft_kernel_set_option(k, WEFT_OPTION_MATRIX_UNITS, 0);
    build_group_product(SIDE, false, true);
    return source();
}

TEST(each_gpu_gets_its_own_instructions)
{
    assert_contains(group_source("sm_90", true), "wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16");
    assert_contains(source(), "cp.async.cg");
    assert_null(strstr(group_source("sm_90", false), "mma"));
    assert_contains(group_source("sm_80", true), "mma.sync.aligned.m16n8k16");
    assert_null(strstr(source(), "wgmma"));
    assert_null(strstr(group_source("sm_75", true), "asm"));

    switch_target("sm_86");
    start(WEFT_F16, WEFT_F32);
    weft_kernel_set_option(k, WEFT_OPTION_REQUIRES_MATRIX_UNITS, 1);
    build_product(WEFT_F16, SIDE, 16, 8, 32);
    assert_contains(source(), "mma.sync.aligned.m16n8k16.row.col.f32.f16");
}

TEST(what_cannot_be_done_is_refused_by_name)
{
    start(WEFT_F32, WEFT_F32);
    build_copy(32);
    assert_refused(weft_kernel_finish(k), "'x' (an array of float32) is not known to be aligned");

    start_aligned(WEFT_F16, 8);
    build_copy(32);
    assert_refused(weft_kernel_finish(k), "type mismatch: 'x'");

    start_aligned(WEFT_BF16, 128);
    weft_kernel_group_tile(k, WEFT_BF16, 48, SIDE);
    assert_refused(weft_kernel_finish(k), "a group of 128 cannot hold a tile of 48x64");

    start_aligned(WEFT_BF16, 128);
    weft_blocks_view view = {weft_kernel_local(k, "blocks", WEFT_BF16, 2L * BLOCK), INT(8), false};
    weft_kernel_group_multiply(k, weft_kernel_group_tile(k, WEFT_BF16, SIDE, SIDE), &view, &view);
    assert_refused(weft_kernel_finish(k), "not known to start at a multiple of 4096");

    start_aligned(WEFT_BF16, 128);
    weft_kernel_if(k, OP(ITEM, "<", INT(32)));
    build_group_product(SIDE, false, false);
    weft_kernel_end(k);
    assert_refused(weft_kernel_finish(k), "barrier");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(a_copy_fills_its_tail_with_zeros_at_the_end_of_local_memory),
        KERNEL_TEST(a_group_multiplies_blocks_that_lie_either_way),
        KERNEL_TEST(a_warp_multiplies_a_tile), KERNEL_TEST(each_gpu_gets_its_own_instructions),
        KERNEL_TEST(what_cannot_be_done_is_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
