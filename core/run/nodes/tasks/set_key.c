/* B67 */
#include "core/run/nodes/nodes.h"

static key_value value_to_write(const agent *self, const node_params *params)
{
    if (params->from == KEY_NONE)
        return board_resolve(&self->world->actors, self->state->actor, &params->value);
    const flat_key *source = &self->tree->keys[params->from];
    key_value value = raw_to_value(source->type, board_raw(self->state, source), &self->home->overflow);
    /* B9: a removed actor reads as unset. */
    value.cleared |= source->type == KEY_ACTOR && !board_is_set(self, params->from);
    return value;
}

static result start(agent *self, const flat_node *task, lane *running)
{
    (void)running;
    key_index key = task->params->key;
    key_value value = value_to_write(self, task->params);
    if (board_store(self, key, &value)) {
        board_touch(self, key);
        agent_emit(self, self->out, EVENT_KEY_CHANGED, task->handle, self->tree->layout.keys[key].name);
        agent_key_changed(self, key);
    }
    return RESULT_SUCCESS;
}

const task_behaviour set_key_behaviour = {.start = start};
