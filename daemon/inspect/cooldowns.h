/* The tag cooldowns that are running, as operators and sessions see them. */
#ifndef DAEMON_INSPECT_COOLDOWNS_H
#define DAEMON_INSPECT_COOLDOWNS_H

#include "daemon/base/json.h"
#include "daemon/world/state/live_world.h"

/* Their texts last until the simulation changes. The caller frees `found`. */
typedef struct cooldown_list {
    ARRAY(sim_cooldown) found;
    int64_t now;     /* Take it off an end to get the time left. */
    const char *tag; /* NULL: any. */
    bool failed;     /* Memory has run out. */
} cooldown_list;

/* Those of one id. */
cooldown_list running_cooldowns(const live_world *world, uint64_t actor_id, const char *tag);

/* Those of groups and of the world, each with `scope`, `group`, `tag` and `seconds`, in order of group and tag. The
 * group "" is the world, and NULL all. A NULL tag is any. NULL on failure. */
json_t *json_of_shared_cooldowns(const live_world *world, const char *group, const char *tag, error *err);
/* The same rows from copies, on any thread. It sorts them, and takes `now` off each end. */
json_t *json_of_shared_rows(sim_cooldown *found, size_t count, int64_t now);
/* Those of the world and of the actor's group. NULL if memory runs out. */
json_t *json_of_cooldowns_shared_with(const live_world *world, actor_ref actor);

#endif
