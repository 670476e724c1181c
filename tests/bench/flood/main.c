/* 10,000 agents ask for a path in one tick, in a maze of over 50,000 polygons: the ticks that follow, as a game times
 * them. A worst tick shows any pause of the machine, so each figure is the median of several floods. */
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "tests/support/levels.h"
#include "tests/support/samples.h"

#include <copse.h>
#include <math.h>
#include <stdio.h>

enum { ROOMS = 256, AGENTS = 10000, TICKS = 300, NEARBY_ROOMS = 4, FLOODS = 7 };
#define CELL_SIZE 0.25f

static const char *const TREE = "{tree: walker, blackboard: {Goal: vector}, root: {type: sequence, children: ["
                                "{type: move_to, key: Goal}]}}";

static double now(void)
{
    return (double)clock_micros(CLOCK_MONOTONIC);
}

static copse_vec3 room(uint64_t column, uint64_t row)
{
    return (copse_vec3){(float)(column % ROOMS) * 2 + 1.5f, 0, (float)(row % ROOMS) * 2 + 1.5f};
}

/* Each agent's goal is up to `reach` rooms away along either axis. */
static bool send_agents(copse_world *world, uint64_t reach)
{
    uint64_t random = 1;
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(world, "walker")};
    copse_name goal = copse_name_of(world, "Goal");
    for (uint64_t id = 1; id <= AGENTS; id++) {
        uint64_t column = random_next(&random) % (ROOMS - NEARBY_ROOMS),
                 row = random_next(&random) % (ROOMS - NEARBY_ROOMS);
        uint64_t across = 1 + random_next(&random) % (reach - 1), down = random_next(&random) % reach;
        copse_actor_def body = {.size = sizeof body, .id = id, .position = room(column, row)};
        copse_actor actor;
        if (copse_add_actor(world, &body, &actor) || copse_add_agent(world, actor, &mind) ||
            copse_pause_agent(world, actor, true) ||
            copse_set_vector(world, actor, goal, room(column + across, row + down)))
            return false;
    }
    /* They are created in a tick of their own, which is not timed, and neither is saving it. */
    bool good = !copse_tick(world, 1.0 / 30) && !copse_sync(world, true);
    for (uint32_t slot = 0; good && slot < AGENTS; slot++)
        good = !copse_pause_agent(world, copse_actor_in_slot(world, slot), false);
    return good;
}

typedef struct flood_figures {
    samples worst, mean, tail_ratio, paths_per_tick;
} flood_figures;

static bool flood(copse_client *client, const char *name, uint64_t reach, flood_figures *figures)
{
    copse_world_def def = {.size = sizeof def,
                           .name = name,
                           .start = COPSE_START_FRESH,
                           .up = COPSE_UP_Y,
                           .unit = COPSE_UNIT_M,
                           .navs = {(const char *[]){"maze"}, 1},
                           .events = 1 << COPSE_EVENT_PATH};
    copse_world *world;
    if (copse_attach(client, &def, &world) || !send_agents(world, reach))
        return false;
    double worst = 0, total = 0;
    size_t paths = 0, ticks = 0;
    for (; ticks < TICKS && paths < AGENTS; ticks++) {
        double began = now();
        if (copse_tick(world, 1.0 / 30))
            return false;
        double taken = now() - began;
        worst = fmax(worst, taken);
        total += taken;
        paths += copse_events(world).count;
    }
    sample(&figures->worst, worst);
    sample(&figures->mean, total / (double)ticks);
    sample(&figures->tail_ratio, worst * (double)ticks / total);
    sample(&figures->paths_per_tick, (double)paths / (double)ticks);
    return paths && !copse_detach(world);
}

static void report_median(const char *name, const char *suffix, int decimals, samples *taken)
{
    if (taken->count == FLOODS)
        printf("%s_%s %.*f\n", name, suffix, decimals, percentile(taken, 0.5));
    ARRAY_FREE(*taken);
}

static bool flood_often(copse_client *client, const char *name, uint64_t reach)
{
    flood_figures figures = {0};
    bool good = true;
    for (int i = 0; good && i < FLOODS; i++)
        good = flood(client, name, reach, &figures);
    report_median(name, "worst_tick_us", 0, &figures.worst);
    report_median(name, "mean_tick_us", 0, &figures.mean);
    report_median(name, "tail_ratio", 2, &figures.tail_ratio);
    report_median(name, "paths_per_tick", 1, &figures.paths_per_tick);
    return good;
}

static bool measure_floods(void)
{
    buffer letters = {0}, baked = {0};
    copse_client *client = NULL;
    bool good = grid_bake(grid_maze(ROOMS, 0, 1, &letters), CELL_SIZE, &baked) &&
                connect_with_level(&client, "maze", buffer_span(&baked), TREE) && flood_often(client, "flood", ROOMS) &&
                flood_often(client, "nearby_flood", NEARBY_ROOMS);
    if (!good)
        fprintf(stderr, "flood: %s\n", client ? copse_error_text(client) : "the maze could not be baked");
    copse_disconnect(client);
    buffer_free(&letters);
    buffer_free(&baked);
    return good;
}

int main(void)
{
    return !measure_floods();
}
