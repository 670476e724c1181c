/* What each type of decorator, service and task does. A type leaves out the hooks that it does not need. */
#ifndef CORE_RUN_NODES_NODES_H
#define CORE_RUN_NODES_NODES_H

#include "core/run/agent/attachments.h"
#include "core/run/agent/blackboard.h"
#include "core/run/agent/commit.h"
#include "core/run/agent/custom_checks.h"
#include "core/run/agent/describe.h"
#include "core/run/agent/observers.h"

extern const attachment_behaviour blackboard_behaviour, check_tags_behaviour, compare_keys_behaviour,
    composite_behaviour, conditional_loop_behaviour, cone_check_behaviour, cooldown_behaviour,
    does_path_exist_behaviour, force_success_behaviour, is_at_location_behaviour, is_of_class_behaviour,
    keep_in_cone_behaviour, loop_behaviour, set_tag_cooldown_behaviour, tag_cooldown_behaviour, time_limit_behaviour,
    custom_behaviour, service_behaviour;
extern const task_behaviour action_behaviour, wait_behaviour, finish_with_result_behaviour, set_key_behaviour,
    set_tag_cooldown_task_behaviour, subtree_behaviour, move_to_behaviour;

/* For a program_def: these choose the behaviours. */
void node_prepare(program_node *node);
void attachment_prepare(struct attachment *attachment);

/* ---- What one type lends to another ---- */

/* B40 */
bool key_test_holds(agent_context *agent, const struct attachment *attachment);
void key_test_describe(agent_context *agent, const struct attachment *attachment, buffer *out);

/* What a composite decorator asks of its operands, such as "all must hold". */
const char *composite_demand(const struct attachment *attachment);

/* B52, for a cooldown that is over `left` from now. The attachment's mark says that it has reacted. */
void cooldown_update(agent_context *agent, const struct attachment *attachment, int64_t left);
void cooldown_schedule(agent_context *agent, const struct attachment *attachment, int64_t left);
void cooldown_describe(int64_t left, buffer *out);

/* B59: whether the observer asks in every update. */
bool custom_reacts_in_updates(const agent_context *agent, const struct attachment *attachment);

/* B64. Its first tick will count the time from `since`. */
void service_start_on_root(agent_context *agent, const struct attachment *attachment, int64_t since);
/* Takes time off its countdown without a tick. */
void service_skip(agent_context *agent, const struct attachment *attachment, int64_t elapsed);

/* False if the key is unset. */
bool cone_place_of(const agent_context *agent, key_index key, cone_place *place);
bool cone_holds(const agent_context *agent, const cone_query *query);
void cone_watch(agent_context *agent, const cone_query *query, bool expected);
void cone_describe(const agent_context *agent, const struct attachment *attachment, const cone_query *query,
                   buffer *out);

/* How far the agent is from a place, and how far it may be to have reached it (B38). */
typedef struct reach {
    double horizontal, vertical, most_horizontal, most_vertical;
} reach;

/* `goal_slot` is NO_SLOT for a goal without a size. */
reach reach_of(const agent_context *agent, vec3 goal, uint32_t goal_slot, double radius, bool agent_radius,
               bool goal_radius);

static inline bool is_reached(reach move)
{
    return move.horizontal <= move.most_horizontal && move.vertical <= move.most_vertical;
}

path_request path_request_for(const sim *world, uint32_t slot, vec3 from, vec3 to, const char *filter);
/* Whether the end of the path counts as at the goal. It may not, if the goal lies beside the mesh. */
bool move_arrives(const agent_context *agent, const node_params *params, const move_state *move);
/* Asks for a new path to the same goal. */
void move_ask_again(move_state *move, uint64_t tick);

#endif
