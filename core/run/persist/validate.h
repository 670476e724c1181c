/* Decoded state may be damaged, or come from another version of the tree. This checks what the search takes for
 * granted about it. */
#ifndef CORE_RUN_PERSIST_VALIDATE_H
#define CORE_RUN_PERSIST_VALIDATE_H

#include "core/run/state/agent_state.h"

/* Whether the search can go on from this state. Deactivates the attachments that cannot be active in it. */
bool state_make_consistent(agent_state *state, const struct program *program);
/* Whether that would succeed and deactivate nothing, as it must after every visit. It works on a copy in `scratch`. */
bool state_is_consistent(const agent_state *state, const struct program *program, agent_state *scratch);
/* Whether an observer on a node that the agent is not in could take over (B29). */
bool state_allows_takeover(const agent_state *state, const struct program *program, node_index node);

#endif
