/* Weft inside a SYCL program: on its queues, in its USM and in its buffers. Each test runs on both
 * paths, with a queue that is in order and with one that is not. */
#include <future>
#include <numeric>
#include <string>
#include <vector>

#include <weft/custom.h>
#include <weft/sycl.h>

extern "C" {
#include "testing.h"
}

namespace
{

constexpr int64_t count = 5000;

weft_sycl_path path;
sycl::queue *queue;
weft_context *context;
std::vector<weft_tensor *> tensors;

#define assert_ok(call) assert_string_equal((call) ? weft_error(context) : "", "")
#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        if (!std::strstr(weft_error(context), words))                                              \
            fail_msg("\"%s\" is not in: %s", words, weft_error(context));                          \
    } while (0)
#define assert_none(call, words)                                                                   \
    assert_fails((call) ? WEFT_OK : weft_error_status(context), WEFT_ERROR_INPUT, words)

void release_tensors()
{
    for (weft_tensor *tensor : tensors)
        weft_tensor_release(tensor);
    tensors.clear();
}

int open_context(void **)
{
    context = weft_sycl_open(*queue, path);
    return weft_context_status(context);
}

int close_context(void **)
{
    release_tensors();
    weft_context_release(context);
    return 0;
}

weft_tensor *keep(weft_tensor *tensor)
{
    assert_ok(!tensor);
    return tensors.emplace_back(tensor);
}

weft_tensor *in_usm(float *memory, int64_t length = count)
{
    return keep(weft_wrap_device(context, memory, WEFT_F32, 1, &length, nullptr));
}

template <int dimensions>
weft_tensor *in_buffer(const sycl::buffer<float, dimensions> &buffer, int64_t length = count,
                       size_t first = 0, int64_t stride = 1)
{
    return keep(
        weft_sycl_wrap(context, buffer, first * sizeof(float), WEFT_F32, 1, &length, &stride));
}

std::vector<float> ramp()
{
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    return values;
}

sycl::buffer<float> ramp_buffer()
{
    const std::vector<float> values = ramp();
    return {values.begin(), values.end()};
}

template <class Values, class Expected> void assert_each(const Values &values, Expected expected)
{
    for (int64_t k = 0; k < count; k++)
        assert_float_equal(values[k], static_cast<float>(expected(k)), 0);
}

/* ---- Queues and USM */

TEST(the_context_is_on_the_callers_queue_and_path)
{
    assert_true(*static_cast<sycl::queue *>(weft_sycl_queue(context)) == *queue);
    weft_plan *plan = weft_plan_new(context, "arange(100) * 2", nullptr, 0);
    weft_tensor *result = nullptr;
    char *text = weft_plan_explain(plan, WEFT_ARGS(WEFT_NEW(nullptr, &result)), 0);
    assert_ok(!text);
    assert_int_equal(!!std::strstr(text, "sycl:native:"), path == WEFT_SYCL_NATIVE);
    weft_text_release(text);
    weft_plan_release(plan);
}

TEST(the_manuals_sample_runs)
{
    sycl::queue queue;
    const int64_t shape[] = {1000};
    sycl::buffer<float> buffer(sycl::range(1000));
    float *usm = sycl::malloc_device<float>(1000, queue);
    queue.fill(usm, 2.0F, 1000);

    weft_context *context = weft_sycl_open(queue);
    weft_tensor *x = weft_wrap_device(context, usm, WEFT_F32, 1, shape, nullptr);
    weft_tensor *y = weft_sycl_wrap(context, buffer, 0, WEFT_F32, 1, shape, nullptr);
    weft_status status =
        weft_eval(context, "y = x / sum(x)", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("y", y)));
    assert_int_equal(status, WEFT_OK);
    assert_float_equal(sycl::host_accessor(buffer)[999], 0.001F, 0);
    keep(x);
    keep(y);
    weft_context_release(context);
    sycl::free(usm, queue);
}

TEST(queued_runs_keep_their_place_among_the_callers_work)
{
    float *u = sycl::malloc_device<float>(count, *queue);
    weft_tensor *field = in_usm(u);
    auto step = [&](double a) {
        return std::vector{WEFT_IN("u", field), WEFT_REAL("a", a), WEFT_OUT("u", field)};
    };
    queue->fill(u, 0.0F, count);
    weft_plan *plan = weft_plan_new(context, "u = u[::-1] + a", step(0).data(), 3);
    assert_ok(weft_plan_run(plan, step(0).data(), 3));

    /* The queue is held up, so a call that waited for it would never return. */
    std::promise<void> go;
    sycl::event gate = queue->submit([&](sycl::handler &handler) {
        handler.host_task([opening = go.get_future().share()] { opening.wait(); });
    });
    queue->parallel_for(count, gate, [=](sycl::id<1> k) { u[k] = k; });
    for (double a : {1.0, 2.0, 4.0})
        assert_ok(weft_plan_enqueue(plan, queue, step(a).data(), 3));
    std::vector<float> result(count);
    queue->submit([&](sycl::handler &handler) { handler.copy(u, result.data(), count); });
    go.set_value();

    assert_ok(weft_context_wait(context, queue));
    assert_each(result, [](int64_t k) { return count - 1 - k + 7; });
    weft_plan_release(plan);
    sycl::free(u, *queue);
}

TEST(shared_and_host_usm_serve_as_device_memory)
{
    float *x = sycl::malloc_host<float>(count, *queue);
    float *y = sycl::malloc_shared<float>(count, *queue);
    std::iota(x, x + count, 0.0F);
    assert_ok(weft_eval(context, "y = x - mean(x)",
                        WEFT_ARGS(WEFT_IN("x", in_usm(x)), WEFT_OUT("y", in_usm(y)))));
    assert_each(y, [](int64_t k) { return k - (count - 1) / 2.0; });
    sycl::free(x, *queue);
    sycl::free(y, *queue);
}

TEST(a_context_of_the_callers_own_is_kept_apart)
{
    const sycl::queue other(sycl::context(queue->get_device()), queue->get_device());
    weft_context *apart = weft_sycl_open(other, path);
    weft_tensor *x = keep(weft_tensor_new(apart, WEFT_DEVICE, WEFT_F32, 1, &count, nullptr));
    assert_int_equal(weft_eval(apart, "x = arange(5000)", WEFT_ARGS(WEFT_OUT("x", x))), WEFT_OK);
    std::vector<float> result(count);
    sycl::queue(other).memcpy(result.data(), weft_tensor_data(x), count * sizeof(float)).wait();
    assert_each(result, [](int64_t k) { return k; });

    assert_fails(weft_eval(context, "x = x + 1", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("x", x))),
                 WEFT_ERROR_INPUT, "but the plan runs on sycl");
    assert_fails(weft_context_wait(context, weft_sycl_queue(apart)), WEFT_ERROR_INPUT,
                 "another SYCL context");
    weft_context_release(apart);
}

TEST(a_custom_operation_gets_the_queue_and_either_kind_of_memory)
{
    weft_custom_op op = {};
    op.size = sizeof op;
    op.input_count = op.output_count = 1;
    op.run = [](void *, const weft_buffer *in, const weft_buffer *out, void *stream) {
        size_t offset;
        auto *buffer = static_cast<sycl::buffer<std::byte> *>(weft_sycl_buffer(in->data, &offset));
        if (!buffer || weft_sycl_buffer(out->data, nullptr))
            return 1;
        auto floats = buffer->reinterpret<float>();
        auto *y = static_cast<float *>(out->data);
        static_cast<sycl::queue *>(stream)->submit([&](sycl::handler &handler) {
            const sycl::accessor x(floats, handler, sycl::read_only);
            handler.parallel_for(out->shape[0],
                                 [=](sycl::id<1> k) { y[k] = -x[k + offset / sizeof(float)]; });
        });
        return 0;
    };
    assert_ok(weft_custom_register(context, "negate", &op));
    weft_tensor *sum = nullptr;
    assert_ok(weft_eval(
        context, "sum(negate(x))",
        WEFT_ARGS(WEFT_IN("x", in_buffer(ramp_buffer(), 3, 10)), WEFT_NEW(nullptr, &sum))));
    assert_float_equal(*static_cast<float *>(weft_tensor_data(keep(sum))), -33, 0);
}

/* ---- Buffers */

TEST(buffers_order_the_work_and_write_back)
{
    std::vector<float> result(count);
    {
        sycl::buffer<float, 2> x(sycl::range(50, count / 50));
        const sycl::buffer<float> y(result);
        sycl::queue(queue->get_context(), queue->get_device()).submit([&](sycl::handler &handler) {
            const sycl::accessor out(x, handler, sycl::write_only, sycl::no_init);
            handler.parallel_for(x.get_range(),
                                 [=](sycl::item<2> k) { out[k] = k.get_linear_id(); });
        });
        assert_ok(weft_eval(context, "y = max(x) - 2 * x",
                            WEFT_ARGS(WEFT_IN("x", in_buffer(x)), WEFT_OUT("y", in_buffer(y)))));
        release_tensors();
    }
    assert_each(result, [](int64_t k) { return count - 1 - 2 * k; });
}

TEST(a_write_to_part_of_a_buffer_keeps_the_rest)
{
    sycl::buffer<float> y = ramp_buffer();
    assert_ok(
        weft_eval(context, "y = -ones(100)", WEFT_ARGS(WEFT_OUT("y", in_buffer(y, 100, 1, 2)))));
    float nines[] = {9, 9, 9};
    const int64_t three = 3;
    assert_ok(weft_tensor_copy(in_buffer(y, 3, 4000),
                               keep(weft_wrap(context, nines, WEFT_F32, 1, &three, nullptr))));
    assert_each(sycl::host_accessor(y), [](int64_t k) {
        return k < 200 && k % 2 ? -1 : k >= 4000 && k < 4003 ? 9 : k;
    });
}

/* Asking to write the input would wait for ever on the host's reading of it. */
TEST(an_input_buffer_is_only_read)
{
    sycl::buffer<float> x = ramp_buffer(), y{count};
    const sycl::host_accessor reading(x, sycl::read_only);
    assert_ok(weft_eval(context, "y = x + 1",
                        WEFT_ARGS(WEFT_IN("x", in_buffer(x)), WEFT_OUT("y", in_buffer(y)))));
    assert_each(sycl::host_accessor(y), [&](int64_t k) { return reading[k] + 1; });
}

TEST(tensors_in_one_buffer_are_seen_to_overlap)
{
    sycl::buffer<float> x = ramp_buffer();
    assert_ok(weft_eval(context, "y = a + b",
                        WEFT_ARGS(WEFT_IN("a", in_buffer(x, count - 1)),
                                  WEFT_IN("b", in_buffer(x, count - 1, 1)),
                                  WEFT_OUT("y", in_buffer(x, count - 1, count - 1, -1)))));
    assert_each(sycl::host_accessor(x), [](int64_t k) { return k ? 2 * (count - k) - 1 : 0; });
}

TEST(buffers_are_copied_to_and_from_any_memory)
{
    const sycl::buffer<float> first = ramp_buffer(), second{count + 7};
    weft_tensor *usm = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, 1, &count, nullptr));
    std::vector<float> result(count);
    assert_ok(weft_tensor_copy(usm, in_buffer(first)));
    assert_ok(weft_tensor_copy(in_buffer(second, count, 7), usm));
    assert_ok(weft_tensor_copy(in_buffer(first, count - 1), in_buffer(second, count - 1, 8)));
    assert_ok(weft_tensor_copy(
        keep(weft_wrap(context, result.data(), WEFT_F32, 1, &count, nullptr)), in_buffer(first)));
    assert_each(result, [](int64_t k) { return std::min(k + 1, count - 1); });
}

TEST(one_step_takes_many_buffers)
{
    constexpr int pairs = 7;
    std::string program = "s = x0 + x1 + x2 + x3 + x4 + x5 + x6\n", names[pairs][2];
    std::vector<sycl::buffer<float>> outputs;
    std::vector<weft_argument> arguments;
    for (int k = 0; k < pairs; k++) {
        const std::string &x = names[k][0] = "x" + std::to_string(k);
        const std::string &y = names[k][1] = "y" + std::to_string(k);
        program.append(y).append(" = s + ").append(x).append("\n");
        arguments.push_back(WEFT_IN(x.c_str(), in_buffer(ramp_buffer(), 100, k)));
        arguments.push_back(
            WEFT_OUT(y.c_str(), in_buffer(outputs.emplace_back(ramp_buffer()), 100)));
    }
    assert_ok(weft_eval(context, program.c_str(), arguments.data(), arguments.size()));
    for (int k = 0; k < pairs; k++)
        assert_each(sycl::host_accessor(outputs[k]),
                    [=](int64_t at) { return at < 100 ? 8 * at + 21 + k : at; });
}

/* ---- Failures */

TEST(memory_that_kernels_cannot_use_is_refused)
{
    float on_host[4];
    const int64_t four = 4, many = 1 << 28;
    assert_none(weft_wrap_device(context, on_host, WEFT_F32, 1, &four, nullptr), "is not USM");
    float *small = sycl::malloc_device<float>(4, *queue);
    assert_none(weft_wrap_device(context, small, WEFT_F32, 1, &many, nullptr), "allocation ends");
    sycl::free(small, *queue);

    sycl::buffer<float> buffer{count};
    assert_none(weft_sycl_wrap(context, buffer, 4, WEFT_F32, 1, &count, nullptr),
                "from byte 4 of a buffer of 20000");
    assert_none(weft_sycl_wrap(context, buffer, 2, WEFT_F32, 1, &four, nullptr), "not aligned");
    const sycl::buffer<float> part(buffer, sycl::id(1024), sycl::range(4));
    assert_none(weft_sycl_wrap(context, part, 0, WEFT_F32, 1, &four, nullptr), "wrap its parent");
    assert_none(weft_sycl_wrap(context, nullptr, 0, WEFT_F32, 1, &four, nullptr), "is NULL");
}

TEST(a_full_device_is_an_error_that_passes)
{
    const int64_t vast = int64_t{1} << 46;
    assert_null(weft_tensor_new(context, WEFT_DEVICE, WEFT_U8, 1, &vast, nullptr));
    assert_fails(weft_error_status(context), WEFT_ERROR_MEMORY, "70368744177664 bytes");
    keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_U8, 1, &count, nullptr));
}

TEST(a_kernels_failure_shows_at_the_wait)
{
    weft_tensor *x = in_buffer(ramp_buffer()), *y = in_buffer(ramp_buffer());
    const std::vector arguments{WEFT_IN("x", x), WEFT_OUT("y", y)};
    weft_plan *plan = weft_plan_new(context, "y = x[x.astype(int32) + 1]", arguments.data(), 2);
    assert_ok(weft_plan_enqueue(plan, nullptr, arguments.data(), 2));
    assert_fails(weft_context_wait(context, nullptr), WEFT_ERROR_INPUT, "out of");
    assert_ok(weft_context_wait(context, nullptr));
    weft_plan_release(plan);
}

TEST(an_asynchronous_exception_becomes_a_status)
{
    weft_context_release(context);
    context = weft_open(path == WEFT_SYCL_NATIVE ? "sycl:native" : "sycl");
    static_cast<sycl::queue *>(weft_sycl_queue(context))->submit([](sycl::handler &handler) {
        handler.host_task([] { throw std::runtime_error("the task tripped"); });
    });
    assert_fails(weft_context_wait(context, nullptr), WEFT_ERROR_DEVICE, "the task tripped");
    assert_ok(weft_context_wait(context, nullptr));
}

TEST(the_calls_refuse_what_is_not_sycl)
{
    weft_context_release(context);
    context = weft_sycl_open(nullptr, path);
    assert_fails(weft_context_status(context), WEFT_ERROR_INPUT, "the sycl::queue is NULL");
    weft_context_release(context);
    context = weft_open("cpu");
    assert_none(weft_sycl_queue(context), "has no SYCL device");
    assert_none(weft_sycl_wrap(context, ramp_buffer(), 0, WEFT_F32, 1, &count, nullptr),
                "has no SYCL device");
}

#define SYCL_TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)

const CMUnitTest tests[] = {
    SYCL_TEST(the_context_is_on_the_callers_queue_and_path),
    SYCL_TEST(the_manuals_sample_runs),
    SYCL_TEST(queued_runs_keep_their_place_among_the_callers_work),
    SYCL_TEST(shared_and_host_usm_serve_as_device_memory),
    SYCL_TEST(a_context_of_the_callers_own_is_kept_apart),
    SYCL_TEST(a_custom_operation_gets_the_queue_and_either_kind_of_memory),
    SYCL_TEST(buffers_order_the_work_and_write_back),
    SYCL_TEST(a_write_to_part_of_a_buffer_keeps_the_rest),
    SYCL_TEST(an_input_buffer_is_only_read),
    SYCL_TEST(tensors_in_one_buffer_are_seen_to_overlap),
    SYCL_TEST(buffers_are_copied_to_and_from_any_memory),
    SYCL_TEST(one_step_takes_many_buffers),
    SYCL_TEST(memory_that_kernels_cannot_use_is_refused),
    SYCL_TEST(a_full_device_is_an_error_that_passes),
    SYCL_TEST(a_kernels_failure_shows_at_the_wait),
    SYCL_TEST(an_asynchronous_exception_becomes_a_status),
    SYCL_TEST(the_calls_refuse_what_is_not_sycl),
};

} // namespace

int main()
{
    sycl::queue in_order(sycl::property::queue::in_order{}), out_of_order;
    int failures = 0;
    for (weft_sycl_path each_path : {WEFT_SYCL_GENERATED, WEFT_SYCL_NATIVE}) {
        for (sycl::queue *each_queue : {&in_order, &out_of_order}) {
            path = each_path;
            queue = each_queue;
            print_message("%s, %s\n", path == WEFT_SYCL_NATIVE ? "sycl:native" : "sycl",
                          queue->is_in_order() ? "in order" : "out of order");
            failures += cmocka_run_group_tests(tests, nullptr, nullptr);
        }
    }
    return failures != 0;
}
