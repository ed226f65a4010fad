/* The kernel cache on disk, which any number of processes may share.
 *
 * It only saves time: an entry that is missing, damaged or cannot be written costs a compilation,
 * and is never an error. */
#ifndef WEFT_RUNTIME_DISK_H
#define WEFT_RUNTIME_DISK_H

#include "runtime/device.h"
#include "runtime/file.h"

typedef struct weft_disk {
    char folder[PATH_MAX]; /* empty if the environment names none */
    int64_t limit;         /* in bytes */
} weft_disk;

/* Takes the folder and the limit from the environment, and touches nothing. */
void weft_disk_start(weft_disk *disk);

bool weft_disk_is_empty(const weft_disk *disk);

/* That of the text after WEFT_KERNEL_FOLLOWS, or of all where there is no such line. */
uint64_t weft_source_hash(const char *source);
bool weft_disk_may_have(const weft_disk *disk, const char *identity, uint64_t source_hash);

/* An entry's key is a compiler's identity and a source. */
bool weft_disk_read(const weft_disk *disk, const char *identity, const char *source,
                    weft_blob *blob);
void weft_disk_write(const weft_disk *disk, const char *identity, const char *source,
                     const weft_blob *blob);

void weft_disk_describe(weft_text *text, const weft_disk *disk);
/* Removes the entries, and no other file. */
weft_status weft_disk_clear(const weft_disk *disk, weft_failure *failure);

#endif
