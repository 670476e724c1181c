/* Running a place query from its first generator to the item that it picks. */
#ifndef CORE_RUN_PLACES_SOLVE_H
#define CORE_RUN_PLACES_SOLVE_H

#include "core/run/places/query_run.h"

typedef struct query_result {
    key_value value; /* For the query's key. Cleared if no item was left. */
    uint32_t work;
    bool failed; /* Memory ran out. */
} query_result;

/* It changes nothing: its draws follow from the agent's generator, which query_write then advances. */
query_result query_solve(const agent_context *agent, const place_query *query);
/* Writes the key, and returns what a task would end with. */
result query_write(agent_context *agent, const place_query *query, const query_result *found);
/* Says why no option can give an item as things are, if the cause is plain. */
void query_describe_obstacle(const agent_context *agent, const place_query *query, buffer *out);
/* Roughly the work of query_solve, from the query's sizes alone. */
double query_estimate_work(const agent_context *agent, const place_query *query);

#endif
