/* Allocating aligned host memory. */
#include "runtime/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "program/program.h"

enum { HUGE_PAGE = 2 << 20, LARGE = 2 * HUGE_PAGE };

static size_t whole_pages(size_t bytes)
{
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

/* Maps one huge page too many, and trims both ends to reach a boundary. */
static void *map_huge_pages(size_t bytes)
{
    char *mapped =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)mapped % HUGE_PAGE;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + bytes, HUGE_PAGE - before);
    madvise(mapped + before, bytes, MADV_HUGEPAGE);
    return mapped + before;
}

weft_status weft_host_allocate(size_t bytes, void **memory, weft_failure *failure)
{
    if (bytes >= LARGE)
        *memory = map_huge_pages(whole_pages(bytes));
    else if (posix_memalign(memory, WEFT_BUFFER_ALIGNMENT, bytes))
        *memory = NULL;
    if (*memory)
        return WEFT_OK;
    return weft_fail(failure, WEFT_ERROR_MEMORY, "out of host memory: cannot allocate %zu bytes",
                     bytes);
}

void weft_host_free(void *memory, size_t bytes)
{
    if (memory && bytes >= LARGE)
        munmap(memory, whole_pages(bytes));
    else
        free(memory);
}
