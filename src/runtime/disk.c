/* Cache entries as files: their format, their folder, and its limit. */
#include "runtime/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/map.h"
#include "runtime/process.h"

enum { DEFAULT_MEGABYTES = 256, HASH_DIGITS = 16, NAME_SIZE = 64 };

/* An entry is this header, the identity, the source and the code. */
typedef struct header {
    char format[8];
    uint64_t checksum; /* of all that follows it */
    uint64_t identity_size, source_size, code_size;
    weft_usage usage;
    int32_t unused;
} header;

static const char format[8] = "weft-k1\n";

void weft_disk_start(weft_disk *disk)
{
    const char *chosen = weft_setting("WEFT_CACHE_DIR"), *caches = weft_setting("XDG_CACHE_HOME");
    const char *home = weft_setting("HOME");
    bool is_named;
    if (chosen)
        is_named = weft_path_format(disk->folder, "%s", chosen);
    else if (caches && *caches == '/')
        is_named = weft_path_format(disk->folder, "%s/weft", caches);
    else
        is_named = home && weft_path_format(disk->folder, "%s/.cache/weft", home);
    if (!is_named)
        disk->folder[0] = '\0';
    disk->limit = weft_setting_number("WEFT_CACHE_MB", DEFAULT_MEGABYTES) * 1000000;
}

/* ---- The folder */

static bool is_private(int file)
{
    struct stat facts;
    return !fstat(file, &facts) && facts.st_uid == geteuid() &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

/* Gives -1 and sets errno on failure: to EPERM if another user could write there. */
static int open_folder(const weft_disk *disk)
{
    int folder = open(disk->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || is_private(folder))
        return folder;
    close(folder);
    errno = EPERM;
    return -1;
}

static void make_folder(const weft_disk *disk)
{
    char path[PATH_MAX];
    memcpy(path, disk->folder, sizeof path);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

typedef struct listed {
    char name[NAME_SIZE];
    int64_t size;
    struct timespec used;
} listed;

/* The folder's entries, with the drafts of entries that are being written or were abandoned. */
typedef struct listing {
    weft_arena arena;
    DIR *folder;
    WEFT_LIST(listed) files;
    int64_t bytes;
} listing;

static bool is_entry_name(const char *name)
{
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS || strlen(name) >= NAME_SIZE)
        return false;
    return !strcmp(name + HASH_DIGITS, ".kernel") || !strncmp(name + HASH_DIGITS, ".draft-", 7);
}

static void gather(void *data)
{
    listing *list = data;
    for (const struct dirent *file; (file = readdir(list->folder));) {
        struct stat facts;
        if (!is_entry_name(file->d_name) ||
            fstatat(dirfd(list->folder), file->d_name, &facts, AT_SYMLINK_NOFOLLOW))
            continue;
        listed found = {.size = facts.st_size, .used = facts.st_mtim};
        memcpy(found.name, file->d_name, strlen(file->d_name));
        WEFT_PUSH(&list->arena, list->files, found);
        list->bytes += facts.st_size;
    }
}

/* Returns 0 or an errno. The listing needs closing either way. */
static int open_listing(const weft_disk *disk, listing *list)
{
    *list = (listing){0};
    int folder = open_folder(disk);
    if (folder < 0)
        return errno;
    list->folder = fdopendir(folder);
    if (!list->folder) {
        close(folder);
        return ENOMEM;
    }
    weft_failure failure;
    return weft_try(&list->arena, &failure, gather, list) ? ENOMEM : 0;
}

static void close_listing(listing *list)
{
    if (list->folder)
        closedir(list->folder);
    weft_arena_release(&list->arena);
}

bool weft_disk_is_empty(const weft_disk *disk)
{
    DIR *folder = opendir(disk->folder);
    if (!folder)
        return true;
    const struct dirent *file = readdir(folder);
    while (file && !is_entry_name(file->d_name))
        file = readdir(folder);
    closedir(folder);
    return !file;
}

static int oldest_first(const void *left, const void *right)
{
    const struct timespec *a = &((const listed *)left)->used, *b = &((const listed *)right)->used;
    if (a->tv_sec != b->tv_sec)
        return a->tv_sec < b->tv_sec ? -1 : 1;
    return (a->tv_nsec > b->tv_nsec) - (a->tv_nsec < b->tv_nsec);
}

/* Removes the entries used longest ago, until at most `bytes` are left. Returns 0 or an errno. */
static int shrink(const weft_disk *disk, int64_t bytes)
{
    listing list;
    int cause = open_listing(disk, &list);
    if (list.files.count)
        qsort(list.files.items, (size_t)list.files.count, sizeof(listed), oldest_first);
    WEFT_EACH (file, list.files) {
        if (list.bytes <= bytes)
            break;
        if (!unlinkat(dirfd(list.folder), file->name, 0) || errno == ENOENT)
            list.bytes -= file->size;
        else
            cause = errno;
    }
    close_listing(&list);
    return cause;
}

static const char *explain(int cause)
{
    return cause == EPERM ? "another user owns the folder or can write to it" : strerror(cause);
}

void weft_disk_describe(weft_text *text, const weft_disk *disk)
{
    if (!disk->folder[0]) {
        weft_text_add(text, "folder:  none; set WEFT_CACHE_DIR to keep compiled kernels\n");
        return;
    }
    listing list;
    int cause = open_listing(disk, &list), count = list.files.count;
    int64_t bytes = list.bytes;
    close_listing(&list);
    weft_text_print(text, "folder:  %s\nentries: %d\nsize:    %.1f MB of at most %.0f MB\n",
                    disk->folder, count, (double)bytes / 1e6, (double)disk->limit / 1e6);
    if (cause && cause != ENOENT)
        weft_text_print(text, "not in use: %s\n", explain(cause));
    else if (!cause && access(disk->folder, W_OK))
        weft_text_print(text, "new kernels are not kept: %s\n", strerror(errno));
}

weft_status weft_disk_clear(const weft_disk *disk, weft_failure *failure)
{
    int cause = shrink(disk, -1);
    if (!cause || cause == ENOENT)
        return WEFT_OK;
    return weft_fail(failure, WEFT_ERROR_SYSTEM, "cannot clear the kernel cache in %s: %s",
                     disk->folder, explain(cause));
}

/* ---- Entries */

uint64_t weft_source_hash(const char *source)
{
    const char *line = strstr(source, WEFT_KERNEL_FOLLOWS);
    const char *kernel = line ? line + strlen(WEFT_KERNEL_FOLLOWS) : source;
    return weft_hash(kernel, strlen(kernel));
}

static uint64_t name_entry(char name[NAME_SIZE], const char *identity, uint64_t source_hash)
{
    uint64_t hash = 3 * weft_hash(identity, strlen(identity)) + source_hash;
    snprintf(name, NAME_SIZE, "%016" PRIx64 ".kernel", hash);
    return hash;
}

static uint64_t checksum_of(const char *entry, size_t size)
{
    size_t skipped = offsetof(header, identity_size);
    return weft_hash(entry + skipped, size - skipped);
}

/* If the entry is whole and has this key, moves its code to the front and makes that the blob. */
static bool unpack(char *entry, size_t size, const char *identity, const char *source,
                   weft_blob *blob)
{
    header head;
    size_t identity_size = strlen(identity), source_size = strlen(source);
    size_t code_at = sizeof head + identity_size + source_size;
    if (size <= code_at)
        return false;
    memcpy(&head, entry, sizeof head);
    if (memcmp(head.format, format, sizeof format) != 0 || head.identity_size != identity_size ||
        head.source_size != source_size || head.code_size != size - code_at ||
        head.checksum != checksum_of(entry, size) ||
        memcmp(entry + sizeof head, identity, identity_size) != 0 ||
        memcmp(entry + sizeof head + identity_size, source, source_size) != 0)
        return false;
    *blob =
        (weft_blob){memmove(entry, entry + code_at, head.code_size), head.code_size, head.usage};
    return true;
}

static char *pack(const char *identity, const char *source, const weft_blob *blob, size_t *size)
{
    header head = {.identity_size = strlen(identity),
                   .source_size = strlen(source),
                   .code_size = blob->size,
                   .usage = blob->usage};
    memcpy(head.format, format, sizeof format);
    *size = sizeof head + head.identity_size + head.source_size + head.code_size;
    char *entry = malloc(*size);
    if (!entry)
        return NULL;
    char *at = mempcpy(entry, &head, sizeof head);
    at = mempcpy(at, identity, head.identity_size);
    at = mempcpy(at, source, head.source_size);
    memcpy(at, blob->bytes, blob->size);
    head.checksum = checksum_of(entry, *size);
    return memcpy(entry, &head, sizeof head);
}

bool weft_disk_may_have(const weft_disk *disk, const char *identity, uint64_t source_hash)
{
    char name[NAME_SIZE], path[PATH_MAX];
    name_entry(name, identity, source_hash);
    return weft_path_format(path, "%s/%s", disk->folder, name) && !access(path, F_OK);
}

bool weft_disk_read(const weft_disk *disk, const char *identity, const char *source,
                    weft_blob *blob)
{
    char name[NAME_SIZE];
    name_entry(name, identity, weft_source_hash(source));
    int folder = open_folder(disk);
    if (folder < 0)
        return false;
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (file < 0)
        return false;
    size_t size;
    char *entry = is_private(file) ? weft_file_read(file, &size) : NULL;
    bool is_found = entry && unpack(entry, size, identity, source, blob);
    if (is_found)
        futimens(file, NULL); /* its time of last use */
    else
        free(entry);
    close(file);
    return is_found;
}

/* Writes a draft and renames it, so that a reader sees all of an entry or none. */
static void publish(int folder, const char *name, const char *entry, size_t size)
{
    uint64_t unique;
    if (getrandom(&unique, sizeof unique, GRND_NONBLOCK) < 0)
        unique = (uint64_t)gettid();
    char draft[NAME_SIZE];
    snprintf(draft, sizeof draft, "%.*s.draft-%" PRIx64, HASH_DIGITS, name, unique);
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    bool is_written = weft_file_write(file, entry, size);
    if (close(file) || !is_written || renameat(folder, draft, folder, name))
        unlinkat(folder, draft, 0);
}

void weft_disk_write(const weft_disk *disk, const char *identity, const char *source,
                     const weft_blob *blob)
{
    if (!disk->folder[0] || !disk->limit)
        return;
    make_folder(disk);
    int folder = open_folder(disk);
    if (folder < 0)
        return;
    char name[NAME_SIZE];
    uint64_t hash = name_entry(name, identity, weft_source_hash(source));
    size_t size;
    char *entry = pack(identity, source, blob, &size);
    if (entry)
        publish(folder, name, entry, size);
    free(entry);
    close(folder);

    /* Listing a full folder costs more than a compilation. So the hash picks about one write in
     * each hundredth of the limit, and that one makes room for a tenth. */
    uint64_t writes_between = (uint64_t)weft_greatest(disk->limit / 100 / (int64_t)size, 1);
    if ((hash >> 8) % writes_between == 0)
        shrink(disk, disk->limit - disk->limit / 10);
}
