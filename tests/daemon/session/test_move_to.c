/* B65 through a daemon. The level is two rooms, joined by a door in the north, and an island in the east. */
#include "tests/support/game.h"

#include <math.h>

static const copse_vec3 WEST = {200, 200, 0}, EAST = {1800, 200, 0}, ISLAND = {3200, 200, 0};

static const char LEVEL[] = "v 0 0 0\nv 900 0 0\nv 900 1000 0\nv 0 1000 0\nf -4 -3 -2 -1\n"
                            "v 900 700 0\nv 1100 700 0\nv 1100 850 0\nv 900 850 0\nf -4 -3 -2 -1\n"
                            "v 1100 0 0\nv 2000 0 0\nv 2000 1000 0\nv 1100 1000 0\nf -4 -3 -2 -1\n"
                            "v 3000 0 0\nv 3400 0 0\nv 3400 400 0\nv 3000 400 0\nf -4 -3 -2 -1\n";
static const char SETTINGS[] =
    "{up: z, unit: cm, areas: {door: {volumes: [{min: [950, 0, -100], max: [1050, 1000, 100]}]}}}";

#define NEW_PATH "1 path move_to"
#define SUCCEEDS "1 finish move_to success"
#define FAILS "1 finish move_to failure"

typedef struct walk {
    game playing;
    copse_world *world;
    copse_actor walker, quarry;
} walk;

/* The walker, in the west, makes one move_to with these parameters, and then rests. */
static walk start_walk(const char *parameters)
{
    walk scene = {.playing = game_start(NULL, (copse_world_def){.name = "bare"})};
    const char *obj = scratch_file("level.obj", LEVEL);
    REQUIRE(shell("copse nav bake %s -o %s.nav --settings %s", obj, obj, scratch_file("bake.yaml", SETTINGS)).status ==
            0);
    REQUIRE(copse_push_nav_file(scene.playing.client, "rooms", formatted("%s.nav", obj)) == COPSE_OK);
    must_push(scene.playing.client,
              formatted("{tree: walker, blackboard: {Goal: vector, Quarry: actor}, root: {type: sequence, children: ["
                        "{type: move_to, %s}, {type: action, action: Rest}]}}",
                        parameters));
    scene.world =
        attach(scene.playing.client, (copse_world_def){.navs = {(const char *[]){"rooms"}, 1},
                                                       .events = 1 << COPSE_EVENT_PATH | 1 << COPSE_EVENT_FINISH});
    scene.playing.world = scene.world;
    scene.walker = spawn(scene.world, 1, "walker", NULL);
    scene.quarry = spawn(scene.world, 2, NULL, NULL);
    MUST(scene.world, copse_set_position(scene.world, scene.walker, WEST));
    MUST(scene.world, copse_set_position(scene.world, scene.quarry, EAST));
    MUST(scene.world, copse_set_actor(scene.world, scene.walker, name(scene.world, "Quarry"), scene.quarry));
    return scene;
}

/* These make one change and tick. */
static const char *set_goal(const walk *scene, copse_vec3 goal)
{
    MUST(scene->world, copse_set_vector(scene->world, scene->walker, name(scene->world, "Goal"), goal));
    return tick(scene->world);
}

static const char *put(const walk *scene, copse_actor actor, copse_vec3 position)
{
    MUST(scene->world, copse_set_position(scene->world, actor, position));
    return tick(scene->world);
}

static const char *set_door(const walk *scene, bool open)
{
    MUST(scene->world, copse_set_area_open(scene->world, name(scene->world, "door"), open));
    return tick(scene->world);
}

static const copse_event *path_event(const walk *scene)
{
    copse_event_list list = copse_events(scene->world);
    REQUIRE(list.count && list.items[list.count - 1].kind == COPSE_EVENT_PATH);
    return &list.items[list.count - 1];
}

static bool is_partial(const walk *scene)
{
    return path_event(scene)->flags & COPSE_FLAG_PARTIAL;
}

static copse_vec3 path_end(const walk *scene)
{
    copse_point_list path = copse_waypoints(scene->world, path_event(scene));
    REQUIRE(path.count >= 2);
    return path.items[path.count - 1];
}

static bool near(copse_vec3 a, copse_vec3 b, float within)
{
    return hypotf(a.x - b.x, a.y - b.y) <= within && fabsf(a.z - b.z) < 20;
}

static void waypoints_lead_through_the_door_and_arrival_succeeds(void)
{
    walk scene = start_walk("key: Goal");
    CHECK_TEXT(set_goal(&scene, EAST), NEW_PATH);
    copse_point_list path = copse_waypoints(scene.world, path_event(&scene));
    REQUIRE(path.count >= 4);
    CHECK(near(path.items[0], WEST, 0.1F) && near(path_end(&scene), EAST, 0.1F) && !is_partial(&scene));
    for (size_t i = 1; i + 1 < path.count; i++)
        CHECK(near(path.items[i], (copse_vec3){1000, 740, 0}, 170));
    /* The reach is 5 cm and 1.1 radii: 42.4 cm. */
    CHECK_TEXT(put(&scene, scene.walker, (copse_vec3){EAST.x - 43, EAST.y, 88}), "");
    CHECK_TEXT(put(&scene, scene.walker, (copse_vec3){EAST.x - 42, EAST.y, 88}), SUCCEEDS);
}

static void a_goal_that_is_unset_or_reached_needs_no_path(void)
{
    walk scene = start_walk("key: Goal");
    CHECK_TEXT(tick(scene.world), FAILS);
    walk there = start_walk("key: Goal");
    CHECK_TEXT(set_goal(&there, WEST), SUCCEEDS);
}

static void the_game_may_end_a_move(void)
{
    walk scene = start_walk("key: Quarry");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    MUST(scene.world, copse_finish(scene.world, scene.walker, path_event(&scene)->run, COPSE_FAILURE));
    CHECK_TEXT(tick(scene.world), FAILS);
}

static void a_partial_path_is_flagged_and_succeeds_at_its_end(void)
{
    walk scene = start_walk("key: Goal");
    CHECK_TEXT(set_goal(&scene, ISLAND), NEW_PATH);
    CHECK(is_partial(&scene) && near(path_end(&scene), (copse_vec3){1960, 200, 0}, 20));
    CHECK_TEXT(put(&scene, scene.walker, path_end(&scene)), SUCCEEDS);
}

static void a_partial_path_may_be_forbidden(void)
{
    walk scene = start_walk("key: Goal, allow_partial_path: false");
    CHECK_TEXT(set_goal(&scene, ISLAND), FAILS);
}

static void a_goal_actor_is_tracked_beyond_100_cm(void)
{
    walk scene = start_walk("key: Quarry");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    uint64_t run = path_event(&scene)->run;
    CHECK_TEXT(put(&scene, scene.quarry, (copse_vec3){EAST.x, 300, 0}), "");
    CHECK_TEXT(put(&scene, scene.quarry, (copse_vec3){EAST.x, 301, 0}), NEW_PATH);
    CHECK(near(path_end(&scene), (copse_vec3){EAST.x, 301, 0}, 0.1F) && path_event(&scene)->run == run);
    /* A smaller move counts once the walker has run out of path. */
    CHECK_TEXT(put(&scene, scene.quarry, (copse_vec3){EAST.x, 400, 0}), "");
    CHECK_TEXT(put(&scene, scene.walker, (copse_vec3){EAST.x, 301, 0}), NEW_PATH);
}

static void an_untracked_goal_is_sought_where_it_was(void)
{
    walk scene = start_walk("key: Quarry, track_moving_goal: false");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    CHECK_TEXT(put(&scene, scene.quarry, (copse_vec3){EAST.x, 900, 0}), "");
    CHECK_TEXT(put(&scene, scene.walker, EAST), SUCCEEDS);
}

static void a_changed_key_counts_only_with_observe_key(void)
{
    copse_vec3 beside = {EAST.x, EAST.y + 1, 0};
    walk deaf = start_walk("key: Goal");
    CHECK_TEXT(set_goal(&deaf, EAST), NEW_PATH);
    CHECK_TEXT(set_goal(&deaf, ISLAND), "");
    walk alert = start_walk("key: Goal, observe_key: true");
    CHECK_TEXT(set_goal(&alert, EAST), NEW_PATH);
    CHECK_TEXT(set_goal(&alert, EAST), "");
    CHECK_TEXT(set_goal(&alert, beside), NEW_PATH);
    CHECK(near(path_end(&alert), beside, 0.1F));
    MUST(alert.world, copse_clear_key(alert.world, alert.walker, name(alert.world, "Goal")));
    CHECK_TEXT(tick(alert.world), FAILS);
}

static void a_change_within_key_tolerance_is_none(void)
{
    walk scene = start_walk("key: Goal, observe_key: true, key_tolerance: 50");
    CHECK_TEXT(set_goal(&scene, EAST), NEW_PATH);
    CHECK_TEXT(set_goal(&scene, (copse_vec3){EAST.x, EAST.y + 50, 0}), "");
    CHECK_TEXT(set_goal(&scene, (copse_vec3){EAST.x, EAST.y + 51, 0}), NEW_PATH);
}

static void a_removed_goal_fails_the_move(void)
{
    walk scene = start_walk("key: Quarry");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    MUST(scene.world, copse_remove_actor(scene.world, scene.quarry, false));
    CHECK_TEXT(tick(scene.world), FAILS);
}

static void a_door_shortens_and_restores_a_path(void)
{
    walk scene = start_walk("key: Quarry");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    CHECK_TEXT(set_door(&scene, false), NEW_PATH);
    CHECK(is_partial(&scene) && path_end(&scene).x < 950);
    CHECK_TEXT(set_door(&scene, false), "");
    CHECK_TEXT(set_door(&scene, true), NEW_PATH);
    CHECK(!is_partial(&scene) && near(path_end(&scene), EAST, 0.1F));
}

static void a_door_fails_a_move_that_needs_the_whole_path(void)
{
    walk scene = start_walk("key: Quarry, allow_partial_path: false");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    MUST(scene.world, copse_set_area_open(scene.world, name(scene.world, "door"), false));
    CHECK_TEXT(tick(scene.world), "");
    CHECK_TEXT(tick(scene.world), FAILS);
}

static void a_goal_beside_the_mesh_is_reached_at_the_edge(void)
{
    walk scene = start_walk("key: Goal, allow_partial_path: false, include_agent_radius: false");
    CHECK_TEXT(set_goal(&scene, (copse_vec3){1800, 10, 0}), NEW_PATH);
    CHECK(!is_partial(&scene) && path_end(&scene).y > 30);
    CHECK_TEXT(put(&scene, scene.walker, path_end(&scene)), SUCCEEDS);
    walk far = start_walk("key: Goal");
    CHECK_TEXT(set_goal(&far, (copse_vec3){1800, -200, 0}), FAILS);
}

static void a_paused_agent_neither_tracks_nor_arrives(void)
{
    walk scene = start_walk("key: Quarry");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    MUST(scene.world, copse_pause_agent(scene.world, scene.walker, true));
    CHECK_TEXT(put(&scene, scene.quarry, (copse_vec3){EAST.x, 900, 0}), "");
    MUST(scene.world, copse_pause_agent(scene.world, scene.walker, false));
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    MUST(scene.world, copse_pause_agent(scene.world, scene.walker, true));
    CHECK_TEXT(set_door(&scene, false), NEW_PATH); /* The path that the game holds must stay walkable. */
    CHECK_TEXT(put(&scene, scene.walker, (copse_vec3){EAST.x, 900, 0}), "");
    MUST(scene.world, copse_pause_agent(scene.world, scene.walker, false));
    CHECK_TEXT(tick(scene.world), SUCCEEDS);
}

static void commands_take_a_stored_mesh_by_name(void)
{
    walk scene = start_walk("key: Goal");
    CHECK_TEXT(daemon_cli(scene.playing.daemon, "nav draw rooms | grep -c '</svg>'").out, "1\n");
    CHECK_CONTAINS(daemon_cli(scene.playing.daemon, "nav info rooms").out, "door");
    shell_result unknown = daemon_cli(scene.playing.daemon, "nav info halls");
    CHECK_INT(unknown.status, 1);
    CHECK_CONTAINS(unknown.err, "no file halls");
}

static void an_imported_walker_follows_its_quarry_only_if_that_comes_too(void)
{
    walk scene = start_walk("key: Quarry, observe_key: false");
    CHECK_TEXT(tick(scene.world), NEW_PATH);
    copse_bytes state;
    MUST(scene.world, copse_export_agent(scene.world, scene.walker, &state));
    for (int comes = 0; comes < 2; comes++) {
        copse_world *abroad =
            attach(scene.playing.client, (copse_world_def){.name = formatted("abroad%d", comes),
                                                           .navs = {(const char *[]){"rooms"}, 1},
                                                           .events = 1 << COPSE_EVENT_PATH | 1 << COPSE_EVENT_FINISH});
        copse_actor walker = spawn(abroad, 1, NULL, NULL);
        MUST(abroad, copse_set_position(abroad, walker, WEST));
        MUST(abroad, copse_import_agent(abroad, walker, state, 1));
        MUST(abroad, copse_set_position(abroad, spawn(abroad, comes ? 2 : 3, NULL, NULL), EAST));
        CHECK_TEXT(tick(abroad), comes ? NEW_PATH : FAILS);
    }
}

TEST_MAIN(TEST(an_imported_walker_follows_its_quarry_only_if_that_comes_too),
          TEST(waypoints_lead_through_the_door_and_arrival_succeeds),
          TEST(a_goal_that_is_unset_or_reached_needs_no_path), TEST(the_game_may_end_a_move),
          TEST(a_partial_path_is_flagged_and_succeeds_at_its_end), TEST(a_partial_path_may_be_forbidden),
          TEST(a_goal_actor_is_tracked_beyond_100_cm), TEST(an_untracked_goal_is_sought_where_it_was),
          TEST(a_changed_key_counts_only_with_observe_key), TEST(a_change_within_key_tolerance_is_none),
          TEST(a_removed_goal_fails_the_move), TEST(a_door_shortens_and_restores_a_path),
          TEST(a_door_fails_a_move_that_needs_the_whole_path), TEST(a_goal_beside_the_mesh_is_reached_at_the_edge),
          TEST(a_paused_agent_neither_tracks_nor_arrives), TEST(commands_take_a_stored_mesh_by_name))
