/* `move_to` (B65) gives the game a path, and succeeds on arrival. It only asks for paths: the queue in paths/ finds
 * them, and uses what is declared here. */
#ifndef CORE_RUN_NODES_TASKS_MOVE_TO_H
#define CORE_RUN_NODES_TASKS_MOVE_TO_H

#include "core/run/nodes/node.h"

typedef struct move_to_params {
    key_index key;
    number_param radius;
    const char *filter;
    bool allow_partial_path, track_moving_goal, observe_key, include_agent_radius, include_goal_radius;
} move_to_params;

static inline bool path_will_do(path_outcome outcome, const move_to_params *params)
{
    return outcome == PATH_COMPLETE || (outcome == PATH_PARTIAL && params->allow_partial_path);
}

/* Whether the end of the path counts as at the goal. It may not, if the goal lies beside the mesh. */
bool move_arrives(const agent_context *agent, const move_to_params *params, const move_state *move);

#endif
