/* does_path_exist, and a path with its waypoints, against Detour's findPath, on random pairs in a generated maze.
 * Copse's time includes finding both polygons; Detour is given them. */
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "tests/support/levels.h"

#include <stdio.h>

enum { ROOMS = 256, CUT_OFF_ROWS = 10, LEAST_POLYGONS = 50000, PAIRS = 100000, SEARCHED_PAIRS = 200 };
#define CELL_SIZE 0.25f

typedef struct journey {
    vec3 from, to;
    uint32_t from_polygon, to_polygon; /* Detour's. */
} journey;

typedef struct timings {
    double exists, path, work, detour; /* Means per pair; the times in microseconds. */
    uint32_t wrong, detour_wrong;
} timings;

static double now(void)
{
    return (double)clock_micros(CLOCK_THREAD_CPUTIME_ID);
}

static vec3 pick_point(const mesh_pair *pair, const uint8_t *in_main, bool wanted, uint64_t *random, uint32_t *polygon)
{
    for (;;) {
        uint32_t index = (uint32_t)(random_next(random) % nav_mesh_info(pair->mesh)->polygons);
        if (in_main[index] != wanted)
            continue;
        vec3 point = point_in_polygon(pair->view, index, random);
        *polygon = mesh_pair_locate(pair, point);
        if (*polygon && in_main[detour_reference_number(pair->detour, *polygon)] == wanted)
            return point;
    }
}

static timings measure(const mesh_pair *pair, const uint8_t *in_main, bool reachable)
{
    static journey journeys[PAIRS];
    uint64_t random = 1;
    for (journey *each = journeys; each < journeys + PAIRS; each++) {
        each->from = pick_point(pair, in_main, true, &random, &each->from_polygon);
        each->to = pick_point(pair, in_main, reachable, &random, &each->to_polygon);
    }
    nav_query query = {pair->view, pair->scratch, NAV_DEFAULT_FILTER};
    timings taken = {0};
    double began = now();
    for (const journey *each = journeys; each < journeys + PAIRS; each++)
        taken.wrong += nav_path_exists(query, PATH_REGULAR, each->from, each->to) != (reachable ? NAV_YES : NAV_NO);
    taken.exists = (now() - began) / PAIRS;
    began = now();
    for (const journey *each = journeys; each < journeys + SEARCHED_PAIRS; each++) {
        nav_path path;
        taken.wrong += nav_find_path(query, each->from, each->to, true, &path) != (reachable ? NAV_YES : NAV_PARTIAL);
        taken.work += (double)path.work / SEARCHED_PAIRS;
    }
    taken.path = (now() - began) / SEARCHED_PAIRS;
    began = now();
    for (const journey *each = journeys; each < journeys + SEARCHED_PAIRS; each++)
        taken.detour_wrong += detour_reference_path(pair->detour, each->from_polygon, each->to_polygon,
                                                    (const float *)&each->from, (const float *)&each->to) != reachable;
    taken.detour = (now() - began) / SEARCHED_PAIRS;
    return taken;
}

static uint32_t compare(const mesh_pair *pair, const uint8_t *in_main)
{
    timings joined = measure(pair, in_main, true), apart = measure(pair, in_main, false);
    printf("path_polygons %u\n", nav_mesh_info(pair->mesh)->polygons);
    printf("path_speedup %.0f\n", joined.detour / joined.exists);
    printf("path_wrong_answers %u\n", joined.wrong + apart.wrong);
    printf("path_exists_us %.3f\npath_detour_us %.0f\n", joined.exists, joined.detour);
    printf("path_unreachable_speedup %.0f\n", apart.detour / apart.exists);
    printf("path_unreachable_exists_us %.3f\npath_unreachable_detour_us %.0f\n", apart.exists, apart.detour);
    printf("path_detour_wrong_answers %u\n", joined.detour_wrong + apart.detour_wrong);
    printf("path_waypoints_us %.0f\npath_partial_waypoints_us %.0f\n", joined.path, apart.path);
    printf("long_path_speedup %.1f\n", joined.detour / joined.path);
    printf("path_work_ns %.0f\n", joined.path / joined.work * 1000);
    return joined.wrong + apart.wrong;
}

int main(void)
{
    buffer letters = {0}, baked = {0};
    error err = {.text = "the maze could not be baked"};
    bool made = grid_bake(grid_maze(ROOMS, CUT_OFF_ROWS, 1, &letters), CELL_SIZE, &baked);
    mesh_pair *pair = made ? mesh_pair_open(buffer_span(&baked), &err) : NULL;
    buffer_free(&letters);
    buffer_free(&baked);
    if (!pair) {
        fprintf(stderr, "paths: %s\n", err.text);
        return 1;
    }
    uint32_t polygons = nav_mesh_info(pair->mesh)->polygons;
    uint8_t *in_main = calloc(polygons, 1);
    if (in_main)
        detour_reference_flood(pair->detour, mesh_pair_locate(pair, (vec3){1.5f, 0, 1.5f}), in_main);
    bool good = in_main && compare(pair, in_main) == 0 && polygons >= LEAST_POLYGONS;
    free(in_main);
    mesh_pair_close(pair);
    return !good;
}
