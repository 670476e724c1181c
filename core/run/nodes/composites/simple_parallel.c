/* `simple_parallel` (B68 to B72) starts its main task. The background runs in a lane of its own, for which the search
 * and the commit make their own requests. */
#include "core/run/nodes/children.h"

/* The main task was refused, so the background is never tried. */
static node_index next_child(agent_context *agent, const program_node *composite, node_index child, result outcome)
{
    (void)agent, (void)composite, (void)child, (void)outcome;
    return NO_NODE;
}

static void prepare(node_setup *setup)
{
    setup->node->ends_branch = true;
    setup->node->ends_with_main = node_chose(setup->def, "finish_mode", "immediate");
}

const composite_behaviour simple_parallel_composite = {
    .prepare = prepare, .first_child = first_in_order, .next_child = next_child};
