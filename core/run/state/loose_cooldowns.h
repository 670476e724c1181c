/* The table of loose cooldowns: the tag cooldowns that lie in no agent's state (tag_cooldowns.h), by their actor's id.
 * A zeroed table is empty. */
#ifndef CORE_RUN_STATE_LOOSE_COOLDOWNS_H
#define CORE_RUN_STATE_LOOSE_COOLDOWNS_H

#include "core/base/limits.h"
#include "core/base/names.h"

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

/* NULL if the id has none. */
loose_owner *loose_find_owner(const loose_cooldowns *loose, uint64_t actor_id);
uint32_t loose_name_hash(const char *name);
/* The cooldown, which is made if need be; NULL if memory runs out. */
cooldown_end *loose_find_or_add(loose_cooldowns *loose, uint64_t actor_id, const char *actor_name, name_id tag);
/* Drops the tags whose end is 0, and then the owner if it has none. */
void loose_prune(loose_cooldowns *loose, loose_owner *owner);
void loose_free(loose_cooldowns *loose);

#endif
