/* Finding the agent that a request is about, and naming it in the reply. */
#ifndef DAEMON_INSPECT_FIND_AGENT_H
#define DAEMON_INSPECT_FIND_AGENT_H

#include "core/base/text.h"
#include "core/run/explain.h"
#include "daemon/world/operation.h"

/* The agent that a request is about. */
typedef struct found_agent {
    actor_ref actor;
    sim_actor body;
    agent_summary summary;
} found_agent;

/* Keeps the world loaded for the next look. */
void inspection_stay(live_world *world);
/* By a name, or else by an id: `text` as a whole, in decimal. The zero handle if there is none. */
actor_ref actor_by_text(const sim *simulation, const char *text);
/* The request's "actor", which may be an integer, as text. */
bool actor_argument(const struct request *request, char text[LIMIT_NAME_BYTES + 1], error *err);
bool find_agent(live_world *world, const struct request *request, found_agent *found, error *err);
/* Fails with ERROR_NOT_FOUND: "OWNER has no KIND ...", with the nearest spelling. */
bool fail_unknown(const char *owner_kind, const char *owner, const char *kind, const spelling *near, error *err);

json_t *json_of_agent(const found_agent *found);
/* Takes over `fields`, and puts the world's tick and time before them. */
json_t *json_stamped(const live_world *world, json_t *fields);

#endif
