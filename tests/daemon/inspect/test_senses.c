/* Senses and queries as a game and a designer meet them. */
#include "tests/support/game.h"
#include "tests/support/shell.h"

static const char WATCH[] =
    "tree: watch\nblackboard: {Prey: actor, Spot: vector}\nroot:\n  type: selector\n"
    "  services: [{type: sense, tags: [Player], range: 1000, half_angle: 45, target: Prey}]\n  children:\n"
    "    - {type: action, action: Chase, decorators: [{type: blackboard, key: Prey, aborts: both}]}\n"
    "    - {type: action, action: Idle}\n"
    "    - {type: run_query, name: Hide, key: Spot, generate: {type: circle, radius: 200, count: 4},\n"
    "       tests: [{type: dot, min: 0.5}, {type: distance, weight: 1}]}\n";
/* A floor with a wall across x = 500. */
static const char LEVEL[] = "v -2000 -2000 0\nv 2000 -2000 0\nv 2000 2000 0\nv -2000 2000 0\nf 1 2 3 4\n"
                            "v 500 -100 0\nv 500 100 0\nv 500 100 300\nv 500 -100 300\nf 5 6 7 8\n";

static game start(const char *settings)
{
    game playing = game_start(NULL, (copse_world_def){0});
    const char *mesh = formatted("%s/level.nav", scratch_folder()), *tree = scratch_file("watch.yaml", WATCH);
    REQUIRE(!shell("copse nav bake %s -o %s --up z --unit cm --settings %s", scratch_file("level.obj", LEVEL), mesh,
                   scratch_file("bake.yaml", settings))
                 .status);
    REQUIRE(!copse_push_nav_file(playing.client, "level", mesh) && !copse_push_tree_files(playing.client, &tree, 1));
    playing.world =
        attach(playing.client, (copse_world_def){.take_over = true, .navs = {(const char *const[]){"level"}, 1}});
    return playing;
}

static copse_actor add_player(copse_world *world, uint64_t id, const char *called, copse_vec3 at)
{
    copse_actor player = spawn(world, id, NULL, called);
    MUST(world, copse_set_position(world, player, at));
    MUST(world, copse_set_tags(world, player, &(copse_name){name(world, "Player")}, 1));
    return player;
}

static const char *copse(const game *playing, const char *arguments)
{
    return daemon_cli(playing->daemon, "%s 2>&1", arguments).out;
}

static void why_says_what_hides_each_actor_and_a_query_lists_its_items(void)
{
    game playing = start("{}");
    spawn(playing.world, 1, "watch", "bob");
    add_player(playing.world, 2, "far", (copse_vec3){0, 1500, 0});
    add_player(playing.world, 3, "aside", (copse_vec3){0, 300, 0});
    add_player(playing.world, 4, "hidden", (copse_vec3){800, 0, 0});
    CHECK_TEXT(tick(playing.world), "1 start Idle");
    const char *why = copse(&playing, "agent why w bob Chase");
    CHECK_CONTAINS(why, "\n  Chase: blackboard: Prey is unset, must be set;\n"
                        "    sense: aside is outside the cone: 90 degrees off, limit 45;\n"
                        "    hidden is 800 away, behind a wall at [500, 0, 114.4];\n"
                        "    far is too far: 1500 away, range 1000;\n");
    CHECK_CONTAINS(copse(&playing, "agent why w bob Chase --json"), "limit 45; hidden is 800 away");
    CHECK_CONTAINS(copse(&playing, "agent show w bob"), "behind a wall");
    CHECK_CONTAINS(copse(&playing, "agent senses w bob far"), "far is too far");
    const char *query = copse(&playing, "agent query w bob Hide");
    CHECK_CONTAINS(query, "Hide: circle gives 4 items");
    CHECK_CONTAINS(query, "1.000  picked");
    CHECK_CONTAINS(query, "dropped by test 1, dot");
    CHECK_CONTAINS(copse(&playing, "agent query w bob Hid"), "did you mean");
}

static void the_nearest_few_are_the_first_of_all_that_are_near(void)
{
    enum { COUNT = 150 };
    copse_world *world = start("{}").world;
    /* Scattered, with two at each distance. */
    for (int i = 0; i < COUNT; i++)
        add_player(world, (uint64_t)i + 1, NULL, (copse_vec3){(float)(i * 37 % 75 + 1), 0, 0});
    tick(world);
    copse_actor all[COUNT], few[COUNT];
    uint32_t found;
    MUST(world, copse_actors_near(world, 0, 0, &(copse_near_query){.radius = 900}, 1, COUNT, all, &found));
    for (size_t most = 0; most <= 66; most++) {
        MUST(world, copse_actors_near(world, 0, 0, &(copse_near_query){.radius = 900}, 1, most, few, &found));
        CHECK(found == COUNT && memcmp(few, all, most * sizeof *few) == 0);
    }
}

static void a_game_casts_rays_finds_actors_and_reads_memories(void)
{
    game playing = start("{}");
    copse_world *world = playing.world;
    copse_actor bob = spawn(world, 1, "watch", "bob"), far = add_player(world, 2, "far", (copse_vec3){-900, 0, 0}),
                near = add_player(world, 3, "near", (copse_vec3){-100, 0, 0});
    MUST(world, copse_report_damage(world, bob, far, 7));
    tick(world);
    copse_nav_answer answers[2];
    MUST(world, copse_sight_rays(world,
                                 (copse_nav_query[]){{.from = {0, 0, 99}, .to = {900, 0, 99}},
                                                     {.from = {0, 0, 99}, .to = {900, 0, 900}}},
                                 2, answers));
    CHECK(answers[0].verdict == COPSE_NAV_NO && answers[1].verdict == COPSE_NAV_YES);
    const copse_near_query queries[] = {
        {.radius = 900}, {.radius = 99}, {.radius = 900, .layer = 1}, {{-950, 0, 0}, 60, 0}};
    copse_actor actors[4];
    uint32_t found[4];
    for (size_t count = 1; count <= 4; count += 3) {
        MUST(world, copse_actors_near(world, name(world, "Player"), 0, queries, count, 1, actors, found));
        CHECK(found[0] == 2 && actors[0].slot == near.slot);
    }
    CHECK(found[1] == 0 && found[2] == 0 && found[3] == 1 && actors[3].slot == far.slot);
    copse_memory memories[2];
    MUST(world, copse_get_memories(world, (copse_actor[]){bob, far}, 2, 1, memories, found));
    CHECK(found[0] == 1 && found[1] == 0 && memories->threat == 7 && memories->chosen && !memories->seen &&
          memories->place.x == -900);
    MUST(world, copse_forget(world, bob, far));
    tick(world);
    CHECK(!key(world, bob, "Prey").is_set);
    CHECK_FAILS(playing.client, copse_make_noise(world, far, NULL, -1), COPSE_ERR_INVALID, "loudness");
}

static void an_agent_that_needs_walls_is_refused_without_them(void)
{
    game playing = start("sight: false");
    spawn(playing.world, 1, "watch", "bob");
    MUST(playing.world, copse_tick(playing.world, TICK));
    const char *cause = "";
    CHECK_INT(copse_refused_inputs(playing.world, &cause), 1);
    CHECK_CONTAINS(cause, "copse nav add-level");

    copse_world *with_walls = start("{}").world;
    copse_actor traveller = spawn(with_walls, 2, "watch", "eve");
    copse_bytes state;
    MUST(with_walls, copse_export_agent(with_walls, traveller, &state));
    MUST(playing.world, copse_import_agent(playing.world, spawn(playing.world, 2, NULL, "eve"), state, 0));
    MUST(playing.world, copse_tick(playing.world, TICK));
    CHECK_INT(copse_refused_inputs(playing.world, &cause), 1);
    CHECK_CONTAINS(cause, "copse nav add-level");
    CHECK_INT(info(playing.world).agents, 0);
}

static void check_names_the_faults_of_queries_and_senses(void)
{
    static const char *const faults[][2] = {
        {"key: Spot, generate: {type: grid, radius: 500, spacing: 1}", "1002001 points, over a query's limit of 4096"},
        {"key: Prey, generate: {type: grid}", "an actor key cannot hold"},
        {"key: Spot, generate: {type: gird}", "did you mean 'grid'"},
        {"key: Spot, generate: {type: grid}, tests: [{type: tags, tags: [A]}]", "only actors have tags"},
        {"key: Spot, generate: {type: grid}, otherwise: {tests: []}", "needs 'generate'"},
        {"key: Spot, generate: {type: grid}, tests: [{type: distance, min: 5, max: 1}]", "no item can pass"},
        {"key: Spot, generate: {type: rings, radius: 200}", "'inner_radius' (300) is over 'radius' (200)"},
        {"key: Spot, generate: {type: grid}, otherwise: {generate: {type: grid}, tests: [{type: distance}]}",
         "warning: this distance test has no effect without a 'weight', 'min' or 'max'"},
        {"key: Spot, generate: {type: grid}, tests: [{type: path, score_only: true}]",
         "has no effect without a 'weight'"},
        {"key: Spot, generate: {type: sensed}, services: [{type: sense, target: Prey, lose_range: 50}]",
         "warning: 'lose_range' is below 'range'"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const char *tree = formatted("{tree: t, blackboard: {Prey: actor, Spot: vector}, root: {type: sequence, "
                                     "children: [{type: run_query, %s}]}}",
                                     faults[i][0]);
        CHECK_CONTAINS(shell("copse check %s 2>&1", scratch_file("t.yaml", tree)).out, faults[i][1]);
    }
}

TEST_MAIN(TEST(why_says_what_hides_each_actor_and_a_query_lists_its_items),
          TEST(a_game_casts_rays_finds_actors_and_reads_memories),
          TEST(the_nearest_few_are_the_first_of_all_that_are_near),
          TEST(an_agent_that_needs_walls_is_refused_without_them), TEST(check_names_the_faults_of_queries_and_senses))
