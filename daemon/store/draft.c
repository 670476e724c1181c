#include "daemon/store/draft.h"

revision *draft_create(const revision *base)
{
    revision *draft = calloc(1, sizeof *draft);
    if (!draft)
        return NULL;
    atomic_init(&draft->references, 1);
    draft->undo_to = base ? base->number : 0;
    for (uint32_t i = 0; base && i < base->items.count; i++) {
        if (!draft_put(draft, asset_retain(base->items.items[i].held), (span){0})) {
            revision_release(draft);
            return NULL;
        }
    }
    return draft;
}

static void list_trees_from(revision *draft, uint32_t position)
{
    for (; position < draft->trees.count; position++)
        draft->trees.items[position] = draft->items.items[position].held->tree;
}

bool draft_put(revision *draft, asset *added, span source)
{
    if (!ARRAY_RESERVE(draft->items, draft->items.count + 1) || !ARRAY_RESERVE(draft->trees, draft->trees.count + 1)) {
        asset_release(added);
        return false;
    }
    uint32_t position;
    draft_remove(draft, added->kind, added->name);
    revision_locate(draft, added->kind, added->name, &position);
    revision_item *place = draft->items.items + position;
    memmove(place + 1, place, (draft->items.count++ - position) * sizeof *place);
    *place = (revision_item){added, source};
    draft->trees.count += added->kind == ASSET_TREE;
    list_trees_from(draft, position);
    return true;
}

bool draft_remove(revision *draft, asset_kind kind, const char *name)
{
    uint32_t position;
    if (!revision_locate(draft, kind, name, &position))
        return false;
    revision_item *place = draft->items.items + position;
    asset_release(place->held);
    memmove(place, place + 1, (--draft->items.count - position) * sizeof *place);
    draft->trees.count -= kind == ASSET_TREE;
    list_trees_from(draft, position);
    return true;
}
