/* Finding places on a level that the game knows nothing about, and walking along paths. */
#include "game.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROBES = 8192, CANDIDATES = 48, GROUNDED_AT_ONCE = 1024 };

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
static copse_vec3 find_hub(game *demo, copse_vec3 least, copse_vec3 most)
{
    copse_vec3 candidates[CANDIDATES];
    size_t count = probe(demo, least, most, candidates), best = 0, best_reach = 0;
    if (!count) {
        fputs("guards: found no floor to stand on in this level\n", stderr);
        exit(1);
    }
    for (size_t i = 0; i < count; i++) {
        size_t reach = count_reachable(demo, candidates[i], candidates, count);
        if (reach > best_reach) {
            best = i;
            best_reach = reach;
        }
    }
    return candidates[best];
}

void find_places(game *demo, copse_vec3 least, copse_vec3 most)
{
    static copse_nav_query queries[PLACES];
    static copse_nav_answer answers[PLACES];
    copse_vec3 hub = find_hub(demo, least, most);
    for (size_t i = 0; i < PLACES; i++)
        queries[i] = (copse_nav_query){.from = hub, .seed = i};
    must(demo, copse_random_points(demo->world, queries, PLACES, answers));
    for (size_t i = 0; i < PLACES; i++)
        demo->places[i] = answers[i].verdict == COPSE_NAV_YES ? answers[i].point : hub;
}

copse_vec3 any_place(game *demo)
{
    return demo->places[(size_t)(random_share(demo) * PLACES)];
}

float distance_between(copse_vec3 a, copse_vec3 b)
{
    float x = b.x - a.x, y = b.y - a.y, z = b.z - a.z;
    return sqrtf(x * x + y * y + z * z);
}

/* Waypoints last only until the next tick, so the walker keeps a copy. The first is where it stands. */
void follow(walker *body, copse_point_list waypoints)
{
    for (body->count = 0; body->count < waypoints.count && body->count < MOST_WAYPOINTS; body->count++)
        body->path[body->count] = waypoints.items[body->count];
    body->next = 1;
}

void walk(walker *body, float stride)
{
    for (; body->next < body->count; body->next++) {
        copse_vec3 at = body->position, to = body->path[body->next];
        float left = distance_between(at, to);
        if (left > stride) {
            copse_vec3 ahead = {(to.x - at.x) / left, (to.y - at.y) / left, (to.z - at.z) / left};
            body->forward = ahead;
            body->position = (copse_vec3){at.x + ahead.x * stride, at.y + ahead.y * stride, at.z + ahead.z * stride};
            return;
        }
        body->position = to;
        stride -= left;
    }
}

/* Waypoints are a path's corners as seen from above, so on stairs a straight walk leaves the floor. In place of a real
 * game's physics, this puts the thieves back on it, and the guards in turns. */
void keep_on_ground(game *demo)
{
    static walker *bodies[GROUNDED_AT_ONCE];
    static copse_nav_query queries[GROUNDED_AT_ONCE];
    static copse_nav_answer answers[GROUNDED_AT_ONCE];
    size_t count = 0;
    for (; count < GROUNDED_AT_ONCE && count < THIEVES + demo->guard_count; count++) {
        bodies[count] =
            count < THIEVES ? &demo->thieves[count] : &demo->guards[demo->next_to_ground++ % demo->guard_count].body;
        queries[count].from = bodies[count]->position;
    }
    if (!answered(demo, copse_nearest_points(demo->world, queries, count, answers)))
        return;
    for (size_t i = 0; i < count; i++)
        if (answers[i].verdict == COPSE_NAV_YES)
            bodies[i]->position = answers[i].point;
}
