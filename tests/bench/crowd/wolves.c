/* Wolves: packs of five sense, decide, query and walk, among players whom the game moves along the streets. */
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "tests/bench/crowd/town.h"

#include <stdio.h>
#include <unistd.h>

enum { PLAYERS = 200, PACK = 5, BLOCK_METRES = 40, SHORTEST_ACTION = 10, LONGEST_ACTION = 60 };
enum { TICKS = WARM_UP_TICKS + 600, LEAST_PAUSE_MICROS = 2000 };
#define RUNNING_SPEED 5.0F

static const char *const TREE =
    "{tree: wolf, unit: m, blackboard: {Prey: {type: actor, shared: group}, Spot: vector}, root: {type: selector,"
    " services: [{type: sense, tags: [Player], range: 20, half_angle: 70, target: Prey}], children: ["
    "  {type: selector, name: Hunt, decorators: [{type: blackboard, key: Prey, aborts: both}], children: ["
    "    {type: action, action: Howl, decorators: [{type: tag_cooldown, tag: Howl, duration: 30, scope: group}]},"
    "    {type: sequence, name: Attack,"
    "     decorators: [{type: claim, token: Melee, target: Prey, limit: 2, aborts: lower_priority}], children: ["
    "      {type: move_to, key: Prey, radius: 1, speed: 6},"
    "      {type: random_selector,"
    "       children: [{type: action, action: Bite, weight: 3}, {type: action, action: Pounce}]}]},"
    "    {type: sequence, name: Circle, children: ["
    "      {type: run_query, key: Spot, pick: best_25, generate: {type: circle, around: Prey, radius: 6, count: 12},"
    "       tests: [{type: visible, from: Prey}, {type: path}, {type: distance, to: SelfActor, weight: -1}]},"
    "      {type: move_to, key: Spot}]}]},"
    "  {type: sequence, name: Wander, children: ["
    "    {type: random_point, key: Spot, radius: 30}, {type: move_to, key: Spot, radius: 0.5},"
    "    {type: wait, duration: 1, deviation: 1}]}]}}";

typedef struct action {
    copse_actor wolf;
    uint64_t run;
} action;

struct hunt {
    town_world game; /* The players have its first slots. */
    uint32_t wolves, tick;
    json_t *empty, *warm; /* The daemon's status before the spawn, and after the warm-up. */
    vec3 headings[PLAYERS];
    ARRAY(action) ending[LONGEST_ACTION + 1]; /* By tick, modulo their number. */
    uint64_t actions;
};

static void add_players(hunt *run, uint64_t *random)
{
    copse_name tag = copse_name_of(run->game.world, "Player");
    for (uint32_t i = 0; i < PLAYERS; i++) {
        float street = (float)((1 + random_next(random) % (TOWN_SIDE / BLOCK_METRES - 1)) * BLOCK_METRES);
        float along = (float)(2 + random_next(random) % (TOWN_SIDE - 4)), way = i & 2 ? 1 : -1;
        run->headings[i] = i & 1 ? (vec3){way, 0, 0} : (vec3){0, 0, way};
        copse_actor player = world_spawn(&run->game, i & 1 ? (vec3){along, 0, street} : (vec3){street, 0, along}, NULL);
        world_check(&run->game, copse_set_tags(run->game.world, player, &tag, 1));
    }
}

static void add_packs(hunt *run, const town *level, uint32_t wolves, uint64_t *random)
{
    for (uint32_t pack = 0; pack < wolves / PACK; pack++) {
        char name[16];
        snprintf(name, sizeof name, "%u", pack);
        vec3 den = town_random_place(level, (vec3){2, 0, 2}, 0, random);
        for (int i = 0; i < PACK; i++) {
            copse_actor wolf = world_spawn(&run->game, town_random_place(level, den, 3, random), "wolf");
            world_check(&run->game, copse_set_group(run->game.world, wolf, name));
        }
    }
}

/* Each turns back at the end of its street. */
static void move_players(hunt *run)
{
    for (uint32_t i = 0; i < PLAYERS; i++) {
        vec3 *at = &run->game.positions[i], *heading = &run->headings[i];
        at->x += heading->x * RUNNING_SPEED / TICKS_A_SECOND;
        at->z += heading->z * RUNNING_SPEED / TICKS_A_SECOND;
        if (fminf(at->x, at->z) < 1 || fmaxf(at->x, at->z) > TOWN_SIDE - 1)
            *heading = (vec3){-heading->x, 0, -heading->z};
    }
}

static void send_inputs(hunt *run, uint32_t tick)
{
    town_world *game = &run->game;
    world_check(game, copse_set_positions(game->world, 0, PLAYERS, &game->positions->x, sizeof(vec3)));
    for (uint32_t i = tick % TICKS_A_SECOND; i < PLAYERS; i += TICKS_A_SECOND)
        world_check(game, copse_make_noise(game->world, copse_actor_in_slot(game->world, i), NULL, 1));
    ARRAY_EACH (ended, run->ending[tick % COUNT_OF(run->ending)])
        world_check(game, copse_finish(game->world, ended->wolf, ended->run, COPSE_SUCCESS));
    run->ending[tick % COUNT_OF(run->ending)].count = 0;
}

static void read_events(hunt *run, uint32_t tick)
{
    copse_event_list events = copse_events(run->game.world);
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        if (event->kind != COPSE_EVENT_START || strcmp(copse_node_type(run->game.world, event->node), "action") != 0)
            continue;
        uint64_t draw = hash_mix((uint64_t)event->actor.slot << 32 | tick);
        uint64_t end = tick + SHORTEST_ACTION + draw % (LONGEST_ACTION - SHORTEST_ACTION + 1);
        require(ARRAY_PUSH(run->ending[end % COUNT_OF(run->ending)], (action){event->actor, event->run}),
                "out of memory");
        run->actions++;
    }
}

/* For the rest of the frame. After one that overran, the pause is still long enough for the daemon to fall asleep. */
static void pause_after(double frame_began)
{
    double rest = frame_began + (double)MICROS_PER_SECOND / TICKS_A_SECOND - now_micros();
    usleep((useconds_t)fmax(rest, LEAST_PAUSE_MICROS));
}

static json_t *phases_in(const json_t *status)
{
    return json_object_get(json_array_get(json_object_get(status, "worlds"), 0), "phase_seconds");
}

hunt *hunt_start(const town *level, uint32_t wolves, uint32_t workers)
{
    hunt *run = allocate(1, sizeof *run);
    run->wolves = wolves;
    world_open(&run->game, level, TREE, workers, PLAYERS + wolves);
    run->empty = world_status(&run->game);
    uint64_t random = 1;
    add_players(run, &random);
    add_packs(run, level, wolves, &random);
    return run;
}

void hunt_play(hunt *run, uint32_t ticks)
{
    for (double began = now_micros(); ticks && run->tick < TICKS; ticks--) {
        run->tick++;
        move_players(run);
        pause_after(began);
        began = now_micros();
        send_inputs(run, run->tick);
        world_tick(&run->game);
        read_events(run, run->tick);
        if (run->tick > WARM_UP_TICKS)
            sample(&run->game.ticks, now_micros() - began);
        else if (run->tick == WARM_UP_TICKS)
            run->warm = world_status(&run->game);
    }
}

double hunt_finish(hunt *run, const char *name)
{
    hunt_play(run, TICKS);
    town_world *game = &run->game;
    json_t *done = world_status(game), *seconds;
    const double micros_a_tick = 1e6 / (TICKS - WARM_UP_TICKS);
    double median = percentile(&game->ticks, 0.5);
    printf("%s_us %.0f\n%s_p99_us %.0f\n", name, median, name, percentile(&game->ticks, 0.99));
    printf("%s_daemon_cpu_us %.0f\n", name, growth_of(run->warm, done, "cpu_seconds") * micros_a_tick);
    const char *phase;
    json_object_foreach (phases_in(done), phase, seconds)
        printf("%s_%s_us %.0f\n", name, phase, growth_of(phases_in(run->warm), phases_in(done), phase) * micros_a_tick);
    printf("%s_bytes_each %.0f\n", name, growth_of(run->empty, done, "resident_bytes") / run->wolves);
    printf("%s_actions %llu\n", name, (unsigned long long)run->actions);
    json_decref(run->empty);
    json_decref(run->warm);
    json_decref(done);
    for (size_t i = 0; i < COUNT_OF(run->ending); i++)
        ARRAY_FREE(run->ending[i]);
    world_close(game);
    free(run);
    return median;
}
