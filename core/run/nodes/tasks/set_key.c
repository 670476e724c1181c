/* `set_key` (B67) writes a key and succeeds. */
#include "core/run/nodes/node.h"

typedef struct set_key_params {
    key_index key;
    key_index from; /* KEY_NONE if `value` is written. */
    key_value value;
} set_key_params;

static key_value value_to_write(const agent_context *agent, const set_key_params *params)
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
    const set_key_params *params = task->params;
    (void)running;
    key_value value = value_to_write(agent, params);
    agent_write_key(agent, params->key, &value, task->handle);
    return RESULT_SUCCESS;
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (set_key_params){.key = node_param(def, "key")->key,
                                         .from = node_param(def, "from")->key,
                                         .value = node_param(def, "value")->value});
}

const task_behaviour set_key_task = {.prepare = prepare, .start = start};
