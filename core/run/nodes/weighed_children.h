/* The children of a composite that chooses among them by their weights (B87 to B89). The composite's params are a
 * weighed_children, and its first words of state say which children it has tried since it was entered. */
#ifndef CORE_RUN_NODES_WEIGHED_CHILDREN_H
#define CORE_RUN_NODES_WEIGHED_CHILDREN_H

#include "core/run/nodes/node.h"

typedef struct weighed_child {
    node_index node;
    number_param weight;
} weighed_child;

typedef struct weighed_children {
    number_param switch_margin; /* Of a utility_selector. */
    uint32_t count;
    weighed_child items[];
} weighed_children;

/* A word of state has room for 60 bits. */
enum { TRIED_PER_WORD = 60, TRIED_WORDS = LIMIT_WEIGHED_CHILDREN / TRIED_PER_WORD };

static inline float weight_of(const agent_context *agent, const weighed_child *child)
{
    return child->weight.key == KEY_NONE ? child->weight.value : (float)blackboard_number(agent, child->weight.key);
}

/* The weight of the child at that position; 0 if it is not to be tried, or has been. */
static inline float weighed_untried(const agent_context *agent, const program_node *composite, uint32_t position)
{
    const weighed_children *children = composite->params;
    float weight = weight_of(agent, &children->items[position]);
    uint64_t tried = (uint64_t)composite_words(agent, composite)[position / TRIED_PER_WORD];
    return weight > 0 && !(tried >> position % TRIED_PER_WORD & 1) ? weight : 0;
}

/* The child whose branch has that node. */
const weighed_child *weighed_child_with(const program_node *composite, node_index node);
void weighed_forget_tries(agent_context *agent, const program_node *composite);
void weighed_note_try(agent_context *agent, const program_node *composite, node_index child);

/* These fit the hooks of their names. */
void weighed_prepare(node_setup *setup);
bool weighed_excludes(const agent_context *agent, const program_node *composite, node_index child, buffer *out);
void weighed_describe(agent_context *agent, const program_node *composite, buffer *out);

#endif
