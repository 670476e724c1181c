/* B43 */
#include "core/run/nodes/nodes.h"

static name_id class_in_key(const agent_context *agent, key_index key)
{
    uint32_t slot = blackboard_slot(agent, key);
    const actor_extra *extra = slot == NO_SLOT ? NULL : actors_extra(&agent->world->actors, slot);
    return extra ? extra->class_name : 0;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return actors_descends(&agent->world->actors, class_in_key(agent, decorator->params->key), decorator->class_name);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    name_id class_name = class_in_key(agent, decorator->params->key);
    blackboard_describe(agent, decorator->params->key, out);
    if (class_name)
        buffer_printf(out, " of class %s", sim_text(agent->world, class_name));
    else if (blackboard_is_set(agent, decorator->params->key))
        buffer_printf(out, " of no class");
    buffer_printf(out, ", must %sbe of class %s", decorator->inverts ? "not " : "", decorator->params->class_name);
}

const attachment_behaviour is_of_class_behaviour = {.holds = holds, .describe = describe};
