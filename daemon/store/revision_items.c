#include "daemon/store/revision_items.h"

bool revision_locate(const struct revision *held, asset_kind kind, const char *name, uint32_t *position)
{
    uint32_t low = 0, high = held->items.count;
    while (low < high) {
        *position = low + (high - low) / 2;
        const asset *middle = held->items.items[*position].held;
        int order = middle->kind == kind ? strcmp(middle->name, name) : (int)middle->kind - (int)kind;
        if (order == 0)
            return true;
        if (order < 0)
            low = *position + 1;
        else
            high = *position;
    }
    *position = low;
    return false;
}

const revision_item *revision_find(const struct revision *held, asset_kind kind, const char *name)
{
    uint32_t position;
    return revision_locate(held, kind, name, &position) ? &held->items.items[position] : NULL;
}

const asset *revision_asset(const struct revision *held, asset_kind kind, const char *name)
{
    const revision_item *item = revision_find(held, kind, name);
    return item ? item->held : NULL;
}
