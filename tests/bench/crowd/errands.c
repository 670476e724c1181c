/* Errands: agents walk to random places, wait, and walk on. Copse and DetourCrowd get the same starts, and each agent
 * the same goals and waits in the same order. They take turns by the second, so that both meet the same machine. */
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "nav/geometry.h"
#include "tests/bench/crowd/detour_crowd.h"
#include "tests/bench/crowd/town.h"
#include "tests/support/overlap.h"

#include <stdio.h>

enum { AGENTS = 10000, TICKS = 900, NEARBY_METRES = 30 };
#define ARRIVAL_METRES (0.05F + 1.1F * RADIUS) /* As move_to has it by default. */
#define ACCELERATION 20.48F                    /* Likewise. */

static const char *const TREE =
    "{tree: errands, blackboard: {Goal: vector, Rest: float}, root: {type: sequence, children: ["
    "{type: move_to, key: Goal}, {type: wait_blackboard_time, key: Rest}]}}";

typedef struct errand {
    uint64_t random;
    vec3 goal;
    float rest;           /* Seconds to wait at the goal. */
    uint32_t sets_out_at; /* For the peer: a tick, or 0 while it walks. */
} errand;

typedef struct tally {
    errand *errands;
    uint64_t done;
    uint64_t overlapping,
        overlapping_at_first; /* Agent-ticks. Some of the random starts overlap, so the warm-up is apart. */
} tally;

/* Nine goals in ten are nearby. */
static void draw_errand(const town *level, errand *next)
{
    float radius = random_next(&next->random) % 10 ? NEARBY_METRES : 0;
    next->goal = town_random_place(level, next->goal, radius, &next->random);
    next->rest = (float)(random_next(&next->random) % 2001) / 1000;
}

static void give_errand(town_world *game, copse_actor actor, const errand *next)
{
    copse_vec3 goal = {next->goal.x, next->goal.y, next->goal.z};
    world_check(game, copse_set_vector(game->world, actor, copse_name_of(game->world, "Goal"), goal));
    world_check(game, copse_set_float(game->world, actor, copse_name_of(game->world, "Rest"), next->rest));
}

static void tick_copse(const town *level, town_world *game, tally *own, uint32_t tick)
{
    double began = now_micros();
    world_tick(game);
    if (tick > WARM_UP_TICKS)
        sample(&game->ticks, now_micros() - began);
    copse_event_list events = copse_events(game->world);
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        if (event->kind != COPSE_EVENT_FINISH)
            continue;
        own->done += event->result == COPSE_SUCCESS;
        draw_errand(level, &own->errands[event->actor.slot]);
        give_errand(game, event->actor, &own->errands[event->actor.slot]);
    }
}

static void tick_peer(const town *level, detour_crowd *peer, vec3 *positions, tally *own, uint32_t tick,
                      samples *updates)
{
    for (uint32_t i = 0; i < AGENTS; i++) {
        errand *each = &own->errands[i];
        if (each->sets_out_at == tick) {
            detour_crowd_send(peer, i, &each->goal.x);
            each->sets_out_at = 0;
        }
    }
    /* Its CPU time, so that nothing else on the machine can make it look slower. */
    int64_t began = clock_micros(CLOCK_THREAD_CPUTIME_ID);
    detour_crowd_update(peer, 1.0F / TICKS_A_SECOND);
    if (tick > WARM_UP_TICKS)
        sample(updates, (double)(clock_micros(CLOCK_THREAD_CPUTIME_ID) - began));
    detour_crowd_read(peer, &positions->x);
    for (uint32_t i = 0; i < AGENTS; i++) {
        errand *each = &own->errands[i];
        if (each->sets_out_at || flat_distance_squared(positions[i], each->goal) > ARRIVAL_METRES * ARRIVAL_METRES)
            continue;
        own->done++;
        detour_crowd_send(peer, i, NULL);
        each->sets_out_at = tick + 1 + (uint32_t)(each->rest * TICKS_A_SECOND);
        draw_errand(level, each);
    }
}

static void count_overlap(tally *own, const vec3 *positions, uint32_t tick)
{
    *(tick > WARM_UP_TICKS ? &own->overlapping : &own->overlapping_at_first) +=
        count_overlapping(positions, AGENTS, RADIUS);
}

static void report(const char *name, const tally *own, samples *times)
{
    printf("%s_us %.0f\n%s_p99_us %.0f\n", name, percentile(times, 0.5), name, percentile(times, 0.99));
    printf("%s_errands_done %llu\n", name, (unsigned long long)own->done);
    printf("%s_overlap_percent %.5f\n", name, 100.0 * (double)own->overlapping / AGENTS / (TICKS - WARM_UP_TICKS));
    printf("%s_warm_up_overlap_percent %.5f\n", name,
           100.0 * (double)own->overlapping_at_first / AGENTS / WARM_UP_TICKS);
}

double bench_errands(const town *level, hunt *wolves)
{
    bool with_peer = wolves;
    town_world game;
    world_open(&game, level, TREE, 1, AGENTS);
    tally own = {.errands = allocate(AGENTS, sizeof(errand))}, peers = {.errands = allocate(AGENTS, sizeof(errand))};
    vec3 *peer_positions = allocate(AGENTS, sizeof(vec3));
    for (uint32_t i = 0; i < AGENTS; i++) {
        errand *first = &own.errands[i];
        *first = (errand){.random = hash_mix(i + 1), .sets_out_at = 1};
        peer_positions[i] = first->goal = town_random_place(level, (vec3){2, 0, 2}, 0, &first->random);
        copse_actor actor = world_spawn(&game, first->goal, "errands");
        draw_errand(level, first);
        give_errand(&game, actor, first);
        peers.errands[i] = *first;
    }
    detour_crowd *peer =
        detour_crowd_new(level->pair->joined, &peer_positions->x, AGENTS, RADIUS, 1.76F, WALKING_SPEED, ACCELERATION);
    require(peer, "DetourCrowd refused its agents");
    samples updates = {0};
    json_t *before = world_status(&game);
    for (uint32_t second = 0; second < TICKS / TICKS_A_SECOND; second++) {
        for (uint32_t i = 1; i <= TICKS_A_SECOND; i++) {
            tick_copse(level, &game, &own, second * TICKS_A_SECOND + i);
            count_overlap(&own, game.positions, second * TICKS_A_SECOND + i);
        }
        for (uint32_t i = 1; with_peer && i <= TICKS_A_SECOND; i++) {
            tick_peer(level, peer, peer_positions, &peers, second * TICKS_A_SECOND + i, &updates);
            count_overlap(&peers, peer_positions, second * TICKS_A_SECOND + i);
        }
        if (wolves)
            hunt_play(wolves, TICKS_A_SECOND);
    }
    report("crowd", &own, &game.ticks);
    json_t *after = world_status(&game);
    printf("crowd_daemon_cpu_us %.0f\n", growth_of(before, after, "cpu_seconds") * 1e6 / TICKS);
    json_decref(before);
    json_decref(after);
    double peer_micros = with_peer ? percentile(&updates, 0.5) : 0;
    if (with_peer) {
        report("detour_crowd", &peers, &updates);
        printf("crowd_speedup %.1f\n", peer_micros / percentile(&game.ticks, 0.5));
    }
    detour_crowd_free(peer);
    world_close(&game);
    ARRAY_FREE(updates);
    free(own.errands);
    free(peers.errands);
    free(peer_positions);
    return peer_micros;
}
