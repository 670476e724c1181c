#include "tests/nav/fixtures.h"

#include "core/base/hash.h"
#include "tests/support/allocation.h"

#include <pthread.h>

static const vec3 west = {6, 0, 5}, middle = {14, 0, 2}, east = {26, 0, 2}, island = {105, 0, 5};
static const vec3 balcony = {2, 3, 2}, under_balcony = {2, 0, 2}, pond = {20, 0, 3};

static mesh_pair *open_yard(void)
{
    return open_pair(baked_bytes(yard_obj, yard_settings));
}

static nav_answer exists(nav_query query, vec3 from, vec3 to)
{
    return nav_path_exists(query, PATH_REGULAR, from, to);
}

static void free_view(void *view)
{
    nav_view_free(view);
}

static nav_view *new_view(const nav_mesh *mesh, up_axis up, length_unit unit)
{
    nav_view *view = nav_view_new(mesh, up, unit, NULL);
    REQUIRE(view);
    suite_defer(free_view, view);
    return view;
}

static void a_door_closes_for_one_view_only(void)
{
    mesh_pair *yard = open_yard();
    nav_query here = query_of(yard, ""), elsewhere = {.view = new_view(yard->mesh, UP_Y, UNIT_M)};
    nav_path path;
    close_area(yard, "DOOR");
    CHECK_INT(exists(here, west, middle), NAV_NO);
    CHECK_INT(exists(query_of(yard, "wary"), west, middle), NAV_NO);
    CHECK_INT(exists(elsewhere, west, middle), NAV_YES);
    CHECK_INT(nav_find_path(here, west, middle, false, &path), NAV_NO);
    CHECK_INT(path.count, 0);
    REQUIRE(nav_find_path(here, west, middle, true, &path) == NAV_PARTIAL);
    CHECK(point_distance(path.points[path.count - 1], (vec3){9.66f, 0, 2}) < 0.2f);
    REQUIRE(nav_view_set_closed(yard->view, 0, NULL));
    CHECK_INT(exists(here, west, middle), NAV_YES);
}

static void a_one_way_link_is_a_leg_of_the_path(void)
{
    mesh_pair *yard = open_yard();
    nav_path path;
    CHECK_INT(exists(query_of(yard, ""), island, east), NAV_NO);
    CHECK_INT(exists(query_of(yard, "walker"), east, island), NAV_NO);
    CHECK_INT(nav_path_exists(query_of(yard, ""), PATH_RAYCAST_2D, (vec3){26, 0, 5}, island), NAV_NO);
    REQUIRE(nav_find_path(query_of(yard, ""), east, island, false, &path) == NAV_YES && path.count == 4);
    CHECK(!memcmp(path.takes_link, "\0\1\0\0", 4));
    CHECK(path.link_count == 1 && path.links->point == 1);
    CHECK_TEXT(nav_mesh_area_name(yard->mesh, path.links->area), "zip");
    CHECK(path.points[1].x == 28 && path.points[2].x == 102);
}

static void filters_and_costs_steer_paths(void)
{
    mesh_pair *yard = open_yard();
    nav_path path;
    REQUIRE(nav_find_path(query_of(yard, ""), middle, east, false, &path) == NAV_YES);
    CHECK_INT(path.count, 2);
    for (int i = 0; i < 2; i++) {
        REQUIRE(nav_find_path(query_of(yard, i ? "dry" : "wary"), middle, east, false, &path) == NAV_YES);
        CHECK(path.count >= 4 && path.points[1].z > 7.8f && path.length < 19.5f);
    }
    CHECK_INT(exists(query_of(yard, "dry"), middle, pond), NAV_NO);
    CHECK_INT(exists(query_of(yard, "dry"), pond, pond), NAV_NO);
    CHECK_INT(nav_find_path(query_of(yard, "dry"), middle, pond, true, &path), NAV_PARTIAL);
    CHECK_INT(nav_path_exists(query_of(yard, "dry"), PATH_RAYCAST_2D, middle, east), NAV_NO);
    CHECK_INT(nav_path_exists(query_of(yard, "wary"), PATH_RAYCAST_2D, middle, east), NAV_YES);
}

static void a_ray_does_not_take_another_floor_for_the_goal(void)
{
    /* A ramp leads up to the balcony here, so that connectivity alone cannot give the answer. */
    const char *ramp = "v 0 3 4\nv 0 0 12\nv 3 0 12\nv 3 3 4\nf -4 -3 -2 -1\n";
    mesh_pair *pair = open_pair(
        baked_bytes(formatted("%s%s%s", floor_obj(0, 0, 20, 20, 0), floor_obj(0, 0, 4, 4, 3), ramp), "up: y"));
    nav_query query = query_of(pair, "");
    nav_hit hit;
    CHECK_INT(exists(query, middle, balcony), NAV_YES);
    CHECK_INT(nav_path_exists(query, PATH_RAYCAST_2D, middle, under_balcony), NAV_YES);
    CHECK_INT(nav_path_exists(query, PATH_RAYCAST_2D, middle, balcony), NAV_NO);
    CHECK_INT(nav_path_exists(query, PATH_RAYCAST_2D, under_balcony, balcony), NAV_NO);
    CHECK_INT(nav_raycast(query, middle, balcony, &hit), NAV_NO);
    CHECK(hit.fraction == 1 && hit.point.y < 1);
}

static void a_ray_reports_the_edge_that_stops_it(void)
{
    nav_query query = query_of(open_yard(), "");
    nav_hit hit;
    CHECK_INT(nav_raycast(query, east, (vec3){36, 0, 2}, &hit), NAV_NO);
    CHECK(hit.point.x > 29.2f && hit.point.x < 29.7f && fabsf(hit.fraction * 10 + 26 - hit.point.x) < 0.01f);
    CHECK(hit.normal.x < -0.99f && hit.normal.y == 0);
    CHECK_INT(nav_raycast(query, east, west, &hit), NAV_YES);
    CHECK(hit.fraction == 1 && point_distance(hit.point, west) < 0.1f);
}

static void rays_pass_through_shared_corners_and_along_edges(void)
{
    mesh_pair *pair = open_pair(baked_bytes(floor_obj(0, 0, 20, 20, 0), "{cell_size: 0.25, tile_cells: 16}"));
    uint32_t blocked = 0, bent = 0;
    for (uint32_t a = 0; a < nav_mesh_info(pair->mesh)->polygons * 4; a++) {
        for (uint32_t b = 0; b < nav_mesh_info(pair->mesh)->polygons * 4; b++) {
            vec3 from = nav_view_polygon(pair->view, a / 4).corners[a % 4];
            vec3 to = nav_view_polygon(pair->view, b / 4).corners[b % 4];
            blocked += nav_path_exists(query_of(pair, ""), PATH_RAYCAST_2D, from, to) != NAV_YES;
            nav_path path;
            bent += nav_find_path(query_of(pair, ""), from, to, false, &path) != NAV_YES ||
                    path.length > point_distance(from, to) * 1.001f + 0.01f;
        }
    }
    CHECK_INT(blocked, 0);
    CHECK_INT(bent, 0);
}

static void feet_and_centre_stand_on_the_same_floor(void)
{
    nav_query query = query_of(
        open_pair(baked_bytes(formatted("%s%s", floor_obj(0, 0, 9, 9, 0), floor_obj(0, 0, 9, 9, 2)), "up: y")), "");
    static const float heights[][2] = {{-0.3f, 0}, {0, 0}, {0.88f, 0}, {1.1f, 0}, {2, 2}, {2.88f, 2}};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        vec3 nearest;
        REQUIRE(nav_nearest_point(query, (vec3){4, heights[i][0], 4}, 0, &nearest) == NAV_YES);
        CHECK(point_distance(nearest, (vec3){4, heights[i][1], 4}) < 0.12f);
    }
}

static void the_nearest_point_keeps_to_its_radius_and_filter(void)
{
    mesh_pair *yard = open_yard();
    vec3 nearest, outside = {40, 0, 5};
    CHECK_INT(nav_nearest_point(query_of(yard, ""), outside, 0, &nearest), NAV_OFF_MESH);
    CHECK_INT(nav_nearest_point(query_of(yard, ""), outside, 10, &nearest), NAV_OFF_MESH);
    CHECK_INT(nav_nearest_point(query_of(yard, ""), outside, 11, &nearest), NAV_YES);
    CHECK(point_distance(nearest, (vec3){29.5f, 0, 5}) < 0.3f);
    CHECK_INT(nav_nearest_point(query_of(yard, "dry"), (vec3){19, 0, 3}, INFINITY, &nearest), NAV_YES);
    CHECK(point_distance(nearest, (vec3){18, 0, 3}) < 0.3f);
}

static void unusable_points_are_off_the_mesh(void)
{
    nav_query query = query_of(open_yard(), "");
    const vec3 bad[] = {{NAN, 0, 5}, {5, INFINITY, 5}, {5, 0, -3e38f}, {2e9f, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        nav_path path;
        nav_hit hit;
        vec3 point;
        for (path_query mode = PATH_RAYCAST_2D; mode <= PATH_REGULAR; mode++) {
            CHECK_INT(nav_path_exists(query, mode, bad[i], west), NAV_OFF_MESH);
            CHECK_INT(nav_path_exists(query, mode, west, bad[i]), NAV_OFF_MESH);
        }
        CHECK_INT(nav_find_path(query, west, bad[i], true, &path), NAV_OFF_MESH);
        CHECK_INT(nav_raycast(query, west, bad[i], &hit), NAV_OFF_MESH);
        CHECK_INT(nav_nearest_point(query, bad[i], INFINITY, &point), NAV_OFF_MESH);
        CHECK_INT(nav_random_point(query, bad[i], 1, &(uint64_t){1}, &point), NAV_OFF_MESH);
    }
}

static void random_points_are_reachable_near_and_even(void)
{
    mesh_pair *yard = open_yard();
    nav_query query = query_of(yard, "dry");
    uint64_t random = 1;
    uint32_t wrong = 0, inner = 0, on_island = 0;
    close_area(yard, "door");
    for (int i = 0; i < 2000; i++) {
        vec3 near, far, centre = {14, 0, 5};
        wrong += nav_random_point(query, centre, 2, &random, &near) != NAV_YES ||
                 flat_distance_squared(near, centre) > 4.001f;
        inner += flat_distance_squared(near, centre) < 2;
        wrong += nav_random_point(query, centre, i % 2 ? 0 : 100, &random, &far) != NAV_YES ||
                 exists(query, centre, far) != NAV_YES || far.x < 10 ||
                 (far.x > 18.3f && far.x < 21.7f && far.z < 7.7f);
        on_island += far.x > 100;
    }
    CHECK_INT(wrong, 0);
    CHECK(inner > 900 && inner < 1100);
    CHECK(on_island > 630 && on_island < 830);
}

static void a_view_converts_axes_and_stated_units(void)
{
    nav_query unreal = {new_view(open_yard()->mesh, UP_Z, UNIT_CM), open_yard()->scratch, 0};
    nav_path path;
    REQUIRE(nav_find_path(unreal, (vec3){-1400, -200, 88}, (vec3){-2600, -200, 0}, false, &path) == NAV_YES);
    CHECK(fabsf(path.length - 1200) < 1 && point_distance(path.points[1], (vec3){-2600, -200, 0}) < 10);
    nav_query as_it_stands = {.view = new_view(open_pair(baked_bytes(yard_obj, NULL))->mesh, UP_Y, UNIT_CM)};
    CHECK_INT(exists(as_it_stands, west, east), NAV_YES);
}

static void an_agent_gets_the_tightest_mesh_that_it_fits(void)
{
    static const char *const agents[] = {"{radius: 1, height: 3}", "{radius: 0.34, height: 1.76}",
                                         "{radius: 0.34, height: 1}"};
    const nav_view *views[COUNT_OF(agents)];
    for (size_t i = 0; i < COUNT_OF(agents); i++) {
        span bytes = baked_bytes(floor_obj(0, 0, 9, 9, 0), formatted("{unit: m, agent: %s}", agents[i]));
        views[i] = new_view(open_pair(bytes)->mesh, UP_Z, UNIT_CM);
    }
    CHECK_INT(nav_view_choose(views, 3, 34, 176), 1);
    CHECK_INT(nav_view_choose(views, 3, 20, 90), 2);
    CHECK_INT(nav_view_choose(views, 3, 34, 200), 0);
    CHECK_INT(nav_view_choose(views, 3, 500, 900), 0);
}

typedef struct worker {
    nav_query query;
    uint64_t digest;
} worker;

static void *digest_paths(void *context)
{
    worker *self = context;
    uint64_t random = 5;
    for (int i = 0; i < 200; i++) {
        vec3 from = west, to = west;
        nav_path path;
        nav_random_point(self->query, (vec3){1.5f, 0, 1.5f}, 0, &random, &from);
        nav_random_point(self->query, from, 9, &random, &to);
        if (nav_find_path(self->query, from, to, true, &path) == NAV_YES)
            self->digest =
                hash_add_span(self->digest + path.work, (span){(void *)path.points, path.count * sizeof from});
    }
    return NULL;
}

static void results_ignore_threads_and_history_and_allocate_nothing(void)
{
    mesh_pair *maze = open_pair(baked_grid(grid_maze(12, 2, 1, test_buffer()), 0.25f)), *yard = open_yard();
    worker first = {query_of(maze, ""), 0}, second = {{maze->view, yard->scratch, 0}, 0}, again = first;
    nav_path path;
    CHECK_INT(nav_find_path(query_of(yard, ""), west, east, false, &path), NAV_YES);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, digest_paths, &second) == 0);
    digest_paths(&first);
    pthread_join(thread, NULL);
    uint64_t before = allocation_count();
    digest_paths(&again);
    CHECK_INT(allocation_count(), before);
    CHECK(first.digest && first.digest == second.digest && first.digest == again.digest);
}

static void a_failed_allocation_changes_nothing(void)
{
    mesh_pair *yard = open_yard();
    nav_path path;
    for (uint64_t nth = 1, failed = true; failed; nth++) {
        allocation_fail(nth);
        bool closed = nav_view_set_closed(yard->view, 1 << 1, NULL);
        nav_answer answer = nav_find_path(query_of(yard, ""), middle, east, false, &path);
        failed = allocation_failed();
        CHECK_INT(failed, !closed || answer == NAV_NO_MEMORY);
        CHECK_INT(exists(query_of(yard, ""), west, east), closed ? NAV_NO : NAV_YES);
    }
}

TEST_MAIN(TEST(a_door_closes_for_one_view_only), TEST(a_one_way_link_is_a_leg_of_the_path),
          TEST(filters_and_costs_steer_paths), TEST(a_ray_does_not_take_another_floor_for_the_goal),
          TEST(a_ray_reports_the_edge_that_stops_it), TEST(rays_pass_through_shared_corners_and_along_edges),
          TEST(feet_and_centre_stand_on_the_same_floor), TEST(the_nearest_point_keeps_to_its_radius_and_filter),
          TEST(unusable_points_are_off_the_mesh), TEST(random_points_are_reachable_near_and_even),
          TEST(a_view_converts_axes_and_stated_units), TEST(an_agent_gets_the_tightest_mesh_that_it_fits),
          TEST(results_ignore_threads_and_history_and_allocate_nothing), TEST(a_failed_allocation_changes_nothing))
