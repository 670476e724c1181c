#include "core/run/nodes/nodes.h"

#include <math.h>

static const attachment_behaviour *const attachment_behaviours[NODE_KIND_COUNT] = {
    [DECORATOR_BLACKBOARD] = &blackboard_behaviour,
    [DECORATOR_CHECK_TAGS] = &check_tags_behaviour,
    [DECORATOR_COMPARE_KEYS] = &compare_keys_behaviour,
    [DECORATOR_COMPOSITE] = &composite_behaviour,
    [DECORATOR_CONDITIONAL_LOOP] = &conditional_loop_behaviour,
    [DECORATOR_CONE_CHECK] = &cone_check_behaviour,
    [DECORATOR_COOLDOWN] = &cooldown_behaviour,
    [DECORATOR_DOES_PATH_EXIST] = &does_path_exist_behaviour,
    [DECORATOR_FORCE_SUCCESS] = &force_success_behaviour,
    [DECORATOR_IS_AT_LOCATION] = &is_at_location_behaviour,
    [DECORATOR_IS_OF_CLASS] = &is_of_class_behaviour,
    [DECORATOR_KEEP_IN_CONE] = &keep_in_cone_behaviour,
    [DECORATOR_LOOP] = &loop_behaviour,
    [DECORATOR_SET_TAG_COOLDOWN] = &set_tag_cooldown_behaviour,
    [DECORATOR_TAG_COOLDOWN] = &tag_cooldown_behaviour,
    [DECORATOR_TIME_LIMIT] = &time_limit_behaviour,
    [DECORATOR_CUSTOM] = &custom_behaviour,
    [SERVICE_CUSTOM] = &service_behaviour,
};

static const task_behaviour *const task_behaviours[NODE_KIND_COUNT] = {
    [TASK_ACTION] = &action_behaviour,
    [TASK_WAIT] = &wait_behaviour,
    [TASK_WAIT_BLACKBOARD_TIME] = &wait_behaviour,
    [TASK_FINISH_WITH_RESULT] = &finish_with_result_behaviour,
    [TASK_SET_KEY] = &set_key_behaviour,
    [TASK_SET_TAG_COOLDOWN] = &set_tag_cooldown_task_behaviour,
    [TASK_RUN_BEHAVIOR] = &subtree_behaviour,
    [TASK_RUN_BEHAVIOR_DYNAMIC] = &subtree_behaviour,
    [TASK_MOVE_TO] = &move_to_behaviour,
};

void node_prepare(program_node *node)
{
    const task_behaviour *behaviour = node->behaviour = task_behaviours[node->kind];
    node->by_game = behaviour && behaviour->by_game;
    node->progresses = behaviour && behaviour->progress;
    node->schedules = behaviour && behaviour->schedule;
}

void attachment_prepare(struct attachment *attachment)
{
    const attachment_behaviour *general = attachment_behaviours[attachment->kind];
    const attachment_behaviour *variant = general->variant ? general->variant(attachment) : NULL;
    attachment->behaviour = variant ? variant : general;
    attachment->holds = attachment->behaviour->holds;
    attachment->activate = attachment->behaviour->activate;
    attachment->deactivate = attachment->behaviour->deactivate;
    attachment->update = attachment->behaviour->update;
    attachment->schedule = attachment->behaviour->schedule;
}
