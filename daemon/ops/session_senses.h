/* session.near and session.recall: a game's batched searches for actors, and its reading of what agents remember. */
#ifndef DAEMON_OPS_SESSION_SENSES_H
#define DAEMON_OPS_SESSION_SENSES_H

#include "daemon/world/operation.h"

world_operation_fn session_near, session_recall;

#endif
