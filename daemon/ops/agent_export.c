#include "daemon/ops/agent_export.h"

bool session_export_agent(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    actor_ref actor;
    if (request->bytes.size != sizeof actor)
        return FAIL(err, ERROR_PROTOCOL, "%zu bytes are not an actor's handle", request->bytes.size);
    memcpy(&actor, request->bytes.bytes, sizeof actor);
    buffer state = {0};
    if (!sim_export_agent(world->sim, actor, &state, err)) {
        buffer_free(&state);
        return false;
    }
    request_reply_bytes(request, json_object(), &state);
    return true;
}
