/* The two ways to launch: a kernel that OpenCL built, and a tape on the plug-in's own kernels. */
#ifndef WEFT_PLUGINS_SYCL_LAUNCH_HPP
#define WEFT_PLUGINS_SYCL_LAUNCH_HPP

#include <cstring>

#include "link.hpp"

inline sycl::nd_range<1> weft_range_of(const weft_sycl_launch &launch)
{
    return {launch.groups * launch.group_size, launch.group_size};
}

/* A scalar's bytes, or a buffer's offset. */
inline uint64_t weft_word_of(const weft_sycl_argument &argument)
{
    uint64_t word = argument.place.offset;
    if (argument.is_scalar)
        std::memcpy(&word, argument.place.address, sizeof word);
    return word;
}

void weft_launch_kernel(weft_sycl_link &link, sycl::queue &queue, const sycl::kernel &kernel,
                        const weft_sycl_launch &launch);
void weft_launch_tape(weft_sycl_link &link, sycl::queue &queue, const weft_sycl_tape &tape,
                      const weft_sycl_launch &launch);

#endif
