/* Weft beside other OpenCL code: on its queue, and in its buffers. */
#include "api/support.h"

#include <CL/cl.h>
#include <pthread.h>
#include <unistd.h>

#include <weft/custom.h>
#include <weft/opencl.h>

enum { COUNT = 1024, BYTES = COUNT * sizeof(float) };

/* The caller's own, with a buffer of 0, 1, 2 and so on. */
static cl_device_id device;
static cl_context theirs;
static cl_command_queue queue;
static cl_mem buffer;
static float numbers[COUNT];

static int adopt(__attribute__((unused)) void **state)
{
    weft_context *own = weft_open("opencl");
    if (weft_context_status(own))
        fail_msg("%s", weft_error(own));
    clGetCommandQueueInfo(weft_opencl_queue(own), CL_QUEUE_DEVICE, sizeof(void *), (void *)&device,
                          NULL);
    weft_context_release(own);
    for (int k = 0; k < COUNT; k++)
        numbers[k] = (float)k;
    queue = clCreateCommandQueue(
        theirs = theirs ?: clCreateContext(NULL, 1, &device, NULL, NULL, NULL), device, 0, NULL);
    buffer = clCreateBuffer(theirs, CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL);
    context = weft_opencl_open(queue);
    return weft_context_status(context);
}

static int let_go(void **state)
{
    close_context(state);
    return clReleaseMemObject(buffer) || clReleaseCommandQueue(queue);
}

static void read_numbers(cl_mem from)
{
    assert_int_equal(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, BYTES, numbers, 0, NULL, NULL),
                     0);
}

static weft_tensor *in_buffer(cl_mem memory, size_t first, int64_t count, int64_t stride)
{
    return weft_opencl_wrap(context, memory, first * sizeof(float), WEFT_F32, SHAPE(count),
                            &stride);
}

/* Doubles every second float of a buffer, after the work that is on the queue. */
static weft_status double_odd_floats(cl_command_queue on, cl_mem memory, int64_t count)
{
    weft_context *weft = weft_opencl_open(on);
    int64_t stride = 2;
    weft_tensor *x = weft_opencl_wrap(weft, memory, sizeof(float), WEFT_F32, 1, &count, &stride);
    weft_status status = weft_eval(weft, "x = 2 * x", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("x", x)));
    weft_tensor_release(x);
    weft_context_release(weft);
    return status;
}

TEST(a_run_works_in_the_callers_buffer)
{
    assert_ok(double_odd_floats(queue, buffer, 3));
    weft_tensor *x = keep(in_buffer(buffer, 9, 3, -1)), *y = keep(in_buffer(buffer, 0, 3, 2));
    assert_ok(weft_eval(context, "y = 10 * x", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("y", y))));
    read_numbers(buffer);
    assert_floats(numbers, 90, 2, 80, 6, 70, 10, 6, 7);
    assert_ptr_equal(weft_opencl_queue(context), queue);
}

TEST(a_sub_buffer_overlaps_its_parent)
{
    cl_buffer_region half = {BYTES / 2, BYTES / 2};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);
    weft_tensor *x = keep(in_buffer(buffer, 512, 512, 1)), *y = keep(in_buffer(part, 0, 512, 1));
    assert_none(in_buffer(part, 1, 3, -1), "reaches 8 bytes back from its offset, which is 4");
    clReleaseMemObject(part);
    assert_ptr_equal(weft_tensor_data(x), weft_tensor_data(y));
    assert_ok(weft_eval(context, "y = x[::-1]", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("y", y))));
    read_numbers(buffer);
    for (int k = 0; k < COUNT; k++)
        assert_int_equal(numbers[k], k < 512 ? k : 1535 - k);
}

static cl_uint references(cl_mem memory)
{
    cl_uint count = 0;
    clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

TEST(a_tensor_holds_its_buffer_until_it_is_released)
{
    cl_uint before = references(buffer);
    weft_tensor *x = in_buffer(buffer, 0, COUNT, 1);
    assert_int_equal(references(buffer), before + 1);
    weft_tensor_release(x);
    assert_null(in_buffer(buffer, 1, COUNT, 1));
    assert_int_equal(references(buffer), before);
}

TEST(the_caller_can_reach_wefts_buffers)
{
    weft_tensor *y = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(COUNT), LIST(-1)));
    assert_ok(weft_tensor_copy(y, VECTOR(numbers)));
    size_t offset = 0;
    read_numbers(weft_opencl_buffer(context, weft_tensor_data(y), &offset));
    assert_int_equal(offset, BYTES - sizeof(float));
    assert_floats(numbers, 1023, 1022, 1021);
}

/* The queue is held up until the runs have been queued, so one that waited would never end. */
static void enqueue_on(cl_command_queue stream)
{
    weft_tensor *x = keep(in_buffer(buffer, 0, COUNT, 1));
    const char *program = "x = roll(x, 1) + a";
    weft_plan *plan =
        make_plan(program, WEFT_ARGS(WEFT_IN("x", x), WEFT_REAL("a", 0), WEFT_OUT("x", x)));
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", x), WEFT_REAL("a", 0), WEFT_OUT("x", x))));
    cl_event gate = clCreateUserEvent(theirs, NULL);
    assert_int_equal(clEnqueueMarkerWithWaitList(stream, 1, &gate, NULL), 0);
    for (int a = 1; a <= 3; a++)
        assert_ok(weft_plan_enqueue(
            plan, stream, WEFT_ARGS(WEFT_IN("x", x), WEFT_REAL("a", a), WEFT_OUT("x", x))));
    weft_plan_release(plan);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_ok(weft_context_wait(context, stream));
    clReleaseEvent(gate);
    clReleaseCommandQueue(stream);
    read_numbers(buffer);
    assert_floats(numbers, 1026, 1027, 1028, 1029, 6, 7);
}

TEST(runs_join_another_queue)
{
    enqueue_on(clCreateCommandQueue(theirs, device, 0, NULL));
}

static cl_command_queue new_loose_queue(void)
{
    cl_command_queue loose =
        clCreateCommandQueue(theirs, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!loose)
        skip_because("the device has no out-of-order queues");
    return loose;
}

TEST(runs_keep_their_order_on_an_out_of_order_queue)
{
    enqueue_on(new_loose_queue());
}

TEST(a_null_stream_is_the_adopted_queue)
{
    weft_tensor *x = keep(in_buffer(buffer, 0, 8, 1)), *y = keep(in_buffer(buffer, 8, 8, 1));
    weft_plan *plan =
        make_plan("y = x[int32(x) + 1]", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("y", y)));
    assert_ok(weft_plan_enqueue(plan, NULL, WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("y", y))));
    weft_plan_release(plan);
    assert_refused(weft_context_wait(context, queue), "index 8 is out of range");
}

static int copy_floats(void *weft, const weft_buffer *in, const weft_buffer *out, void *stream)
{
    size_t from, to;
    cl_mem source = weft_opencl_buffer(weft, in->data, &from);
    cl_mem target = weft_opencl_buffer(weft, out->data, &to);
    return clEnqueueCopyBuffer(stream, source, target, from, to, in->shape[0] * sizeof(float), 0,
                               NULL, NULL);
}

TEST(a_custom_operation_gets_buffers_and_a_queue)
{
    weft_custom_op op = {sizeof op, 1, 1, .data = context, .run = copy_floats};
    assert_ok(weft_custom_register(context, "copied", &op));
    float y[3];
    assert_ok(weft_eval(context, "y = copied(x[5:8])",
                        WEFT_ARGS(WEFT_IN("x", VECTOR(numbers)), WEFT_OUT("y", VECTOR(y)))));
    assert_floats(y, 5, 6, 7);
}

/* The first copy is held back until the second has had time to overtake it. */
static int copy_late(void *gate, const weft_buffer *in, const weft_buffer *out, void *stream)
{
    cl_event *event = gate;
    if (!*event) {
        size_t from, to;
        cl_mem source = weft_opencl_buffer(context, in->data, &from);
        cl_mem target = weft_opencl_buffer(context, out->data, &to);
        *event = clCreateUserEvent(theirs, NULL);
        return clEnqueueCopyBuffer(stream, source, target, from, to, in->shape[0] * sizeof(float),
                                   1, event, NULL);
    }
    int result = copy_floats(context, in, out, stream) ?: clFlush(stream);
    usleep(50000);
    return result ?: clSetUserEventStatus(*event, CL_COMPLETE) ?: clReleaseEvent(*event);
}

TEST(custom_operations_keep_their_order_on_an_out_of_order_queue)
{
    cl_command_queue loose = new_loose_queue();
    weft_context_release(context);
    context = weft_opencl_open(loose);
    clReleaseCommandQueue(loose);
    cl_event gate = NULL;
    weft_custom_op op = {sizeof op, 1, 1, .data = (void *)&gate, .run = copy_late};
    assert_ok(weft_custom_register(context, "late", &op));
    float x[] = {11, 13, 17}, y[3];
    assert_ok(weft_eval(context, "late(late(x))",
                        WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_OUT(NULL, VECTOR(y)))));
    assert_floats(y, 11, 13, 17);
}

typedef struct worker {
    pthread_t thread;
    weft_plan *plan;
    float x[4], y[4];
    weft_tensor *from, *to;
    int mistakes;
} worker;

static void *work(void *data)
{
    worker *w = data;
    for (int turn = 0; turn < 200; turn++) {
        weft_status status = weft_plan_run(
            w->plan, WEFT_ARGS(WEFT_IN("x", w->from), WEFT_INT("n", turn), WEFT_OUT("y", w->to)));
        w->mistakes += status || w->y[0] != w->x[0] + (float)turn;
    }
    return NULL;
}

TEST(threads_share_a_kernel)
{
    worker workers[4] = {0};
    weft_plan *plan = NULL;
    for (worker *w = workers; w < workers + LENGTH(workers); w++) {
        *w = (worker){.x = {1000 * (float)(w - workers)}, .from = VECTOR(w->x), .to = VECTOR(w->y)};
        w->plan = plan =
            plan
                ?: make_plan("y = x + n", WEFT_ARGS(WEFT_IN("x", w->from), WEFT_INT("n", 0),
                                                    WEFT_OUT("y", w->to)));
        assert_int_equal(pthread_create(&w->thread, NULL, work, w), 0);
    }
    int mistakes = 0;
    for (worker *w = workers; w < workers + LENGTH(workers); w++) {
        pthread_join(w->thread, NULL);
        mistakes += w->mistakes;
    }
    weft_plan_release(plan);
    assert_int_equal(mistakes, 0);
}

TEST(contexts_share_tensors_only_within_a_cl_context)
{
    weft_context *first = weft_open("opencl"), *second = weft_open("opencl:0");
    weft_tensor *a = keep(weft_tensor_new(first, WEFT_DEVICE, WEFT_F32, SHAPE(COUNT), NULL));
    weft_tensor *b = keep(weft_tensor_new(second, WEFT_DEVICE, WEFT_F32, SHAPE(COUNT), NULL));
    weft_tensor *x = keep(in_buffer(buffer, 0, COUNT, 1));
    assert_ok(weft_tensor_copy(a, VECTOR(numbers)) || weft_tensor_copy(b, a));
    assert_refused(weft_tensor_copy(x, a), "cannot copy from opencl:0");
    assert_none(in_buffer(weft_opencl_buffer(first, weft_tensor_data(a), NULL), 0, 1, 1),
                "another cl_context");
    weft_plan *plan = make_plan("x = x + 1", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("x", x)));
    assert_refused(weft_plan_enqueue(plan, weft_opencl_queue(first),
                                     WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("x", x))),
                   "the queue belongs to another cl_context");
    weft_plan_release(plan);
    weft_context_release(first);
    weft_context_release(second);
}

TEST(wrong_memory_is_refused)
{
    assert_none(in_buffer(NULL, 0, 1, 1), "the cl_mem is NULL");
    assert_none(in_buffer(buffer, 1, COUNT, 1), "spans 4096 bytes from byte 4 of a buffer of 4096");
    assert_none(in_buffer(buffer, SIZE_MAX / 4, 2, 1), "of a buffer of 4096");
    assert_none(weft_opencl_wrap(context, buffer, 2, WEFT_F32, 0, NULL, NULL), "multiple of 4");
    assert_none(weft_wrap_device(context, buffer, WEFT_F32, 0, NULL, NULL), "weft_opencl_wrap()");
    assert_none(weft_opencl_buffer(context, numbers, NULL), "is not device memory");
}

TEST(a_wrong_queue_or_context_is_refused)
{
    weft_context_release(context);
    context = weft_opencl_open(NULL);
    assert_refused(weft_context_status(context), "the cl_command_queue is NULL");
    weft_context_release(context);
    context = weft_open("cpu");
    assert_none(weft_opencl_queue(context), "no OpenCL device");
    assert_none(in_buffer(buffer, 0, 1, 1), "no OpenCL device");
    assert_null(weft_opencl_queue(NULL));
}

#define SHARING_TEST(name) cmocka_unit_test_setup_teardown(name, adopt, let_go)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHARING_TEST(a_run_works_in_the_callers_buffer),
        SHARING_TEST(a_sub_buffer_overlaps_its_parent),
        SHARING_TEST(a_tensor_holds_its_buffer_until_it_is_released),
        SHARING_TEST(the_caller_can_reach_wefts_buffers),
        SHARING_TEST(runs_join_another_queue),
        SHARING_TEST(runs_keep_their_order_on_an_out_of_order_queue),
        SHARING_TEST(a_null_stream_is_the_adopted_queue),
        SHARING_TEST(a_custom_operation_gets_buffers_and_a_queue),
        SHARING_TEST(custom_operations_keep_their_order_on_an_out_of_order_queue),
        SHARING_TEST(threads_share_a_kernel),
        SHARING_TEST(contexts_share_tensors_only_within_a_cl_context),
        SHARING_TEST(wrong_memory_is_refused),
        SHARING_TEST(a_wrong_queue_or_context_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
