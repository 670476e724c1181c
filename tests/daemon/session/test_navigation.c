/* Navigation in a world. The level is two rooms, joined by a door 150 cm wide. */
#include "tests/support/game.h"

#include <math.h>
#include <signal.h>

static const copse_vec3 WEST = {200, 200, 0}, EAST = {1800, 200, 0};

static const char WALKER[] = "tree: walker\n"
                             "blackboard: {Goal: {type: vector, default: [1800, 200, 0]}}\n"
                             "root:\n"
                             "  type: selector\n"
                             "  children:\n"
                             "    - {type: move_to, key: Goal, decorators: [{type: does_path_exist, key_b: Goal}]}\n"
                             "    - {type: action, action: Sulk}\n";

static void put_floor(buffer *level, int left, int near, int right, int far)
{
    buffer_printf(level, "v %d %d 0\nv %d %d 0\nv %d %d 0\nv %d %d 0\nf -4 -3 -2 -1\n", left, near, right, near, right,
                  far, left, far);
}

/* Frees the level. */
static void push_level(const game *playing, const char *mesh, buffer *level, const char *settings_text)
{
    const char *obj = scratch_bytes("level.obj", buffer_span(level)),
               *settings = scratch_file("bake.yaml", settings_text);
    buffer_free(level);
    CHECK_TEXT(
        shell("copse nav bake %s -o %s.nav --settings %s >/dev/null 2>&1 || echo failed", obj, obj, settings).out, "");
    REQUIRE(copse_push_nav_file(playing->client, mesh, formatted("%s.nav", obj)) == COPSE_OK);
}

static void push_mesh(const game *playing, const char *mesh, int radius, int door_at)
{
    buffer level = {0};
    put_floor(&level, 0, 0, 900, 1000);
    put_floor(&level, 900, door_at, 1100, door_at + 150);
    put_floor(&level, 1100, 0, 2000, 1000);
    push_level(playing, mesh, &level,
               formatted("{up: z, unit: cm, agent: {radius: %d, height: 180}, filters: {shy: {exclude: [door]}},\n"
                         " areas: {door: {volumes: [{min: [950, 0, -100], max: [1050, 1000, 100]}]}}}",
                         radius));
}

static game start_on_level(void)
{
    game playing = game_start("workers: 2", (copse_world_def){.name = "bare"});
    push_mesh(&playing, "people", 35, 700);
    push_mesh(&playing, "giants", 120, 700);
    must_push(playing.client, WALKER);
    copse_nav_answer answer;
    CHECK_FAILS(playing.client, copse_paths_exist(playing.world, &(copse_nav_query){0}, 1, &answer),
                COPSE_ERR_NOT_FOUND, "no navigation data");
    playing.world = attach(playing.client, (copse_world_def){.navs = {(const char *[]){"giants", "people"}, 2}});
    return playing;
}

static copse_actor add_walker(copse_world *world, uint64_t id, float radius)
{
    copse_actor walker = spawn(world, id, "walker", NULL);
    MUST(world, copse_set_position(world, walker, WEST));
    MUST(world, copse_set_size(world, walker, radius, 88));
    return walker;
}

/* How far north the last path of the tick goes. */
static float farthest_north(copse_world *world)
{
    copse_event_list list = copse_events(world);
    copse_point_list path = {0};
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].kind == COPSE_EVENT_PATH)
            path = copse_waypoints(world, &list.items[i]);
    REQUIRE(path.count >= 2);
    float north = 0;
    for (size_t i = 0; i < path.count; i++)
        north = fmaxf(north, path.items[i].y);
    return north;
}

static copse_nav_verdict crosses(copse_world *world, copse_nav_query query)
{
    copse_nav_answer answer;
    query.from = WEST;
    query.to = EAST;
    MUST(world, copse_paths_exist(world, &query, 1, &answer));
    return answer.verdict;
}

static void each_agent_walks_on_the_mesh_for_its_size(void)
{
    game playing = start_on_level();
    copse_world *world = playing.world;
    add_walker(world, 1, 34);
    add_walker(world, 2, 110);
    const char *first = tick(world);
    CHECK_CONTAINS(first, "1 path move_to");
    CHECK_CONTAINS(first, "2 start Sulk");
    CHECK(farthest_north(world) > 700);
    game_restart(&playing, SIGTERM, (copse_world_def){0});
    CHECK_CONTAINS(events(playing.world), "1 path move_to resumed");
    CHECK(farthest_north(playing.world) > 700);
    CHECK_FAILS(
        playing.client,
        try_attach(playing.client, (copse_world_def){.name = "x", .navs = {(const char *[]){"moon"}, 1}}, &world),
        COPSE_ERR_NOT_FOUND, "\"moon\"");
}

static void a_door_closes_in_one_world_and_stays_closed(void)
{
    game playing = start_on_level();
    copse_world *world = playing.world;
    copse_world *other =
        attach(playing.client, (copse_world_def){.name = "other", .navs = {(const char *[]){"people"}, 1}});
    MUST(world, copse_set_area_open(world, name(world, "door"), false));
    add_walker(world, 1, 34);
    CHECK_TEXT(tick(world), "1 start Sulk");
    CHECK_INT(crosses(other, (copse_nav_query){0}), COPSE_NAV_YES);
    game_restart(&playing, SIGTERM, (copse_world_def){0});
    world = playing.world;
    CHECK_INT(crosses(world, (copse_nav_query){0}), COPSE_NAV_NO);
    CHECK_CONTAINS(ask(playing.client, "world.show", "{\"world\":\"w\"}"), "\"closed_areas\":[\"door\"]");
    MUST(world, copse_set_area_open(world, name(world, "DOOR"), true));
    MUST(world, copse_set_area_open(world, name(world, "gate"), false));
    MUST(world, copse_tick(world, TICK));
    const char *cause;
    CHECK_INT(copse_refused_inputs(world, &cause), 1);
    CHECK_CONTAINS(cause, "\"gate\"");
    CHECK_INT(crosses(world, (copse_nav_query){0}), COPSE_NAV_YES);
}

static void a_replaced_mesh_gives_walkers_new_paths(void)
{
    game playing = start_on_level();
    add_walker(playing.world, 1, 34);
    tick(playing.world);
    must_push(playing.client, "tree: unrelated\nroot: {type: sequence, children: [{type: wait}]}");
    CHECK_TEXT(tick(playing.world), "");
    push_mesh(&playing, "people", 35, 125);
    CHECK_TEXT(tick(playing.world), "1 path move_to");
    CHECK(farthest_north(playing.world) < 300);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "nav remove giants").err, "mesh \"giants\" is in use in world \"w\"");
    CHECK_INT(daemon_stop(playing.daemon, SIGTERM), 0);
    daemon_start_again(playing.daemon);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "nav remove giants").err, "mesh \"giants\" is in use in world \"w\"");
}

static void a_query_sees_a_new_mesh_and_leaves_the_world_as_it_is(void)
{
    game playing = start_on_level();
    copse_actor walker = add_walker(playing.world, 1, 34);
    tick(playing.world);
    const char *before = ask(playing.client, "world.hash", "{\"world\": \"w\"}");
    push_mesh(&playing, "people", 120, 125);
    CHECK(crosses(playing.world, (copse_nav_query){.radius = 34}) != COPSE_NAV_YES);
    bool holds;
    MUST(playing.world, copse_evaluate(playing.world, "does_path_exist", &walker, 1, &holds));
    CHECK_TEXT(ask(playing.client, "world.hash", "{\"world\": \"w\"}"), before);
    CHECK_TEXT(tick(playing.world), "1 path move_to");
    CHECK(copse_events(playing.world).items->flags & COPSE_FLAG_PARTIAL);
}

static void ask_the_navigation(void *context, copse_world *world, const copse_question *questions, size_t count,
                               bool *answers)
{
    (void)context, (void)questions, (void)count;
    answers[0] = crosses(world, (copse_nav_query){0}) == COPSE_NAV_YES;
}

static void a_game_asks_in_batches_and_inside_checks(void)
{
    enum { COUNT = 50 };
    game playing = start_on_level();
    copse_world *world = attach(playing.client, (copse_world_def){.take_over = true, .check = ask_the_navigation});
    copse_nav_query queries[COUNT];
    copse_nav_answer answers[COUNT];
    for (int i = 0; i < COUNT; i++)
        queries[i] =
            (copse_nav_query){.from = WEST, .to = {1800, 200 + (float)i, 0}, .seed = (uint64_t)i, .range = 100};
    queries[1].filter = name(world, "shy");
    queries[2].from.z = NAN;
    MUST(world, copse_find_paths(world, queries, COUNT, answers));
    CHECK(answers[1].verdict == COPSE_NAV_PARTIAL && answers[1].point.x < 1000 &&
          answers[2].verdict == COPSE_NAV_OFF_MESH);
    for (int i = 3; i < COUNT; i++)
        CHECK(answers[i].verdict == COPSE_NAV_YES &&
              fabsf(answers[i].waypoints.items[answers[i].waypoints.count - 1].y - queries[i].to.y) < 0.5F);
    MUST(world, copse_raycasts(world, queries, 1, answers));
    CHECK(answers[0].verdict == COPSE_NAV_NO && answers[0].point.x > 800 && answers[0].point.x < 900);
    MUST(world, copse_random_points(world, queries + 3, 2, answers));
    CHECK(hypotf(answers[0].point.x - WEST.x, answers[0].point.y - WEST.y) <= 100 &&
          answers[0].point.x != answers[1].point.x);
    MUST(world, copse_nearest_points(world, &(copse_nav_query){.from = {-100, 500, 0}, .range = 300}, 1, answers));
    CHECK(answers[0].verdict == COPSE_NAV_YES && answers[0].point.x > 0 && answers[0].point.x < 100);
    CHECK_INT(crosses(world, (copse_nav_query){.radius = 110}), COPSE_NAV_NO);
    queries[0].filter = name(world, "bold");
    CHECK_FAILS(playing.client, copse_raycasts(world, queries, 1, answers), COPSE_ERR_NOT_FOUND, "no filter \"bold\"");
    spawn(world, 1, "sentry", NULL);
    CHECK_TEXT(tick(world), "1 start Shoot");
}

static void a_game_learns_a_rays_normal_and_slides_along_a_wall(void)
{
    copse_world *world = start_on_level().world;
    copse_nav_query queries[] = {{WEST, .to = {300, 300, 0}}, {WEST, .to = {300, -200, 0}}, {WEST, .to = {NAN, 0, 0}}};
    copse_nav_answer answers[3];
    MUST(world, copse_raycasts(world, queries, 3, answers));
    copse_vec3 none = copse_answer_normal(world, 0), normal = copse_answer_normal(world, 1);
    CHECK(none.x == 0 && none.y == 0 && copse_answer_normal(world, 3).y == 0);
    CHECK(fabsf(normal.x) < 0.05F && normal.y > 0.99F && normal.z == 0 && answers[1].point.x < 260);
    MUST(world, copse_move_along_surface(world, queries, 3, answers));
    CHECK(answers[0].verdict == COPSE_NAV_YES && answers[0].point.x == 300 && answers[0].point.y == 300);
    CHECK(answers[1].verdict == COPSE_NAV_NO && fabsf(answers[1].point.x - 300) < 10 && answers[1].point.y > 0 &&
          answers[1].point.y < 60);
    CHECK(answers[2].verdict == COPSE_NAV_OFF_MESH && copse_answer_normal(world, 1).y == 0);
}

static void check_links(copse_point_list path, copse_link_list links, size_t count)
{
    static const char *const areas[] = {"Ladder", "zip"};
    REQUIRE(links.count == count && count <= 2);
    for (size_t i = 0; i < count; i++) {
        const copse_vec3 *leg = &path.items[links.items[i].waypoint];
        CHECK_TEXT(links.items[i].area, areas[i]);
        CHECK(leg[0].x == 800 + 1500 * (float)i && leg[1].x == 1700 + 1500 * (float)i);
    }
}

static void check_links_of_events(copse_world *world)
{
    copse_event_list list = copse_events(world);
    size_t paths = 0;
    for (const copse_event *event = list.items; event < list.items + list.count; event++) {
        paths += event->kind == COPSE_EVENT_PATH;
        check_links(copse_waypoints(world, event), copse_path_links(world, event),
                    event->kind == COPSE_EVENT_PATH ? 3 - event->user : 0);
    }
    CHECK_INT(paths, 3);
}

static void links_are_marked_with_their_areas(void)
{
    game playing = game_start("workers: 2", (copse_world_def){.name = "bare"});
    buffer level = {0};
    for (int roof = 0; roof < 3; roof++)
        put_floor(&level, roof * 1500, 0, roof * 1500 + 1000, 1000);
    push_level(&playing, "roofs", &level,
               "{up: z, unit: cm, areas: {zip: {}, Ladder: {}}, links: ["
               "{from: [2300, 500, 0], to: [3200, 500, 0], area: zip, one_way: true},"
               "{from: [800, 500, 0], to: [1700, 500, 0], area: Ladder}]}");
    must_push(playing.client, WALKER);
    copse_world *world = playing.world =
        attach(playing.client, (copse_world_def){.navs = {(const char *[]){"roofs"}, 1}});
    copse_nav_query queries[3];
    copse_nav_answer answers[3];
    for (size_t i = 0; i < 3; i++) {
        queries[i] = (copse_nav_query){WEST, .to = {3600 - 1500 * (float)i, 200, 0}};
        MUST(world, copse_set_vector(world, add_walker(world, i + 1, 34), name(world, "Goal"), queries[i].to));
    }
    tick(world);
    MUST(world, copse_find_paths(world, queries, 3, answers));
    for (size_t i = 0; i < 3; i++)
        check_links(answers[i].waypoints, copse_answer_links(world, i), 2 - i);
    CHECK_INT(copse_answer_links(world, 3).count, 0);
    check_links_of_events(world);
    game_restart(&playing, SIGTERM, (copse_world_def){0});
    check_links_of_events(playing.world);
}

static const char *tick_with_door(copse_world *world, const char *door, bool open)
{
    MUST(world, copse_set_area_open(world, name(world, door), open));
    return tick(world);
}

/* Two rooms with a door in the south and a gate in the north. */
static void a_door_replans_only_the_walkers_that_it_concerns(void)
{
    game playing = game_start("workers: 2", (copse_world_def){.name = "bare"});
    buffer level = {0};
    put_floor(&level, 0, 0, 900, 3000);
    put_floor(&level, 900, 100, 1100, 300);
    put_floor(&level, 900, 2700, 1100, 2900);
    put_floor(&level, 1100, 0, 2000, 3000);
    push_level(&playing, "rooms", &level,
               "{up: z, unit: cm, areas: {door: {volumes: [{min: [990, 0, -100], max: [1010, 400, 100]}]},"
               " gate: {volumes: [{min: [990, 2600, -100], max: [1010, 3000, 100]}]}}}");
    must_push(playing.client, WALKER);
    copse_world *world = playing.world =
        attach(playing.client, (copse_world_def){.navs = {(const char *[]){"rooms"}, 1}});
    copse_vec3 trips[][2] = {{WEST, {1800, 600, 0}}, {{200, 2400, 0}, {1800, 2400, 0}}, {WEST, {200, 2800, 0}}};
    for (size_t i = 0; i < 3; i++) {
        copse_actor walker = add_walker(world, i + 1, 34);
        MUST(world, copse_set_position(world, walker, trips[i][0]));
        MUST(world, copse_set_vector(world, walker, name(world, "Goal"), trips[i][1]));
    }
    tick(world);
    CHECK_TEXT(tick_with_door(world, "door", false), "1 path move_to");
    CHECK(farthest_north(world) > 2700);
    game_restart(&playing, SIGTERM, (copse_world_def){0});
    world = playing.world;
    CHECK_TEXT(tick_with_door(world, "door", true), "1 path move_to");
    CHECK_TEXT(tick_with_door(world, "gate", false), "2 path move_to");
    CHECK_TEXT(tick_with_door(world, "door", false), "1 path move_to; 2 path move_to");
    CHECK(copse_events(world).items->flags & COPSE_FLAG_PARTIAL);
    CHECK_TEXT(tick_with_door(world, "gate", true), "1 path move_to; 2 path move_to");
}

TEST_MAIN(TEST(a_game_learns_a_rays_normal_and_slides_along_a_wall), TEST(links_are_marked_with_their_areas),
          TEST(a_door_replans_only_the_walkers_that_it_concerns), TEST(each_agent_walks_on_the_mesh_for_its_size),
          TEST(a_door_closes_in_one_world_and_stays_closed), TEST(a_replaced_mesh_gives_walkers_new_paths),
          TEST(a_query_sees_a_new_mesh_and_leaves_the_world_as_it_is), TEST(a_game_asks_in_batches_and_inside_checks))
