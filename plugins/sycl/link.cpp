/* Keeping commands in order on any queue, and pooling USM between them. */
#include "link.hpp"

#include <sstream>

namespace
{

constexpr size_t alignment = 256;

bool is_complete(const sycl::event &event)
{
    return event.get_info<sycl::info::event::command_execution_status>() ==
           sycl::info::event_command_status::complete;
}

template <class... Parts> refusal refuse(weft_status status, const Parts &...parts)
{
    std::ostringstream message;
    (message << ... << parts);
    return {status, message.str()};
}

void rethrow_first(const sycl::exception_list &errors)
{
    if (errors.size())
        std::rethrow_exception(*errors.begin());
}

/* A write keeps the rest of the buffer, since it never asks for no_init. */
template <class Mode>
auto reach(sycl::handler &handler, weft_sycl_place place, size_t bytes, Mode mode)
{
    return sycl::accessor(*static_cast<byte_buffer *>(place.buffer), handler, sycl::range(bytes),
                          sycl::id(place.offset), mode);
}

} // namespace

weft_sycl_link::weft_sycl_link(const sycl::queue &queue)
    : context(queue.get_context()), device(queue.get_device()), own_queue(queue),
      private_queue(make_queue(context, device))
{
}

/* If the device has failed, its memory is left to the context. */
weft_sycl_link::~weft_sycl_link()
try {
    wait_for_all();
    for (const block &idle : pool)
        sycl::free(idle.memory, context);
} catch (...) {
    return;
}

/* ---- Queues */

sycl::queue weft_sycl_link::make_queue(const sycl::context &context, const sycl::device &device)
{
    return {context, device, rethrow_first, sycl::property::queue::in_order()};
}

sycl::queue &weft_sycl_link::queue_of(void *stream) const
{
    sycl::queue &queue = *static_cast<sycl::queue *>(stream);
    if (queue.get_context() != context || queue.get_device() != device)
        throw refuse(WEFT_ERROR_INPUT, "the queue has another SYCL context or device than this "
                                       "Weft context; open one on it with weft_sycl_open()");
    return queue;
}

void weft_sycl_link::submit(sycl::queue &queue, const std::function<void(sycl::handler &)> &command)
{
    const std::lock_guard lock(mutex);
    if (!latest.count(queue))
        for (auto other = latest.begin(); other != latest.end();)
            other = is_complete(other->second) ? latest.erase(other) : std::next(other);
    if (queue.is_in_order()) {
        latest[queue] = queue.submit(command);
        return;
    }
    queue.ext_oneapi_submit_barrier();
    queue.submit(command);
    latest[queue] = queue.ext_oneapi_submit_barrier();
}

void weft_sycl_link::wait_for_all()
{
    std::unique_lock lock(mutex);
    auto pending = latest;
    lock.unlock();
    for (auto &[queue, event] : pending)
        event.wait();
}

/* ---- Memory */

void weft_sycl_link::trim_pool()
{
    const std::lock_guard lock(mutex);
    pool.remove_if([this](const block &each) {
        bool is_unused = each.last_queue && is_complete(each.last_use);
        if (is_unused)
            sycl::free(each.memory, context);
        return is_unused;
    });
}

void *weft_sycl_link::allocate(size_t bytes)
{
    void *memory = sycl::aligned_alloc_device(alignment, bytes, device, context);
    if (!memory) {
        trim_pool();
        memory = sycl::aligned_alloc_device(alignment, bytes, device, context);
    }
    if (!memory)
        throw refuse(WEFT_ERROR_MEMORY, "out of memory on the SYCL device: cannot allocate ", bytes,
                     " bytes, where it allows at most ",
                     device.get_info<sycl::info::device::max_mem_alloc_size>(), " at once");
    return memory;
}

void weft_sycl_link::free(void *memory)
{
    wait_for_all();
    sycl::free(memory, context);
}

/* A miss empties the pool, so that blocks which have proved too small do not pile up. */
void *weft_sycl_link::borrow(const sycl::queue &queue, size_t bytes)
{
    std::unique_lock lock(mutex);
    block *best = nullptr;
    for (block &each : pool)
        if (each.last_queue && each.bytes >= bytes && (!best || each.bytes < best->bytes) &&
            (each.last_queue == queue || is_complete(each.last_use)))
            best = &each;
    if (best) {
        best->last_queue.reset();
        return best->memory;
    }
    lock.unlock();
    trim_pool();
    void *memory = allocate(bytes);
    lock.lock();
    pool.push_back({memory, bytes, {}, {}});
    return memory;
}

void weft_sycl_link::give_back(const sycl::queue &queue, void *memory)
{
    const std::lock_guard lock(mutex);
    for (block &each : pool)
        if (each.memory == memory)
            each = {memory, each.bytes, queue, latest[queue]};
}

void weft_sycl_link::check(const void *memory, size_t bytes) const
{
    sycl::usm::alloc kind = sycl::get_pointer_type(memory, context);
    if (kind == sycl::usm::alloc::unknown)
        throw refuse(WEFT_ERROR_INPUT, memory,
                     " is not USM of this SYCL context; for a host pointer use weft_wrap()");
    if (kind == sycl::usm::alloc::device && sycl::get_pointer_device(memory, context) != device)
        throw refuse(WEFT_ERROR_INPUT, memory, " is memory of another SYCL device");
    if (sycl::get_pointer_type(static_cast<const char *>(memory) + bytes - 1, context) != kind)
        throw refuse(WEFT_ERROR_INPUT, "the tensor spans ", bytes, " bytes from ", memory,
                     ", but its allocation ends before that");
}

void weft_sycl_link::copy(sycl::queue &queue, weft_sycl_place to, weft_sycl_place from,
                          size_t bytes)
{
    submit(queue, [&](sycl::handler &handler) {
        if (to.buffer && from.buffer)
            handler.copy(reach(handler, from, bytes, sycl::read_only),
                         reach(handler, to, bytes, sycl::write_only));
        else if (to.buffer)
            handler.copy(static_cast<const std::byte *>(from.address),
                         reach(handler, to, bytes, sycl::write_only));
        else if (from.buffer)
            handler.copy(reach(handler, from, bytes, sycl::read_only),
                         static_cast<std::byte *>(to.address));
        else
            handler.memcpy(to.address, from.address, bytes);
    });
}
