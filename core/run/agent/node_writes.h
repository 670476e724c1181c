/* How a node writes a key. The driver is told, and the write is a change to which observers react (B8). That of a
 * shared key reaches the other members in the next tick (B83). */
#ifndef CORE_RUN_AGENT_NODE_WRITES_H
#define CORE_RUN_AGENT_NODE_WRITES_H

#include "core/run/agent/agent_context.h"

/* `node` is the writer's handle in the catalog. Returns whether the value differed. */
bool agent_write_key(agent_context *agent, key_index key, const key_value *value, uint32_t node);
/* For an `enter` hook, after setup_write_in_search (B81). The search sees the write and may undo it. */
void agent_write_key_in_search(agent_context *agent, key_index key, const key_value *value, uint32_t node);
/* After the commit: lets observers react to what the search wrote. */
void agent_announce_search_writes(agent_context *agent);

#endif
