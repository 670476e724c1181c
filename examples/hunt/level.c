/* Finding places on a level that the game knows nothing about. */
#include "game.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROBES = 8192, CANDIDATES = 48 };

/* From 0 up to 1. */
static float random_share(game *demo)
{
    demo->random = demo->random * 6364136223846793005U + 1442695040888963407U;
    return (float)(demo->random >> 40) / (1 << 24);
}

static float random_between(game *demo, float least, float most)
{
    return least + (most - least) * random_share(demo);
}

/* Drops points into the level's box, and keeps some that land on the mesh. */
static size_t probe(game *demo, copse_vec3 least, copse_vec3 most, copse_vec3 *found)
{
    static copse_nav_query queries[PROBES];
    static copse_nav_answer answers[PROBES];
    for (size_t i = 0; i < PROBES; i++) {
        queries[i].from.x = random_between(demo, least.x, most.x);
        queries[i].from.y = random_between(demo, least.y, most.y);
        queries[i].from.z = random_between(demo, least.z, most.z);
    }
    must(demo, copse_nearest_points(demo->world, queries, PROBES, answers));
    size_t count = 0;
    for (size_t i = 0; i < PROBES && count < CANDIDATES; i++)
        if (answers[i].verdict == COPSE_NAV_YES)
            found[count++] = answers[i].point;
    return count;
}

static size_t count_reachable(game *demo, copse_vec3 from, const copse_vec3 *goals, size_t count)
{
    copse_nav_query queries[CANDIDATES];
    copse_nav_answer answers[CANDIDATES];
    for (size_t i = 0; i < count; i++)
        queries[i] = (copse_nav_query){.from = from, .to = goals[i]};
    must(demo, copse_paths_exist(demo->world, queries, count, answers));
    size_t reachable = 0;
    for (size_t i = 0; i < count; i++)
        reachable += answers[i].verdict == COPSE_NAV_YES;
    return reachable;
}

/* A point on the level's main floor: the one that reaches most others, so not one on a roof. */
void find_hub(game *demo, copse_vec3 least, copse_vec3 most)
{
    copse_vec3 candidates[CANDIDATES];
    size_t count = probe(demo, least, most, candidates), best = 0, best_reach = 0;
    if (!count) {
        fputs("hunt: found no floor to stand on in this level\n", stderr);
        exit(1);
    }
    for (size_t i = 0; i < count; i++) {
        size_t reach = count_reachable(demo, candidates[i], candidates, count);
        if (reach > best_reach) {
            best = i;
            best_reach = reach;
        }
    }
    demo->hub = candidates[best];
}

copse_vec3 place_reached_from(game *demo, copse_vec3 from)
{
    copse_nav_query query = {.from = from, .seed = (uint64_t)(random_share(demo) * (1 << 24))};
    copse_nav_answer answer;
    bool found =
        answered(demo, copse_random_points(demo->world, &query, 1, &answer)) && answer.verdict == COPSE_NAV_YES;
    return found ? answer.point : from;
}

float distance_between(copse_vec3 a, copse_vec3 b)
{
    float x = b.x - a.x, y = b.y - a.y, z = b.z - a.z;
    return sqrtf(x * x + y * y + z * z);
}
