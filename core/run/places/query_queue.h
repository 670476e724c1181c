/* Place queries wait in a line of the queue of budgeted work, and are served at the end of a tick. A task that waits
 * has the tick in which it asked in its lane, and a service in its word QUERY_ASKED_TICK. */
#ifndef CORE_RUN_PLACES_QUERY_QUEUE_H
#define CORE_RUN_PLACES_QUERY_QUEUE_H

#include "core/run/agent/agent_context.h"
#include "core/run/places/place_query.h"
#include "core/run/work/work_queue.h"

enum { QUERY_ASKED_TICK = 1 };

extern const work_kind query_work;

/* Whether the query is to run in the visit that asks for it, without a place in the line. */
bool query_runs_at_once(const agent_context *agent, const place_query *query);
/* Of an agent's services, one waits at a time. NULL if none does. */
const place_query *query_waiting_service(const agent_state *state, const struct program *program);
/* For the `schedule` hook: takes a ticket if the query has begun to wait in this tick. */
void query_schedule(agent_context *agent, const place_query *query);
/* Gives tickets to an agent that was restored or imported. */
void queries_enqueue(sim *world, agent_address at);
/* Whether any agent's tree has a query. */
bool queries_in_use(const sim *world);

#endif
