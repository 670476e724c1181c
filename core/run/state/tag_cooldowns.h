/* Tag cooldowns belong to an actor's id (B53). Those that its agent's program uses lie in the agent's state, where a
 * search can change them tentatively. All others are loose: they lie here, and no worker touches them. */
#ifndef CORE_RUN_STATE_TAG_COOLDOWNS_H
#define CORE_RUN_STATE_TAG_COOLDOWNS_H

#include "core/base/limits.h"
#include "core/run/sim.h"
#include "core/run/state/agent_state.h"

/* A cooldown's end plus 1, or 0 if it was never set. */
typedef int64_t cooldown_end;

typedef struct loose_tag {
    name_id tag;
    cooldown_end end;
} loose_tag;

typedef struct loose_owner {
    uint64_t actor_id;
    char *name; /* The last that the actor had, or NULL. */
    uint32_t name_hash;
    ARRAY(loose_tag) tags;
} loose_owner;

typedef struct loose_cooldowns {
    ARRAY(loose_owner) owners;
    map by_id;
    uint32_t sweep_cursor;
    uint64_t new_owners; /* Since the last sweep. */
    bool changed;        /* Since the last snapshot. */
} loose_cooldowns;

static inline int64_t cooldown_time(cooldown_end end)
{
    return end - 1;
}

static inline cooldown_end cooldown_ending(int64_t time)
{
    return 1 + (time < 0 ? 0 : time > LIMIT_CLOCK_MICROS ? LIMIT_CLOCK_MICROS : time);
}

static inline void cooldown_start(cooldown_end *end, int64_t now, int64_t duration, bool add_to_existing)
{
    *end = cooldown_ending((add_to_existing && *end ? cooldown_time(*end) : now) + duration);
}

/* The loose cooldown, made if need be; NULL if memory runs out. */
cooldown_end *cooldowns_loose(sim *world, uint64_t actor_id, const char *actor_name, name_id tag);
/* Moves an agent's state's cooldowns to the loose ones, except that those which `to` also has go there. `to` may be
 * NULL. */
void cooldowns_hand_over(sim *world, const agent_state *from, const struct program *from_tree, agent_state *to,
                         const struct program *to_tree);
/* Moves the loose cooldowns that the program uses into the state. */
void cooldowns_take_up(sim *world, agent_state *to, const struct program *program);
/* Of an id without an actor. */
void cooldowns_drop_ended(sim *world, uint64_t actor_id);
/* Does that for some ids, only to free their memory. How far it has come is not stored, and must never show: whatever
 * reads or changes the cooldowns of an id without an actor skips the ended ones, or drops them first. */
void cooldowns_sweep(sim *world);
/* Takes time spent offline off those of all actors. */
void cooldowns_elapse(sim *world, int64_t micros);
void cooldowns_each_loose(const sim *world, cooldown_visitor *visit, void *context);
void cooldowns_each_in_state(const agent_state *state, const struct program *program, sim_cooldown owner,
                             cooldown_visitor *visit, void *context);
void cooldowns_free(loose_cooldowns *loose);

#endif
