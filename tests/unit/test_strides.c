/* Overlap tests and strided copies, against brute force over small random layouts. */
#include "testing.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/overlap.h"

enum { MEMORY = 2048, MIDDLE = MEMORY / 2, ROUNDS = 20000 };

static int draw(int count)
{
    static uint64_t seed = 7;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((seed >> 33) % (uint64_t)count);
}

static weft_layout restride(weft_layout layout)
{
    for (int axis = 0; axis < layout.shape.rank; axis++)
        layout.strides[axis] = draw(25) - 12;
    return layout;
}

static weft_layout draw_layout(void)
{
    static const weft_type types[] = {WEFT_U8, WEFT_I16, WEFT_F32, WEFT_F64};
    weft_layout layout = {.type = types[draw(4)], .shape.rank = draw(4)};
    for (int axis = 0; axis < layout.shape.rank; axis++)
        layout.shape.extents[axis] = draw(30) ? 1 + draw(4) : 0;
    return restride(layout);
}

/* The offset of a tensor's byte, counting its bytes in C order. */
static int64_t offset_of(const weft_layout *layout, int64_t byte)
{
    int64_t size = weft_types[layout->type].size, element = byte / size, offset = byte % size;
    for (int axis = layout->shape.rank - 1; axis >= 0; axis--) {
        lldiv_t split = lldiv(element, layout->shape.extents[axis]);
        offset += split.rem * layout->strides[axis] * size;
        element = split.quot;
    }
    return offset;
}

static int64_t bytes_of(const weft_layout *layout)
{
    return weft_shape_size(&layout->shape) * weft_types[layout->type].size;
}

TEST(sharing_is_decided_exactly)
{
    int shared = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char memory[MEMORY] = {0};
        weft_layout a = draw_layout(), b = draw_layout();
        char *at_a = memory + MIDDLE, *at_b = at_a + draw(101) - 50;
        bool repeats = false, shares = false;
        for (int64_t byte = 0; byte < bytes_of(&a); byte++)
            repeats |= at_a[offset_of(&a, byte)]++;
        for (int64_t byte = 0; byte < bytes_of(&b); byte++)
            shares |= at_b[offset_of(&b, byte)];
        assert_int_equal(weft_may_overlap_itself(&a), repeats);
        assert_int_equal(weft_may_share_memory((weft_region){at_a, &a}, (weft_region){at_b, &b}),
                         shares);
        shared += shares;
    }
    assert_in_range(shared, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

TEST(interleaved_views_of_a_huge_array_are_apart)
{
    char memory[8];
    weft_layout half = {WEFT_F32, {3, {100000, 100000, 1000}}, {200000000, 2000, 2}};
    assert_false(
        weft_may_share_memory((weft_region){memory, &half}, (weft_region){memory + 4, &half}));
    assert_true(
        weft_may_share_memory((weft_region){memory, &half}, (weft_region){memory + 5, &half}));
}

static int transfers;

static weft_status count_transfer(weft_device *device, const weft_queue *queue,
                                  weft_direction direction, void *to, const void *from,
                                  size_t bytes, weft_failure *failure)
{
    (void)device, (void)queue, (void)direction, (void)failure;
    transfers++;
    memcpy(to, from, bytes);
    return WEFT_OK;
}

/* Copies within one array, on the host if `direction` is negative, and compares every byte. */
static void check_copy(int direction, const weft_layout *to, const weft_layout *from, int distance)
{
    char memory[2 * MEMORY], expected[2 * MEMORY];
    for (int k = 0; k < 2 * MEMORY; k++)
        memory[k] = expected[k] = (char)(k * 7 + k / 256);
    for (int64_t byte = 0; byte < bytes_of(to); byte++)
        expected[MIDDLE + offset_of(to, byte)] = memory[MIDDLE + distance + offset_of(from, byte)];

    weft_region target = {memory + MIDDLE, to}, source = {memory + MIDDLE + distance, from};
    weft_device device = {.calls = &(weft_device_calls){.copy = count_transfer}};
    weft_failure failure;
    transfers = 0;
    assert_int_equal(direction < 0 ? weft_copy_on_host(target, source, &failure)
                                   : weft_copy_with_device(&device, NULL, (weft_direction)direction,
                                                           target, source, &failure),
                     WEFT_OK);
    assert_int_equal(transfers, direction >= 0 && bytes_of(to));
    assert_int_equal(memcmp(memory, expected, sizeof memory), 0);
}

TEST(copies_touch_only_elements)
{
    for (int round = 0; round < ROUNDS / 10; round++) {
        weft_layout host = draw_layout(), other = restride(host);
        weft_layout packed = weft_layout_packed(&host);
        weft_layout c_order = weft_layout_contiguous(host.type, &host.shape);
        check_copy(WEFT_TO_DEVICE, round % 2 ? &packed : &c_order, &host, MEMORY);
        if (weft_may_overlap_itself(&host))
            continue;
        check_copy(WEFT_TO_HOST, &host, round % 2 ? &packed : &c_order, MEMORY);
        check_copy(-1, &host, &other, MEMORY);
        check_copy(-1, &host, &other, draw(41) - 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sharing_is_decided_exactly),
        cmocka_unit_test(interleaved_views_of_a_huge_array_are_apart),
        cmocka_unit_test(copies_touch_only_elements)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
