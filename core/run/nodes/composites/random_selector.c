/* `random_selector` (B87) draws each next child among those that it has not tried, in proportion to their weights. */
#include "core/run/nodes/weighed_children.h"

static node_index draw_child(agent_context *agent, const program_node *composite)
{
    const weighed_children *children = composite->params;
    double total = 0;
    for (uint32_t i = 0; i < children->count; i++)
        total += weighed_untried(agent, composite, i);
    if (total == 0)
        return NO_NODE;
    double rest = agent_draw_fraction(agent) * total;
    node_index drawn = NO_NODE;
    /* If rounding leaves a rest, the last one is drawn. */
    for (uint32_t i = 0; i < children->count && rest >= 0; i++) {
        float weight = weighed_untried(agent, composite, i);
        drawn = weight > 0 ? children->items[i].node : drawn;
        rest -= weight;
    }
    return drawn;
}

static node_index first_child(agent_context *agent, const program_node *composite)
{
    weighed_forget_tries(agent, composite);
    return draw_child(agent, composite);
}

static node_index next_child(agent_context *agent, const program_node *composite, node_index child, result outcome)
{
    weighed_note_try(agent, composite, child);
    return outcome == RESULT_FAILURE ? draw_child(agent, composite) : NO_NODE;
}

const composite_behaviour random_selector_composite = {.prepare = weighed_prepare,
                                                       .first_child = first_child,
                                                       .next_child = next_child,
                                                       .excludes = weighed_excludes,
                                                       .describe = weighed_describe,
                                                       .state_words = TRIED_WORDS,
                                                       .lifetime = STATE_WHILE_ENTERED};
