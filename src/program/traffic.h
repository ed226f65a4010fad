/* What a step passes between ranks. */
#ifndef WEFT_PROGRAM_TRAFFIC_H
#define WEFT_PROGRAM_TRAFFIC_H

#include "base/arena.h"
#include "ranks/table.h"

typedef struct weft_message {
    bool is_sent;
    int peer;
    int use; /* the step's buffer that holds it */
    int64_t offset, bytes;
    int64_t staged_at; /* in the host's memory, if it must go through there */
} weft_message;

typedef struct weft_traffic {
    uint64_t topic; /* summed over a program's steps, it is the same on every rank */
    int64_t staging_bytes;

    WEFT_LIST(weft_message) messages; /* HALO, WAIT */
    unsigned directions;              /* HALO, WAIT: a bit for each */

    int64_t records; /* ALL_REDUCE */
    int record_bytes;
    weft_merge *merge;
} weft_traffic;

/* What this rank sends, or else receives. */
static inline int64_t weft_traffic_bytes(const weft_traffic *traffic, bool is_sent)
{
    int64_t bytes = traffic->records * traffic->record_bytes;
    WEFT_EACH (message, traffic->messages)
        bytes += message->is_sent == is_sent ? message->bytes : 0;
    return bytes;
}

static inline int weft_traffic_messages(const weft_traffic *traffic, bool is_sent)
{
    int count = 0;
    WEFT_EACH (message, traffic->messages)
        count += message->is_sent == is_sent;
    return count;
}

#endif
