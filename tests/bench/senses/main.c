/* A look and a query, in a simulation of one thread on the town. Each includes the visit of its agent. */
#include "core/base/clock.h"
#include "core/run/senses.h"
#include "daemon/nav/agent_queries.h"
#include "daemon/nav/world_nav.h"
#include "schema/doc/tree_reader.h"
#include "tests/support/levels.h"
#include "tests/support/samples.h"

#include <stdio.h>

enum { TOWN_SIDE = 800, PLAYERS = 200, MOBS = 100000, CROWD = 10000, SEEKERS = 500, TICKS = 90, DT = 33333 };

#define TREE(service)                                                                                                  \
    "{tree: t, unit: m, blackboard: {Prey: actor, Spot: vector}, root: {type: selector, services: [" service "], "     \
    "children: [{type: action, action: Idle}]}}"
#define SENSE "{type: sense, tags: [Player], range: 20, half_angle: 70, target: Prey"
#define GRID "{type: run_query, key: Spot, interval: 0, deviation: 0, generate: {type: grid, radius: 9, spacing: 2}, "
#define TESTS "tests: [{type: path}, {type: visible, from: Prey}, {type: distance, weight: -1}]}"

typedef struct timing {
    double first, median, most; /* Microseconds of a tick. The last two leave the first tick out. */
} timing;

static void add_actors(sim *world, const mesh_pair *town, uint32_t agents, bool has_prey)
{
    uint64_t random = 1;
    name_id tag = sim_name(world, span_of("Player"), NULL), tree = sim_name(world, span_of("t"), NULL);
    sim_actor body = {.forward = {1, 0, 0}, .radius = 0.34f, .half_height = 0.88f};
    for (uint32_t slot = 0; slot < PLAYERS + agents; slot++) {
        actor_ref actor = {slot, 1};
        body.id = slot;
        /* A seeker's prey is the one before it, some 15 m away. */
        nav_random_point((nav_query){town->view, town->scratch, NAV_DEFAULT_FILTER},
                         slot ? body.position : (vec3){2, 0, 2}, has_prey ? 20 : 0, &random, &body.position);
        sim_add_actor(world, actor, &body, NULL);
        if (slot < PLAYERS)
            sim_set_tags(world, actor, &tag, 1, NULL);
        else
            sim_add_agent(world, actor, &(sim_agent){.tree = tree}, NULL);
        if (slot >= PLAYERS && has_prey)
            sim_write_key(world, actor, sim_name(world, span_of("Prey"), NULL),
                          &(key_value){.type = KEY_ACTOR, .actor = {slot - 1, 1}}, false, NULL);
    }
}

static timing measure(mesh_pair *town, const char *text, uint32_t agents, uint32_t noises)
{
    report found = {0};
    tree_def *tree = tree_parse(span_of(text), "tree", &found);
    sim *world = tree ? sim_create(&(sim_def){.up = UP_Y,
                                              .unit = UNIT_M,
                                              .most_actors = PLAYERS + agents,
                                              .path_budget = INT32_MAX,
                                              .trees = {(const tree_def *const *)&tree, 1}})
                      : NULL;
    if (!world)
        abort();
    world_nav nav = {.views = {&town->view, 1, 1}, .scratches = {&town->scratch, 1, 1}};
    sim_navigation hooks = agent_queries_of(&nav);
    sim_set_navigation(world, &hooks, false);
    timing taken = {0};
    samples ticks = {0};
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        sim_begin_tick(world, DT, NULL);
        if (!tick)
            add_actors(world, town, agents, agents == SEEKERS);
        for (uint32_t i = 0; i < noises; i++)
            sim_make_noise(world, (actor_ref){(tick * noises + i) % PLAYERS, 1}, NULL, 1, NULL);
        int64_t began = clock_micros(CLOCK_THREAD_CPUTIME_ID);
        sim_run(world);
        double micros = (double)(clock_micros(CLOCK_THREAD_CPUTIME_ID) - began);
        if (tick)
            sample(&ticks, micros);
        else
            taken.first = micros;
    }
    if (sim_get_info(world).agents != agents)
        abort();
    taken.median = percentile(&ticks, 0.5);
    taken.most = percentile(&ticks, 1);
    ARRAY_FREE(ticks);
    sim_destroy(world);
    tree_def_free(tree);
    return taken;
}

int main(void)
{
    mesh_pair *town = town_open(TOWN_SIDE);
    printf("sense_update_ns %.0f\n",
           measure(town, TREE(SENSE ", interval: 0, deviation: 0}"), MOBS, 0).median * 1000 / MOBS);
    timing quiet = measure(town, TREE(SENSE "}"), MOBS, 0);
    printf("sense_100k_tick_ms %.2f\nsense_100k_worst_tick_ms %.2f\n", quiet.median / 1000, quiet.most / 1000);
    printf("sense_100k_first_tick_ms %.1f\n", quiet.first / 1000);
    printf("sense_100k_noisy_tick_ms %.2f\n", measure(town, TREE(SENSE "}"), MOBS, PLAYERS / 30 + 1).median / 1000);
    timing far = measure(town, TREE("{type: sense, range: 2000, half_angle: 70, target: Prey}"), CROWD, 0);
    printf("sense_whole_level_first_tick_ms %.1f\nsense_whole_level_tick_ms %.1f\n", far.first / 1000,
           far.median / 1000);
    printf("query_100_points_us %.1f\n", measure(town, TREE(GRID TESTS), SEEKERS, 0).median / SEEKERS);
    mesh_pair_close(town);
    return 0;
}
