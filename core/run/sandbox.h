/* A sandbox is a small simulation of its own beside a world, in which a change can be tried without any effect on that
 * world. It is always in a tick that takes no time, and its agents never run: their inputs stay queued. */
#ifndef CORE_RUN_SANDBOX_H
#define CORE_RUN_SANDBOX_H

#include "core/run/sim.h"

/* It has the world's units and time, those trees and no actors. NULL when memory runs out. Destroy it with sim_destroy.
 */
sim *sandbox_create(const sim *world, tree_set trees);

/* The handle of a sandbox's first actor, which the functions below are about. */
#define SANDBOX_ACTOR ((actor_ref){0, 1})

/* A handle by which its agent can refer to the actor with that id. An export turns it back into the id. */
actor_ref sandbox_refer_to(sim *sandbox, uint64_t id);
/* Adds those actors of the world that the defaults of the tree's keys name. */
bool sandbox_add_default_actors(sim *sandbox, const sim *world, const tree_def *tree, error *err);

/* Gives the group of its actor the cooldowns and keys that the world's group of that name has. */
void sandbox_copy_group(sim *sandbox, const sim *world);

/* An enum comes as its position, with its word in `text`. `id` is that of an actor that is not cleared. */
typedef void sandbox_key_visitor(void *context, const char *key, const key_value *value, uint64_t id);

/* Gives each key of its agent, and then each write that is queued for it. */
bool sandbox_each_key(const sim *sandbox, sandbox_key_visitor *visit, void *context, error *err);

#endif
