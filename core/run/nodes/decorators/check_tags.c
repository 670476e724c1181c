/* B41 */
#include "core/run/nodes/nodes.h"

#include "core/base/text.h"

static bool owns(const agent_context *agent, const actor_extra *extra, span wanted)
{
    for (uint32_t i = 0; extra && i < extra->tags.count; i++) {
        span owned = span_of(sim_text(agent->world, extra->tags.items[i]));
        bool ends_there = owned.size == wanted.size || (owned.size > wanted.size && owned.bytes[wanted.size] == '.');
        if (ends_there && text_equal_folded((span){owned.bytes, wanted.size}, wanted))
            return true;
    }
    return false;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const node_params *params = decorator->params;
    uint32_t slot = blackboard_slot(agent, params->key);
    if (slot == NO_SLOT)
        return false;
    bool needs_all = params->match == MATCH_ALL;
    for (uint32_t i = 0; i < params->tags.count; i++)
        if (owns(agent, actors_extra(&agent->world->actors, slot), span_of(params->tags.items[i])) != needs_all)
            return !needs_all;
    return needs_all;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const node_params *params = decorator->params;
    uint32_t slot = blackboard_slot(agent, params->key);
    blackboard_describe(agent, params->key, out);
    if (slot == NO_SLOT)
        return;
    const actor_extra *extra = actors_extra(&agent->world->actors, slot);
    buffer_printf(out, " with tags [");
    for (uint32_t i = 0; extra && i < extra->tags.count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", sim_text(agent->world, extra->tags.items[i]));
    buffer_printf(out, "], must %shave %s of [", decorator->inverts ? "not " : "",
                  params->match == MATCH_ALL ? "all" : "any");
    for (uint32_t i = 0; i < params->tags.count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", params->tags.items[i]);
    buffer_put_u8(out, ']');
}

const attachment_behaviour check_tags_behaviour = {.holds = holds, .describe = describe};
