/* An agent's blackboard as JSON, in both directions. */
#ifndef DAEMON_INSPECT_BLACKBOARD_H
#define DAEMON_INSPECT_BLACKBOARD_H

#include "daemon/inspect/find_agent.h"

json_t *json_of_keys(const live_world *world, actor_ref actor);
/* The value as `why` writes it, or JSON's null if it does not fit the key. */
json_t *json_of_formatted(const sim *simulation, actor_ref actor, name_id key, const key_value *value);

/* The agent's key of that name, if it has one that can be set. */
const catalog_key *find_settable_key(const live_world *world, const found_agent *found, const char *name, error *err);
/* The value's text points into `given`. */
bool key_value_from_json(const live_world *world, const char *name, const catalog_key *key, const json_t *given,
                         key_value *value, error *err);

#endif
