/* Taking an agent to another world. */
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"

copse_status copse_export_agent(copse_world *world, copse_actor actor, copse_bytes *state)
{
    *state = (copse_bytes){0};
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    client_reply reply = {0};
    copse_status status = world_check_idle(world, "export an agent");
    if (status == COPSE_OK)
        status = world_call(world, "session.export", json_object(), (span){(const char *)&actor, sizeof actor}, &reply);
    if (status == COPSE_OK)
        *state = (copse_bytes){reply.bytes.bytes, reply.bytes.size};
    return status;
}
