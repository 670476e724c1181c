/* The hierarchy, searches in slices, the zone map and moves along the surface: seeded, and held against Detour. */
#include "core/base/hash.h"
#include "nav/mesh/zone_map.h"
#include "nav/query/nearest.h"
#include "tests/nav/fixtures.h"

enum { SIDE = 240, DOORS = 8, LINKS = 40, PAIRS = 60, STATES = 12, BARRED = 2 };
enum { FAR_WORK = 200 }; /* A search that takes more has used the hierarchy. */

/* Far above any detour, so that Detour takes such an area only if it must. */
#define FORBIDDING_COST 1e5f

typedef struct town_link {
    vec3 from, to;
    uint32_t area;
    bool one_way;
} town_link;

typedef struct walled_town {
    mesh_pair *pair;
    town_link links[LINKS];
    uint32_t link_count;
} walled_town;

/* Streets run along every multiple of 40 m. */
static vec3 street_corner(uint64_t *random)
{
    float x = (float)(random_next(random) % (SIDE / 40 - 1) + 1) * 40;
    float z = (float)(random_next(random) % (SIDE / 40 - 1) + 1) * 40;
    return (vec3){x + 3, 0, z + (float)(random_next(random) % 5) - 2};
}

/* Doors cut the town into strips: each line across it is half one door and half another. Areas 1 to DOORS. */
static walled_town bake_walled_town(uint64_t seed, uint32_t link_count)
{
    walled_town town = {.link_count = link_count};
    buffer *obj = test_buffer(), *settings = test_buffer();
    town_obj(SIDE, seed, obj);
    buffer_printf(settings, "up: y\nunit: m\ncell_size: 0.34\nareas:\n");
    for (uint32_t door = 0; door < DOORS; door++) {
        uint32_t x = 40 + door / 2 * 40, z = door % 2 * SIDE / 2;
        buffer_printf(settings, "  door%u: {volumes: [{min: [%u, 0, %u], max: [%u.2, 2, %u]}]}\n", door + 1, x, z, x,
                      z + SIDE / 2);
    }
    buffer_printf(settings,
                  "filters: {shy: {exclude: [door1, door4]}, wary: {costs: {door1: %g, door4: %g}}}\nlinks: [",
                  FORBIDDING_COST, FORBIDDING_COST);
    for (town_link *link = town.links; link < town.links + link_count; link++) {
        link->from = street_corner(&seed);
        link->to = street_corner(&seed);
        link->area = (uint32_t)(random_next(&seed) % DOORS + 1);
        link->one_way = random_next(&seed) % 4;
        buffer_printf(settings, "{from: [%g, 0, %g], to: [%g, 0, %g], one_way: %s, area: door%u}, ", link->from.x,
                      link->from.z, link->to.x, link->to.z, link->one_way ? "true" : "false", link->area);
    }
    buffer_printf(settings, "]\n");
    town.pair = open_pair(baked_bytes(buffer_text(obj), buffer_text(settings)));
    return town;
}

static uint32_t number_at(const mesh_pair *pair, vec3 point)
{
    return detour_reference_number(pair->detour, mesh_pair_locate(pair, point));
}

/* On plain ground of the largest island, where Copse and Detour agree on the polygon. */
static vec3 pick_ground(const mesh_pair *pair, uint64_t *random)
{
    for (;;) {
        uint32_t index = (uint32_t)(random_next(random) % nav_mesh_info(pair->mesh)->polygons);
        nav_polygon polygon = nav_view_polygon(pair->view, index);
        vec3 point = point_in_polygon(pair->view, index, random);
        if (!polygon.area && !polygon.island && number_at(pair, point) == index)
            return point;
    }
}

/* Detour does not have a baked file's links, so its flood goes on from the far end of each that it has reached. */
static bool detour_reaches(const walled_town *town, uint64_t barred, vec3 from, vec3 to, buffer *marks)
{
    const mesh_pair *pair = town->pair;
    buffer_clear(marks);
    for (uint32_t i = 0; i < nav_mesh_info(pair->mesh)->polygons; i++)
        buffer_put_u8(marks, barred >> nav_view_polygon(pair->view, i).area & 1 ? BARRED : 0);
    detour_reference_flood(pair->detour, mesh_pair_locate(pair, from), (uint8_t *)marks->bytes);
    for (int round = 0; round < DOORS; round++) {
        for (uint32_t i = 0; i < town->link_count * 2; i++) {
            const town_link *link = &town->links[i / 2];
            vec3 entry = i % 2 ? link->to : link->from, exit = i % 2 ? link->from : link->to;
            if (!(barred >> link->area & 1) && !(i % 2 && link->one_way) && marks->bytes[number_at(pair, entry)] == 1)
                detour_reference_flood(pair->detour, mesh_pair_locate(pair, exit), (uint8_t *)marks->bytes);
        }
    }
    return marks->bytes[number_at(pair, to)] == 1;
}

static bool is_link_of(const walled_town *town, uint32_t area, vec3 from, vec3 to)
{
    for (const town_link *link = town->links; link < town->links + town->link_count; link++) {
        bool forth = flat_distance_squared(link->from, from) + flat_distance_squared(link->to, to) < 0.01f;
        bool back = flat_distance_squared(link->to, from) + flat_distance_squared(link->from, to) < 0.01f;
        if (link->area == area && (forth || (back && !link->one_way)))
            return true;
    }
    return false;
}

/* Each leg is a link that is marked as such, or lies all along on floor of the areas that the path names. */
static bool can_be_walked(const walled_town *town, nav_query query, const nav_path *path)
{
    const nav_path_link *link = path->links;
    for (uint32_t leg = 0; leg + 1 < path->count; leg++) {
        vec3 from = path->points[leg], to = path->points[leg + 1], floor;
        if (link < path->links + path->link_count && link->point == leg) {
            if (!(path->areas >> link->area & 1) || !is_link_of(town, link++->area, from, to))
                return false;
            continue;
        }
        uint32_t probes = (uint32_t)(point_distance(from, to) * 2) + 1;
        for (uint32_t i = 0; i <= probes; i++) {
            vec3 probe = point_between(from, to, (float)i / (float)probes);
            if (nav_nearest_point(query, probe, 0, &floor) != NAV_YES || flat_distance_squared(probe, floor) > 1e-4f)
                return false;
        }
    }
    return link == path->links + path->link_count;
}

static void doors_filters_and_one_way_links_are_exact(void)
{
    walled_town town = bake_walled_town(1, 6);
    buffer *marks = test_buffer();
    nav_view *view = town.pair->view;
    uint64_t random = 1;
    uint32_t wrong = 0, unwalkable = 0, complete = 0, partial = 0, far = 0, links = 0;
    for (int i = 0; i < STATES * PAIRS / 2; i++) {
        bool shy = i % 2;
        uint64_t closed = (random_next(&random) & 0xff) << 1, barred = closed | (shy ? 1 << 1 | 1 << 4 : 0);
        REQUIRE(nav_view_set_closed(view, closed, NULL));
        nav_query query = query_of(town.pair, shy ? "shy" : "");
        vec3 from = pick_ground(town.pair, &random), to = pick_ground(town.pair, &random);
        nav_path path;
        nav_answer answer = nav_find_path(query, from, to, true, &path);
        wrong += answer != (detour_reaches(&town, barred, from, to, marks) ? NAV_YES : NAV_PARTIAL);
        wrong += (path.areas & barred) != 0;
        REQUIRE(nav_view_set_closed(view, ~path.areas, NULL));
        unwalkable += !can_be_walked(&town, query, &path);
        complete += answer == NAV_YES;
        partial += answer == NAV_PARTIAL;
        far += answer == NAV_YES && path.work > FAR_WORK;
        links += path.link_count;
    }
    CHECK_INT(wrong, 0);
    CHECK_INT(unwalkable, 0);
    CHECK(complete > 100 && partial > 20 && far > 30 && links > 20);
}

static float detour_length(const mesh_pair *pair, vec3 from, vec3 to)
{
    return detour_reference_length(pair->detour, mesh_pair_locate(pair, from), mesh_pair_locate(pair, to),
                                   (const float *)&from, (const float *)&to);
}

/* Detour's paths are not the shortest either, and are as a rule longer than those of A* here. */
static void check_lengths(const mesh_pair *pair, const char *filter)
{
    uint64_t random = 2;
    double ours = 0, theirs = 0, worst = 0;
    for (int far = 0; far < PAIRS;) {
        vec3 from = pick_ground(pair, &random), to = pick_ground(pair, &random);
        nav_path path;
        if (nav_find_path(query_of(pair, filter), from, to, false, &path) != NAV_YES || path.work <= FAR_WORK)
            continue;
        float reference = detour_length(pair, from, to);
        REQUIRE(reference > 0);
        ours += path.length;
        theirs += reference;
        worst = fmax(worst, path.length / reference);
        far++;
    }
    CHECK(ours < theirs * 1.02 && ours > theirs * 0.9);
    CHECK(worst < 1.2);
}

/* With a tenth of its inner walls gone, it has many ways between any two rooms. */
static span braided_maze(uint32_t rooms, uint64_t seed)
{
    buffer *letters = test_buffer();
    grid_map maze = grid_maze(rooms, 0, seed, letters);
    for (uint32_t z = 1; z + 1 < maze.height; z++)
        for (uint32_t x = 1 + z % 2; x + 1 < maze.width; x += 2)
            if (random_next(&seed) % 10 == 0)
                letters->bytes[z * (maze.width + 1) + x] = '.';
    return baked_grid(maze, 0.25f);
}

static void long_paths_are_as_short_as_detours(void)
{
    check_lengths(open_pair(braided_maze(48, 1)), "");
    mesh_pair *town = bake_walled_town(2, 0).pair;
    check_lengths(town, "");
    detour_reference_set_cost(town->detour, 1, FORBIDDING_COST);
    detour_reference_set_cost(town->detour, 4, FORBIDDING_COST);
    check_lengths(town, "shy");
    check_lengths(town, "wary");
}

static void a_long_path_costs_little_more_than_its_corridor(void)
{
    mesh_pair *maze = open_pair(baked_grid(grid_maze(64, 0, 1, test_buffer()), 0.25f));
    nav_path path;
    REQUIRE(nav_find_path(query_of(maze, ""), (vec3){1.5f, 0, 127.5f}, (vec3){127.5f, 0, 127.5f}, false, &path) ==
            NAV_YES);
    CHECK(path.work < nav_mesh_info(maze->mesh)->polygons / 4);
    /* The first row of rooms is one straight passage. */
    REQUIRE(nav_find_path(query_of(maze, ""), (vec3){1.5f, 0, 1.5f}, (vec3){127.5f, 0, 1.5f}, false, &path) == NAV_YES);
    CHECK(path.count == 2 && path.work < 128);
}

static uint64_t digest_of(const nav_path *path)
{
    return hash_add_span(path->work, (span){(const char *)path->points, path->count * sizeof *path->points});
}

static void slices_change_nothing(void)
{
    mesh_pair *pair = open_pair(as_tile_set(braided_maze(32, 3), false, 1));
    nav_query query = query_of(pair, "");
    uint64_t random = 3;
    uint32_t differing = 0, slices = 0;
    for (int i = 0; i < PAIRS; i++) {
        nav_path_request request = {.from = pick_ground(pair, &random), .to = pick_ground(pair, &random)};
        nav_path path;
        REQUIRE(nav_find_path(query, request.from, request.to, false, &path) == NAV_YES);
        uint64_t whole = digest_of(&path);
        uint32_t limit = 0, stride = 1 + (uint32_t)i % 7;
        for (nav_begin_path(query, request); nav_continue_path(query, limit, &path) == NAV_UNFINISHED; slices++)
            limit += stride;
        differing += digest_of(&path) != whole;
        /* A search that is begun anew, as after a restart, must end in the same slice. */
        nav_begin_path(query, request);
        differing += limit && nav_continue_path(query, limit - stride, &path) != NAV_UNFINISHED;
        differing += nav_continue_path(query, limit, &path) != NAV_YES || digest_of(&path) != whole;
    }
    CHECK_INT(differing, 0);
    CHECK(slices > PAIRS * 30);
}

static void a_door_that_cannot_shorten_a_path_is_known_as_such(void)
{
    mesh_pair *pair = bake_walled_town(3, LINKS / 10).pair;
    nav_query query = query_of(pair, "");
    uint64_t random = 4;
    uint32_t missed = 0, shortened = 0, spared = 0;
    for (int i = 0; i < STATES * PAIRS; i++) {
        uint64_t door = UINT64_C(2) << random_next(&random) % DOORS;
        vec3 from = pick_ground(pair, &random), to = pick_ground(pair, &random);
        nav_path before, after;
        REQUIRE(nav_view_set_closed(pair->view, door, NULL));
        REQUIRE(nav_find_path(query, from, to, false, &before) == NAV_YES);
        REQUIRE(nav_view_set_closed(pair->view, 0, NULL));
        nav_find_path(query, from, to, false, &after);
        bool concerned = nav_areas_may_shorten(query, door, from, to, before.detour);
        bool gains = after.areas & door && after.length < before.length - 0.01f;
        missed += gains && !concerned;
        shortened += gains;
        spared += !concerned;
    }
    CHECK_INT(missed, 0);
    CHECK(shortened > 50 && spared > 150);
}

/* More links meet in one polygon than the portal graph joins each to each. */
static void a_sheaf_of_links_leads_to_each_of_its_ends(void)
{
    buffer *obj = test_buffer(), *settings = test_buffer();
    enum { PADS = 150 };
    buffer_printf(obj, "%s", floor_obj(-8, 0, -4, 4, 0));
    buffer_printf(settings, "up: y\nunit: m\nlinks:\n");
    for (int pad = 0; pad < PADS; pad++) {
        int x = pad % 15 * 4, z = pad / 15 * 4;
        buffer_printf(obj, "%s", floor_obj((float)x, (float)z, (float)x + 3, (float)z + 3, 0));
        buffer_printf(settings, "- {from: [-6, 0, 2], to: [%d.5, 0, %d.5]}\n", x + 1, z + 1);
    }
    mesh_pair *pair = open_pair(baked_bytes(buffer_text(obj), buffer_text(settings)));
    uint32_t wrong = 0, far = 0;
    for (int pad = 1; pad < PADS; pad++) {
        int x = pad % 15 * 4, z = pad / 15 * 4;
        nav_path_request request = {.from = {1.5f, 0, 1.5f}, .to = {(float)x + 1.5f, 0, (float)z + 1.5f}};
        nav_path path;
        wrong += nav_find_path(query_of(pair, ""), request.from, request.to, false, &path) != NAV_YES;
        wrong += path.link_count != 2;
        far += path.work > FAR_WORK;
    }
    CHECK_INT(wrong, 0);
    CHECK(far > 0);
}

static void a_move_along_the_surface_ends_where_detours_does(void)
{
    mesh_pair *pair = open_pair(braided_maze(12, 5));
    uint64_t random = 5;
    uint32_t differing = 0, nearer = 0, stopped = 0;
    for (int i = 0; i < 2000; i++) {
        vec3 from = pick_ground(pair, &random), to = from, ours, theirs;
        to.x += (float)(random_next(&random) % 2001) / 1000 - 1;
        to.z += (float)(random_next(&random) % 2001) / 1000 - 1;
        nav_answer answer = nav_move_along_surface(query_of(pair, ""), from, to, &ours);
        detour_reference_move(pair->detour, mesh_pair_locate(pair, from), (const float *)&from, (const float *)&to,
                              (float *)&theirs);
        /* Two walls may be equally near, so the distances are compared and not the points. */
        float ours_left = sqrtf(flat_distance_squared(ours, to)),
              theirs_left = sqrtf(flat_distance_squared(theirs, to));
        nearer += ours_left < theirs_left - 0.005f;
        differing += ours_left > theirs_left + 0.005f || (answer == NAV_YES) != (ours_left < 0.00172f);
        differing += fabsf(ours.y - from.y) > 0.01f;
        stopped += answer == NAV_NO;
    }
    CHECK_INT(differing, 0);
    /* Copse widens the step's circle a little more for rounding, so it passes a corner that lies just on it. */
    CHECK_INT(nearer > 4 ? nearer : 0, 0);
    CHECK(stopped > 500 && stopped < 1900);
}

static void a_move_along_the_surface_heeds_doors_and_takes_no_link(void)
{
    mesh_pair *yard = open_pair(baked_bytes(yard_obj, yard_settings));
    nav_query query = query_of(yard, "");
    vec3 end;
    CHECK_INT(nav_move_along_surface(query, (vec3){8, 0, 5}, (vec3){12, 0, 6}, &end), NAV_YES);
    CHECK_INT(nav_move_along_surface(query, (vec3){28, 0, 5}, (vec3){102, 0, 5}, &end), NAV_NO);
    CHECK(end.x > 29 && end.x < 30);
    close_area(yard, "door");
    CHECK_INT(nav_move_along_surface(query, (vec3){8, 0, 5}, (vec3){12, 0, 6}, &end), NAV_NO);
    CHECK(end.x > 9 && end.x < 10 && fabsf(end.z - 6) < 0.01f);
    CHECK_INT(nav_move_along_surface(query, (vec3){8, 0, 5}, (vec3){NAN, 0, 6}, &end), NAV_OFF_MESH);
    CHECK_INT(nav_move_along_surface(query, (vec3){60, 0, 5}, (vec3){8, 0, 5}, &end), NAV_OFF_MESH);
}

/* Returns how many of the points the map has answered for. */
static uint32_t check_zone_map(const mesh_pair *pair)
{
    uint64_t random = 6;
    uint32_t answered = 0, wrong = 0;
    for (int i = 0; i < 40000; i++) {
        vec3 point =
            point_in_polygon(pair->view, (uint32_t)(random_next(&random) % pair->mesh->info.polygons), &random);
        point.x += (float)(random_next(&random) % 2001) / 1000 - 1;
        point.z += (float)(random_next(&random) % 2001) / 1000 - 1;
        point.y += (float)(random_next(&random) % 2001) / 1000 - 0.7f;
        uint32_t zone = zone_map_find(pair->mesh, point);
        mesh_spot nearest = mesh_nearest(pair->mesh, point);
        answered += zone != NAV_NONE;
        wrong += zone != NAV_NONE && (nearest.polygon == NAV_NONE || spot_zone(pair->mesh, nearest) != zone);
    }
    CHECK_INT(wrong, 0);
    return answered;
}

static void the_zone_map_agrees_with_the_nearest_point(void)
{
    span maze = braided_maze(12, 6);
    CHECK(check_zone_map(open_pair(maze)) > 5000);
    CHECK(check_zone_map(open_pair(as_tile_set(maze, false, 1))) > 1000);
    CHECK(check_zone_map(bake_walled_town(4, 0).pair) > 5000);
    check_zone_map(open_pair(baked_bytes(yard_obj, yard_settings)));
}

/* A path bends at the corners of walls, and often runs along one from there. The footing is in the polygon before. */
static void a_stride_from_a_corner_gets_along_the_wall(void)
{
    const mesh_pair *pair = bake_walled_town(4, 0).pair;
    const nav_mesh *mesh = pair->mesh;
    const float length = 0.05f;
    uint32_t tried = 0, stalled = 0;
    for (uint32_t index = 0; index < mesh->info.polygons; index++) {
        const mesh_polygon *polygon = &mesh->polygons.items[index];
        for (uint32_t i = 0, before = polygon->corner_count - 1u; i < polygon->corner_count; before = i++) {
            vec3 corner = polygon->corners[i], end = polygon_corner_after(polygon, i);
            float wall = point_distance(corner, end);
            if (polygon->across[i] != NAV_NONE || polygon->across[before] >= mesh->info.polygons || wall < 2 * length)
                continue;
            footing feet = {.point = corner, .polygon = polygon->across[before]};
            REQUIRE(nav_stride((nav_query){.view = pair->view, .scratch = pair->scratch}, &feet,
                               point_between(corner, end, length / wall)));
            tried++;
            stalled += fabsf(point_distance(corner, feet.point) - length) > length / 100;
        }
    }
    CHECK(tried > 500);
    CHECK_INT(stalled, 0);
}

TEST_MAIN(TEST(the_zone_map_agrees_with_the_nearest_point), TEST(doors_filters_and_one_way_links_are_exact),
          TEST(long_paths_are_as_short_as_detours), TEST(a_long_path_costs_little_more_than_its_corridor),
          TEST(slices_change_nothing), TEST(a_door_that_cannot_shorten_a_path_is_known_as_such),
          TEST(a_sheaf_of_links_leads_to_each_of_its_ends), TEST(a_move_along_the_surface_ends_where_detours_does),
          TEST(a_move_along_the_surface_heeds_doors_and_takes_no_link),
          TEST(a_stride_from_a_corner_gets_along_the_wall))
