/* Fuzzes cache entries. The input is the changes to a true entry, which must then be refused. */
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"
#include "runtime/disk.h"

static const char identity[] = "a compiler", source[] = "void kernel(void) {}";
static char code[] = "the kernel's code";

static weft_disk disk;
static int file;
static char *entry;
static size_t entry_size;

static void remove_folder(void)
{
    weft_temporary_folder_remove(disk.folder);
}

static void write_true_entry(void)
{
    disk.limit = 1 << 20;
    REQUIRE(weft_temporary_folder_make(disk.folder) && !atexit(remove_folder));
    weft_disk_write(&disk, identity, source, &(weft_blob){.bytes = code, .size = sizeof code});
    char pattern[PATH_MAX];
    glob_t found;
    REQUIRE(weft_path_format(pattern, "%s/*", disk.folder) && !glob(pattern, 0, NULL, &found));
    file = open(found.gl_pathv[0], O_RDWR | O_CLOEXEC);
    globfree(&found);
    entry = weft_file_read(file, &entry_size);
    REQUIRE(entry);
}

/* The file has the input's size, and its bytes are the exclusive or of the input's and the entry's.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!entry)
        write_true_entry();
    uint8_t *changed = malloc(size + 1);
    REQUIRE(changed);
    for (size_t at = 0; at < size; at++)
        changed[at] = data[at] ^ (at < entry_size ? (uint8_t)entry[at] : 0);
    REQUIRE(pwrite(file, changed, size, 0) == (ssize_t)size && !ftruncate(file, (off_t)size));
    bool is_intact = size == entry_size && !memcmp(changed, entry, size);
    free(changed);

    weft_blob blob = {0};
    REQUIRE(weft_disk_read(&disk, identity, source, &blob) == is_intact);
    REQUIRE(!is_intact || (blob.size == sizeof code && !memcmp(blob.bytes, code, sizeof code)));
    free(blob.bytes);
    return 0;
}
