/* A world's actors, by slot. Workers only read this. */
#ifndef CORE_RUN_STATE_ACTORS_H
#define CORE_RUN_STATE_ACTORS_H

#include "core/base/id_index.h"
#include "core/run/kernels/kernels.h"
#include "core/run/sim.h"

#define NO_AGENT UINT32_MAX
/* Set in an empty slot's generation, so that no handle matches it. */
#define GENERATION_EMPTY (UINT32_C(1) << 31)

/* A handle with this generation stands in for an actor that an imported agent refers to by id, and that the world does
 * not have. Its slot is 1 plus a position in `awaited_ids`. Like the handle of a removed actor, it is never live. */
#define GENERATION_AWAITED UINT32_MAX
/* The same for one that was removed before the export. */
#define ACTOR_LOST ((actor_ref){0, GENERATION_AWAITED})

enum { ACTORS_PER_PAGE = 4096, GENERATION_NOT_SHORT = UINT8_MAX };
enum actor_change { CHANGED_BODIES = 1 << 0, CHANGED_POSITIONS = 1 << 1, CHANGED_FORWARDS = 1 << 2 };

typedef struct actor_row {
    uint32_t generation;
    uint32_t address; /* Of its agent, packed as chunk.h describes, or NO_AGENT. */
} actor_row;

/* Most actors have none of this. */
typedef struct actor_extra {
    char *name; /* It stays after the actor's removal, until the slot is reused: trees can still name it (B9). */
    ARRAY(name_id) tags;
    name_id class_name;
    uint32_t layer;     /* It senses, and is found by, only the actors of the same. */
    ARRAY(vec3) patrol; /* B97 */
} actor_extra;

typedef struct actor_body {
    uint64_t id;
    float radius, half_height;
} actor_body;

typedef struct actor_table {
    actor_row *rows;
    /* Visits test handles at random, so they read this far smaller column. GENERATION_NOT_SHORT stands for an empty
     * slot, and for any generation from there up. */
    uint8_t *short_generations;
    vector_column positions, forwards; /* An empty slot's position is NaN, which is in no cone. */
    actor_body *bodies;
    ARRAY(actor_extra *) extras; /* It reaches only as far as it is needed. */
    uint64_t *empty;             /* A bit for each slot. */
    uint8_t *page_changes;       /* actor_change bits since the last snapshot. */
    uint32_t slots, capacity, count;
    id_index by_id;
    map by_name, class_parents;
    ARRAY(uint64_t) awaited_ids; /* From the imports of a tick until its agents run. */
    bool moved;                  /* Since the last tick. */
    bool positions_are_centres;  /* Otherwise they are feet. */
    bool has_layers_or_patrols;  /* Some actor has had one, or positions have been centres. */
    /* For the spatial index, since it last looked: the number of changes of bodies, and the slots of the first. */
    uint32_t changed_bodies, changed_slots[256];
} actor_table;

/* The same as actor_is_live, for a caller that reads the row anyway. */
static inline bool actor_has_row(const actor_table *actors, actor_ref actor)
{
    return actor.slot < actors->slots && actors->rows[actor.slot].generation == actor.generation &&
           actor.generation < GENERATION_EMPTY;
}

static inline bool actor_is_live(const actor_table *actors, actor_ref actor)
{
    if (__builtin_expect(actor.generation >= GENERATION_NOT_SHORT, false))
        return actor_has_row(actors, actor);
    return actor.slot < actors->slots && actors->short_generations[actor.slot] == actor.generation;
}

static inline const vector_column *actors_column(const actor_table *actors, actor_column column)
{
    return column == COLUMN_POSITION ? &actors->positions : &actors->forwards;
}

/* May be NULL. */
static inline actor_extra *actors_extra(const actor_table *actors, uint32_t slot)
{
    return slot < actors->extras.count ? actors->extras.items[slot] : NULL;
}

static inline uint64_t actor_ref_bits(actor_ref actor)
{
    return (uint64_t)actor.slot << 32 | actor.generation;
}

static inline bool same_actor(actor_ref a, actor_ref b)
{
    return actor_ref_bits(a) == actor_ref_bits(b);
}

static inline void actors_note_change(actor_table *actors, uint32_t slot, unsigned what)
{
    actors->page_changes[slot / ACTORS_PER_PAGE] |= (uint8_t)what;
    actors->moved |= what != CHANGED_BODIES;
    if (what & CHANGED_BODIES && actors->changed_bodies < COUNT_OF(actors->changed_slots))
        actors->changed_slots[actors->changed_bodies++] = slot;
    else if (what & CHANGED_BODIES)
        actors->changed_bodies = UINT32_MAX;
}

static inline void actors_set_vector(actor_table *actors, actor_column column, uint32_t slot, vec3 value)
{
    column_set(actors_column(actors, column), slot, value);
    actors_note_change(actors, slot, column == COLUMN_POSITION ? CHANGED_POSITIONS : CHANGED_FORWARDS);
}

bool actors_fail_stale(actor_ref actor, error *err);

static inline bool actors_check(const actor_table *actors, actor_ref actor, error *err)
{
    return actor_is_live(actors, actor) || actors_fail_stale(actor, err);
}

bool actors_check_size(float radius, float half_height, error *err);

/* The handle of the last actor that the slot has held, even a removed one. Zero past the last slot. */
actor_ref actors_last_in_slot(const actor_table *actors, uint32_t slot);
/* These two give a live actor, or a zero handle. */
actor_ref actors_find(const actor_table *actors, uint64_t id);
actor_ref actors_find_named(const actor_table *actors, span name);
/* The actor with that id, or a handle that stands in for it. ACTOR_LOST when memory runs out. */
actor_ref actors_find_or_await(actor_table *actors, uint64_t id);
/* False unless the actor is live or awaited. */
bool actors_id_of(const actor_table *actors, actor_ref actor, uint64_t *id);

/* Makes the actor's extra if it has none, and notes a change. NULL on failure. */
actor_extra *actors_extra_to_change(actor_table *actors, actor_ref actor, error *err);

const char *actors_name(const actor_table *actors, uint32_t slot);
/* Appends its name, or without one a text such as "actor 12". */
void actors_describe(const actor_table *actors, uint32_t slot, buffer *out);
/* The actor, even a removed one, that `name` means to the actor in `slot`: first within that one's "group/". */
actor_ref actors_resolve(const actor_table *actors, uint32_t slot, span name);
bool actors_descends(const actor_table *actors, name_id class_name, name_id ancestor);

/* Fills the slot without touching cooldowns. The actor's class must be among `names`. */
bool actors_add(actor_table *actors, uint32_t most_actors, const name_table *names, actor_ref actor,
                const sim_actor *def, error *err);
/* Appends an empty slot. */
bool actors_add_empty(actor_table *actors, uint32_t most_actors, uint32_t generation, span name, error *err);
void actors_remove(actor_table *actors, uint32_t slot);
void actors_free(actor_table *actors);

#endif
