/* A session's requests about an actor that crosses to another world. Both try inputs out in a sandbox, and change
 * nothing. */
#ifndef DAEMON_OPS_AGENT_EXPORT_H
#define DAEMON_OPS_AGENT_EXPORT_H

#include "daemon/world/operation.h"

/* Its bytes are the actor's handle, and then the session's unsent records for that actor. Among them, an
 * INPUT_ADD_ACTOR only tells the id, and in its tail the name, of a handle that the daemon may not know yet. */
world_operation_fn session_export_agent;
/* The keys that an export will have in this world. Its bytes are the actor's id and the export. The reply names the
 * tree, and its bytes are a run of keys: each a name, a value as in an update, and an actor's id or an enum's word. */
world_operation_fn session_read_export;

#endif
