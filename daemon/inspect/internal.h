/* What the agent.* operations share. */
#ifndef DAEMON_INSPECT_INTERNAL_H
#define DAEMON_INSPECT_INTERNAL_H

#include "core/base/text.h"
#include "core/run/explain.h"
#include "daemon/inspect/decision_ring.h"
#include "daemon/inspect/hooks.h"
#include "daemon/world/live_world.h"

/* The agent that a request is about. */
typedef struct found_agent {
    actor_ref actor;
    sim_actor body;
    agent_summary summary;
} found_agent;

/* ---- inspection.c ---- */

/* Keeps the world loaded for the next look. */
void inspection_stay(live_world *world);

/* ---- subject.c ---- */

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

/* ---- show.c, keys.c, survey.c and control.c ---- */

world_operation_fn agent_show, agent_why, agent_set, agent_list, agent_map, agent_census, agent_pause, agent_resume,
    agent_restart;
json_t *json_of_keys(const live_world *world, actor_ref actor);

/* ---- watch.c ---- */

world_operation_fn agent_watch;
void watches_take(live_world *world, const decision *made, uint64_t actor_id);
/* Ends those whose agents are gone. */
void watches_after_tick(live_world *world);
void watches_attend(live_world *world, int64_t now);
int64_t watches_deadline(const live_world *world, int64_t deadline);
void watches_close(live_world *world);

/* ---- history.c ---- */

world_operation_fn agent_history, world_history;
void history_resume(live_world *world);
void history_choose_length(live_world *world, uint32_t length);
void history_save(live_world *world);
void history_take(live_world *world, const decision *made, uint64_t actor_id);
void history_after_tick(live_world *world);
void history_close(live_world *world);

static inline int64_t earlier_deadline(int64_t a, int64_t b)
{
    return !a || (b && b < a) ? b : a;
}

#endif
