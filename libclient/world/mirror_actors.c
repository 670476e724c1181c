#include "libclient/world/mirror.h"

#include "core/base/hash.h"
#include "core/base/text.h"

actor_ref mirror_next_actor(const mirror *copy)
{
    if (copy->first_vacancy == copy->ripe_vacancies)
        return (actor_ref){copy->slots.count, 1};
    uint32_t slot = copy->vacancies.items[copy->first_vacancy];
    return (actor_ref){slot, copy->slots.items[slot].last_generation + 1};
}

void mirror_ripen_vacancies(mirror *copy)
{
    if (copy->first_vacancy > copy->vacancies.count / 2) {
        copy->vacancies.count -= copy->first_vacancy;
        memmove(copy->vacancies.items, copy->vacancies.items + copy->first_vacancy,
                copy->vacancies.count * sizeof *copy->vacancies.items);
        copy->first_vacancy = 0;
    }
    copy->ripe_vacancies = copy->vacancies.count;
}

const char *mirror_actor_name(const mirror *copy, uint32_t slot)
{
    return slot < copy->actor_names.count && copy->actor_names.items[slot] ? copy->actor_names.items[slot] : "";
}

bool mirror_has_actor_named(const mirror *copy, span name)
{
    uint32_t slot = map_get(&copy->slot_by_name_hash, hash_add_span(0, name));
    return slot != MAP_MISSING && text_equal(span_of(mirror_actor_name(copy, slot)), name);
}

static bool reserve_slot(mirror *copy, uint32_t slot)
{
    size_t count = (size_t)slot + 1;
    return ARRAY_RESERVE(copy->slots, count) && ARRAY_RESERVE(copy->briefs.codes, count) &&
           ARRAY_RESERVE(copy->identities, count);
}

static void append_slot(mirror *copy)
{
    copy->briefs.codes.items[copy->briefs.codes.count++] = 0;
    copy->identities.count = ++copy->slots.count;
}

static bool name_actor(mirror *copy, uint32_t slot, span name)
{
    if (!ARRAY_RESERVE(copy->actor_names, (size_t)slot + 1) ||
        !map_reserve(&copy->slot_by_name_hash, (size_t)copy->slot_by_name_hash.count + 1))
        return false;
    while (copy->actor_names.count <= slot)
        copy->actor_names.items[copy->actor_names.count++] = NULL;
    copy->actor_names.items[slot] = strndup(name.bytes, name.size);
    return copy->actor_names.items[slot] && map_put(&copy->slot_by_name_hash, hash_add_span(0, name), slot);
}

bool mirror_add_actor(mirror *copy, actor_ref actor, mirror_actor identity, span name)
{
    if (!reserve_slot(copy, actor.slot) || !id_index_reserve(&copy->slot_by_id, ID_COLUMN(copy->identities.items)) ||
        (name.size && !name_actor(copy, actor.slot, name)))
        return false;
    if (actor.slot == copy->slots.count)
        append_slot(copy);
    else if (copy->first_vacancy < copy->ripe_vacancies && copy->vacancies.items[copy->first_vacancy] == actor.slot)
        copy->first_vacancy++;
    copy->slots.items[actor.slot] = (mirror_slot){.generation = actor.generation};
    copy->identities.items[actor.slot] = identity;
    if (actor.slot < copy->places.count)
        copy->places.items[actor.slot] = (mirror_place){0};
    id_index_put(&copy->slot_by_id, ID_COLUMN(copy->identities.items), actor.slot);
    copy->actors++;
    return true;
}

/* In a refresh, a lower slot may have taken the key already. */
static void forget(map *slots, uint64_t key, uint32_t slot)
{
    if (map_get(slots, key) == slot)
        map_remove(slots, key);
}

static void remove_actor(mirror *copy, uint32_t slot)
{
    mirror_remove_agent(copy, &copy->slots.items[slot]);
    id_index_remove(&copy->slot_by_id, ID_COLUMN(copy->identities.items), slot);
    if (slot < copy->actor_names.count && copy->actor_names.items[slot]) {
        forget(&copy->slot_by_name_hash, hash_add_span(0, span_of(copy->actor_names.items[slot])), slot);
        free(copy->actor_names.items[slot]);
        copy->actor_names.items[slot] = NULL;
    }
    copy->actors--;
}

bool mirror_vacate(mirror *copy, actor_ref actor)
{
    bool is_new = actor.slot == copy->slots.count;
    if (!is_new && !copy->slots.items[actor.slot].generation)
        return true;
    /* A slot that has run out of generations is retired. The daemon takes 31 bits. */
    bool reusable = copy->chooses_slots && actor.generation < INT32_MAX;
    if (!reserve_slot(copy, actor.slot) || (reusable && !ARRAY_PUSH(copy->vacancies, actor.slot)))
        return false;
    if (is_new)
        append_slot(copy);
    else
        remove_actor(copy, actor.slot);
    copy->slots.items[actor.slot] = (mirror_slot){.last_generation = actor.generation};
    return true;
}

void mirror_free_actors(mirror *copy)
{
    ARRAY_EACH (slot, copy->slots)
        mirror_remove_agent(copy, slot);
    ARRAY_EACH (name, copy->actor_names)
        free(*name);
    ARRAY_FREE(copy->slots);
    ARRAY_FREE(copy->briefs.codes);
    ARRAY_FREE(copy->late);
    ARRAY_FREE(copy->identities);
    ARRAY_FREE(copy->actor_names);
    ARRAY_FREE(copy->places);
    ARRAY_FREE(copy->vacancies);
    id_index_free(&copy->slot_by_id);
    map_free(&copy->slot_by_name_hash);
}
