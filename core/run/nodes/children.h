/* A composite's children in the order of the document. */
#ifndef CORE_RUN_NODES_CHILDREN_H
#define CORE_RUN_NODES_CHILDREN_H

#include "core/run/nodes/node.h"

/* Fits the `first_child` hook. */
static inline node_index first_in_order(agent_context *agent, const program_node *composite)
{
    (void)agent;
    return composite->index + 1;
}

/* NO_NODE after the last. */
static inline node_index child_after(const agent_context *agent, const program_node *composite, node_index child)
{
    node_index next = agent->nodes[child].end;
    return next < composite->end ? next : NO_NODE;
}

#endif
