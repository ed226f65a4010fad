/* Numbers and tensors as the bytes that a file holds. */
#ifndef WEFT_IO_BYTES_H
#define WEFT_IO_BYTES_H

#include <weft/weft.h>

#define WEFT_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* An unsigned number of up to 8 bytes, at any alignment. */
static inline uint64_t weft_bytes_get(const unsigned char *from, int size, bool big_endian)
{
    uint64_t value = 0;
    __builtin_memcpy(&value, from, (size_t)size);
    if (big_endian != WEFT_HOST_IS_BIG_ENDIAN)
        value = __builtin_bswap64(value);
    return big_endian ? value >> (64 - 8 * size) : value;
}

static inline void weft_bytes_put(unsigned char *to, int size, bool big_endian, uint64_t value)
{
    if (big_endian)
        value <<= 64 - 8 * size;
    if (big_endian != WEFT_HOST_IS_BIG_ENDIAN)
        value = __builtin_bswap64(value);
    __builtin_memcpy(to, &value, (size_t)size);
}

/* Reverses each `unit` bytes of `size`. */
void weft_bytes_swap(unsigned char *bytes, size_t size, size_t unit);

/* A tensor's elements, side by side in host memory. */
typedef struct weft_packed {
    const void *data;
    size_t size;
    bool fortran_order;
    weft_tensor *copy; /* NULL where the tensor's own memory serves; the caller releases it */
} weft_packed;

weft_status weft_bytes_pack(weft_context *context, const weft_tensor *tensor, bool allow_fortran,
                            weft_packed *packed);

#endif
