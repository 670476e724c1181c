/* The service `face` (B102) keeps the actor turned to a place, or the way of a rotator, for as long as it is active. */
#include "core/run/nodes/facing.h"

static void describe(agent_context *agent, const struct attachment *service, buffer *out)
{
    blackboard_describe(agent, ((const face_params *)service->params)->key, out);
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup, (face_params){.key = node_param(setup->def, "key")->key});
    setup->program->faces = true;
}

const service_behaviour face_service = {.prepare = prepare, .describe = describe};
