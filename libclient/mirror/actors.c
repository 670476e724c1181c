#include "libclient/mirror/mirror.h"

#include "core/base/hash.h"
#include "core/base/text.h"

actor_ref mirror_next_actor(const struct mirror *mirror)
{
    if (mirror->first_vacancy == mirror->ripe_vacancies)
        return (actor_ref){mirror->slots.count, 1};
    uint32_t slot = mirror->vacancies.items[mirror->first_vacancy];
    return (actor_ref){slot, mirror->slots.items[slot].last_generation + 1};
}

void mirror_ripen_vacancies(struct mirror *mirror)
{
    if (mirror->first_vacancy > mirror->vacancies.count / 2) {
        mirror->vacancies.count -= mirror->first_vacancy;
        mirror->sent_vacancies -= mirror->first_vacancy;
        memmove(mirror->vacancies.items, mirror->vacancies.items + mirror->first_vacancy,
                mirror->vacancies.count * sizeof *mirror->vacancies.items);
        mirror->first_vacancy = 0;
    }
    mirror->ripe_vacancies = mirror->sent_vacancies;
}

const char *mirror_actor_name(const struct mirror *mirror, uint32_t slot)
{
    return slot < mirror->actor_names.count && mirror->actor_names.items[slot] ? mirror->actor_names.items[slot] : "";
}

bool mirror_has_actor_named(const struct mirror *mirror, span name)
{
    uint32_t slot = map_get(&mirror->slot_by_name_hash, hash_add_span(0, name));
    return slot != MAP_MISSING && text_equal(span_of(mirror_actor_name(mirror, slot)), name);
}

static bool reserve_slot(struct mirror *mirror, uint32_t slot)
{
    size_t count = (size_t)slot + 1;
    return ARRAY_RESERVE(mirror->slots, count) && ARRAY_RESERVE(mirror->layout_cache.codes, count) &&
           ARRAY_RESERVE(mirror->identities, count);
}

static void append_slot(struct mirror *mirror)
{
    mirror->layout_cache.codes.items[mirror->layout_cache.codes.count++] = 0;
    mirror->identities.count = ++mirror->slots.count;
}

static bool name_actor(struct mirror *mirror, uint32_t slot, span name)
{
    if (!ARRAY_RESERVE(mirror->actor_names, (size_t)slot + 1) ||
        !map_reserve(&mirror->slot_by_name_hash, (size_t)mirror->slot_by_name_hash.count + 1))
        return false;
    while (mirror->actor_names.count <= slot)
        mirror->actor_names.items[mirror->actor_names.count++] = NULL;
    mirror->actor_names.items[slot] = strndup(name.bytes, name.size);
    return mirror->actor_names.items[slot] && map_put(&mirror->slot_by_name_hash, hash_add_span(0, name), slot);
}

bool mirror_add_actor(struct mirror *mirror, actor_ref actor, mirror_actor identity, span name)
{
    if (!reserve_slot(mirror, actor.slot) ||
        !id_index_reserve(&mirror->slot_by_id, ID_COLUMN(mirror->identities.items)) ||
        (name.size && !name_actor(mirror, actor.slot, name)))
        return false;
    if (actor.slot == mirror->slots.count)
        append_slot(mirror);
    else if (mirror->first_vacancy < mirror->ripe_vacancies &&
             mirror->vacancies.items[mirror->first_vacancy] == actor.slot)
        mirror->first_vacancy++;
    mirror->slots.items[actor.slot] = (mirror_slot){.generation = actor.generation};
    mirror->identities.items[actor.slot] = identity;
    pose_table_forget(&mirror->poses, actor.slot);
    if (actor.slot < mirror->places.count)
        mirror->places.items[actor.slot] = (mirror_place){0};
    id_index_put(&mirror->slot_by_id, ID_COLUMN(mirror->identities.items), actor.slot);
    mirror->actors++;
    return true;
}

/* In a refresh, a lower slot may have taken the key already. */
static void forget(map *slots, uint64_t key, uint32_t slot)
{
    if (map_get(slots, key) == slot)
        map_remove(slots, key);
}

static void remove_actor(struct mirror *mirror, uint32_t slot)
{
    mirror_remove_agent(mirror, &mirror->slots.items[slot]);
    id_index_remove(&mirror->slot_by_id, ID_COLUMN(mirror->identities.items), slot);
    if (slot < mirror->actor_names.count && mirror->actor_names.items[slot]) {
        forget(&mirror->slot_by_name_hash, hash_add_span(0, span_of(mirror->actor_names.items[slot])), slot);
        free(mirror->actor_names.items[slot]);
        mirror->actor_names.items[slot] = NULL;
    }
    mirror->actors--;
}

bool mirror_vacate(struct mirror *mirror, actor_ref actor)
{
    bool is_new = actor.slot == mirror->slots.count;
    if (!is_new && !mirror->slots.items[actor.slot].generation)
        return true;
    /* A slot that has run out of generations is retired. The daemon takes 31 bits. */
    bool reusable = mirror->chooses_slots && actor.generation < INT32_MAX;
    if (!reserve_slot(mirror, actor.slot) || (reusable && !ARRAY_PUSH(mirror->vacancies, actor.slot)))
        return false;
    if (is_new)
        append_slot(mirror);
    else
        remove_actor(mirror, actor.slot);
    mirror->slots.items[actor.slot] = (mirror_slot){.last_generation = actor.generation};
    return true;
}

void mirror_free_actors(struct mirror *mirror)
{
    ARRAY_EACH (slot, mirror->slots)
        mirror_remove_agent(mirror, slot);
    ARRAY_EACH (name, mirror->actor_names)
        free(*name);
    ARRAY_EACH (kept, mirror->imports)
        free(*kept);
    ARRAY_FREE(mirror->imports);
    ARRAY_FREE(mirror->slots);
    ARRAY_FREE(mirror->layout_cache.codes);
    ARRAY_FREE(mirror->late);
    ARRAY_FREE(mirror->identities);
    ARRAY_FREE(mirror->actor_names);
    ARRAY_FREE(mirror->places);
    ARRAY_FREE(mirror->vacancies);
    id_index_free(&mirror->slot_by_id);
    map_free(&mirror->slot_by_name_hash);
}
