/* Converts Run EQS Query and its service to `run_query`. */
#ifndef CLI_UNREAL_NODES_QUERY_NODE_H
#define CLI_UNREAL_NODES_QUERY_NODE_H

#include "cli/unreal/convert/conversion.h"

/* Returns false for another class. So it does, with a warning, for a query that Copse cannot run. */
bool convert_query_node(struct conversion *conversion, source_node *node, node_role role);

#endif
