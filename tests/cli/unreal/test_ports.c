/* Imported projects at work in a real daemon. */
#include "tests/cli/unreal/importing.h"

#include "core/base/hash.h"
#include "tests/support/daemon.h"

/* A sanitizer learns nothing more from the full crowd. In the small one the service need not wait its turn, so few
 * agents stroll. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { GRAZERS = 500, LEAST_STROLLERS = 1 };
#else
enum { GRAZERS = 10000, LEAST_STROLLERS = 9000 };
#endif
/* A game that links a sanitized library needs the sanitizer's runtime. */
#if defined(__SANITIZE_ADDRESS__)
#define SANITIZER "-fsanitize=address,undefined"
#elif defined(__SANITIZE_THREAD__)
#define SANITIZER "-fsanitize=thread"
#else
#define SANITIZER ""
#endif

enum { FOODS = 8, ONE_ENRAGED_IN = 250, MOST_TICKS = 600 };

/* Imports a sample, takes every suggestion for a class or a sense, edits them with `sed`, and imports it again. */
static shell_result import_as_suggested(const char *project, const char *edit)
{
    const char *content = formatted("\"$OLDPWD\"/" SAMPLES "/%s/Content", project);
    REQUIRE(import(content).status == 0);
    REQUIRE(
        shell("sed -i -E 's/^  # (.*(as|controller):)/  \\1/; %s' %s/trees/import.overrides", edit, scratch_folder())
            .status == 0);
    return import(content);
}

/* A square floor about the origin, Z up in centimetres, with a wall 3 m high along x = `wall_x`. */
static const char *floor_with_wall(int reach, int wall_x, int wall_reach)
{
    return scratch_file("level.obj",
                        formatted("v -%1$d -%1$d 0\nv %1$d -%1$d 0\nv %1$d %1$d 0\nv -%1$d %1$d 0\nf 1 2 3 4\n"
                                  "v %2$d -%3$d 0\nv %2$d %3$d 0\nv %2$d %3$d 300\nv %2$d -%3$d 300\nf 5 6 7 8\n",
                                  reach, wall_x, wall_reach));
}

static void check_scenario(const char *text)
{
    shell_result done = shell("copse run %s", scratch_file("scenario.yaml", text));
    CHECK_TEXT(done.err, "");
    CHECK_INT(done.status, 0);
}

static void the_dungeons_enemy_wanders_sees_turns_and_chases_without_game_code(void)
{
    if (!has_samples())
        return;
    const char *out = import_as_suggested("dungeon-example", "s/# (BTS_UpdateChasing).*/\\1: {as: nothing}/").out;
    CHECK(!strstr(out, "Actions") && !strstr(out, "Conditions") && !strstr(out, "Services"));
    CHECK_CONTAINS(imported("BT_Enemy"), "tags:[Player],range:1000,lose_range:1500,hearing:0,visible:HasLineOfSight");
    CHECK_CONTAINS(imported("BT_Enemy"), "{type:random_point,name:Wander,key:WanderLocation,radius:500}");
    floor_with_wall(1500, 1000, 1500);
    /* The hero starts behind the wall. Then he is put 59 degrees to the enemy's side, 4 s of walking away. */
    check_scenario("scenario: dungeon\ntrees: [trees/BT_Enemy.yaml]\nnav: level.obj\nticks: 140\n"
                   "actors: {enemy: {motion: copse, speed: 120}, hero: {position: [1200, 0, 0], tags: [Player]}}\n"
                   "agents: {enemy: {tree: BT_Enemy}}\n"
                   "script: [{tick: 30, actors: {enemy: {position: [0, 0, 0], forward: [1, 0, 0]},"
                   " hero: {position: [300, 500, 0]}}}]\n"
                   "show_keys: [PlayerActor]\n"
                   "require:\n"
                   "  - {line: enemy finish Wander success, by: 2}\n"
                   "  - {line: enemy start move_to, by: 2}\n"
                   "  - {never: enemy key PlayerActor, by: 29}\n"
                   "  - {line: enemy key PlayerActor hero, by: 33}\n"
                   "  - {line: enemy start Rotate_to_Player, by: 33}\n"
                   "  - {line: enemy finish Rotate_to_Player success, by: 40}\n"
                   "  - {never: enemy finish move_to success, after: 33, by: 70}\n"
                   "  - {line: enemy finish move_to success, after: 70, by: 90}\n"
                   "  - {never: enemy start Wander, after: 33}\n");
}

static void convai_gets_exactly_its_events(void)
{
    if (!has_samples())
        return;
    CHECK_CONTAINS(import("\"$OLDPWD\"/" SAMPLES "/convai").out,
                   "BTService_ProcessAction (FollowTarget: key, MoveTarget: key, WaitAmount: key)\n");
    /* The wait has the length that the service wrote in the same search, and outlasts the service's interval. */
    check_scenario("scenario: convai\ntrees: [trees/Convai_BT.yaml]\nticks: 11\nagents: {npc: {tree: Convai_BT}}\n"
                   "reactions: [{when: search_start BTService_ProcessAction, set: {WaitAmount: 1}}]\n"
                   "script: [{tick: 5, conditions: {BTDecorator_HasOrder: false}}]\n"
                   "ignore: [check]\n"
                   "expect:\n"
                   "  - 1 npc search_start BTService_ProcessAction\n"
                   "  - 1 npc start wait_blackboard_time\n"
                   "  - 10 npc finish wait_blackboard_time success\n"
                   "  - 11 npc execution_finish Actions_In_Queue? success\n"
                   "  - 11 npc done selector success\n");
}

static copse_actor add_somewhere(copse_world *world, const char *class_name, uint64_t id)
{
    uint64_t random = id;
    copse_actor actor;
    copse_actor_def def = {.size = sizeof def, .id = id, .class_name = copse_name_of(world, class_name)};
    def.position =
        (copse_vec3){(float)(random_next(&random) % 39000) - 19500, (float)(random_next(&random) % 39000) - 19500, 0};
    def.position.x += def.position.x < 0 ? -200.0F : 200.0F; /* Clear of the wall. */
    REQUIRE(copse_add_actor(world, &def, &actor) == COPSE_OK);
    return actor;
}

static copse_world *start_gym(void)
{
    static const char tree[] = "OffloadingBenchmark_NPCBehaviorTree";
    const char *out = import_as_suggested("gdk-test-gyms", "").out;
    CHECK(!strstr(out, "Actions") && !strstr(out, "Services"));
    const char *document = formatted("%s/trees/%s.yaml", scratch_folder(), tree),
               *mesh = formatted("%s/gym.nav", scratch_folder());
    REQUIRE(shell("copse nav bake %s -o %s --up z --unit cm --settings %s", floor_with_wall(20000, 0, 5000), mesh,
                  scratch_file("bake.yaml", "cell_size: 50"))
                .status == 0);
    copse_client *client;
    copse_world *world;
    REQUIRE(try_connect((copse_client_def){.private_daemon = true}, &client) == COPSE_OK);
    REQUIRE(copse_push_tree_files(client, &document, 1) == COPSE_OK &&
            copse_push_nav_file(client, "gym", mesh) == COPSE_OK);
    copse_world_def def = {
        .size = sizeof def, .name = "gym", .persist = COPSE_PERSIST_NONE, .navs = {(const char *[]){"gym"}, 1}};
    REQUIRE(copse_attach(client, &def, &world) == COPSE_OK);
    for (uint64_t i = 0; i < GRAZERS; i++) {
        copse_actor actor = add_somewhere(world, "OffloadingBenchmark_CharacterBase_BP", 1 + i);
        copse_agent_def agent = {.size = sizeof agent, .tree = copse_name_of(world, tree), .user = i};
        REQUIRE(copse_add_agent(world, actor, &agent) == COPSE_OK);
        REQUIRE(copse_set_bool(world, actor, copse_name_of(world, "Enraged"), i % ONE_ENRAGED_IN == 0) == COPSE_OK);
    }
    for (uint64_t i = 0; i < FOODS; i++)
        add_somewhere(world, "OffloadingBenchmark_Food_BP", 1 + GRAZERS + i);
    return world;
}

/* An agent strolls to a random spot only until its service finds food, or prey if it is enraged. */
static void ten_thousand_agents_of_the_gym_run_its_three_queries(void)
{
    if (!has_samples())
        return;
    copse_world *world = start_gym();
    copse_name spot = copse_name_of(world, "TargetA"), food = copse_name_of(world, "Food"),
               prey = copse_name_of(world, "Prey");
    static bool has_found[GRAZERS];
    int spots = 0, finders = 0, misfits = 0, paths = 0, ticks = 0;
    for (; ticks < MOST_TICKS && (finders < GRAZERS || paths < GRAZERS); ticks++) {
        REQUIRE(copse_tick(world, 1.0 / 30) == COPSE_OK);
        copse_event_list events = copse_events(world);
        for (const copse_event *each = events.items; each < events.items + events.count; each++) {
            paths += each->kind == COPSE_EVENT_PATH;
            if (each->kind != COPSE_EVENT_KEY_CHANGED)
                continue;
            spots += each->name == spot;
            if (each->name == spot || has_found[each->user])
                continue;
            misfits += each->name != (each->user % ONE_ENRAGED_IN ? food : prey);
            has_found[each->user] = true;
            finders++;
        }
    }
    CHECK_INT(finders, GRAZERS);
    CHECK_INT(misfits, 0);
    CHECK(paths >= GRAZERS);
    CHECK(spots >= LEAST_STROLLERS);
}

static const char stub_game[] =
    "#include \"ai.c\"\n#include <stdio.h>\n"
    "int main(void) {\n"
    "    copse_client *client; copse_world *world; copse_actor boss;\n"
    "    copse_client_def own = copse_default_client_def(); own.private_daemon = true;\n"
    "    copse_world_def def = copse_default_world_def(); def.name = \"w\";\n"
    "    game_ai *ai = game_ai_create(); def.check = game_ai_check; def.check_context = ai;\n"
    "    copse_actor_def body = copse_default_actor_def(); body.id = 1;\n"
    "    copse_agent_def agent = copse_default_agent_def();\n"
    "    if (copse_connect(&own, &client) || copse_push_tree_files(client, (const char *[]){\"trees/T.yaml\"}, 1) ||\n"
    "        copse_attach(client, &def, &world) || !game_ai_bind(ai, world) || copse_add_actor(world, &body, &boss))\n"
    "        return 1;\n"
    "    agent.tree = copse_name_of(world, \"T\");\n"
    "    copse_add_agent(world, boss, &agent);\n"
    "    for (int tick = 1; tick < 5 && copse_tick(world, 0.1) == COPSE_OK; tick++) game_ai_handle_events(ai, world);\n"
    "    copse_disconnect(client); free(ai);\n"
    "}\n";

/* Without the key that the service writes the boss would wait, and without being turned it would never swing. */
static void the_stubs_serve_an_immediate_service_and_turn_the_actor(void)
{
    blueprint("Spot", "BTService_BlueprintBase", "", "ReceiveSearchStart Function");
    import_tree(TREE "Root BTComposite_Selector Services=[@Spot] "
                     "Children=[{ChildComposite=@Attack Decorators=[@Near]} {ChildTask=@Rest}]\n"
                     "Attack BTComposite_Sequence Children=[{ChildTask=@Turn} {ChildTask=@Swing} {ChildTask=@Rest}]\n"
                     "Spot /Game/Spot.Spot_C Where=$Goal\nNear BTDecorator_Blackboard BlackboardKey=$Goal\n"
                     "Turn BTTask_RotateToFaceBBEntry BlackboardKey=$Goal\nSwing /Script/Game.Swing\nRest BTTask_Wait");
    REQUIRE(import("Content --stubs ai.c").status == 0);
    scratch_file("game.c", stub_game);
    scratch_file("edit.sed", "s|/\\* TODO \\*/|puts(\"spot\"); copse_set_vector(world, event->actor, param_Where, "
                             "(copse_vec3){0, 100, 0});|\ns|/\\* TODO: begin.*|puts(\"swing\");|\n"
                             "s|#include <math.h>|&\\n#include <stdio.h>|\n");
    shell_result done =
        shell("lib=$(realpath $COPSE_BUILD/lib) && cd %s && sed -i -f edit.sed ai.c && "
              "cc " SANITIZER " -I$OLDPWD/libclient game.c -L$lib -Wl,-rpath,$lib -lcopse -o game && ./game",
              scratch_folder());
    CHECK_TEXT(done.err, "");
    CHECK_TEXT(done.out, "spot\nswing\n");
}

TEST_MAIN(TEST(the_dungeons_enemy_wanders_sees_turns_and_chases_without_game_code),
          TEST(convai_gets_exactly_its_events), TEST(ten_thousand_agents_of_the_gym_run_its_three_queries),
          TEST(the_stubs_serve_an_immediate_service_and_turn_the_actor))
