/* Errands: agents in a town walk to random places, wait, and walk on, and the game moves them along their waypoints.
 * It measures how many ticks a move_to waits for its path, with the rush of the first tick.
 * usage: errands [TOWN.nav], for another Y-up mesh in metres than the generated one. */
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "nav/geometry.h"
#include "tests/support/levels.h"
#include "tests/support/samples.h"

#include <copse.h>
#include <stdio.h>

enum { TOWN_SIDE = 800, TICKS = 900, WARM_UP_TICKS = 60, TICKS_A_SECOND = 30, NEARBY_METRES = 30 };
#define METRES_A_TICK (3.0f / TICKS_A_SECOND)

static const char *const TREE = "{tree: errands, blackboard: {Goal: vector}, root: {type: sequence, children: ["
                                "{type: move_to, key: Goal}, {type: wait, duration: 1, deviation: 1}]}}";

typedef struct walker {
    ARRAY(vec3) path;
    uint32_t next_point;
    uint32_t waits_since; /* The tick in which its move_to started; 0 once it has a path. */
} walker;

typedef struct town {
    nav_query query; /* The game's own copy of the mesh, from which it picks goals. */
    copse_world *world;
    uint64_t random;
    uint32_t agents, errands_done;
    walker *walkers;
    vec3 *positions;
    samples waits, ticks;
} town;

static vec3 random_place(town *game, vec3 from, float radius)
{
    vec3 place = from;
    nav_random_point(game->query, from, radius, &game->random, &place);
    return place;
}

/* Nine goals in ten are nearby. */
static bool give_goal(town *game, copse_actor actor)
{
    float radius = random_next(&game->random) % 10 ? NEARBY_METRES : 0;
    vec3 goal = random_place(game, game->positions[actor.slot], radius);
    return !copse_set_vector(game->world, actor, copse_name_of(game->world, "Goal"),
                             (copse_vec3){goal.x, goal.y, goal.z});
}

static bool populate(town *game)
{
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(game->world, "errands")};
    for (uint32_t i = 0; i < game->agents; i++) {
        vec3 at = game->positions[i] = random_place(game, (vec3){2, 0, 2}, 0);
        copse_actor_def body = {.size = sizeof body, .id = i + 1, .position = {at.x, at.y, at.z}};
        copse_actor actor;
        if (copse_add_actor(game->world, &body, &actor) || copse_add_agent(game->world, actor, &mind) ||
            !give_goal(game, actor))
            return false;
    }
    return true;
}

static void walk(walker *each, vec3 *position)
{
    for (float left = METRES_A_TICK; each->next_point < each->path.count; each->next_point++) {
        vec3 next = each->path.items[each->next_point];
        float distance = point_distance(*position, next);
        *position = distance > left ? point_between(*position, next, left / distance) : next;
        if (distance > left)
            return;
        left -= distance;
    }
}

static bool take_event(town *game, const copse_event *event, uint32_t tick)
{
    walker *each = &game->walkers[event->actor.slot];
    if (event->kind == COPSE_EVENT_START) {
        each->waits_since = tick;
        return true;
    }
    if (event->kind == COPSE_EVENT_FINISH) {
        each->path.count = each->waits_since = 0;
        game->errands_done++;
        return event->result == COPSE_SUCCESS && give_goal(game, event->actor);
    }
    copse_point_list path = copse_waypoints(game->world, event);
    if (!ARRAY_RESERVE(each->path, path.count))
        return false;
    memcpy(each->path.items, path.items, path.count * sizeof *path.items);
    each->path.count = (uint32_t)path.count;
    each->next_point = 1;
    sample(&game->waits, tick - each->waits_since);
    each->waits_since = 0;
    return true;
}

static bool play_tick(town *game, uint32_t tick)
{
    for (uint32_t i = 0; i < game->agents; i++)
        walk(&game->walkers[i], &game->positions[i]);
    int64_t began = clock_micros(CLOCK_MONOTONIC);
    if (copse_set_positions(game->world, 0, game->agents, &game->positions->x, sizeof(vec3)) ||
        copse_tick(game->world, 1.0 / TICKS_A_SECOND))
        return false;
    if (tick > WARM_UP_TICKS)
        sample(&game->ticks, (double)(clock_micros(CLOCK_MONOTONIC) - began));
    copse_event_list events = copse_events(game->world);
    for (size_t i = 0; i < events.count; i++)
        if (!take_event(game, &events.items[i], tick))
            return false;
    return true;
}

/* Those that still wait count too, with the ticks that they have waited so far. */
static void report_waits(town *game, const char *name)
{
    uint32_t waiting = 0;
    for (const walker *each = game->walkers; each < game->walkers + game->agents; each++) {
        waiting += each->waits_since != 0;
        if (each->waits_since)
            sample(&game->waits, TICKS + 1 - each->waits_since);
    }
    printf("%s_wait_median %.0f\n", name, percentile(&game->waits, 0.5));
    printf("%s_wait_p99 %.0f\n", name, percentile(&game->waits, 0.99));
    printf("%s_still_waiting %u\n%s_done %u\n", name, waiting, name, game->errands_done);
    printf("%s_tick_us %.0f\n", name, percentile(&game->ticks, 0.5));
}

static bool run_errands(copse_client *client, nav_query query, const char *name, uint32_t agents)
{
    copse_world_def def = {.size = sizeof def,
                           .name = name,
                           .up = COPSE_UP_Y,
                           .unit = COPSE_UNIT_M,
                           .navs = {(const char *[]){"town"}, 1},
                           .events = 1 << COPSE_EVENT_START | 1 << COPSE_EVENT_PATH | 1 << COPSE_EVENT_FINISH};
    town game = {.query = query,
                 .random = 1,
                 .agents = agents,
                 .walkers = calloc(agents, sizeof(walker)),
                 .positions = calloc(agents, sizeof(vec3))};
    bool good = game.walkers && game.positions && !copse_attach(client, &def, &game.world) && populate(&game);
    for (uint32_t tick = 1; good && tick <= TICKS; tick++)
        good = play_tick(&game, tick);
    if (good)
        report_waits(&game, name);
    for (uint32_t i = 0; game.walkers && i < agents; i++)
        ARRAY_FREE(game.walkers[i].path);
    ARRAY_FREE(game.waits);
    ARRAY_FREE(game.ticks);
    free(game.walkers);
    free(game.positions);
    return good && !copse_detach(game.world);
}

int main(int count, char **arguments)
{
    buffer baked = {0};
    copse_client *client = NULL;
    bool made = count > 1 ? file_read(arguments[1], NAV_MOST_BYTES, &baked, NULL) : town_bake(TOWN_SIDE, 1, &baked);
    mesh_pair *pair = made ? mesh_pair_open(buffer_span(&baked), NULL) : NULL;
    nav_query query = {pair ? pair->view : NULL, pair ? pair->scratch : NULL, NAV_DEFAULT_FILTER};
    bool good = pair && connect_with_level(&client, "town", buffer_span(&baked), TREE) &&
                run_errands(client, query, "errands_10k", 10000) && run_errands(client, query, "errands_100k", 100000);
    if (!good)
        fprintf(stderr, "errands: %s\n",
                !client                     ? "there is no mesh"
                : *copse_error_text(client) ? copse_error_text(client)
                                            : "a move_to failed");
    copse_disconnect(client);
    if (pair)
        mesh_pair_close(pair);
    buffer_free(&baked);
    return !good;
}
