/* Taking an agent to another world. The library does not look into an export: the daemon is asked for an imported
 * agent's keys, and only if the game wants them before the tick has brought them. */
#ifndef LIBCLIENT_WORLD_AGENT_EXPORT_H
#define LIBCLIENT_WORLD_AGENT_EXPORT_H

#include "libclient/world/session.h"

/* Gives the mirror the layout and keys of an imported agent that has none yet. */
copse_status world_fetch_imported_keys(copse_world *world, copse_actor actor);

#endif
