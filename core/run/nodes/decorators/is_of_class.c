/* `is_of_class` (B43) tests the class of the actor in a key, and observes that key (B25). */
#include "core/run/nodes/node.h"

typedef struct is_of_class_params {
    key_index key;
    name_id class_name;
} is_of_class_params;

static name_id class_in_key(const agent_context *agent, key_index key)
{
    uint32_t slot = blackboard_slot(agent, key);
    const actor_extra *extra = slot == NO_SLOT ? NULL : actors_extra(&agent->world->actors, slot);
    return extra ? extra->class_name : 0;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const is_of_class_params *params = decorator->params;
    return actors_descends(&agent->world->actors, class_in_key(agent, params->key), params->class_name);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const is_of_class_params *params = decorator->params;
    name_id class_name = class_in_key(agent, params->key);
    blackboard_describe(agent, params->key, out);
    if (class_name)
        buffer_printf(out, " of class %s", sim_text(agent->world, class_name));
    else if (blackboard_is_set(agent, params->key))
        buffer_printf(out, " of no class");
    buffer_printf(out, ", must %sbe of class %s", decorator->inverts ? "not " : "",
                  sim_text(agent->world, params->class_name));
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    is_of_class_params params = {.key = node_param(def, "key")->key,
                                 .class_name =
                                     names_find(&setup->known->names, span_of(node_param(def, "class")->name))};
    SETUP_PARAMS(setup, params);
    setup_observe_key(setup, params.key);
}

const decorator_behaviour is_of_class_decorator = {
    .prepare = prepare, .holds = holds, .key_changed = observer_key_changed, .describe = describe};
