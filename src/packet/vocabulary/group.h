/* What the work-items of an OpenCL device do together. The emitter defines the PACKET_SHUFFLES
 * macro that suits the device. Every one that takes part must reach the call. */

#if PACKET_OPENCL && IS_INTEGER && !IS_SIGNED && BITS == 32
PACKET_INLINE P P_(swap_word)(P a, int bits)
{
#if defined(PACKET_SHUFFLES_PTX)
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(a) : "r"(bits));
    return a;
#elif defined(PACKET_SHUFFLES_INTEL)
    return intel_sub_group_shuffle_xor(a, bits);
#elif defined(PACKET_SHUFFLES_KHRONOS)
    return sub_group_shuffle_xor(a, bits);
#else
    return a; /* a work-item is its own sub-group */
#endif
}
#endif

#if PACKET_OPENCL
/* `a` in the work-item of this sub-group whose index differs by `bits`. */
PACKET_INLINE P P_(swap)(P a, int bits)
{
    union {
        P value;
        u32 words[2];
    } parts = {.words = {0, 0}};
    parts.value = a;
    parts.words[0] = U32_(swap_word)(parts.words[0], bits);
#if BITS == 64
    parts.words[1] = U32_(swap_word)(parts.words[1], bits);
#endif
    return parts.value;
}
#endif

#if PACKET_OPENCL
/* The same within the whole group, through a word of local memory for each work-item. The size of
 * Khronos's sub-groups is known only to the kernel. */
PACKET_INLINE P P_(relay)(P a, int bits, __local u64 *words)
{
#if defined(PACKET_SHUFFLES_KHRONOS)
    if (bits < get_max_sub_group_size())
        return P_(swap)(a, bits);
#endif
    __local P *values = (__local P *)words;
    values[get_local_id(0)] = a;
    barrier(CLK_LOCAL_MEM_FENCE);
    a = values[get_local_id(0) ^ bits];
    barrier(CLK_LOCAL_MEM_FENCE);
    return a;
}
#endif

#if PACKET_OPENCL && IS_INTEGER && !IS_SIGNED && BITS >= 32
/* Without 64-bit atomics each half is added alone. The sum is whole once the kernel has ended. */
PACKET_INLINE void P_(atomic_add)(volatile __global void *address, P a)
{
    volatile __global u32 *halves = address;
#if BITS == 32
    atomic_add(halves, a);
#elif defined(PACKET_WIDE_ATOMICS)
    atom_add((volatile __global u64 *)halves, a);
#else
    u32 low = atomic_add(halves, (u32)a) + (u32)a;
    atomic_add(halves + 1, (u32)(a >> 32) + (low < (u32)a));
#endif
}
#endif

#if PACKET_OPENCL && IS_SIGNED && BITS >= 32
PACKET_INLINE void P_(atomic_max)(volatile __global void *address, P a)
{
#if BITS == 32
    atomic_max((volatile __global T *)address, a);
#elif defined(PACKET_WIDE_ATOMICS)
    atom_max((volatile __global T *)address, a);
#else
#error "a scatter of 2^31 positions or more needs 64-bit atomics, which this device lacks"
#endif
}
#endif
