/* Hands the game a hold of the last tick's events. */
#include "libclient/hold.h"
#include "libclient/world/failures.h"

copse_status copse_hold_events(copse_world *world, copse_event_list *events, copse_hold **hold)
{
    *events = (copse_event_list){0};
    *hold = NULL;
    /* A hold that was taken during a tick is of the empty list. */
    if (world->hold && hold_events(world->hold).count != world->events.count && !hold_settle(&world->hold))
        return world_fail_memory(world);
    if (!world->hold)
        world->hold = hold_create(world->events, world->linked ? world->link.in : (segment){0});
    if (!world->hold)
        return world_fail_memory(world);
    hold_share(world->hold);
    *events = hold_events(world->hold);
    *hold = world->hold;
    return COPSE_OK;
}
