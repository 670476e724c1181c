/* `check_tags` (B41) tests the tags of an actor. */
#include "core/run/nodes/node.h"
#include "core/run/spatial/actor_index.h"

typedef struct check_tags_params {
    key_index key;
    bool needs_all;
    text_list tags;
} check_tags_params;

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const check_tags_params *params = decorator->params;
    uint32_t slot = blackboard_slot(agent, params->key);
    return slot != NO_SLOT && actor_has_tags(agent->world, slot, params->tags, params->needs_all);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const check_tags_params *params = decorator->params;
    uint32_t slot = blackboard_slot(agent, params->key);
    blackboard_describe(agent, params->key, out);
    if (slot == NO_SLOT)
        return;
    const actor_extra *extra = actors_extra(&agent->world->actors, slot);
    buffer_printf(out, " with tags [");
    for (uint32_t i = 0; extra && i < extra->tags.count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", sim_text(agent->world, extra->tags.items[i]));
    buffer_printf(out, "], must %shave %s of [", decorator->inverts ? "not " : "", params->needs_all ? "all" : "any");
    for (uint32_t i = 0; i < params->tags.count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", params->tags.items[i]);
    buffer_put_u8(out, ']');
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (check_tags_params){.key = node_param(def, "key")->key,
                                            .needs_all = node_chose(def, "match", "all"),
                                            .tags = node_param(def, "tags")->tags});
}

const decorator_behaviour check_tags_decorator = {.prepare = prepare, .holds = holds, .describe = describe};
