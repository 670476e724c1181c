#include "core/base/dense.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

void *dense_alloc(size_t size)
{
    size_t alignment = size < HUGE_PAGE_BYTES ? LINE_BYTES : HUGE_PAGE_BYTES;
    void *memory = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    if (memory && alignment == HUGE_PAGE_BYTES)
        (void)madvise(memory, size / alignment * alignment, MADV_HUGEPAGE); /* Only a hint. */
    return memory;
}
