/* All that the core knows of a message-passing library. A component fills this in, and needs
 * nothing of the core in return, so it serves a shared and a static Weft alike. */
#ifndef WEFT_RANKS_TABLE_H
#define WEFT_RANKS_TABLE_H

#include <weft/ranks.h>

/* Changes with anything in this file. */
enum { WEFT_RANKS_EDITION = 1 };

/* Takes one record into another. It is associative and commutative. */
typedef void weft_merge(void *into, const void *from);

/* Elements of a file, slowest axis first. In memory they lie side by side. */
typedef struct weft_file_region {
    int64_t offset; /* of the first, in bytes */
    int element_bytes, rank;
    int64_t counts[WEFT_MAX_RANK], strides[WEFT_MAX_RANK]; /* the strides in bytes */
} weft_file_region;

/* The most that one message or one reduction takes. */
enum { WEFT_MOST_MESSAGE_BYTES = 1 << 30 };

/* Each returns NULL, or the reason for a failure, which lasts until the next call. */
typedef struct weft_ranks_calls {
    /* Makes room for this many messages between two waits. */
    const char *(*reserve)(weft_ranks *ranks, int messages);
    /* Starts a message. Between two ranks, messages meet in the order in which they start. */
    const char *(*post)(weft_ranks *ranks, bool is_sent, int peer, void *data, int bytes);
    const char *(*wait)(weft_ranks *ranks);
    /* Merges each record with every other rank's, in place. With no `merge`, it ors their bits. */
    const char *(*reduce)(weft_ranks *ranks, void *records, int count, int record_bytes,
                          weft_merge *merge);
    /* Collective: reads or writes a region of a file that exists. */
    const char *(*transfer)(weft_ranks *ranks, const char *path, bool is_write,
                            const weft_file_region *region, void *data);
    void (*release)(weft_ranks *ranks);
} weft_ranks_calls;

struct weft_ranks {
    int edition;
    const char *fault;             /* why there are no ranks, or NULL; then this is static */
    const weft_ranks_calls *calls; /* NULL with a fault */
    int rank, count;
    int local_rank, local_count; /* on this machine */
    bool takes_cuda_memory;      /* in messages */
};

#endif
