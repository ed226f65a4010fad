/* A device in one SYCL context: the order of the work on its queues, and its memory. */
#ifndef WEFT_PLUGINS_SYCL_LINK_HPP
#define WEFT_PLUGINS_SYCL_LINK_HPP

#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <unordered_map>

#include <sycl/sycl.hpp>

#include "backend/sycl/plugin.h"

using byte_buffer = sycl::buffer<std::byte>;

/* A failure that is not the device's. */
struct refusal : std::runtime_error {
    refusal(weft_status status, const std::string &message) : runtime_error(message), status(status)
    {
    }
    weft_status status;
};

/* Any thread may call any member. */
struct weft_sycl_link {
    explicit weft_sycl_link(const sycl::queue &queue);
    ~weft_sycl_link();

    /* An in-order queue whose asynchronous errors are thrown by the wait. */
    static sycl::queue make_queue(const sycl::context &context, const sycl::device &device);

    sycl::queue &queue_of(void *stream) const;
    /* The command runs after all that is on the queue, and before all that follows. */
    void submit(sycl::queue &queue, const std::function<void(sycl::handler &)> &command);

    void *allocate(size_t bytes);
    void free(void *memory);
    void *borrow(const sycl::queue &queue, size_t bytes);
    void give_back(const sycl::queue &queue, void *memory);
    void check(const void *memory, size_t bytes) const;
    void copy(sycl::queue &queue, weft_sycl_place to, weft_sycl_place from, size_t bytes);

    const sycl::context context;
    const sycl::device device;
    sycl::queue own_queue, private_queue;

  private:
    /* An idle block is free at once for the queue that used it last, and later for any. */
    struct block {
        void *memory;
        size_t bytes;
        std::optional<sycl::queue> last_queue; /* none while it is borrowed */
        sycl::event last_use;
    };

    void wait_for_all();
    void trim_pool();

    std::mutex mutex;
    std::unordered_map<sycl::queue, sycl::event> latest; /* of the commands on each queue */
    std::list<block> pool;
};

#endif
