/* `sequence` (B15) tries its children in order for as long as each succeeds. */
#include "core/run/nodes/children.h"

static node_index next_child(agent_context *agent, const program_node *composite, node_index child, result outcome)
{
    return outcome == RESULT_SUCCESS ? child_after(agent, composite, child) : NO_NODE;
}

const composite_behaviour sequence_composite = {.first_child = first_in_order, .next_child = next_child};
