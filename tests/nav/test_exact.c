/* Copse's answers against Detour's links, and its paths against known lengths. */
#include "core/base/hash.h"
#include "tests/nav/scene.h"

#include <stdio.h>

enum { STARTS = 100, GOALS = 100, BARRED = 2, SAMPLED_QUERIES = 400 };

typedef struct tally {
    uint32_t yes, no, wrong;
} tally;

typedef struct place {
    vec3 point;
    uint32_t polygon, number; /* As Detour has them. */
} place;

static bool is_barred(const mesh_pair *pair, uint32_t polygon, int area)
{
    return (int)nav_view_polygon(pair->view, polygon).area == area;
}

static place pick_place(const mesh_pair *pair, int barred_area, uint64_t *random)
{
    for (;;) {
        uint32_t index = (uint32_t)(random_next(random) % nav_mesh_info(pair->mesh)->polygons);
        place at = {.point = point_in_polygon(pair->view, index, random)};
        at.polygon = mesh_pair_locate(pair, at.point);
        at.number = at.polygon ? detour_reference_number(pair->detour, at.polygon) : NAV_MOST_BYTES;
        if (at.number == index && !is_barred(pair, index, barred_area))
            return at;
    }
}

static bool agrees(nav_query query, vec3 from, vec3 to, bool reachable, bool search)
{
    nav_answer expected = reachable ? NAV_YES : NAV_NO;
    nav_path path;
    return nav_path_exists(query, PATH_REGULAR, from, to) == expected &&
           nav_path_exists(query, PATH_HIERARCHICAL, from, to) == expected &&
           (!search || nav_find_path(query, from, to, true, &path) == (reachable ? NAV_YES : NAV_PARTIAL));
}

static tally compare_with_flood(const mesh_pair *pair, const char *filter, const char *barred)
{
    uint32_t count = nav_mesh_info(pair->mesh)->polygons + nav_mesh_info(pair->mesh)->links;
    int area = nav_mesh_find_area(pair->mesh, span_of(barred));
    nav_query query = query_of(pair, filter);
    buffer *marks = test_buffer();
    uint64_t random = 7;
    tally seen = {0};
    for (int start = 0; start < STARTS; start++) {
        place from = pick_place(pair, area, &random);
        buffer_clear(marks);
        for (uint32_t i = 0; i < count; i++)
            buffer_put_u8(marks, is_barred(pair, i, area) ? BARRED : 0);
        detour_reference_flood(pair->detour, from.polygon, (uint8_t *)marks->bytes);
        for (int goal = 0; goal < GOALS; goal++) {
            place to = pick_place(pair, area, &random);
            bool reachable = marks->bytes[to.number] == 1;
            seen.wrong += !agrees(query, from.point, to.point, reachable, goal < 5);
            seen.yes += reachable;
            seen.no += !reachable;
        }
    }
    CHECK_INT(seen.wrong, 0);
    CHECK(seen.yes > 0 && seen.no > 0);
    return seen;
}

/* Follows the floor in small steps, without the ray's own walk over the polygons. */
static bool stays_on_floor(nav_query query, vec3 from, vec3 to)
{
    enum { PROBES = 2000 };
    vec3 floor = from;
    for (int i = 1; i <= PROBES; i++) {
        vec3 probe = point_between(from, to, (float)i / PROBES);
        probe.y = floor.y;
        if (nav_nearest_point(query, probe, 0, &floor) != NAV_YES || flat_distance_squared(probe, floor) > 1e-4f)
            return false;
    }
    return fabsf(floor.y - to.y) < 0.5f;
}

static void check_rays(const mesh_pair *pair)
{
    nav_query query = query_of(pair, "");
    uint64_t random = 3;
    uint32_t differing = 0, clear = 0;
    for (int i = 0; i < 2000; i++) {
        place from = pick_place(pair, -1, &random), to = pick_place(pair, -1, &random);
        bool theirs = detour_reference_ray(pair->detour, from.polygon, to.polygon, (const float *)&from.point,
                                           (const float *)&to.point);
        bool ours = nav_path_exists(query, PATH_RAYCAST_2D, from.point, to.point) == NAV_YES;
        /* Detour's rays also stop at the cracks that it leaves between tiles. */
        differing += ours != theirs && !(ours && stays_on_floor(query, from.point, to.point));
        clear += theirs;
    }
    /* A ray that grazes a corner may go either way. */
    CHECK(clear > 0);
    CHECK_INT(differing > 4 ? differing : 0, 0);
}

/* A game that moves in straight lines between the waypoints stays over the mesh, and close to it. */
static void check_legs(const mesh_pair *pair)
{
    nav_query query = query_of(pair, "");
    float height = nav_mesh_info(pair->mesh)->agent_height, worst = 0;
    uint64_t random = 3;
    uint32_t probes = 0, beside = 0, astray = 0;
    for (int i = 0; i < 300; i++) {
        nav_path path;
        vec3 from = pick_place(pair, -1, &random).point;
        nav_find_path(query, from, pick_place(pair, -1, &random).point, true, &path);
        for (uint32_t leg = 1; leg < path.count; leg++) {
            for (int tenth = 1; tenth < 10 && !path.takes_link[leg - 1]; tenth++, probes++) {
                vec3 probe = point_between(path.points[leg - 1], path.points[leg], (float)tenth / 10), floor;
                if (nav_nearest_point(query, probe, 0, &floor) != NAV_YES ||
                    flat_distance_squared(probe, floor) > 1e-4f) {
                    beside++;
                    continue;
                }
                astray += fabsf(probe.y - floor.y) > height / 7;
                worst = fmaxf(worst, fabsf(probe.y - floor.y));
            }
        }
    }
    CHECK(probes > 0);
    CHECK_INT(beside, 0);
    /* Only just behind a step may the line be further off. */
    CHECK(astray <= probes / 1000 && worst < height / 4);
}

static void check_mesh(span bytes)
{
    mesh_pair *plain = open_pair(bytes), *wet = open_pair(as_tile_set(bytes, false, 1));
    compare_with_flood(plain, "", "");
    check_rays(plain);
    check_legs(plain);
    if (nav_mesh_find_filter(plain->mesh, span_of("no_jump")) >= 0)
        compare_with_flood(plain, "no_jump", "jump");
    tally filtered = compare_with_flood(wet, "no_water", "water");
    close_area(wet, "water");
    CHECK_INT(compare_with_flood(wet, "", "water").yes, filtered.yes);
}

static void sample_tile_sets_agree_with_detour(void)
{
    static const char *const names[] = {"recast/all_tiles_navmesh.bin",
                                        "go-detour/mesh1.bin",
                                        "go-detour/mesh2.bin",
                                        "go-detour/offmeshcons.bin",
                                        "dotrecast/all_tiles_navmesh.bin",
                                        "dotrecast/dungeon_all_tiles_navmesh.bin"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = sample_path(names[i]);
        if (path)
            check_mesh(file_contents(path));
    }
}

static void sample_levels_agree_with_detour(void)
{
    static const char *const names[] = {"recast/dungeon.obj", "recast/nav_test.obj", "recast/undulating.obj"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = sample_path(names[i]), *out = formatted("%s/out.nav", scratch_folder());
        if (!path)
            continue;
        const char *said = shell("copse nav bake %s -o %s", path, out).err;
        CHECK_CONTAINS(said, "y is up");
        CHECK(!strstr(said, "warning"));
        CHECK_INT(count_cracks(open_pair(file_contents(out))->mesh), 0);
        check_mesh(file_contents(out));
    }
}

static void a_generated_maze_agrees_with_detour(void)
{
    check_mesh(baked_grid(grid_maze(20, 6, 1, test_buffer()), 0.25f));
}

static void paths_follow_the_floor_over_hills(void)
{
    enum { SIDE = 20 };
    buffer *obj = test_buffer();
    for (int x = 0; x <= SIDE; x++)
        for (int z = 0; z <= SIDE; z++)
            buffer_printf(obj, "v %d %g %d\n", 2 * x, 2 * sin(x * 0.6) * cos(z * 0.5), 2 * z);
    for (int corner = 1; corner < SIDE * (SIDE + 1); corner++)
        if (corner % (SIDE + 1) && corner % 17)
            buffer_printf(obj, "f %d %d %d %d\n", corner, corner + 1, corner + SIDE + 2, corner + SIDE + 1);
    check_legs(open_pair(baked_bytes(buffer_text(obj), "{up: y, unit: m}")));
}

enum { PADS = 80, PAD_LINKS = 120 };

static vec3 pad_centre(uint32_t pad)
{
    uint32_t row = pad / 10;
    return (vec3){(float)(pad % 10 * 6 + 2), 0, (float)(row * 6 + 2)};
}

/* Every third link is in the area "rope". `joined` gets the links that count, with and without that area. */
static mesh_pair *bake_pads(uint64_t seed, bool joined[2][PADS][PADS])
{
    buffer *obj = test_buffer(), *settings = test_buffer();
    for (uint32_t pad = 0; pad < PADS; pad++) {
        vec3 at = pad_centre(pad);
        buffer_printf(obj, "%s", floor_obj(at.x - 2, at.z - 2, at.x + 2, at.z + 2, 0));
        joined[0][pad][pad] = joined[1][pad][pad] = true;
    }
    buffer_printf(settings, "areas: {rope: {}}\nfilters: {no_rope: {exclude: rope}}\nlinks:\n");
    for (int i = 0; i < PAD_LINKS; i++) {
        uint32_t from = (uint32_t)(random_next(&seed) % PADS), to = (uint32_t)(random_next(&seed) % PADS);
        bool one_way = i % 10, rope = i % 3 == 0;
        buffer_printf(settings, "- {from: [%g, 0, %g], to: [%g, 0, %g], one_way: %s, area: %s}\n", pad_centre(from).x,
                      pad_centre(from).z, pad_centre(to).x, pad_centre(to).z, one_way ? "true" : "false",
                      rope ? "rope" : "ground");
        for (int filter = 0; filter < 2 - rope; filter++) {
            joined[filter][from][to] = true;
            joined[filter][to][from] |= !one_way;
        }
    }
    return open_pair(baked_bytes(buffer_text(obj), buffer_text(settings)));
}

static void one_way_links_agree_with_their_closure(void)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        bool joined[2][PADS][PADS] = {0};
        mesh_pair *pair = bake_pads(seed, joined);
        uint32_t wrong = 0, lopsided = 0;
        for (uint32_t filter = 0; filter < 2; filter++) {
            nav_query query = {pair->view, pair->scratch, filter};
            for (uint32_t via = 0; via < PADS; via++)
                for (uint32_t i = 0; i < PADS * PADS; i++)
                    joined[filter][i / PADS][i % PADS] |=
                        joined[filter][i / PADS][via] && joined[filter][via][i % PADS];
            for (uint32_t i = 0; i < PADS * PADS; i++) {
                uint32_t from = i / PADS, to = i % PADS;
                wrong += !agrees(query, pad_centre(from), pad_centre(to), joined[filter][from][to], true);
                lopsided += joined[filter][from][to] != joined[filter][to][from];
            }
        }
        CHECK_INT(wrong, 0);
        CHECK(lopsided > 100);
    }
}

/* A tile set that is one strip of squares, since baking this many polygons would take seconds. */
static span long_strip(uint32_t tiles, uint16_t squares)
{
    buffer *out = test_buffer();
    buffer_put(out, "TESM", 4);
    buffer_put(out, (uint32_t[]){1, tiles, 0, 0, 0}, 20);
    buffer_put(out, (float[]){squares, squares, 0, 0}, 16);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        uint32_t n = squares, first = tile * n;
        buffer_put(out, (uint32_t[]){1, 100 + (n + 1) * 24 + n * (32 + 24 + 12 + 8)}, 8);
        buffer_put(out, "VAND", 4);
        buffer_put(out, (uint32_t[]){7, tile, 0, 0, 0, n, 2 * n + 2, 2 * n, n, 0, 2 * n, 0, 0, n}, 56);
        buffer_put(out, (float[]){2, 0.3f, 0.5f, (float)first, 0, 0, (float)(first + n), 1, 1, 1}, 40);
        for (uint32_t x = first; x <= first + n; x++)
            buffer_put(out, (float[]){(float)x, 0, 0, (float)x, 0, 1}, 24);
        for (uint32_t i = 0; i < n; i++) {
            uint32_t words[] = {
                0, 0, 2 * i, 2 * i + 1, 2 * i + 3, 2 * i + 2, 0, 0, i ? i : 0x8004, 0, i + 1 < n ? i + 2 : 0x8000,
                0, 0, 0,     1,         4};
            for (size_t word = 0; word < COUNT_OF(words); word++)
                buffer_put(out, &words[word], 2);
        }
        for (uint32_t i = 0; i < n * 3; i++)
            buffer_put_u64(out, 0);
        for (uint32_t i = 0; i < n; i++)
            buffer_put(out, (uint32_t[]){0, 2 * i, 2 << 8}, 12);
        for (uint32_t i = 0; i < n; i++)
            buffer_put(out, (uint8_t[]){0, 1, 2, 5, 0, 2, 3, 20}, 8);
    }
    return buffer_span(out);
}

static void a_path_may_cross_more_polygons_than_detour_can_search(void)
{
    mesh_pair *pair = open_pair(long_strip(70, 1000));
    vec3 from = {0.5f, 0, 0.5f}, to = {69999.5f, 0, 0.5f};
    nav_path path;
    CHECK(!detour_reference_path(pair->detour, mesh_pair_locate(pair, from), mesh_pair_locate(pair, to),
                                 (const float *)&from, (const float *)&to));
    CHECK_INT(nav_path_exists(query_of(pair, ""), PATH_REGULAR, from, to), NAV_YES);
    CHECK_INT(nav_path_exists(query_of(pair, ""), PATH_RAYCAST_2D, from, to), NAV_YES);
    CHECK_INT(nav_find_path(query_of(pair, ""), from, to, false, &path), NAV_YES);
    CHECK_INT(path.count, 2);
    CHECK_INT(path.length, 69999);
}

static void an_unreachable_goal_costs_no_flood(void)
{
    mesh_pair *pair = open_pair(baked_grid(grid_maze(40, 1, 1, test_buffer()), 0.25f));
    vec3 from = {41.5f, 0, 77.5f}, to = {41.5f, 0, 79.5f};
    nav_path path;
    CHECK_INT(nav_find_path(query_of(pair, ""), from, to, true, &path), NAV_PARTIAL);
    CHECK(path.work < nav_mesh_info(pair->mesh)->polygons / 20);
}

static grid_map read_moving_ai_map(const char *path)
{
    span text = file_contents(path);
    const char *letters = strstr(formatted("%.*s", (int)text.size, text.bytes), "map\n");
    REQUIRE(letters);
    letters += strlen("map\n");
    uint32_t width = (uint32_t)strcspn(letters, "\n");
    return (grid_map){letters, width, (uint32_t)(strlen(letters) + 1) / (width + 1)};
}

/* The reference moves in eight directions between centres, so a free path is up to 8% shorter, and more where it
 * rounds many corners. COPSE_ALL_QUERIES=1 runs every query and not a sample. */
static void check_moving_ai(const char *map_name, const char *queries_name, float cell_size, double least_share)
{
    const char *grid = sample_path(map_name), *queries = sample_path(queries_name);
    if (!grid || !queries)
        return;
    mesh_pair *pair = open_pair(baked_grid(read_moving_ai_map(grid), cell_size));
    span text = file_contents(queries);
    uint32_t lines = 0, run = 0, wrong = 0;
    uint64_t random = 1;
    double ours = 0, theirs = 0, worst = 0;
    for (size_t i = 0; i < text.size; i++)
        lines += text.bytes[i] == '\n';
    for (char *at = (char *)formatted("%.*s", (int)text.size, text.bytes); (at = strstr(at, ".map"));) {
        float numbers[7];
        at += strlen(".map");
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            numbers[i] = strtof(at, &at);
        if (!getenv("COPSE_ALL_QUERIES") && random_next(&random) % lines >= SAMPLED_QUERIES)
            continue;
        nav_path path;
        nav_answer answer = nav_find_path(query_of(pair, ""), (vec3){numbers[2] + 0.5f, 0, numbers[3] + 0.5f},
                                          (vec3){numbers[4] + 0.5f, 0, numbers[5] + 0.5f}, false, &path);
        wrong += answer != NAV_YES || path.length > numbers[6] * 1.1 + 1 || path.length < numbers[6] * least_share - 1;
        worst = fmax(worst, path.length / numbers[6]);
        ours += path.length;
        theirs += numbers[6];
        run++;
    }
    printf("%s: %u queries, %.3f of the reference length, at worst %.3f\n", map_name, run, ours / theirs, worst);
    CHECK_INT(wrong, 0);
    CHECK(run > SAMPLED_QUERIES / 2 && ours < theirs);
}

static void moving_ai_paths_are_complete_and_short(void)
{
    check_moving_ai("movingai-maze/maze512-32-9.map", "movingai-maze/maze512-32-9.map.scen", 0.25f, 0.9);
    check_moving_ai("movingai-random/random-32-32-10.map", "movingai-random/random-32-32-10-random-1.scen", 0.125f,
                    0.8);
}

TEST_MAIN(TEST(sample_tile_sets_agree_with_detour), TEST(sample_levels_agree_with_detour),
          TEST(a_generated_maze_agrees_with_detour), TEST(paths_follow_the_floor_over_hills),
          TEST(one_way_links_agree_with_their_closure), TEST(a_path_may_cross_more_polygons_than_detour_can_search),
          TEST(an_unreachable_goal_costs_no_flood), TEST(moving_ai_paths_are_complete_and_short))
