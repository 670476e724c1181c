/* A session's mirror of its world: names, nodes, layouts, actors and blackboards. It follows the daemon's updates and
 * the session's own inputs. A zeroed mirror is empty. */
#ifndef LIBCLIENT_MIRROR_MIRROR_H
#define LIBCLIENT_MIRROR_MIRROR_H

#include "core/base/id_index.h"
#include "core/base/names.h"
#include "libclient/mirror/kept_entries.h"
#include "libclient/mirror/layout_cache.h"
#include "libclient/mirror/path_list.h"
#include "libclient/mirror/pose_table.h"
#include "schema/wire/updates.h"

#include <jansson.h>

typedef struct mirror_node {
    const char *name, *type, *params;
    uint32_t parent;
    json_t *parsed; /* The params, once one has been read. */
} mirror_node;

typedef struct mirror_key {
    name_id name;
    key_type type;
    uint32_t offset; /* In a row. SelfActor has no cell. */
    uint32_t value_count;
    const char **values; /* Of an enum. */
} mirror_key;

/* The blackboards of one layout are rows of cells. A text cell points to a text of its own, or to the initial one. */
typedef struct mirror_layout {
    name_id tree;
    uint32_t key_count, name_limit, row_size;
    mirror_key *keys;
    uint16_t *key_by_name; /* Position + 1, for names below the limit. */
    char *initial;
    buffer rows;
    uint32_t free_row;  /* Row + 1. A free row starts with the next. */
    uint64_t confirmed; /* Tick + 1 at which the daemon last said that the tree still has this layout. */
} mirror_layout;

typedef struct mirror_slot {
    uint32_t generation;  /* 0 while it is vacant. */
    uint32_t layout : 30; /* 0 without an agent, and for an imported one until the daemon has told. */
    bool has_agent : 1;
    bool ahead : 1; /* Its agent was replaced during a tick, whose updates are about the old one. */
    union {
        uint32_t row;
        uint32_t last_generation; /* While it is vacant. */
    };
} mirror_slot;

/* A number or an actor that is yet to be stored in its row. */
typedef struct late_store {
    uint32_t slot;
    uint16_t offset, size;
    uint64_t bits;
} late_store;

typedef struct mirror_actor {
    uint64_t id, user;
} mirror_actor;

/* The bytes of an imported agent. */
typedef struct mirror_import {
    size_t size;
    char bytes[];
} mirror_import;

typedef struct mirror_place {
    vec3 position, forward;
} mirror_place;

struct mirror {
    name_table names;
    ARRAY(mirror_node) nodes;
    ARRAY(mirror_layout) layouts;
    arena storage;

    ARRAY(mirror_slot) slots;
    layout_cache layout_cache;
    ARRAY(late_store) late; /* It has room for some once there is a row. */
    ARRAY(mirror_actor) identities;
    ARRAY(char *) actor_names;      /* These three reach only as far as they are needed. */
    ARRAY(mirror_import *) imports; /* Until the agent has its layout. */
    ARRAY(mirror_place) places;
    id_index slot_by_id;
    map slot_by_name_hash;
    uint32_t actors, agents;

    bool chooses_slots;
    ARRAY(uint32_t) vacancies; /* Oldest first. Those from `first_vacancy` up to `ripe_vacancies` may be used. */
    uint32_t first_vacancy, ripe_vacancies;
    uint32_t sent_vacancies; /* Those up to here ripen when the open tick is over. */

    path_list paths;
    pose_table poses;
    uint32_t refusals;
    error first_refusal;
    kept_entries entries;
};

/* After a failure the mirror is incomplete, but safe to read. */
bool mirror_update(struct mirror *mirror, span updates, error *err);
void mirror_free(struct mirror *mirror);

static inline catalog_cursor mirror_cursor(const struct mirror *mirror)
{
    return (catalog_cursor){mirror->names.texts.count, mirror->nodes.count, mirror->layouts.count};
}

/* ---- Actors. What returns false has run out of memory, and changed nothing. ---- */

/* NULL if the actor is not there. */
static inline mirror_slot *mirror_slot_of(const struct mirror *mirror, actor_ref actor)
{
    bool there = actor.slot < mirror->slots.count && actor.generation &&
                 mirror->slots.items[actor.slot].generation == actor.generation;
    return there ? &mirror->slots.items[actor.slot] : NULL;
}

static inline bool mirror_has_actor(const struct mirror *mirror, actor_ref actor)
{
    return layout_cache_find(&mirror->layout_cache, actor) || mirror_slot_of(mirror, actor);
}

/* MAP_MISSING if there is none. */
static inline uint32_t mirror_slot_with_id(const struct mirror *mirror, uint64_t id)
{
    return id_index_find(&mirror->slot_by_id, ID_COLUMN(mirror->identities.items), id);
}

/* The handle for the next new actor. */
actor_ref mirror_next_actor(const struct mirror *mirror);
/* The removals so far are in the tick that begins. */
static inline void mirror_send_vacancies(struct mirror *mirror)
{
    mirror->sent_vacancies = mirror->vacancies.count;
}

/* That tick is over, so their slots may be used again. */
void mirror_ripen_vacancies(struct mirror *mirror);
/* Into a vacant slot, or the one after the last. */
bool mirror_add_actor(struct mirror *mirror, actor_ref actor, mirror_actor identity, span name);
/* Empties the slot, which may be the one after the last, and remembers the generation. */
bool mirror_vacate(struct mirror *mirror, actor_ref actor);
bool mirror_has_actor_named(const struct mirror *mirror, span name);
const char *mirror_actor_name(const struct mirror *mirror, uint32_t slot);
void mirror_free_actors(struct mirror *mirror);

/* ---- Blackboards ---- */

/* Gives the actor an agent with this layout, which may be 0. Keys carry over as they do in the engine. */
bool mirror_set_agent(struct mirror *mirror, mirror_slot *slot, uint32_t layout);
void mirror_remove_agent(struct mirror *mirror, mirror_slot *slot);
/* Copies what the slot's agent is imported from. The copy goes when the agent gets a layout, or is removed. */
bool mirror_keep_import(struct mirror *mirror, uint32_t slot, span state);
/* Empty if there is none. */
span mirror_imported_state(const struct mirror *mirror, uint32_t slot);
/* Works out the rest of a layout from its keys, and gives them these initial values. */
bool mirror_finish_layout(struct mirror *mirror, mirror_layout *layout, const key_value *initial);

static inline mirror_layout *mirror_layout_of(const struct mirror *mirror, const mirror_slot *slot)
{
    return &mirror->layouts.items[slot->layout - 1];
}

static inline const mirror_key *mirror_find_key(const mirror_layout *layout, name_id name)
{
    uint32_t found = name < layout->name_limit ? layout->key_by_name[name] : 0;
    return found ? &layout->keys[found - 1] : NULL;
}

static inline char *mirror_row(const mirror_layout *layout, uint32_t row)
{
    return layout->rows.bytes + (size_t)row * layout->row_size;
}

/* Carries out the late stores. A driver does that while it waits for the tick. */
void mirror_settle(struct mirror *mirror);

/* The row of a slot that has one, with all its writes. */
static inline char *mirror_blackboard(struct mirror *mirror, const mirror_slot *slot)
{
    if (mirror->late.count)
        mirror_settle(mirror);
    return mirror_row(mirror_layout_of(mirror, slot), slot->row);
}

/* Stores the first `size` bytes of `bits`, without waiting for the row to reach the cache. */
static inline void mirror_store_late(struct mirror *mirror, uint32_t slot, const mirror_key *key, uint64_t bits,
                                     uint16_t size)
{
    if (mirror->late.count == mirror->late.capacity)
        mirror_settle(mirror);
    mirror->late.items[mirror->late.count++] = (late_store){slot, (uint16_t)key->offset, size, bits};
}

bool mirror_store_text(const mirror_layout *layout, char *row, const mirror_key *key, span text);

/* Vectors are finite, so this can stand in the x of one that is unset. */
#define MIRROR_UNSET __builtin_nanf("")

/* The value has the key's type, and is zero if it is cleared. The key is not SelfActor. */
static inline bool mirror_store(const mirror_layout *layout, char *row, const mirror_key *key, const key_value *value)
{
    if (key_type_is_text(value->type))
        return mirror_store_text(layout, row, key, value->text);
    if (value->type == KEY_ACTOR)
        memcpy(row + key->offset, &value->actor, sizeof(actor_ref));
    else if (value->type == KEY_VECTOR || value->type == KEY_ROTATOR)
        memcpy(row + key->offset, value->cleared ? &(vec3){MIRROR_UNSET, 0, 0} : &value->vector, sizeof(vec3));
    else
        memcpy(row + key->offset, &value->integer, sizeof(int32_t));
    return true;
}

/* Its text has a NUL after it. */
key_value mirror_load(const char *row, const mirror_key *key);
/* Stores the value if the actor's agent has such a key. */
bool mirror_follow_write(struct mirror *mirror, actor_ref actor, name_id name, const key_value *value);

#endif
