#include "core/run/state/loose_cooldowns.h"

#include "core/base/hash.h"

uint32_t loose_name_hash(const char *name)
{
    return (uint32_t)hash_add_span(0, span_of(name));
}

loose_owner *loose_find_owner(const loose_cooldowns *loose, uint64_t actor_id)
{
    uint32_t index = map_get(&loose->by_id, actor_id);
    return index == MAP_MISSING ? NULL : &loose->owners.items[index];
}

void loose_prune(loose_cooldowns *loose, loose_owner *owner)
{
    uint32_t kept = 0;
    ARRAY_EACH (each, owner->tags)
        if (each->end)
            owner->tags.items[kept++] = *each;
    loose->changed |= kept != owner->tags.count;
    owner->tags.count = kept;
    if (kept)
        return;
    free(owner->name);
    ARRAY_FREE(owner->tags);
    map_remove(&loose->by_id, owner->actor_id);
    *owner = loose->owners.items[--loose->owners.count];
    if (owner != loose->owners.items + loose->owners.count)
        map_put(&loose->by_id, owner->actor_id, (uint32_t)(owner - loose->owners.items));
}

cooldown_end *loose_find_or_add(loose_cooldowns *loose, uint64_t actor_id, const char *actor_name, name_id tag)
{
    loose_owner *owner = loose_find_owner(loose, actor_id);
    if (!owner) {
        if (!ARRAY_RESERVE(loose->owners, (size_t)loose->owners.count + 1) ||
            !map_put(&loose->by_id, actor_id, loose->owners.count))
            return NULL;
        owner = &loose->owners.items[loose->owners.count++];
        *owner = (loose_owner){.actor_id = actor_id};
        loose->new_owners++;
    }
    if (*actor_name && (!owner->name || strcmp(owner->name, actor_name) != 0)) {
        char *name = strdup(actor_name);
        if (!name)
            return NULL;
        free(owner->name);
        owner->name = name;
        owner->name_hash = loose_name_hash(name);
    }
    loose->changed = true;
    ARRAY_EACH (each, owner->tags)
        if (each->tag == tag)
            return &each->end;
    return ARRAY_PUSH(owner->tags, (loose_tag){tag, 0}) ? &owner->tags.items[owner->tags.count - 1].end : NULL;
}

void loose_free(loose_cooldowns *loose)
{
    ARRAY_EACH (owner, loose->owners) {
        free(owner->name);
        ARRAY_FREE(owner->tags);
    }
    ARRAY_FREE(loose->owners);
    map_free(&loose->by_id);
}
