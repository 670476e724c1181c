#include "core/base/array.h"

void *array_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = (size_t)*capacity + *capacity / 2 + 8;
    if (wanted < needed || wanted > UINT32_MAX)
        wanted = needed;
    void *moved = wanted <= UINT32_MAX ? reallocarray(items, wanted, item_size) : NULL;
    if (!moved)
        return items;
    *capacity = (uint32_t)wanted;
    return moved;
}
