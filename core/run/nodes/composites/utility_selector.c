/* `utility_selector` (B88) tries its children from the highest weight down, and may switch when the weights change. */
#include "core/run/nodes/weighed_children.h"

/* The word after those of the tried children: a change has made some child a rival of the running one. The switch is
 * decided after the upkeep, so that a game can write several weights in one tick. */
enum { HAS_RIVAL = TRIED_WORDS, WORD_COUNT };

static node_index best_untried(const agent_context *agent, const program_node *composite)
{
    const weighed_children *children = composite->params;
    node_index best = NO_NODE;
    float highest = 0;
    for (uint32_t i = 0; i < children->count; i++) {
        float weight = weighed_untried(agent, composite, i);
        best = weight > highest ? children->items[i].node : best;
        highest = weight > highest ? weight : highest;
    }
    return best;
}

static node_index first_child(agent_context *agent, const program_node *composite)
{
    weighed_forget_tries(agent, composite);
    return best_untried(agent, composite);
}

static node_index next_child(agent_context *agent, const program_node *composite, node_index child, result outcome)
{
    weighed_note_try(agent, composite, child);
    composite_words(agent, composite)[HAS_RIVAL] = false;
    return outcome == RESULT_FAILURE ? best_untried(agent, composite) : NO_NODE;
}

/* ---- Switching ---- */

/* A child whose weight is above this is a rival. */
static double threshold(const agent_context *agent, const program_node *composite)
{
    const weighed_children *children = composite->params;
    double sum = (double)weight_of(agent, weighed_child_with(composite, agent->state->current)) +
                 number_within(agent, children->switch_margin, 0, INFINITY);
    return sum > 0 ? sum : 0;
}

static void key_changed(agent_context *agent, const program_node *composite, key_index key)
{
    const weighed_children *children = composite->params;
    bool moves_threshold =
        weighed_child_with(composite, agent->state->current)->weight.key == key || children->switch_margin.key == key;
    for (const weighed_child *child = children->items; child < children->items + children->count; child++)
        if ((moves_threshold || child->weight.key == key) && weight_of(agent, child) > threshold(agent, composite))
            composite_words(agent, composite)[HAS_RIVAL] = true;
}

static bool is_due(const agent_context *agent, const program_node *composite)
{
    return composite_words(agent, composite)[HAS_RIVAL];
}

/* Asks for the highest rival whose decorators pass. */
static void update(agent_context *agent, const program_node *composite)
{
    const weighed_children *children = composite->params;
    bool refused[LIMIT_WEIGHED_CHILDREN] = {0};
    composite_words(agent, composite)[HAS_RIVAL] = false;
    for (;;) {
        double highest = threshold(agent, composite);
        uint32_t best = children->count;
        for (uint32_t i = 0; i < children->count; i++) {
            if (!refused[i] && weight_of(agent, &children->items[i]) > highest) {
                highest = weight_of(agent, &children->items[i]);
                best = i;
            }
        }
        if (best == children->count || request_switch(agent, children->items[best].node))
            return;
        refused[best] = true;
    }
}

static void describe_switching(agent_context *agent, const program_node *composite, buffer *out)
{
    const weighed_children *children = composite->params;
    weighed_describe(agent, composite, out);
    buffer_printf(out, "; switches at a lead of more than %.7g",
                  number_within(agent, children->switch_margin, 0, INFINITY));
}

#define CHOOSING_HOOKS .first_child = first_child, .next_child = next_child, .excludes = weighed_excludes

static void prepare(node_setup *setup)
{
    static const composite_behaviour switching = {CHOOSING_HOOKS, .key_changed = key_changed, .is_due = is_due,
                                                  .update = update, .describe = describe_switching};
    weighed_prepare(setup);
    number_param margin = node_param(setup->def, "switch_margin")->number;
    if (margin.key != KEY_NONE || isfinite(margin.value))
        setup->node->composite = &switching;
}

const composite_behaviour utility_selector_composite = {CHOOSING_HOOKS, .prepare = prepare,
                                                        .describe = weighed_describe, .state_words = WORD_COUNT,
                                                        .lifetime = STATE_WHILE_ENTERED};
