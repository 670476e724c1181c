#include "libclient/world/failures.h"

#include <inttypes.h>
#include <sys/socket.h>

copse_status world_end(copse_world *world, const error *why)
{
    if (!world->ended.code)
        world->ended = *why;
    world->inputs = (input_area){0};
    world->phase = PHASE_IDLE;
    world->outage.cause = (error){0};
    world->outage.has_lost_round = false;
    /* The segments stay mapped, since the game may still be reading events. */
    if (world->linked)
        shutdown(world->link.socket, SHUT_RDWR);
    return client_fail_with(world->client, &world->ended);
}

copse_status world_fail_memory(const copse_world *world)
{
    return client_fail(world->client, COPSE_ERR_MEMORY, "out of memory");
}

copse_status world_fail_actor(const copse_world *world, copse_actor actor)
{
    if (!actor.generation)
        return client_fail(world->client, COPSE_ERR_INVALID, "the actor's handle is zero");
    if (actor.slot >= world->mirror.slots.count)
        return client_fail(world->client, COPSE_ERR_NOT_FOUND, "world \"%s\" has no actor in slot %u%s", world->name,
                           actor.slot, world->role == SESSION_DRIVER ? "" : ", as of the last refresh");
    return client_fail(world->client, COPSE_ERR_STALE, "the actor of slot %u, generation %u, was removed", actor.slot,
                       actor.generation);
}

copse_status world_fail_no_agent(const copse_world *world, copse_actor actor)
{
    return client_fail(world->client, COPSE_ERR_NOT_FOUND, "actor %" PRIu64 " has no agent",
                       world->mirror.identities.items[actor.slot].id);
}

copse_status world_check_name(const copse_world *world, copse_name name, const char *what)
{
    if (name && name <= world->mirror.names.texts.count)
        return COPSE_OK;
    return client_fail(world->client, COPSE_ERR_INVALID, "%s: %u is not a name that copse_name_of gave in this world",
                       what, name);
}

copse_status world_check_driver(const copse_world *world, const char *what)
{
    if (world->ended.code)
        return client_fail_with(world->client, &world->ended);
    if (world->role != SESSION_DRIVER)
        return client_fail(world->client, COPSE_ERR_DENIED, "only the driver may %s, and this session is a %s", what,
                           session_role_names[world->role]);
    return COPSE_OK;
}

copse_status world_check_idle(const copse_world *world, const char *what)
{
    if (world->phase == PHASE_IDLE && !world->in_check)
        return COPSE_OK;
    if (world->phase == PHASE_INTERRUPTED)
        return client_fail(world->client, COPSE_ERR_NO_DAEMON,
                           "cannot %s until copse_tick has completed the tick that an outage interrupted", what);
    return client_fail(world->client, COPSE_ERR_INVALID, "cannot %s %s", what,
                       world->in_check ? "inside a check" : "while a tick is under way: call copse_tick_end first");
}
