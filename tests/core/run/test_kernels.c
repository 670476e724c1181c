#include "core/base/array.h"
#include "core/base/hash.h"
#include "core/run/kernels/kernels.h"
#include "tests/support/suite.h"

#include <stdio.h>

enum { ACTORS = 64, BLOCKS = 500 };

/* Small whole numbers meet the edges exactly; the rest are what a game might send by mistake. */
static float awkward_number(uint64_t *seed)
{
    static const float rare[] = {NAN, 3e38F, -3e38F, 1e-40F, -0.0F, 1e19F};
    uint64_t draw = random_next(seed);
    return draw % 16 == 0 ? rare[draw / 16 % 6]
           : draw % 2     ? (float)(draw / 16 % 5) - 2
                          : (float)(draw / 16 % 100000) / 7 - 7000;
}

static const kernel_set *kernels_to_compare(void)
{
    if (!vector_kernels())
        suite_skip("this CPU has no vector kernels");
    return vector_kernels() ? vector_kernels() : &scalar_kernels;
}

static void vector_cones_give_the_scalar_bits(void)
{
    static facing_cone cones[BLOCKS * KERNEL_WIDTH];
    const kernel_set *vector = kernels_to_compare();
    uint64_t seed = 7;
    vec2 positions[ACTORS], forwards[ACTORS];
    for (int i = 0; i < ACTORS; i++) {
        positions[i] = (vec2){awkward_number(&seed), awkward_number(&seed)};
        forwards[i] = (vec2){awkward_number(&seed), awkward_number(&seed)};
    }
    for (int i = 0; i < BLOCKS * KERNEL_WIDTH; i++) {
        float degrees = (float)(random_next(&seed) % 13) * 15;
        cones[i] = (facing_cone){(uint32_t)(random_next(&seed) % ACTORS), (uint32_t)(random_next(&seed) % ACTORS),
                                 i % 2 ? cone_angle_within(degrees) : cone_angle_beyond(degrees)};
    }
    uint8_t expected[BLOCKS], actual[BLOCKS];
    scalar_kernels.test_facing(cones, BLOCKS, &(pose_columns){positions, forwards}, expected);
    vector->test_facing(cones, BLOCKS, &(pose_columns){positions, forwards}, actual);
    CHECK(memcmp(expected, actual, BLOCKS) == 0);
    CHECK(memcmp(expected, expected + 1, BLOCKS - 1) != 0);
    for (int i = 0; i < BLOCKS; i++) {
        float numbers[sizeof(cone_block) / sizeof(float)];
        for (size_t j = 0; j < sizeof numbers / sizeof(float); j++)
            numbers[j] = awkward_number(&seed);
        cone_block block;
        memcpy(&block, numbers, sizeof block);
        REQUIRE(vector->test_block(&block) == scalar_kernels.test_block(&block));
    }
}

enum { COPIED = 53 };

/* `flaw` counts floats. Numbers of this `size` may be so large that their sum is not finite. */
static void check_copy(const kernel_set *kernels, up_axis up, float size, uint32_t flaw, float flawed)
{
    enum { FIRST = 3 };
    float numbers[3 * COPIED];
    vec3 from[COPIED];
    vec2 horizontal[FIRST + COPIED] = {0};
    float heights[FIRST + COPIED] = {0};
    vector_column column = {horizontal, heights, up};
    for (uint32_t i = 0; i < 3 * COPIED; i++)
        numbers[i] = i == flaw ? flawed : size * (1 + (float)i / 256);
    memcpy(from, numbers, sizeof from);
    REQUIRE(kernels->copy_finite(&column, FIRST, from, COPIED, false) == 1);
    for (uint32_t i = 0; i < COPIED; i++) {
        vec3 wanted = i == flaw / 3 ? (vec3){0} : from[i], got = column_get(&column, FIRST + i);
        REQUIRE(got.x == wanted.x && got.y == wanted.y && got.z == wanted.z);
        REQUIRE(heights[FIRST + i] == (up == UP_Z ? wanted.z : wanted.y));
    }
}

static void check_several_flaws(const kernel_set *kernels, up_axis up)
{
    enum { COUNT = 37, FIRST = 3 };
    vec3 from[COUNT];
    vec2 horizontal[FIRST + COUNT] = {0};
    float heights[FIRST + COUNT] = {0};
    vector_column column = {horizontal, heights, up};
    for (int i = 0; i < COUNT; i++)
        from[i] = (vec3){(float)i + 1, (float)i + 100, -3e38F / (float)(i + 1)};
    from[10].y = -INFINITY;
    from[23].z = from[36].x = NAN;
    CHECK_INT(kernels->copy_finite(&column, FIRST, from, COUNT, false), 3);
    for (uint32_t i = 0; i < COUNT; i++) {
        vec3 wanted = i == 10 || i == 23 || i == 36 ? (vec3){0} : from[i], got = column_get(&column, FIRST + i);
        CHECK(got.x == wanted.x && got.y == wanted.y && got.z == wanted.z);
        CHECK(heights[FIRST + i] == (up == UP_Z ? wanted.z : wanted.y));
    }
}

static void copies_count_all_that_they_skip(void)
{
    for (up_axis up = UP_Z; up <= UP_Y; up++) {
        check_several_flaws(&scalar_kernels, up);
        check_several_flaws(kernels_to_compare(), up);
    }
}

static void copies_skip_only_what_is_not_finite(void)
{
    const kernel_set *sets[] = {&scalar_kernels, kernels_to_compare()};
    const float flaws[] = {NAN, INFINITY, -INFINITY};
    for (size_t set = 0; set < COUNT_OF(sets); set++)
        for (up_axis up = UP_Z; up <= UP_Y; up++)
            for (uint32_t flaw = 0; flaw < 3 * COPIED; flaw++)
                for (size_t i = 0; i < COUNT_OF(flaws); i++) {
                    check_copy(sets[set], up, 100, flaw, flaws[i]);
                    check_copy(sets[set], up, -2e38F, flaw, flaws[i]);
                }
}

static void every_kernel_finds_what_is_due(void)
{
    const kernel_set *sets[] = {&scalar_kernels, kernels_to_compare()};
    for (int set = 0; set < 2; set++) {
        uint32_t times[128];
        memset(times, 0xFF, sizeof times);
        times[3] = 0x80000000;
        times[70] = 0;
        times[99] = 0x80000001;
        uint64_t due[2] = {1, 0};
        CHECK_INT(sets[set]->find_due(times, 2, 0x80000000, due), 0x80000001);
        CHECK_INT(due[0], 9);
        CHECK_INT(due[1], 64);
    }
}

static void every_kernel_finds_the_polls_that_need_a_look(void)
{
    const kernel_set *sets[] = {&scalar_kernels, kernels_to_compare()};
    uint64_t seed = 11;
    for (uint32_t round = 0; round < 650; round++) {
        poll_watch polls[64];
        uint8_t answers[64];
        uint64_t woken[4], stirred = 0, unusual = 0;
        for (int word = 0; word < 4; word++)
            woken[word] = random_next(&seed);
        uint32_t count = round % 65;
        for (uint32_t i = 0; i < count; i++) {
            uint64_t draw = random_next(&seed);
            polls[i] = (poll_watch){draw % 7 ? (uint16_t)(draw >> 8) : POLL_SPENT, (uint8_t)(draw >> 24),
                                    (uint8_t)((draw >> 32) % 3)};
            answers[i] = (uint8_t)(draw >> 40 & 1 ? draw >> 48 : (draw >> 48) % 3);
            if (polls[i].attachment == POLL_SPENT || woken[polls[i].row / 64] >> polls[i].row % 64 & 1)
                stirred |= UINT64_C(1) << i;
            if (polls[i].quiet_answer == POLL_ALWAYS_WAKES || !answers[i] != !polls[i].quiet_answer)
                unusual |= UINT64_C(1) << i;
        }
        for (int set = 0; set < 2; set++) {
            REQUIRE(sets[set]->find_woken_polls(polls, count, woken) == stirred);
            REQUIRE(sets[set]->find_unexpected_answers(polls, count, answers) == unusual);
        }
    }
}

static void a_copy_past_the_caches_has_exact_bounds(void)
{
    enum { ROOM = 400 };
    const kernel_set *kernels = kernels_to_compare();
    uint8_t from[ROOM];
    for (int i = 0; i < ROOM; i++)
        from[i] = (uint8_t)(i % 251 + 1);
    for (size_t start = 0; start < 70; start++) {
        for (size_t size = 0; size < 300; size += 7) {
            uint8_t expected[ROOM] = {0}, actual[ROOM] = {0};
            memcpy(expected + start, from + 3, size);
            kernels->copy_uncached(actual + start, from + 3, size);
            REQUIRE(memcmp(expected, actual, ROOM) == 0);
        }
    }
}

static void cone_edges_are_strict(void)
{
    static const vec2 at_degrees[] = {{7, 0}, {7, 7}, {0, -7}, {-7, 7}, {-7, 0}};
    for (int limit = 0; limit < 5; limit++) {
        for (int sight = 0; sight < 5; sight++) {
            CHECK_INT(cone_angle_holds(cone_angle_within(45.0F * (float)limit), (vec2){3, 0}, at_degrees[sight]),
                      sight < limit);
            CHECK_INT(cone_angle_holds(cone_angle_beyond(45.0F * (float)limit), (vec2){3, 0}, at_degrees[sight]),
                      sight > limit);
        }
        CHECK_INT(cone_angle_holds(cone_angle_within(45.0F * (float)limit), (vec2){0, 0}, at_degrees[0]), limit > 2);
    }
}

TEST_MAIN(TEST(vector_cones_give_the_scalar_bits), TEST(copies_skip_only_what_is_not_finite),
          TEST(copies_count_all_that_they_skip), TEST(every_kernel_finds_what_is_due),
          TEST(every_kernel_finds_the_polls_that_need_a_look), TEST(a_copy_past_the_caches_has_exact_bounds),
          TEST(cone_edges_are_strict))
