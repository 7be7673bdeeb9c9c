#define _DEFAULT_SOURCE
#include "allocation.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

void *allocate_table(size_t size) {
    if (size < HUGE_PAGE / 2) return calloc(size, 1);
    size_t whole_pages = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *memory = aligned_alloc(HUGE_PAGE, whole_pages);
    if (!memory) return NULL;
    madvise(memory, whole_pages, MADV_HUGEPAGE);
    return memset(memory, 0, size);
}
#else
void *allocate_table(size_t size) { return calloc(size, 1); }
#endif
