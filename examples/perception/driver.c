/* The game: it walks a wolf towards a sentry and chases it off again. It never writes the sentry's keys. */
#include "shared.h"

#include <stdio.h>

static const float den = 2000, camp_edge = 200, wolf_stride = 40; /* Centimetres. */

static bool add_cast(copse_world *world, copse_actor *wolf)
{
    copse_actor sentry;
    copse_actor_def sentry_def = {.size = sizeof sentry_def, .id = SENTRY_ID, .name = "sentry"};
    copse_actor_def wolf_def = {.size = sizeof wolf_def, .id = WOLF_ID, .name = "wolf", .position = {den, 0, 0}};
    copse_agent_def agent = {.size = sizeof agent, .tree = copse_name_of(world, "sentry")};
    return !copse_add_actor(world, &sentry_def, &sentry) && !copse_add_actor(world, &wolf_def, wolf) &&
           !copse_add_agent(world, sentry, &agent);
}

bool run_driver(copse_client *client)
{
    copse_world *world;
    copse_actor wolf;
    copse_world_def def = {
        .size = sizeof def, .name = WORLD_NAME, .start = COPSE_START_FRESH, .events = 1 << COPSE_EVENT_START};
    if (copse_attach(client, &def, &world) || !add_cast(world, &wolf))
        return false;

    /* The story has three actions: Doze, Shout and Doze. The wolf runs off during the second. */
    int actions = 0;
    float distance = den;
    for (int frame = 0; frame < MOST_FRAMES && actions < 3; frame++) {
        if (actions == 2)
            distance += wolf_stride;
        else if (distance > camp_edge)
            distance -= wolf_stride;
        if (copse_set_position(world, wolf, (copse_vec3){distance, 0, 0}) || copse_tick(world, FRAME_MS / 1000.0))
            return false;
        copse_event_list events = copse_events(world);
        for (size_t i = 0; i < events.count; i++, actions++)
            printf("driver: the sentry starts to %s\n", copse_name_text(world, events.items[i].name));
        wait_a_frame();
    }
    return copse_detach(world) == COPSE_OK;
}
