/* Sight rays against a plain test of every triangle. */

#include "core/base/hash.h"
#include "nav/sight/trace.h"
#include "tests/nav/fixtures.h"
#include "tests/support/plain_sight.h"

static vec3 point_within(box3 box, uint64_t *random)
{
    return (vec3){random_between(random, box.least.x, box.most.x), random_between(random, box.least.y, box.most.y),
                  random_between(random, box.least.z, box.most.z)};
}

static void compare_rays(const triangle_soup *soup, uint32_t rays, uint64_t random)
{
    occluders all = {0};
    REQUIRE(occluders_build(&all, soup));
    box3 bounds = BOX_EMPTY;
    ARRAY_EACH (vertex, soup->vertices)
        box_include(&bounds, *vertex);
    uint32_t wrong = 0, blocked = 0;
    for (uint32_t i = 0; i < rays; i++) {
        vec3 from = point_within(bounds, &random), to = point_between(from, point_within(bounds, &random), 0.4f);
        to.y = i % 4 ? to.y : from.y;
        to.x = i % 8 ? to.x : from.x;
        double expected = plain_first_hit(soup, from, to);
        bool answer = trace_is_blocked(&all, 0, from, to, false);
        blocked += answer;
        wrong += answer != trace_is_blocked(&all, 0, from, to, true);
        if (expected > 0.01 && (expected < 0.99 || expected == 1))
            wrong += answer != (expected < 1) || fabs(trace_first_hit(&all, 0, from, to) - expected) > 1e-3;
    }
    occluders_free(&all);
    CHECK_INT(wrong, 0);
    CHECK(blocked > rays / 50 && blocked < rays - rays / 50);
}

static void random_triangles_block_as_a_plain_test_says(void)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t random = seed;
        float offset = seed % 2 ? 0 : 20000;
        triangle_soup soup = {0};
        vec3 centre = {0};
        for (uint32_t i = 0; i < 450 * seed; i++) {
            if (i % 3 == 0)
                centre = point_within((box3){{offset, 0, -offset}, {offset + 100, 30, 100 - offset}}, &random);
            REQUIRE(
                ARRAY_PUSH(soup.vertices, point_minus(centre, point_within((box3){{-8, -8, -8}, {8, 8, 8}}, &random))));
            REQUIRE(ARRAY_PUSH(soup.corners, i));
        }
        compare_rays(&soup, 1000, random);
        soup_free(&soup);
    }
}

static void the_sample_levels_block_as_a_plain_test_says(void)
{
    static const char *const levels[] = {"recast/dungeon.obj", "recast/nav_test.obj", "recast/undulating.obj"};
    for (size_t i = 0; i < COUNT_OF(levels) && sample_path(levels[i]); i++) {
        span text = file_contents(sample_path(levels[i]));
        compare_rays(
            &open_pair(baked_bytes(formatted("%.*s", (int)text.size, text.bytes), "{up: y, unit: m}"))->file.walls,
            1000, i);
    }
}

/* A bumpy sheet, with rays aimed at its vertices and edges from above. */
static void no_ray_slips_between_two_triangles(void)
{
    enum { SIDE = 24 };
    uint64_t random = 7;
    for (int far = 0; far < 3; far++) {
        float offset = (const float[]){0, 1000, 300000}[far];
        triangle_soup soup = {0};
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            uint32_t row = i / SIDE, corners[] = {i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE};
            vec3 vertex = {offset + (float)(i % SIDE) * 3.3f, i % 5 ? 0 : random_between(&random, 0, 0.5f),
                           (float)row * 3.3f};
            REQUIRE(ARRAY_PUSH(soup.vertices, vertex));
            for (size_t k = 0; k < COUNT_OF(corners) && i % SIDE < SIDE - 1 && row < SIDE - 1; k++)
                REQUIRE(ARRAY_PUSH(soup.corners, corners[k]));
        }
        occluders all = {0};
        REQUIRE(occluders_build(&all, &soup));
        uint32_t slipped = 0;
        for (uint32_t i = 0; i < 20000; i++) {
            uint64_t at = (2 + random_next(&random) % (SIDE - 4)) * SIDE + 2 + random_next(&random) % (SIDE - 4);
            vec3 aim = point_between(soup.vertices.items[at], soup.vertices.items[at + (i % 2 ? 1 : SIDE)],
                                     i % 3 ? random_between(&random, 0, 1) : 0);
            vec3 way = i % 7 ? point_within((box3){{-9, 5, -9}, {9, 9, 9}}, &random) : (vec3){0, 5, 0};
            slipped +=
                !trace_is_blocked(&all, 0, point_minus(aim, way), point_minus(aim, point_scaled(way, -1)), i % 11 == 0);
        }
        CHECK_INT(slipped, 0);
        occluders_free(&all);
        soup_free(&soup);
    }
}

static void a_closed_area_blocks_unless_it_says_otherwise(void)
{
    mesh_pair *pair =
        open_pair(baked_bytes(floor_obj(0, 0, 40, 10, 0),
                              "up: y\nunit: m\nareas:\n"
                              "  door: {volumes: [{min: [5, 0, 0], max: [6, 3, 10]}]}\n"
                              "  tent: {volumes: [{base: [15, 0, 5], radius: 2, height: 3}]}\n"
                              "  grate: {blocks_sight: false, volumes: [{min: [25, 0, 0], max: [26, 3, 10]}]}\n"));
    static const char *const areas[] = {"door", "tent", "grate"};
    for (int i = 0; i < 3; i++) {
        vec3 from = {(float)i * 10 + 1, 1, 5}, to = {from.x + 8, 1, 5};
        CHECK(nav_sight_is_clear(pair->view, from, to, false));
        close_area(pair, areas[i]);
        CHECK_INT(nav_sight_is_clear(pair->view, from, to, false), i == 2);
        CHECK(fabs(nav_sight_reach(pair->view, from, to) - (const double[]){0.5, 0.25, 1}[i]) < 1e-3);
        CHECK_INT(nav_wall_within(pair->view, from, 4.1f), i != 2);
        CHECK(!nav_wall_within(pair->view, from, 1.9f));
    }
    CHECK(nav_sight_is_clear(pair->view, (vec3){31, 2, 5}, (vec3){38, 0, 5}, false));
    CHECK(!nav_sight_is_clear(pair->view, (vec3){31, 2, 5}, (vec3){38, -0.01f, 5}, false));
    CHECK(!nav_sight_is_clear(pair->view, (vec3){31, 2, 5}, (vec3){NAN, 2, 5}, false));
}

static void a_tile_set_can_be_given_its_level(void)
{
    const char *level = floor_obj(0, 0, 20, 10, 0), *both = formatted("%s/both.nav", scratch_folder());
    span baked = baked_bytes(level, "{up: y, unit: m, sight: false}");
    CHECK_INT(nav_mesh_info(open_pair(baked)->mesh)->triangles, 0);
    const char *command =
        formatted("copse nav add-level %s %s -o %s", scratch_bytes("tiles.bin", as_tile_set(baked, false, 0)),
                  scratch_file("level.obj", level), both);
    CHECK_INT(shell("%s", command).status, 0);
    mesh_pair *pair = open_pair(file_contents(both));
    CHECK(nav_mesh_info(pair->mesh)->from_tile_set);
    CHECK(!nav_sight_is_clear(pair->view, (vec3){5, 1, 5}, (vec3){6, -1, 5}, false));
    scratch_file("level.obj", floor_obj(100, 0, 120, 10, 0));
    CHECK_CONTAINS(shell("%s", command).err, "beyond the level");
}

TEST_MAIN(TEST(random_triangles_block_as_a_plain_test_says), TEST(the_sample_levels_block_as_a_plain_test_says),
          TEST(no_ray_slips_between_two_triangles), TEST(a_closed_area_blocks_unless_it_says_otherwise),
          TEST(a_tile_set_can_be_given_its_level))
