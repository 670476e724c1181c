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

static void push_mesh(const game *playing, const char *mesh, int radius, int door_at)
{
    buffer level = {0};
    put_floor(&level, 0, 0, 900, 1000);
    put_floor(&level, 900, door_at, 1100, door_at + 150);
    put_floor(&level, 1100, 0, 2000, 1000);
    const char *obj = scratch_bytes("level.obj", buffer_span(&level));
    buffer_free(&level);
    const char *settings = scratch_file(
        "bake.yaml",
        formatted("{up: z, unit: cm, agent: {radius: %d, height: 180}, filters: {shy: {exclude: [door]}},\n"
                  " areas: {door: {volumes: [{min: [950, 0, -100], max: [1050, 1000, 100]}]}}}",
                  radius));
    CHECK_TEXT(
        shell("copse nav bake %s -o %s.nav --settings %s >/dev/null 2>&1 || echo failed", obj, obj, settings).out, "");
    REQUIRE(copse_push_nav_file(playing->client, mesh, formatted("%s.nav", obj)) == COPSE_OK);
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

TEST_MAIN(TEST(each_agent_walks_on_the_mesh_for_its_size), TEST(a_door_closes_in_one_world_and_stays_closed),
          TEST(a_replaced_mesh_gives_walkers_new_paths), TEST(a_game_asks_in_batches_and_inside_checks))
