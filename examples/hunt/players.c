/* Players are actors without agents, which the game moves as it likes. These run from one random place to the next. */
#include "game.h"

#include <math.h>

static const float running_speed = 4; /* Metres a second. */
static const float full_health = 100;

static void respawn(game *demo, player *self)
{
    self->position = place_reached_from(demo, demo->hub);
    self->health = full_health;
    self->count = 0;
}

void add_players(game *demo)
{
    copse_name tag = copse_name_of(demo->world, "Player");
    for (uint32_t i = 0; i < PLAYERS; i++) {
        player *self = &demo->players[i];
        respawn(demo, self);
        copse_actor_def def = {.size = sizeof def, .id = demo->wolf_count + i, .position = self->position};
        must(demo, copse_add_actor(demo->world, &def, &self->actor));
        must(demo, copse_set_tags(demo->world, self->actor, &tag, 1));
    }
}

/* Waypoints last only until the next navigation call, so the player keeps a copy. The first is where it stands. */
static void choose_path(game *demo, player *self)
{
    copse_nav_query query = {.from = self->position, .to = place_reached_from(demo, self->position)};
    copse_nav_answer answer;
    if (!answered(demo, copse_find_paths(demo->world, &query, 1, &answer)))
        return;
    for (self->count = 0; self->count < answer.waypoints.count && self->count < MOST_WAYPOINTS; self->count++)
        self->path[self->count] = answer.waypoints.items[self->count];
    self->next = 1;
}

static copse_vec3 next_step(player *self, float stride)
{
    if (self->next >= self->count)
        return self->position;
    copse_vec3 at = self->position, to = self->path[self->next];
    float share = fminf(stride / distance_between(at, to), 1);
    self->next += share == 1;
    return (copse_vec3){at.x + (to.x - at.x) * share, at.y + (to.y - at.y) * share, at.z + (to.z - at.z) * share};
}

void move_players(game *demo, float dt)
{
    copse_nav_query steps[PLAYERS];
    copse_nav_answer ends[PLAYERS];
    for (uint32_t i = 0; i < PLAYERS; i++) {
        player *self = &demo->players[i];
        if (self->next >= self->count)
            choose_path(demo, self);
        steps[i] = (copse_nav_query){.from = next_step(self, running_speed * demo->metre * dt)};
        if ((demo->frames + i) % TICKS_PER_SECOND == 0)
            must(demo, copse_make_noise(demo->world, self->actor, NULL, 1));
    }
    /* In place of a real game's physics, this keeps them on the floor, as on stairs. */
    bool grounded = answered(demo, copse_nearest_points(demo->world, steps, PLAYERS, ends));
    for (uint32_t i = 0; i < PLAYERS; i++)
        demo->players[i].position = grounded && ends[i].verdict == COPSE_NAV_YES ? ends[i].point : steps[i].from;
    must(demo, copse_set_positions(demo->world, demo->wolf_count, PLAYERS, &demo->players->position.x, sizeof(player)));
}

void stop_players(game *demo)
{
    for (player *self = demo->players; self < demo->players + PLAYERS; self++)
        self->count = 0;
}

void hurt_player(game *demo, player *victim, float damage)
{
    demo->bites++;
    if ((victim->health -= damage) > 0)
        return;
    demo->catches++;
    respawn(demo, victim);
}
