/* The spatial index of a world's actors. It has a set for each filter that a running tree uses, and nothing in a world
 * without one. A set holds only the actors that pass its filter, so a hundred thousand mobs that look for two hundred
 * players search, and pay for, two hundred points. */
#ifndef CORE_RUN_SPATIAL_ACTOR_INDEX_H
#define CORE_RUN_SPATIAL_ACTOR_INDEX_H

#include "core/run/spatial/point_tree.h"
#include "core/run/state/sim_state.h"

/* A zeroed set is empty. */
typedef struct actor_set {
    uint64_t filter_id;
    ARRAY(uint64_t) members; /* A bit for each slot. */
    point_tree centres;      /* A point's id is its actor's slot. */
    float most_lift;         /* From a member's position up to its centre. */
    bool is_used;
} actor_set;

typedef struct actor_index {
    ARRAY(actor_set) sets;
} actor_index;

static inline vec3 raised(const sim *world, vec3 place, float lift)
{
    return world->def.up == UP_Z ? (vec3){place.x, place.y, place.z + lift} : (vec3){place.x, place.y + lift, place.z};
}

/* Of a body with that half height at that position. Both are finite if the position is. */
static inline vec3 centre_at(const sim *world, vec3 position, float half_height)
{
    vec3 centre = raised(world, position, world->actors.positions_are_centres ? 0 : half_height);
    return vec3_is_finite(centre) ? centre : position;
}

static inline vec3 actor_centre(const sim *world, uint32_t slot)
{
    return centre_at(world, column_get(&world->actors.positions, slot), world->actors.bodies[slot].half_height);
}

static inline uint32_t actor_layer(const sim *world, uint32_t slot)
{
    const actor_extra *extra = world->actors.has_layers_or_patrols ? actors_extra(&world->actors, slot) : NULL;
    return extra ? extra->layer : 0;
}

/* B41: whether the actor has all of those tags, or any. A tag below a wanted one counts for it. */
bool actor_has_tags(const sim *world, uint32_t slot, text_list wanted, bool needs_all);
/* The slot has an actor. */
bool actor_passes(const sim *world, uint32_t slot, const actor_filter *filter);

/* Brings a set up to date, or makes one for a search outside a tick. False when memory runs out. */
bool actor_set_refresh(actor_set *set, const sim *world, const actor_filter *filter);
void actor_set_free(actor_set *set);

/* A phase of the tick, once the inputs are in: brings the sets that programs need up to date, and drops the others. */
void actor_index_refresh(sim *world);
/* Accepts NULL. */
void actor_index_destroy(actor_index *index);
/* The set for a program's filter. NULL between ticks, when actors may have changed since it was made. */
const actor_set *actor_index_find(const sim *world, const actor_filter *filter);

/* Searches the centres of the actors that pass the filter. Without their set, it tests every slot. */
void actors_search(const sim *world, const actor_set *set, const actor_filter *filter, point_search *search);
/* Replaces `found` with a near_point for each of them whose position is within the radius. The `wanted` nearest come
 * first, in order. Those after them are only good for counting. */
void actors_within(const sim *world, const actor_set *set, const actor_filter *filter, vec3 place, uint32_t layer,
                   float radius, uint32_t wanted, buffer *found);

#endif
