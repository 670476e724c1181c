/* `move_to` (B65) gives the game a path, and succeeds on arrival. It only asks for paths: the queue in paths/ finds
 * them, and uses what is declared here. */
#ifndef CORE_RUN_NODES_TASKS_MOVE_TO_H
#define CORE_RUN_NODES_TASKS_MOVE_TO_H

#include "core/run/nodes/node.h"

typedef struct move_to_params {
    key_index key;
    number_param radius, repath_distance, key_tolerance, speed;
    time_param stuck_after;
    const char *filter;
    bool allow_partial_path, track_moving_goal, observe_key, include_agent_radius, include_goal_radius, direct;
} move_to_params;

static inline bool path_will_do(path_outcome outcome, const move_to_params *params)
{
    return outcome == PATH_COMPLETE || (outcome == PATH_PARTIAL && params->allow_partial_path);
}

/* Has the move of the agent in that slot wait for a path to `place`. The caller gives it a ticket if its `asked_tick`
 * is then `tick`: one that already waits keeps its place, as a rule. */
void move_ask(const sim *world, uint32_t slot, move_state *move, vec3 place, uint64_t tick);
/* For a move that waits for its path, or whose path is unreported. */
work_ticket move_ticket(agent_address at, const move_state *move, uint32_t lane_number);
/* From where the agent is to the goal of the move in that lane. */
path_request move_request(const sim *world, agent_address at, uint32_t lane_number);

/* How near to its goal, seen from above, the agent counts as arrived. */
double move_reach(const agent_context *agent, const move_to_params *params, const move_state *move);
/* Whether the end of the path counts as at the goal. It may not, if the goal lies beside the mesh. */
bool move_arrives(const agent_context *agent, const move_to_params *params, const move_state *move);

#endif
