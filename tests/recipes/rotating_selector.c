/* `rotating_selector` is a selector that begins one child further on at each entry. */
#include "core/run/nodes/children.h"

#include <inttypes.h>

enum { ENTRIES, WORD_COUNT };

/* The child after `child`, or the first after the last. */
static node_index child_around(const agent_context *agent, const program_node *composite, node_index child)
{
    node_index next = child_after(agent, composite, child);
    return next == NO_NODE ? composite->index + 1 : next;
}

/* The child at which the latest entry began. */
static node_index starting_child(const agent_context *agent, const program_node *composite)
{
    uint64_t children = 1;
    for (node_index child = composite->index + 1; (child = child_after(agent, composite, child)) != NO_NODE;)
        children++;
    node_index child = composite->index + 1;
    for (uint64_t skipped = (uint64_t)(composite_words(agent, composite)[ENTRIES] - 1) % children; skipped; skipped--)
        child = child_around(agent, composite, child);
    return child;
}

static node_index first_child(agent_context *agent, const program_node *composite)
{
    composite_words(agent, composite)[ENTRIES]++;
    return starting_child(agent, composite);
}

static node_index next_child(agent_context *agent, const program_node *composite, node_index child, result outcome)
{
    node_index next = child_around(agent, composite, child);
    return outcome == RESULT_FAILURE && next != starting_child(agent, composite) ? next : NO_NODE;
}

static void describe(agent_context *agent, const program_node *composite, buffer *out)
{
    buffer_printf(out, "entry %" PRId64, composite_words(agent, composite)[ENTRIES]);
}

const composite_behaviour rotating_selector_composite = {.first_child = first_child,
                                                         .next_child = next_child,
                                                         .describe = describe,
                                                         .state_words = WORD_COUNT,
                                                         .lifetime = STATE_SURVIVES};
