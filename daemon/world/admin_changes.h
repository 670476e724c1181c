/* An administrative change is an operator's change to one world. Each is stored first, and made only then, so a failing
 * disk leaves none. The functions that ask for one take over the request and `reply`. */
#ifndef DAEMON_WORLD_ADMIN_CHANGES_H
#define DAEMON_WORLD_ADMIN_CHANGES_H

#include "daemon/world/state/live_world.h"

/* `records` are input records, which join the first tick after they have been stored. */
void change_by_inputs(live_world *world, struct request *request, span records, json_t *reply);
void change_pin(live_world *world, struct request *request, uint64_t pin, json_t *reply);
/* `amount` is the `length` or the `seconds` of a history_choice. */
void change_history(live_world *world, struct request *request, bool is_length, uint32_t amount, json_t *reply);
/* Its `end` is the time that it is to have left. */
void change_set_cooldown(live_world *world, struct request *request, const sim_cooldown *cooldown, json_t *reply);
/* Tag NULL: all. */
void change_clear_cooldowns(live_world *world, struct request *request, uint64_t actor_id, const char *tag,
                            json_t *reply);
/* The group "" is the world. */
void change_clear_shared_cooldowns(live_world *world, struct request *request, const char *group, const char *tag,
                                   json_t *reply);
#endif
