#include "core/run/nodes/weighed_children.h"

const weighed_child *weighed_child_with(const program_node *composite, node_index node)
{
    const weighed_children *children = composite->params;
    const weighed_child *child = &children->items[children->count - 1];
    while (child->node > node)
        child--;
    return child;
}

void weighed_forget_tries(agent_context *agent, const program_node *composite)
{
    memset(composite_words(agent, composite), 0, composite->state.words * sizeof(int64_t));
}

void weighed_note_try(agent_context *agent, const program_node *composite, node_index child)
{
    const weighed_children *children = composite->params;
    ptrdiff_t position = weighed_child_with(composite, child) - children->items;
    int64_t *word = &composite_words(agent, composite)[position / TRIED_PER_WORD];
    *word = (*word | INT64_C(1) << position % TRIED_PER_WORD) & ((INT64_C(1) << TRIED_PER_WORD) - 1);
}

void weighed_prepare(node_setup *setup)
{
    const struct program *program = setup->program;
    program_node *composite = setup->node;
    uint32_t count = 0;
    for (node_index child = composite->index + 1; child < composite->end; child = program->nodes[child].end)
        count++;
    ASSERT(count <= LIMIT_WEIGHED_CHILDREN);
    weighed_children *children = setup_allocate(setup, 1, sizeof *children + count * sizeof(weighed_child));
    composite->params = children;
    if (children && node_find_param(setup->def, "switch_margin"))
        children->switch_margin = node_param(setup->def, "switch_margin")->number;
    for (node_index child = composite->index + 1; children && child < composite->end;
         child = program->nodes[child].end) {
        const param_value *weight = node_find_param(program->tree.node_labels.items[child].def, "weight");
        children->items[children->count++] =
            (weighed_child){child, weight ? weight->number : (number_param){1, KEY_NONE}};
    }
}

static void describe_weight(const agent_context *agent, const weighed_child *child, buffer *out)
{
    buffer_printf(out, "%.7g", weight_of(agent, child));
    if (child->weight.key != KEY_NONE)
        buffer_printf(out, " (%s)", agent->program->keys[child->weight.key].name);
}

bool weighed_excludes(const agent_context *agent, const program_node *composite, node_index child, buffer *out)
{
    const weighed_child *own = weighed_child_with(composite, child);
    bool excluded = weight_of(agent, own) <= 0;
    if (excluded && out) {
        buffer_printf(out, "its weight is ");
        describe_weight(agent, own, out);
        buffer_printf(out, ", must be above 0");
    }
    return excluded;
}

void weighed_describe(agent_context *agent, const program_node *composite, buffer *out)
{
    const weighed_children *children = composite->params;
    for (uint32_t i = 0; i < children->count; i++) {
        const weighed_child *child = &children->items[i];
        buffer_printf(out, "%s%s ", i ? ", " : "weights: ", agent->program->tree.node_labels.items[child->node].name);
        describe_weight(agent, child, out);
        if (agent_is_in(agent, composite->index) && !agent_is_in(agent, child->node) && weight_of(agent, child) > 0 &&
            weighed_untried(agent, composite, i) == 0)
            buffer_printf(out, " but it failed");
    }
}
