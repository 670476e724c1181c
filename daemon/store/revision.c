#include "daemon/store/revision.h"

#include "daemon/store/revision_items.h"

revision *revision_retain(revision *held)
{
    atomic_fetch_add(&held->references, 1);
    return held;
}

void revision_release(revision *held)
{
    if (!held || atomic_fetch_sub(&held->references, 1) > 1)
        return;
    retention_let_go(&held->hold);
    ARRAY_EACH (item, held->items)
        asset_release(item->held);
    ARRAY_FREE(held->items);
    ARRAY_FREE(held->trees);
    free(held);
}

uint64_t revision_number(const revision *held)
{
    return held->number;
}

tree_set revision_trees(const revision *held)
{
    return (tree_set){held->trees.items, held->trees.count};
}

const nav_mesh *revision_find_nav(const revision *held, const char *name)
{
    const asset *found = revision_asset(held, ASSET_NAV, name);
    return found ? found->mesh : NULL;
}
