#define _DEFAULT_SOURCE
#include "allocation.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

void *allocate_table(size_t size) {
    if (size < HUGE_PAGE) return calloc(size, 1);
    void *memory;
    if (posix_memalign(&memory, HUGE_PAGE, size)) return NULL;
    madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    return memset(memory, 0, size);
}
#else
void *allocate_table(size_t size) { return calloc(size, 1); }
#endif
