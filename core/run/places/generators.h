/* The generators of place queries, which make the items that tests then filter and score. */
#ifndef CORE_RUN_PLACES_GENERATORS_H
#define CORE_RUN_PLACES_GENERATORS_H

#include "core/run/places/query_run.h"

/* Replaces the run's items. Points that have no floor are left out, unless the world has no navigation data. */
void query_generate(query_run *run, const query_generator *generator);
/* Says why it can give nothing as things are, if the cause is plain. */
void generator_describe_obstacle(const agent_context *agent, const query_generator *generator, buffer *out);
/* The number of points, or a guess at that of actors. */
double generator_estimate_items(const agent_context *agent, const query_generator *generator);

#endif
