/* The tables that `copse top` makes of a sample, for the live screen and for plain output alike. */
#ifndef CLI_TOP_TABLES_H
#define CLI_TOP_TABLES_H

#include "cli/output/table.h"

table top_daemon_table(const json_t *sample);
/* A row for each world, in the sample's order. */
table top_world_table(const json_t *sample);
/* Of one world, or of all if it is NULL. */
table top_session_table(const json_t *sample, const json_t *world);
table top_phase_table(const json_t *sample, const json_t *chosen);
table top_node_table(const json_t *sample, const json_t *world);

#endif
