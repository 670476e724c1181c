/* The parts of `copse top`: samples of a daemon, their tables, and the live screen. */
#ifndef CLI_TOP_TOP_H
#define CLI_TOP_TOP_H

#include "cli/output/table.h"
#include "libclient/copse.h"

/* The daemon's status, with rates since `earlier`: "worker_load" (0 to 1) and "cpu_load" (cores), and for each world
 * "ticks_per_second" and "events_per_second". A rate is null if `earlier` is NULL or of another run.
 * With `only_world`, the others are left out. NULL after a failure, which is the client's or a lack of memory. */
json_t *top_sample(copse_client *client, const json_t *earlier, const char *only_world);
/* Gives one of a sample's worlds "busiest_nodes", unless it has gone meanwhile. This visits each of its agents. */
void top_add_node_counts(copse_client *client, json_t *world, int most_nodes);

table top_daemon_table(const json_t *sample);
/* A row for each world, in the sample's order. */
table top_world_table(const json_t *sample);
/* Of one world, or of all if it is NULL. */
table top_session_table(const json_t *sample, const json_t *world);
table top_node_table(const json_t *sample, const json_t *world);

/* Shows the screen until the user quits. False, with nothing shown, on a terminal that cannot move its cursor. */
bool top_run_screen(copse_client *client, const char *only_world, double interval_seconds);

#endif
