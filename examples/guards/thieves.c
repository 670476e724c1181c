/* Thieves stand in for players: they are actors without agents, which the game moves as it likes. */
#include "game.h"

static const float thief_speed = 2.5F; /* Metres a second. */

void add_thieves(game *demo)
{
    copse_name tag = copse_name_of(demo->world, "Thief");
    for (uint32_t i = 0; i < THIEVES; i++) {
        walker *thief = &demo->thieves[i];
        thief->position = any_place(demo);
        copse_actor_def def = {.size = sizeof def, .id = demo->guard_count + i, .position = thief->position};
        must(demo, copse_add_actor(demo->world, &def, &thief->actor));
        must(demo, copse_set_tags(demo->world, thief->actor, &tag, 1));
    }
}

void move_thieves(game *demo, float dt)
{
    for (walker *thief = demo->thieves; thief < demo->thieves + THIEVES; thief++) {
        if (thief->next >= thief->count) {
            copse_nav_query query = {.from = thief->position, .to = any_place(demo)};
            copse_nav_answer answer;
            if (answered(demo, copse_find_paths(demo->world, &query, 1, &answer)))
                follow(thief, answer.waypoints);
        }
        walk(thief, thief_speed * demo->metre * dt);
        must(demo, copse_set_position(demo->world, thief->actor, thief->position));
    }
}

void stop_thieves(game *demo)
{
    for (walker *thief = demo->thieves; thief < demo->thieves + THIEVES; thief++)
        thief->count = 0;
}
