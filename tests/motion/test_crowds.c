/* Whole crowds (B99, B100), played by `copse run` and judged by their trails. All have Z up, in metres. */
#include "core/base/array.h"
#include "nav/geometry.h"
#include "tests/support/overlap.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

#define SCENARIOS "tests/motion/scenarios/"
#define RADIUS 0.34F
#define LONGEST_STRIDE (3 * 0.033333F + 1e-4F)

/* A wall across the X axis, with an opening in its middle. Both measures are halves. */
typedef struct wall {
    float thickness, opening;
} wall;

typedef struct trails {
    vec3 *points; /* By tick and then by actor, with Y up. */
    uint32_t actors, ticks;
} trails;

static uint32_t count_of(const char *text, const char *part)
{
    uint32_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static trails read_trails(const char *path, uint32_t actors)
{
    span file = file_contents(path);
    const char *text = formatted("%.*s", (int)file.size, file.bytes), *header = "tick,actor,x,y,z\n";
    REQUIRE(strncmp(text, header, strlen(header)) == 0);
    trails read = {calloc(file.size / 8, sizeof(vec3)), actors, 0};
    REQUIRE(read.points);
    suite_defer(free, read.points);
    uint32_t count = 0;
    for (char *at = strchr(text, '\n'); at[1]; count++) {
        read.points[count].x = strtof(strchr(strchr(at, ',') + 1, ',') + 1, &at);
        read.points[count].z = strtof(at + 1, &at);
        read.points[count].y = strtof(at + 1, &at);
    }
    CHECK_INT(count % actors, 0);
    read.ticks = count / actors;
    return read;
}

/* A mesh keeps about a radius from a wall; its cells and simplified outlines take some of that. */
static bool is_in_wall(vec3 point, wall across)
{
    return fabsf(point.x) < across.thickness + RADIUS / 4 && fabsf(point.z) > across.opening - RADIUS / 4;
}

static void check_crowd(const char *name, uint32_t actors, wall across)
{
    const char *path = scratch_file("trails.csv", "");
    shell_result ran = shell("copse run --workers 1 --positions %s " SCENARIOS "%s.yaml", path, name);
    CHECK_INT(ran.status, 0);
    CHECK_INT(count_of(ran.out, "finish move_to success"), actors);
    trails all = read_trails(path, actors);
    uint32_t too_fast = 0, in_wall = 0, reversals = 0, overlapping = 0, busy_ticks = 0;
    for (uint32_t tick = 2; tick < all.ticks; tick++) {
        const vec3 *now = all.points + (size_t)tick * actors, *before = now - actors, *earlier = before - actors;
        if (memcmp((const char *)now, (const char *)before, actors * sizeof *now) == 0)
            continue;
        busy_ticks = tick;
        overlapping += count_overlapping(now, actors, RADIUS);
        for (uint32_t i = 0; i < actors; i++) {
            too_fast += flat_distance_squared(now[i], before[i]) > LONGEST_STRIDE * LONGEST_STRIDE;
            in_wall += is_in_wall(now[i], across);
            reversals += (now[i].x - before[i].x) * (before[i].x - earlier[i].x) +
                             (now[i].z - before[i].z) * (before[i].z - earlier[i].z) <
                         -1e-4F;
        }
    }
    CHECK_INT(too_fast, 0);
    CHECK_INT(in_wall, 0);
    CHECK(overlapping * 50 < busy_ticks * actors); /* Under 2% of the time until the last has stopped. */
    CHECK(reversals * 50 < busy_ticks * actors);   /* Nobody jitters, */
    CHECK(busy_ticks + 10 < all.ticks);            /* and all come to rest. */
}

static void two_that_meet_head_on_pass(void)
{
    check_crowd("head-on", 2, (wall){0, INFINITY});
}

static void a_circle_swaps_sides(void)
{
    check_crowd("circle", 32, (wall){0, INFINITY});
}

static void a_crowd_gets_through_a_door(void)
{
    check_crowd("door", 40, (wall){0.25F, 0.75F});
}

static void two_crowds_get_through_one_corridor(void)
{
    check_crowd("corridor", 40, (wall){6, 1.5F});
}

static void fifty_against_fifty_get_through_a_gap(void)
{
    check_crowd("gap", 100, (wall){0.5F, 2});
}

static void so_they_do_at_the_default_speed_and_when_steered(void)
{
    const char *const edits[] = {"s/, speed: 3//", "s/motion: copse/motion: steer/"};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const char *edited = scratch_file("gap.yaml", "");
        shell_result ran =
            shell("cp " SCENARIOS "gap.obj %s && sed '%s' " SCENARIOS "gap.yaml >%s && copse run --workers 1 %s",
                  scratch_folder(), edits[i], edited, edited);
        CHECK_INT(count_of(ran.out, "finish move_to success"), 100);
    }
}

/* The trace, and a checksum of every position. */
static const char *played(const char *command, const char *name)
{
    const char *path = scratch_file("trails.csv", "");
    shell_result ran = shell("%s --positions %s " SCENARIOS "%s.yaml && cksum <%s", command, path, name, path);
    CHECK_INT(ran.status, 0);
    return ran.out;
}

/* Seven copies make two jobs for the workers. They stand on top of each other, each in a layer of its own. */
static void a_crowd_moves_alike_with_any_workers_kernels_and_transport(void)
{
    const char *plain = played("COPSE_SIMD=scalar copse run --workers 1", "corridor");
    CHECK_TEXT(played("copse run --workers 1 --transport socket", "corridor"), plain);
    CHECK_TEXT(played("copse run --workers 4 --copies 7", "corridor"), plain);
}

static void a_crash_or_a_restart_in_mid_stride_changes_nothing(void)
{
    const char *plain = played("copse run --workers 1", "medley");
    CHECK_TEXT(played("copse run --workers 1 --crash-every 3", "medley"), plain);
    CHECK_TEXT(played("copse run --workers 1 --restart-every 2", "medley"), plain);
    plain = played("copse run --workers 1", "corridor");
    CHECK_TEXT(played("copse run --workers 1 --restart-every 97", "corridor"), plain);
}

TEST_MAIN(TEST(two_that_meet_head_on_pass), TEST(a_circle_swaps_sides), TEST(a_crowd_gets_through_a_door),
          TEST(two_crowds_get_through_one_corridor), TEST(fifty_against_fifty_get_through_a_gap),
          TEST(so_they_do_at_the_default_speed_and_when_steered),
          TEST(a_crowd_moves_alike_with_any_workers_kernels_and_transport),
          TEST(a_crash_or_a_restart_in_mid_stride_changes_nothing))
