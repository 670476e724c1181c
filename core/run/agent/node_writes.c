#include "core/run/agent/node_writes.h"

#include "core/run/agent/blackboard.h"
#include "core/run/agent/events.h"
#include "core/run/agent/observers.h"

static void announce(agent_context *agent, key_index key, uint32_t node)
{
    agent_emit(agent, agent->out, EVENT_KEY_CHANGED, node, agent->program->tree.layout.keys[key].name);
    if (agent->traced)
        trace_key(agent, key, "node ", node ? agent->world->known.nodes.items[node - 1].name : "");
    agent_key_changed(agent, key);
}

bool agent_write_key(agent_context *agent, key_index key, const key_value *value, uint32_t node)
{
    if (!blackboard_store(agent, key, value))
        return false;
    blackboard_touch(agent, key);
    announce(agent, key, node);
    return true;
}

void agent_write_key_in_search(agent_context *agent, key_index key, const key_value *value, uint32_t node)
{
    ASSERT(agent->program->search_bytes == agent->program->keys_end);
    if (!blackboard_store(agent, key, value))
        return;
    blackboard_touch(agent, key);
    agent->chunk->failed |= !ARRAY_PUSH(agent->workspace->search_writes, (search_write){key, node});
}

void agent_announce_search_writes(agent_context *agent)
{
    ARRAY_EACH (write, agent->workspace->search_writes)
        announce(agent, write->key, write->node);
    agent->workspace->search_writes.count = 0;
}
