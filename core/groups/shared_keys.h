/* A shared key (B83) has one value in a group, and a copy in the blackboard of each member. So trees read it as any
 * other key. A new value reaches the copies as inputs, to which observers react as to the game's own writes. */
#ifndef CORE_GROUPS_SHARED_KEYS_H
#define CORE_GROUPS_SHARED_KEYS_H

#include "core/groups/sharing.h"
#include "core/run/agent/agent_context.h"

/* The group's value for a key; NULL if it has none. */
group_value *group_find_value(const group *own, name_id key, key_type type);
/* Sets it, and tells no member. `word` is an enum's. NULL if memory runs out. */
group_value *group_store_value(group_table *table, group_number number, name_id key, const key_value *value, span word);

/* Sets a value that is no enum, and has every member get it in the next tick. */
void shared_keys_put(sim *world, group_number number, name_id key, const key_value *value);

/* An agent is new, or has another tree or another group: it takes the values that its groups have, and gives them
 * those that they lack. */
void shared_keys_join(sim *world, agent_address at);
/* Writes to a sandbox's agent those values of a group of the world that it shares and does not have yet. */
void shared_keys_copy(sim *sandbox, agent_address at, const sim *world, const group *original);
/* Passes on a write from outside, which has been queued for that agent. */
void shared_keys_pass_on(sim *world, agent_address at, uint32_t slot, key_index index, raw_value written);
/* A hint for three coming writes, by their slots, the nearest first. The way from a slot to its group's values takes
 * three loads that each wait for the one before, so each write is hinted three times. */
void shared_keys_prefetch(const sim *world, const uint32_t slots[3]);
/* Before a change of trees, when no input has come yet: takes back what shared_keys_deliver has queued. If there was
 * any, it returns true, and every agent must join again. */
bool shared_keys_recall(sim *world);
/* After a change of trees, and before the agents move: drops the values of keys that no tree shares any more. */
void shared_keys_drop_undeclared(sim *world);

/* At the end of a visit: notes which of the touched keys differ from the group's values. */
void shared_keys_note_writes(agent_context *agent);

/* ---- Phases of the tick ---- */

/* Queues the values that the members have yet to get. */
void shared_keys_deliver(sim *world);
/* Clears the values that hold an actor which was removed with its keys. The members clear their own copies. */
void shared_keys_clear_removed(sim *world);
/* Makes what nodes have written the groups' values. */
void shared_keys_take_writes(sim *world);

#endif
