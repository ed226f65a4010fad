/* The header of MILC's version 5 gauge files. */
#include "io/bytes.h"
#include "io/gauge.h"

enum { MAGIC = 20103, EXTENTS_AT = 4, ORDER_AT = 84, CHECKSUM_AT = 88, HEADER_SIZE = 96 };

bool weft_milc_recognise(const unsigned char *start, size_t size)
{
    return size >= 4 &&
           (weft_bytes_get(start, 4, true) == MAGIC || weft_bytes_get(start, 4, false) == MAGIC);
}

weft_status weft_milc_read_header(weft_input *input, weft_gauge_header *header)
{
    unsigned char bytes[HEADER_SIZE];
    weft_status status = weft_input_read_at(input, 0, bytes, sizeof bytes);
    if (status)
        return status;
    bool big_endian = weft_bytes_get(bytes, 4, true) == MAGIC;
    if (weft_bytes_get(bytes + ORDER_AT, 4, big_endian) != 0)
        return weft_origin_refuse(&input->origin,
                                  "this MILC file lists its sites in an order of its own, and Weft "
                                  "reads only natural order: save it again with save_serial");
    *header = (weft_gauge_header){.format = WEFT_GAUGE_MILC,
                                  .colours = 3,
                                  .rows = 3,
                                  .real_size = 4,
                                  .big_endian = big_endian,
                                  .data_offset = HEADER_SIZE,
                                  .data_size = input->size - HEADER_SIZE,
                                  .has_checksum = true};
    for (size_t mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        header->extents[mu] = (int32_t)weft_bytes_get(bytes + EXTENTS_AT + 4 * mu, 4, big_endian);
    for (size_t i = 0; i < 2; i++)
        header->checksum.words[i] =
            (uint32_t)weft_bytes_get(bytes + CHECKSUM_AT + 4 * i, 4, big_endian);
    return weft_gauge_check_shape(&input->origin, header);
}
