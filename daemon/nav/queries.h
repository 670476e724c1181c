/* A game's own navigation queries, in batches that the workers share. */
#ifndef DAEMON_NAV_QUERIES_H
#define DAEMON_NAV_QUERIES_H

#include "daemon/nav/world_nav.h"

/* Answers a game's batch of nav_call_query records. `names` gives their filters. The replies and their
 * waypoints go to `out`; nav_call_reply says what the details are. */
bool world_nav_answer(const world_nav *nav, sim_executor workers, const name_table *names, length_unit unit,
                      nav_call call, span queries, buffer *out, buffer *details, error *err);

#endif
