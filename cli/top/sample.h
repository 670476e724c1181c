/* A sample is the daemon's status at one moment, with the rates since the sample before it. */
#ifndef CLI_TOP_SAMPLE_H
#define CLI_TOP_SAMPLE_H

#include "libclient/copse.h"

#include <jansson.h>

/* The daemon's status, with rates since `earlier`: "worker_load" (0 to 1) and "cpu_load" (cores), and for each world
 * "ticks_per_second" and "events_per_second". A rate is null if `earlier` is NULL or of another run.
 * With `only_world`, the others are left out. NULL after a failure, which is the client's or a lack of memory. */
json_t *top_sample(copse_client *client, const json_t *earlier, const char *only_world);
/* Gives one of a sample's worlds "busiest_nodes", unless it has gone meanwhile. This visits each of its agents. */
void top_add_node_counts(copse_client *client, json_t *world, int most_nodes);

#endif
