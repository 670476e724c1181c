/* B67 */
#include "core/run/nodes/nodes.h"

static key_value value_to_write(const agent_context *agent, const node_params *params)
{
    if (params->from == KEY_NONE)
        return value_with_actor(&agent->world->actors, agent->state->actor, &params->value);
    const program_key *source = &agent->program->keys[params->from];
    key_value value = raw_to_value(source->type, raw_of_key(agent->state, source), &agent->chunk->text_pool);
    /* B9: a removed actor reads as unset. */
    value.cleared |= source->type == KEY_ACTOR && !blackboard_is_set(agent, params->from);
    return value;
}

static result start(agent_context *agent, const program_node *task, lane *running)
{
    (void)running;
    key_index key = task->params->key;
    key_value value = value_to_write(agent, task->params);
    if (blackboard_store(agent, key, &value)) {
        blackboard_touch(agent, key);
        agent_emit(agent, agent->out, EVENT_KEY_CHANGED, task->handle, agent->program->layout.keys[key].name);
        agent_key_changed(agent, key);
    }
    return RESULT_SUCCESS;
}

const task_behaviour set_key_behaviour = {.start = start};
