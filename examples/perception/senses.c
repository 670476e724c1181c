/* The perception process: it reads where everybody is and writes what the sentry hears. Its writes join the driver's
 * next tick, so it may be as slow as it likes, or crash, without holding the game up. */
#include "shared.h"

#include <math.h>
#include <stdio.h>

static const float earshot = 800; /* Centimetres. */

/* A writer cannot create a world, so it waits for the driver. */
static bool join(copse_client *client, copse_world **world)
{
    copse_world_def def = {.size = sizeof def, .name = WORLD_NAME, .role = COPSE_WRITER};
    copse_status status;
    for (int frame = 0; (status = copse_attach(client, &def, world)) == COPSE_ERR_NOT_FOUND && frame < MOST_FRAMES;
         frame++)
        wait_a_frame();
    return status == COPSE_OK;
}

static bool listen_out(copse_world *world, copse_actor sentry, copse_actor wolf, bool *hears)
{
    copse_actor_info ear = {.size = sizeof ear}, noise = {.size = sizeof noise};
    if (copse_get_actor_info(world, sentry, &ear) || copse_get_actor_info(world, wolf, &noise))
        return false;
    float distance = hypotf(noise.position.x - ear.position.x, noise.position.y - ear.position.y);
    if ((distance < earshot) == *hears)
        return true;
    *hears = !*hears;
    printf("senses: the wolf is %s earshot\n", *hears ? "within" : "out of");
    copse_name key = copse_name_of(world, "Intruder");
    copse_status written = *hears ? copse_set_actor(world, sentry, key, wolf) : copse_clear_key(world, sentry, key);
    return !written && !copse_submit(world);
}

bool run_senses(copse_client *client)
{
    copse_world *world;
    if (!join(client, &world))
        return false;
    bool hears = false, has_heard = false;
    for (int frame = 0; frame < MOST_FRAMES && (hears || !has_heard); frame++) {
        wait_a_frame();
        if (copse_refresh(world))
            return false;
        copse_actor sentry = copse_find_actor(world, SENTRY_ID), wolf = copse_find_actor(world, WOLF_ID);
        if (sentry.generation && wolf.generation && !listen_out(world, sentry, wolf, &hears))
            return false;
        has_heard |= hears;
    }
    return copse_detach(world) == COPSE_OK;
}
