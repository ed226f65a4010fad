/* Launching a kernel that OpenCL built. */
#include "launch.hpp"

namespace
{

/* A write keeps the rest of the buffer, since it never asks for no_init. */
void set_buffer(sycl::handler &handler, int number, const weft_sycl_argument &argument)
{
    byte_buffer &buffer = *static_cast<byte_buffer *>(argument.place.buffer);
    if (!argument.is_written)
        handler.set_arg(number, sycl::accessor(buffer, handler, sycl::read_only));
    else if (!argument.is_read)
        handler.set_arg(number, sycl::accessor(buffer, handler, sycl::write_only));
    else
        handler.set_arg(number, sycl::accessor(buffer, handler, sycl::read_write));
}

void set_arguments(sycl::handler &handler, const weft_sycl_launch &launch)
{
    int number = 0;
    for (int k = 0; k < launch.argument_count; k++) {
        const weft_sycl_argument &argument = launch.arguments[k];
        if (argument.place.buffer)
            set_buffer(handler, number++, argument);
        else if (!argument.is_scalar)
            handler.set_arg(number++, argument.place.address);
        handler.set_arg(number++, weft_word_of(argument));
    }
}

} // namespace

void weft_launch_kernel(weft_sycl_link &link, sycl::queue &queue, const sycl::kernel &kernel,
                        const weft_sycl_launch &launch)
{
    link.submit(queue, [&](sycl::handler &handler) {
        set_arguments(handler, launch);
        handler.parallel_for(weft_range_of(launch), kernel);
    });
}
