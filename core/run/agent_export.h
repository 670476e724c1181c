/* Exported agents, which sim_import_agent takes. */
#ifndef CORE_RUN_AGENT_EXPORT_H
#define CORE_RUN_AGENT_EXPORT_H

#include "core/run/sim.h"

/* Of an actor without an agent, it exports only the tag cooldowns. There need be no actor with that id: its cooldowns
 * may be waiting for one. */
bool sim_export_id(const sim *world, uint64_t actor_id, buffer *state, error *err);
/* The same from a sandbox of `original`. A sandbox has no bodies, so how the actor walks is taken from there. */
bool sim_export_copy(const sim *world, const sim *original, uint64_t actor_id, buffer *state, error *err);
/* Adds the names of its tree and of the subtrees that it was given. The bytes are not trusted. */
bool sim_exported_trees(const sim *world, span state, name_table *trees, error *err);

#endif
