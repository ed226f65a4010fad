/* The table that the library calls: listing and opening devices, and turning exceptions into
 * failures. */
#include <cstdio>

#include <unistd.h>

#include <sycl/backend/opencl.hpp>

#include "launch.hpp"

namespace
{

/* ---- The boundary with C */

const pid_t loading_process = getpid();

weft_status fail(weft_failure *failure, weft_status status, const char *action, const char *cause)
{
    if (action)
        std::snprintf(failure->message, sizeof failure->message, "SYCL cannot %s: %s", action,
                      cause);
    else
        std::snprintf(failure->message, sizeof failure->message, "%s", cause);
    failure->code = 0;
    return failure->status = status;
}

template <class Body>
weft_status guard(weft_failure *failure, const char *action, const Body &body) noexcept
try {
    if (getpid() != loading_process)
        return fail(failure, WEFT_ERROR_DEVICE, action, "its threads do not survive a fork");
    body();
    return WEFT_OK;
} catch (const refusal &error) {
    return fail(failure, error.status, nullptr, error.what());
} catch (const sycl::exception &error) {
    weft_status status = error.code() == sycl::errc::memory_allocation ? WEFT_ERROR_MEMORY
                         : error.code() == sycl::errc::build           ? WEFT_ERROR_COMPILER
                                                                       : WEFT_ERROR_DEVICE;
    return fail(failure, status, action, error.what());
} catch (const std::bad_alloc &) {
    return fail(failure, WEFT_ERROR_MEMORY, nullptr, "out of memory");
} catch (const std::exception &error) {
    return fail(failure, WEFT_ERROR_DEVICE, action, error.what());
} catch (...) {
    return fail(failure, WEFT_ERROR_DEVICE, action, "something threw an unknown exception");
}

/* For releasing, whose failure nobody could act on. */
template <class Body> void quietly(const Body &body) noexcept
{
    weft_failure ignored;
    guard(&ignored, "release", body);
}

/* ---- Devices */

bool is_opencl(const sycl::device &device)
{
    return device.get_backend() == sycl::backend::opencl;
}

/* GPUs come first, and within each kind the devices that may take generated kernels. */
std::vector<sycl::device> list_devices()
{
    std::vector<sycl::device> devices = sycl::device::get_devices();
    std::stable_sort(devices.begin(), devices.end(), [](const auto &a, const auto &b) {
        return std::pair(a.is_gpu(), is_opencl(a)) > std::pair(b.is_gpu(), is_opencl(b));
    });
    return devices;
}

const char *backend_name(sycl::backend backend)
{
    switch (backend) {
    case sycl::backend::opencl: return "OpenCL";
    case sycl::backend::ext_oneapi_level_zero: return "Level Zero";
    case sycl::backend::ext_oneapi_cuda: return "CUDA";
    case sycl::backend::ext_oneapi_hip: return "HIP";
    default: return "another back end";
    }
}

weft_sycl_traits traits_of(const sycl::device &device)
{
    namespace info = sycl::info::device;
    weft_sycl_traits traits = {};
    device.get_info<info::name>().copy(traits.name, sizeof traits.name - 1);
    traits.backend = backend_name(device.get_backend());
    traits.compute_units = device.get_info<info::max_compute_units>();
    traits.max_group_size = device.get_info<info::max_work_group_size>();
    traits.memory_bytes = device.get_info<info::global_mem_size>();
    traits.max_allocation_bytes = device.get_info<info::max_mem_alloc_size>();
    traits.is_cpu = device.is_cpu();
    traits.has_doubles = device.has(sycl::aspect::fp64);
    traits.has_usm = device.has(sycl::aspect::usm_device_allocations);
    if (is_opencl(device))
        traits.cl_device = sycl::get_native<sycl::backend::opencl>(device);
    return traits;
}

/* A queue that is given no context has its platform's default one, as the caller's own would. */
weft_sycl_opened open(int number, const void *given)
{
    const std::vector<sycl::device> devices = list_devices();
    const sycl::queue queue =
        given ? *static_cast<const sycl::queue *>(given)
              : weft_sycl_link::make_queue(sycl::queue(devices.at(number)).get_context(),
                                           devices.at(number));
    auto link = std::make_unique<weft_sycl_link>(queue);
    auto place = std::find(devices.begin(), devices.end(), link->device);
    bool is_shared = place != devices.end() && link->context == sycl::queue(*place).get_context();

    weft_sycl_opened opened = {};
    opened.traits = traits_of(link->device);
    opened.number = is_shared ? static_cast<int>(place - devices.begin()) : -1;
    opened.queue = &link->own_queue;
    opened.private_queue = &link->private_queue;
    opened.identity =
        std::hash<sycl::context>()(link->context) ^ std::hash<sycl::device>()(link->device);
    if (is_opencl(link->device)) {
        cl_context context = sycl::get_native<sycl::backend::opencl>(link->context);
        clReleaseContext(context); /* the link holds it */
        opened.cl_context = context;
    }
    opened.link = link.release();
    return opened;
}

/* ---- Callers' buffers */

struct held_buffers {
    std::mutex mutex;
    std::unordered_map<byte_buffer, int> holds;

    /* It is never destroyed, since tensors may be released as the process exits. */
    static held_buffers &all()
    {
        static auto *const instance = new held_buffers;
        return *instance;
    }
};

/* A sub-buffer compares equal to its parent, and does not say where in it it lies. */
void *hold_buffer(const byte_buffer &buffer)
{
    if (buffer.is_sub_buffer())
        throw refusal(WEFT_ERROR_INPUT, "cannot wrap a sub-buffer; wrap its parent at an offset");
    held_buffers &held = held_buffers::all();
    const std::lock_guard lock(held.mutex);
    auto entry = held.holds.try_emplace(buffer, 0).first;
    entry->second++;
    return const_cast<byte_buffer *>(&entry->first);
}

/* The last copy of a buffer waits for its work as it goes, so that happens outside the lock. */
void drop_buffer(const byte_buffer *handle)
{
    const byte_buffer last_copy = *handle;
    held_buffers &held = held_buffers::all();
    const std::lock_guard lock(held.mutex);
    if (!--held.holds.at(last_copy))
        held.holds.erase(last_copy);
}

} // namespace

extern "C" WEFT_API const weft_sycl_plugin weft_sycl_table = {
    .interface = WEFT_SYCL_INTERFACE,
    .count =
        [](int *count, weft_failure *failure) {
            return guard(failure, "list its devices", [&] { *count = list_devices().size(); });
        },
    .examine =
        [](int number, weft_sycl_traits *traits, weft_failure *failure) {
            return guard(failure, "examine the device",
                         [&] { *traits = traits_of(list_devices().at(number)); });
        },
    .open =
        [](int number, const void *queue, weft_sycl_opened *opened, weft_failure *failure) {
            return guard(failure, "start the device", [&] { *opened = open(number, queue); });
        },
    .close = [](weft_sycl_link *link) { quietly([&] { delete link; }); },

    .allocate =
        [](weft_sycl_link *link, size_t bytes, void **memory, weft_failure *failure) {
            return guard(failure, "allocate memory", [&] { *memory = link->allocate(bytes); });
        },
    .free = [](weft_sycl_link *link, void *memory) { quietly([&] { link->free(memory); }); },
    .borrow =
        [](weft_sycl_link *link, void *stream, size_t bytes, void **memory, weft_failure *failure) {
            return guard(failure, "allocate memory",
                         [&] { *memory = link->borrow(link->queue_of(stream), bytes); });
        },
    .give_back =
        [](weft_sycl_link *link, void *stream, void *memory) {
            quietly([&] { link->give_back(link->queue_of(stream), memory); });
        },
    .check =
        [](weft_sycl_link *link, const void *memory, size_t bytes, weft_failure *failure) {
            return guard(failure, "examine an address", [&] { link->check(memory, bytes); });
        },
    .copy =
        [](weft_sycl_link *link, void *stream, weft_sycl_place to, weft_sycl_place from,
           size_t bytes, weft_failure *failure) {
            return guard(failure, "copy a tensor",
                         [&] { link->copy(link->queue_of(stream), to, from, bytes); });
        },
    .wait =
        [](weft_sycl_link *link, void *stream, weft_failure *failure) {
            return guard(failure, "finish the queue's work",
                         [&] { link->queue_of(stream).wait_and_throw(); });
        },
    .fence =
        [](weft_sycl_link *link, void *stream, weft_failure *failure) {
            return guard(failure, "use a queue", [&] {
                sycl::queue &queue = link->queue_of(stream);
                if (!queue.is_in_order())
                    queue.ext_oneapi_submit_barrier();
            });
        },

    .hold_buffer =
        [](const void *given, void **handle, size_t *bytes, weft_failure *failure) {
            return guard(failure, "wrap the buffer", [&] {
                const byte_buffer &buffer = *static_cast<const byte_buffer *>(given);
                *bytes = buffer.byte_size();
                *handle = hold_buffer(buffer);
            });
        },
    .drop_buffer =
        [](void *handle) { quietly([&] { drop_buffer(static_cast<byte_buffer *>(handle)); }); },

    .hold_kernel =
        [](weft_sycl_link *link, void *given, void **kernel, weft_failure *failure) {
            return guard(failure, "load a kernel", [&] {
                *kernel = new sycl::kernel(sycl::make_kernel<sycl::backend::opencl>(
                    static_cast<cl_kernel>(given), link->context));
            });
        },
    .drop_kernel =
        [](void *kernel) { quietly([&] { delete static_cast<sycl::kernel *>(kernel); }); },
    .run_kernel =
        [](weft_sycl_link *link, void *stream, void *kernel, const weft_sycl_launch *launch,
           weft_failure *failure) {
            return guard(failure, "launch a kernel", [&] {
                weft_launch_kernel(*link, link->queue_of(stream),
                                   *static_cast<sycl::kernel *>(kernel), *launch);
            });
        },
    .run_tape =
        [](weft_sycl_link *link, void *stream, const weft_sycl_tape *tape,
           const weft_sycl_launch *launch, weft_failure *failure) {
            return guard(failure, "launch a kernel",
                         [&] { weft_launch_tape(*link, link->queue_of(stream), *tape, *launch); });
        },
};
