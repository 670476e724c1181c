#include "tests/bench/crowd/town.h"

#include <stdio.h>
#include <time.h>

void require(bool condition, const char *message)
{
    if (condition)
        return;
    fprintf(stderr, "crowd: %s\n", message);
    exit(1);
}

void world_check(const town_world *game, copse_status status)
{
    if (status != COPSE_OK)
        require(false, game->client ? copse_error_text(game->client) : "out of memory");
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    require(memory, "out of memory");
    return memory;
}

double now_micros(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

vec3 town_random_place(const town *level, vec3 from, float radius, uint64_t *random)
{
    vec3 place = from;
    nav_random_point((nav_query){level->pair->view, level->pair->scratch, NAV_DEFAULT_FILTER}, from, radius, random,
                     &place);
    return place;
}

void world_open(town_world *game, const town *level, const char *tree, uint32_t workers, uint32_t most_actors)
{
    *game = (town_world){.positions = allocate(most_actors, sizeof(vec3)),
                         .velocities = allocate(most_actors, sizeof(vec3)),
                         .facings = allocate(most_actors, sizeof(vec3))};
    copse_client_def daemon = {.size = sizeof daemon, .private_daemon = true, .workers = workers, .timeout_ms = 60000};
    copse_bytes mesh = {level->baked.bytes, level->baked.size};
    copse_world_def def = {.size = sizeof def,
                           .name = "town",
                           .up = COPSE_UP_Y,
                           .unit = COPSE_UNIT_M,
                           .navs = {(const char *[]){"town"}, 1},
                           .events = 1 << COPSE_EVENT_START | 1 << COPSE_EVENT_ABORT | 1 << COPSE_EVENT_FINISH};
    world_check(game, copse_connect(&daemon, &game->client));
    world_check(game, copse_request(game->client, "nav.push", "{\"name\": \"town\"}", &mesh, NULL));
    world_check(game, copse_push_tree_texts(game->client, &tree, 1));
    world_check(game, copse_attach(game->client, &def, &game->world));
}

void world_close(town_world *game)
{
    world_check(game, copse_detach(game->world));
    copse_disconnect(game->client);
    free(game->positions);
    free(game->velocities);
    free(game->facings);
    ARRAY_FREE(game->ticks);
}

copse_actor world_spawn(town_world *game, vec3 position, const char *tree)
{
    copse_actor_def body = {
        .size = sizeof body, .id = game->actors + 1, .position = {position.x, position.y, position.z}};
    copse_actor actor;
    game->positions[game->actors++] = position;
    world_check(game, copse_add_actor(game->world, &body, &actor));
    if (!tree)
        return actor;
    copse_motion_def motion = {.size = sizeof motion, .motion = COPSE_MOTION_COPSE, .speed = WALKING_SPEED};
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(game->world, tree)};
    world_check(game, copse_set_motion(game->world, actor, &motion));
    world_check(game, copse_add_agent(game->world, actor, &mind));
    return actor;
}

json_t *world_status(town_world *game)
{
    copse_reply reply;
    world_check(game, copse_request(game->client, "status", NULL, NULL, &reply));
    return json_loads(reply.json, 0, NULL);
}

double growth_of(const json_t *before, const json_t *after, const char *key)
{
    return json_number_value(json_object_get(after, key)) - json_number_value(json_object_get(before, key));
}

void world_tick(town_world *game)
{
    copse_pose_arrays poses = {.size = sizeof poses,
                               .count = game->actors,
                               .only_changed = true,
                               .positions = {&game->positions->x, sizeof(vec3)},
                               .velocities = {&game->velocities->x, sizeof(vec3)},
                               .facings = {&game->facings->x, sizeof(vec3)}};
    world_check(game, copse_tick(game->world, 1.0 / TICKS_A_SECOND));
    world_check(game, copse_get_poses(game->world, &poses));
}
