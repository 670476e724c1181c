/* A world's history holds its agents' last decisions, for agent.history, and lies in a file while the world is not
 * loaded. It is an aid and not state, so it is kept out of checkpoints, and a failure to save it is only logged. */
#ifndef DAEMON_INSPECT_HISTORY_H
#define DAEMON_INSPECT_HISTORY_H

#include "daemon/inspect/decision_ring.h"
#include "daemon/world/operation.h"

world_operation_fn agent_history, world_history;
void history_resume(live_world *world);
void history_choose_length(live_world *world, uint32_t length);
void history_save(live_world *world);
void history_take(live_world *world, const decision *made, uint64_t actor_id);
void history_after_tick(live_world *world);
void history_close(live_world *world);

#endif
