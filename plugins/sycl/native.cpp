/* Launching a tape: binding its arguments on the device, and starting the machines. */
#include <array>

#include "launch.hpp"
#include "machine.hpp"

namespace weft
{

/* A kernel has a fixed number of accessors: so many that read, and as many that write too. */
constexpr int buffers = 4;

/* Where an argument lies. Only the kernel that holds an accessor may know its address. */
struct binding {
    enum : int64_t { address = -1, scalar = -2 };
    int64_t source; /* one of those, or the number of an accessor: the readers, then the writers */
    uint64_t value; /* the address, the scalar's bytes, or an offset into the accessor */
};

/* Bindings travel as a kernel's arguments, which SYCL copies at once, and of which any device
 * takes 1,024 bytes. */
struct bind_kernel {
    static constexpr int capacity = 48;
    binding *table;
    std::array<binding, capacity> bindings;

    void operator()(sycl::id<1> k) const
    {
        table[k] = bindings[k];
    }
};

template <bool has_doubles> struct tape_kernel {
    const weft_tape *tape;
    binding *table;
    int argument_count;
    char *memory; /* for each machine, its scratch memory and then its arguments' addresses */
    size_t machine_bytes;
    sycl::accessor<std::byte, 1, sycl::access_mode::read> readers[buffers];
    sycl::accessor<std::byte, 1, sycl::access_mode::read_write> writers[buffers];

    void *address_of(binding &bound) const
    {
        if (bound.source == binding::scalar)
            return &bound.value;
        if (bound.source == binding::address)
            return reinterpret_cast<void *>(bound.value);
        const std::byte *first = bound.source < buffers ? &readers[bound.source][0]
                                                        : &writers[bound.source - buffers][0];
        return const_cast<std::byte *>(first) + bound.value;
    }

    void operator()(sycl::nd_item<1> item) const
    {
        char *scratch = memory + item.get_group(0) * machine_bytes;
        void **arguments = reinterpret_cast<void **>(scratch + tape->scratch_bytes);
        for (int k = item.get_local_id(0); k < argument_count; k += item.get_local_range(0))
            arguments[k] = address_of(table[k]);
#ifdef __SYCL_DEVICE_ONLY__ /* the host never runs it, and would take as long to compile it */
        machine<has_doubles>(item.get_group(), tape, scratch, arguments).run();
#endif
    }
};

namespace
{

/* One launch on its way to the queue. */
class launcher
{
  public:
    launcher(weft_sycl_link &link, sycl::queue &queue, const weft_sycl_launch &launch)
        : link(link), queue(queue), launch(launch)
    {
    }

    template <bool has_doubles> void run(const weft_sycl_tape &tape)
    {
        size_t addresses = launch.argument_count * sizeof(void *);
        size_t machine_bytes = tape.scratch_bytes + (addresses + 63) / 64 * 64;
        size_t all_bytes = launch.groups * machine_bytes;
        char *memory = borrow(all_bytes + launch.argument_count * sizeof(binding));
        auto *table = reinterpret_cast<binding *>(memory + all_bytes);
        bind_all(table);
        link.submit(queue, [&](sycl::handler &handler) {
            tape_kernel<has_doubles> kernel = {static_cast<const weft_tape *>(tape.on_device),
                                               table,
                                               launch.argument_count,
                                               memory,
                                               machine_bytes,
                                               {},
                                               {}};
            for (size_t k = 0; k < read.size(); k++)
                kernel.readers[k] = sycl::accessor(*read[k], handler, sycl::read_only);
            for (size_t k = 0; k < written.size(); k++)
                kernel.writers[k] = sycl::accessor(*written[k], handler, sycl::read_write);
            handler.parallel_for(weft_range_of(launch), kernel);
        });
        for (auto [buffer, copy] : copies_to_return)
            link.copy(queue, {nullptr, buffer, 0}, {copy, nullptr, 0}, buffer->byte_size());
    }

  private:
    char *borrow(size_t bytes)
    {
        loans.emplace_back(link.borrow(queue, bytes),
                           [this](void *memory) { link.give_back(queue, memory); });
        return static_cast<char *>(loans.back().get());
    }

    /* A buffer for which no accessor is left goes by way of a copy in USM. */
    binding bind_buffer(byte_buffer *buffer)
    {
        bool is_written = std::any_of(launch.arguments, launch.arguments + launch.argument_count,
                                      [=](const weft_sycl_argument &each) {
                                          return each.place.buffer == buffer && each.is_written;
                                      });
        std::vector<byte_buffer *> &taken = is_written ? written : read;
        if (int64_t number = taken.size(); number < buffers) {
            taken.push_back(buffer);
            return {is_written ? buffers + number : number, 0};
        }
        char *copy = borrow(buffer->byte_size());
        link.copy(queue, {copy, nullptr, 0}, {nullptr, buffer, 0}, buffer->byte_size());
        if (is_written)
            copies_to_return.emplace_back(buffer, copy);
        return {binding::address, reinterpret_cast<uintptr_t>(copy)};
    }

    binding bind(const weft_sycl_argument &argument)
    {
        const weft_sycl_place &place = argument.place;
        if (argument.is_scalar)
            return {binding::scalar, weft_word_of(argument)};
        if (!place.buffer)
            return {binding::address, reinterpret_cast<uintptr_t>(place.address)};
        if (!starts.count(place.buffer))
            starts[place.buffer] = bind_buffer(static_cast<byte_buffer *>(place.buffer));
        const binding &start = starts[place.buffer];
        return {start.source, start.value + place.offset};
    }

    void bind_all(binding *table)
    {
        for (int done = 0; done < launch.argument_count; done += bind_kernel::capacity) {
            size_t count = std::min(launch.argument_count - done, bind_kernel::capacity);
            bind_kernel kernel = {table + done, {}};
            for (size_t k = 0; k < count; k++)
                kernel.bindings[k] = bind(launch.arguments[done + k]);
            link.submit(queue,
                        [&](sycl::handler &handler) { handler.parallel_for(count, kernel); });
        }
    }

    weft_sycl_link &link;
    sycl::queue &queue;
    const weft_sycl_launch &launch;
    std::vector<byte_buffer *> read, written;
    std::unordered_map<void *, binding> starts; /* by buffer */
    std::vector<std::pair<byte_buffer *, char *>> copies_to_return;
    std::vector<std::shared_ptr<void>> loans;
};

} // namespace
} // namespace weft

void weft_launch_tape(weft_sycl_link &link, sycl::queue &queue, const weft_sycl_tape &tape,
                      const weft_sycl_launch &launch)
{
    if (tape.has_doubles)
        weft::launcher(link, queue, launch).run<true>(tape);
    else
        weft::launcher(link, queue, launch).run<false>(tape);
}
