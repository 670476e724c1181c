/* The game's half of a wolf: spawning it, and the actions that wolf.yaml names. */
#include "game.h"

#include <stdio.h>
#include <string.h>

static const float trotting_speed = 3, bite_reach = 4; /* In metres. */

void add_wolves(game *demo)
{
    /* Names are looked up once. Their handles outlast reloads and restarts. */
    copse_name tree = copse_name_of(demo->world, "wolf");
    copse_motion_def motion = {
        .size = sizeof motion, .motion = COPSE_MOTION_COPSE, .speed = trotting_speed * demo->metre};
    copse_vec3 den = demo->hub;
    for (uint32_t i = 0; i < demo->wolf_count; i++) {
        wolf *self = &demo->wolves[i];
        if (i % PACK_SIZE == 0)
            den = place_reached_from(demo, demo->hub);
        char pack[32];
        snprintf(pack, sizeof pack, PACK_NAME, i / PACK_SIZE);
        /* A pack starts on one point, and Copse spreads it out. */
        copse_actor_def actor = {.size = sizeof actor, .id = i, .position = den};
        copse_agent_def agent = {.size = sizeof agent, .tree = tree, .user = i};
        must(demo, copse_add_actor(demo->world, &actor, &self->actor));
        must(demo, copse_set_group(demo->world, self->actor, pack));
        must(demo, copse_set_motion(demo->world, self->actor, &motion));
        must(demo, copse_add_agent(demo->world, self->actor, &agent));
    }
}

/* It misses if the prey has got away meanwhile. */
static void bite(game *demo, const wolf *self)
{
    copse_value prey;
    must(demo, copse_get_key(demo->world, self->actor, copse_name_of(demo->world, "Prey"), &prey));
    player *victim = prey.is_set ? &demo->players[prey.actor.slot - demo->wolf_count] : NULL;
    if (victim && distance_between(self->position, victim->position) < bite_reach * demo->metre)
        hurt_player(demo, victim, self->damage);
}

void finish_actions(game *demo, float dt)
{
    for (wolf *self = demo->wolves; self < demo->wolves + demo->wolf_count; self++) {
        if (!self->run || (self->busy -= dt) > 0)
            continue;
        if (self->damage > 0)
            bite(demo, self);
        must(demo, copse_finish(demo->world, self->actor, self->run, COPSE_SUCCESS));
        self->run = 0;
    }
}

static void start_task(game *demo, wolf *self, const copse_event *event)
{
    static const char *const tasks[ACTIVITY_COUNT] = {"Roam", "Rest", "Howl", "Circle", "Chase", "Bite"};
    for (activity each = 0; each < ACTIVITY_COUNT; each++)
        if (strcmp(copse_node_name(demo->world, event->node), tasks[each]) == 0)
            self->doing = each;
    /* The daemon ends its built-in tasks itself. Actions are the game's to finish. */
    if (strcmp(copse_node_type(demo->world, event->node), "action") == 0) {
        self->run = event->run;
        self->busy = (float)copse_param_number(demo->world, event->node, "seconds", 0);
        self->damage = (float)copse_param_number(demo->world, event->node, "damage", 0);
    }
}

/* After a tick: where the wolves are now, and what they have begun. */
void follow_wolves(game *demo)
{
    /* Straight into the game's own array, with no call for each wolf. */
    copse_pose_arrays poses = {.size = sizeof poses,
                               .count = demo->wolf_count,
                               .only_changed = true,
                               .positions = {&demo->wolves->position.x, sizeof(wolf)},
                               .facings = {&demo->wolves->facing.x, sizeof(wolf)}};
    must(demo, copse_get_poses(demo->world, &poses));
    copse_event_list events = copse_events(demo->world);
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        if (event->kind == COPSE_EVENT_START)
            start_task(demo, &demo->wolves[event->user], event);
        else /* A finish, which also follows an abort. */
            demo->wolves[event->user].run = 0;
    }
}
