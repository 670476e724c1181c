#include "core/run/state/actors.h"

#include "core/base/bits.h"
#include "core/base/dense.h"
#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <inttypes.h>

static const vec3 nowhere = {NAN, NAN, NAN};

bool actors_fail_stale(actor_ref actor, error *err)
{
    return FAIL(err, ERROR_STALE, "there is no actor in slot %u with generation %u", actor.slot, actor.generation);
}

const char *actors_name(const actor_table *actors, uint32_t slot)
{
    const actor_extra *extra = actors_extra(actors, slot);
    return extra && extra->name ? extra->name : "";
}

void actors_describe(const actor_table *actors, uint32_t slot, buffer *out)
{
    if (*actors_name(actors, slot))
        buffer_printf(out, "%s", actors_name(actors, slot));
    else
        buffer_printf(out, "actor %" PRIu64, actors->bodies[slot].id);
}

actor_ref actors_last_in_slot(const actor_table *actors, uint32_t slot)
{
    return slot < actors->slots ? (actor_ref){slot, actors->rows[slot].generation & ~GENERATION_EMPTY} : (actor_ref){0};
}

static actor_ref last_named(const actor_table *actors, span name)
{
    uint32_t slot = map_get(&actors->by_name, hash_add_span(0, name));
    return slot != MAP_MISSING && text_equal(span_of(actors_name(actors, slot)), name)
               ? actors_last_in_slot(actors, slot)
               : (actor_ref){0};
}

actor_ref actors_find_named(const actor_table *actors, span name)
{
    actor_ref actor = last_named(actors, name);
    return actor_is_live(actors, actor) ? actor : (actor_ref){0};
}

actor_ref actors_resolve(const actor_table *actors, uint32_t slot, span name)
{
    const char *own = actors_name(actors, slot), *slash = strrchr(own, '/');
    size_t group = slash ? (size_t)(slash - own) + 1 : 0;
    char whole[LIMIT_NAME_BYTES];
    if (group && group + name.size <= sizeof whole) {
        memcpy(whole, own, group);
        memcpy(whole + group, name.bytes, name.size);
        actor_ref in_group = last_named(actors, (span){whole, group + name.size});
        if (in_group.generation)
            return in_group;
    }
    return last_named(actors, name);
}

bool actors_descends(const actor_table *actors, name_id class_name, name_id ancestor)
{
    while (class_name && class_name != MAP_MISSING && class_name != ancestor)
        class_name = map_get(&actors->class_parents, class_name);
    return class_name == ancestor;
}

static void *resized(void *column, size_t count, size_t size, bool *failed)
{
    void *moved = reallocarray(column, count, size);
    *failed |= !moved;
    return moved ? moved : column;
}

static void *moved_column(char **to, const void *from, size_t size, uint32_t slots, uint32_t capacity)
{
    void *column = *to;
    if (slots)
        memcpy(column, from, size * slots);
    *to += size * capacity;
    return column;
}

/* What every tick reads lies in one block, which starts with the columns that are read at random. */
static bool resize_busy_columns(actor_table *actors, uint32_t capacity)
{
    char *next = dense_alloc((1 + sizeof(actor_row) + 2 * sizeof(vec2)) * capacity);
    if (!next)
        return false;
    void *old = actors->short_generations;
    actors->short_generations = moved_column(&next, actors->short_generations, 1, actors->slots, capacity);
    actors->positions.horizontal =
        moved_column(&next, actors->positions.horizontal, sizeof(vec2), actors->slots, capacity);
    actors->rows = moved_column(&next, actors->rows, sizeof(actor_row), actors->slots, capacity);
    actors->forwards.horizontal =
        moved_column(&next, actors->forwards.horizontal, sizeof(vec2), actors->slots, capacity);
    free(old);
    return true;
}

static bool make_room(actor_table *actors)
{
    if (actors->slots < actors->capacity)
        return true;
    uint32_t capacity = actors->capacity ? actors->capacity * 2 : 64;
    bool failed = false;
    actors->positions.heights = resized(actors->positions.heights, capacity, sizeof(float), &failed);
    actors->forwards.heights = resized(actors->forwards.heights, capacity, sizeof(float), &failed);
    failed |= !resize_busy_columns(actors, capacity);
    actors->bodies = resized(actors->bodies, capacity, sizeof *actors->bodies, &failed);
    actors->empty = resized(actors->empty, capacity / 64, sizeof *actors->empty, &failed);
    actors->page_changes = resized(actors->page_changes, capacity / ACTORS_PER_PAGE + 1, 1, &failed);
    if (!failed)
        actors->capacity = capacity;
    return !failed;
}

static void set_generation(actor_table *actors, uint32_t slot, uint32_t generation)
{
    actors->rows[slot].generation = generation;
    actors->short_generations[slot] = generation < GENERATION_NOT_SHORT ? (uint8_t)generation : GENERATION_NOT_SHORT;
}

static void free_extra(actor_extra *extra)
{
    if (!extra)
        return;
    free(extra->name);
    ARRAY_FREE(extra->tags);
    ARRAY_FREE(extra->patrol);
    free(extra);
}

static bool reach_extra(actor_table *actors, uint32_t slot)
{
    if (!ARRAY_RESERVE(actors->extras, (size_t)slot + 1))
        return false;
    while (actors->extras.count <= slot)
        actors->extras.items[actors->extras.count++] = NULL;
    return true;
}

static bool make_extra(span name, name_id class_name, actor_extra **extra)
{
    *extra = NULL;
    if (!name.size && !class_name)
        return true;
    *extra = calloc(1, sizeof **extra);
    char *copy = calloc(1, name.size + 1);
    if (!*extra || !copy) {
        free(*extra);
        free(copy);
        return false;
    }
    **extra = (actor_extra){.name = name.size ? memcpy(copy, name.bytes, name.size) : copy, .class_name = class_name};
    return true;
}

/* Leaves the slot, which is empty or one past the last, still empty but ready to be filled without failure. */
static bool prepare_slot(actor_table *actors, uint32_t most_actors, actor_ref actor, span name, name_id class_name,
                         error *err)
{
    uint32_t slot = actor.slot;
    /* Twice the limit, since slots that were freed in this tick cannot be reused yet. */
    if (slot / 2 >= most_actors)
        return FAIL(err, ERROR_LIMIT, "slot %u is beyond the limit of %u actors", slot, most_actors);
    if (name.size && !text_check_name(name, "the actor's name", err))
        return false;
    actor_extra *extra;
    if (!make_room(actors) || !id_index_reserve(&actors->by_id, ID_COLUMN(actors->bodies)) ||
        (name.size && !map_reserve(&actors->by_name, (size_t)actors->by_name.count + 1)) ||
        ((name.size || class_name) && !reach_extra(actors, slot)) || !make_extra(name, class_name, &extra))
        return FAIL_MEMORY(err);
    if (slot == actors->slots) {
        if (slot % 64 == 0)
            actors->empty[slot / 64] = 0;
        if (slot % ACTORS_PER_PAGE == 0)
            actors->page_changes[slot / ACTORS_PER_PAGE] = 0;
        actors->slots++;
    } else if (actors_extra(actors, slot)) {
        uint64_t old_name = hash_add_span(0, span_of(actors_name(actors, slot)));
        if (map_get(&actors->by_name, old_name) == slot)
            map_remove(&actors->by_name, old_name);
        free_extra(actors_extra(actors, slot));
    }
    actors->rows[slot].address = NO_AGENT;
    set_generation(actors, slot, actor.generation | GENERATION_EMPTY);
    if (name.size && !actors_find_named(actors, name).generation)
        map_put(&actors->by_name, hash_add_span(0, name), slot);
    actors->bodies[slot] = (actor_body){0};
    if (extra || slot < actors->extras.count)
        actors->extras.items[slot] = extra;
    column_set(&actors->positions, slot, nowhere);
    column_set(&actors->forwards, slot, (vec3){0});
    bits_add(actors->empty, slot);
    actors_note_change(actors, slot, CHANGED_BODIES | CHANGED_POSITIONS | CHANGED_FORWARDS);
    return true;
}

bool actors_add_empty(actor_table *actors, uint32_t most_actors, uint32_t generation, span name, error *err)
{
    return prepare_slot(actors, most_actors, (actor_ref){actors->slots, generation}, name, 0, err);
}

bool actors_check_size(float radius, float half_height, error *err)
{
    return (radius >= 0 && half_height >= 0 && isfinite(radius) && isfinite(half_height)) ||
           FAIL(err, ERROR_INVALID, "an actor's radius and half height must be finite and not negative");
}

bool actors_add(actor_table *actors, uint32_t most_actors, const name_table *names, actor_ref actor,
                const sim_actor *def, error *err)
{
    if (actor.slot > actors->slots || actor.generation <= actors_last_in_slot(actors, actor.slot).generation ||
        actor.generation >= GENERATION_EMPTY || (actor.slot < actors->slots && !bits_has(actors->empty, actor.slot)))
        return FAIL(err, ERROR_INVALID, "slot %u with generation %u is not free", actor.slot, actor.generation);
    if (actors->count >= most_actors)
        return FAIL(err, ERROR_LIMIT, "the world is at its limit of %u actors", most_actors);
    if (actors_find(actors, def->id).generation)
        return FAIL(err, ERROR_CONFLICT, "there is already an actor with id %" PRIu64, def->id);
    if (def->name.size && actors_find_named(actors, def->name).generation)
        return FAIL(err, ERROR_CONFLICT, "there is already an actor named %.*s", (int)def->name.size, def->name.bytes);
    if (!vec3_is_finite(def->position) || !vec3_is_finite(def->forward))
        return FAIL(err, ERROR_INVALID, "the position or forward vector of actor %" PRIu64 " is not finite", def->id);
    if (!actors_check_size(def->radius, def->half_height, err) ||
        (def->class_name && !names_check(names, def->class_name, err)) ||
        !prepare_slot(actors, most_actors, actor, def->name, def->class_name, err))
        return false;
    actors->bodies[actor.slot] = (actor_body){def->id, def->radius, def->half_height};
    set_generation(actors, actor.slot, actor.generation);
    column_set(&actors->positions, actor.slot, def->position);
    column_set(&actors->forwards, actor.slot, def->forward);
    bits_remove(actors->empty, actor.slot);
    id_index_put(&actors->by_id, ID_COLUMN(actors->bodies), actor.slot);
    actors->count++;
    return true;
}

void actors_remove(actor_table *actors, uint32_t slot)
{
    id_index_remove(&actors->by_id, ID_COLUMN(actors->bodies), slot);
    set_generation(actors, slot, actors->rows[slot].generation | GENERATION_EMPTY);
    column_set(&actors->positions, slot, nowhere);
    bits_add(actors->empty, slot);
    actors->count--;
    actors_note_change(actors, slot, CHANGED_BODIES | CHANGED_POSITIONS);
}

void actors_free(actor_table *actors)
{
    for (uint32_t slot = 0; slot < actors->slots; slot++)
        free_extra(actors_extra(actors, slot));
    ARRAY_FREE(actors->extras);
    free(actors->short_generations);
    free(actors->positions.heights);
    free(actors->forwards.heights);
    free(actors->bodies);
    free(actors->empty);
    free(actors->page_changes);
    id_index_free(&actors->by_id);
    map_free(&actors->by_name);
    map_free(&actors->class_parents);
    ARRAY_FREE(actors->awaited_ids);
}

actor_extra *actors_extra_to_change(actor_table *actors, actor_ref actor, error *err)
{
    if (!actors_check(actors, actor, err))
        return NULL;
    if (!actors_extra(actors, actor.slot) && reach_extra(actors, actor.slot))
        actors->extras.items[actor.slot] = calloc(1, sizeof(actor_extra));
    if (!actors_extra(actors, actor.slot))
        FAIL_MEMORY(err);
    actors_note_change(actors, actor.slot, CHANGED_BODIES);
    return actors_extra(actors, actor.slot);
}

actor_ref actors_find(const actor_table *actors, uint64_t id)
{
    uint32_t slot = id_index_find(&actors->by_id, ID_COLUMN(actors->bodies), id);
    return slot == MAP_MISSING ? (actor_ref){0} : (actor_ref){slot, actors->rows[slot].generation};
}

actor_ref actors_find_or_await(actor_table *actors, uint64_t id)
{
    actor_ref found = actors_find(actors, id);
    if (found.generation)
        return found;
    return ARRAY_PUSH(actors->awaited_ids, id) ? (actor_ref){actors->awaited_ids.count, GENERATION_AWAITED}
                                               : ACTOR_LOST;
}

bool actors_id_of(const actor_table *actors, actor_ref actor, uint64_t *id)
{
    if (actor_is_live(actors, actor))
        *id = actors->bodies[actor.slot].id;
    else if (actor.generation == GENERATION_AWAITED && actor.slot - 1 < actors->awaited_ids.count)
        *id = actors->awaited_ids.items[actor.slot - 1];
    else
        return false;
    return true;
}
