/* `after_changes` holds once a key has changed some number of times since its node last ran. Its word is that count. */
#include "core/run/nodes/node.h"

#include <inttypes.h>

typedef struct after_changes_params {
    key_index key;
    number_param count;
} after_changes_params;

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const after_changes_params *params = decorator->params;
    return *state_words(agent, decorator) >= count_of(agent, params->count);
}

static void key_changed(agent_context *agent, const struct attachment *decorator)
{
    ++*state_words(agent, decorator);
    observer_key_changed(agent, decorator);
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    *state_words(agent, decorator) = 0;
    return false;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const after_changes_params *params = decorator->params;
    buffer_printf(out, "%" PRId64 " of %" PRId64 " changes", *state_words(agent, decorator),
                  count_of(agent, params->count));
}

static void prepare(node_setup *setup)
{
    after_changes_params params = {node_param(setup->def, "key")->key, node_param(setup->def, "count")->number};
    SETUP_PARAMS(setup, params);
    setup_observe_key(setup, params.key);
}

const decorator_behaviour after_changes_decorator = {.prepare = prepare,
                                                     .holds = holds,
                                                     .key_changed = key_changed,
                                                     .leave = leave,
                                                     .describe = describe,
                                                     .state_words = 1,
                                                     .lifetime = STATE_SURVIVES};
