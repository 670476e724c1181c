/* list, show and set, the operations behind the map, and that looking changes nothing. */
#include "core/base/hash.h"
#include "tests/support/looking.h"

#include <signal.h>

static void set_enemy(const scene *stage, copse_actor agent)
{
    MUST(stage->world, copse_set_actor(stage->world, agent, name(stage->world, "Enemy"), stage->eve));
}

/* Bob (1) and 3 idle from the start, 4 chases from tick 10, and the last is a sentry. */
static scene crowd(void)
{
    scene stage = scene_start("guard");
    spawn(stage.world, 3, "guard", NULL);
    copse_actor chaser = spawn(stage.world, 4, "guard", "ann");
    copse_actor sentry = spawn(stage.world, UINT64_MAX, "sentry", NULL);
    MUST(stage.world, copse_publish(stage.world, sentry, name(stage.world, "Awake"), false));
    MUST(stage.world, copse_set_position(stage.world, chaser, (copse_vec3){1, 2, 3}));
    for (int i = 1; i <= 21; i++) {
        if (i == 10)
            set_enemy(&stage, chaser);
        tick(stage.world);
    }
    return stage;
}

static const char *listed_ids(const scene *stage, const char *options)
{
    json_t *agents =
        json_object_get(must_parse(output_of(stage, formatted("agent list w --json %s", options))), "agents");
    const char *ids = "";
    for (size_t i = 0; i < json_array_size(agents); i++)
        ids = formatted("%s%s ", ids, text_in(json_array_get(agents, i), "actor_id"));
    return ids;
}

static void list_filters_by_tree_node_and_time(void)
{
    scene stage = crowd();
    CHECK_TEXT(output_of(&stage, "agent list w --tree guard"), "ID  NAME  TREE   TASK   STATUS     FOR\n"
                                                               " 1  bob   guard  Idle   running  2.0 s\n"
                                                               " 3  -     guard  Idle   running  2.0 s\n"
                                                               " 4  ann   guard  Chase  running  1.1 s\n");
    CHECK_TEXT(listed_ids(&stage, ""), "1 3 4 18446744073709551615 ");
    CHECK_TEXT(listed_ids(&stage, "--node Chase"), "4 ");
    CHECK_TEXT(listed_ids(&stage, "--node selector --tree guard --longer-than 1.5"), "1 3 ");
    CHECK_TEXT(listed_ids(&stage, "--longer-than 2"), "");
    CHECK_TEXT(listed_ids(&stage, "--limit 1"), "1 ");
    CHECK_CONTAINS(daemon_cli(stage.playing.daemon, "agent list w --limit 1").err, "the first 1 of 4");
    CHECK_CONTAINS(output_of(&stage, "agent why w 18446744073709551615"),
                   "Shoot: custom Awake: the game published false");
    check_refusal(&stage, "agent list w --node Chaze", 1, "did you mean \"Chase\"?");
    check_refusal(&stage, "agent list w --tree gaurd", 1, "did you mean \"guard\"?");
    check_refusal(&stage, "agent list w --limit many", 2, "--limit");
}

static void census_and_map_cover_the_crowd(void)
{
    scene stage = crowd();
    CHECK_CONTAINS(ask(stage.client, "agent.census", "{\"world\":\"w\",\"limit\":2}"),
                   "\"agents\":4,\"nodes\":[{\"tree\":\"guard\",\"task\":\"Idle\",\"agents\":2},"
                   "{\"tree\":\"guard\",\"task\":\"Chase\",\"agents\":1}]");
    struct {
        uint64_t id;
        copse_vec3 position, forward;
        uint32_t task, status;
    } records[4];
    copse_reply reply;
    REQUIRE(copse_request(stage.client, "agent.map", "{\"world\":\"w\",\"limit\":4}", NULL, &reply) == COPSE_OK);
    REQUIRE(reply.bytes.size == sizeof records);
    memcpy(records, reply.bytes.data, sizeof records);
    CHECK_CONTAINS(reply.json, "\"up\":\"z\",\"unit\":\"cm\",\"navs\":[],\"closed_areas\":[],\"actors\":5,\"count\":4");
    CHECK_INT(records[1].task, UINT32_MAX);
    CHECK_INT(records[2].task, records[0].task);
    CHECK(records[3].id == 4 && records[3].position.z == 3 && records[3].forward.x == 1);
    CHECK_TEXT(text_in(json_array_get(json_object_get(must_parse(reply.json), "tasks"), records[3].task), "task"),
               "Chase");
}

static void show_has_the_path_verdicts_keys_and_cooldowns(void)
{
    scene stage = scene_start("guard");
    set_enemy(&stage, stage.bob);
    MUST(stage.world, copse_set_position(stage.world, stage.bob, (copse_vec3){19.62718F, -0.001F, 0}));
    MUST(stage.world, copse_set_cooldown(stage.world, stage.bob, name(stage.world, "Hunt"), 8, false));
    tick(stage.world);
    CHECK_TEXT(output_of(&stage, "agent show w bob"),
               "bob (id 1), tree guard: in Idle for 0.0 s (tick 1)\n"
               "at [19.63, 0, 0], facing [1, 0, 0]\n\n"
               "> selector\n"
               "    Chase (action)\n"
               "    | [true] blackboard Sees: Enemy is eve, must be set (aborts: both, observing)\n"
               "    | [false] tag_cooldown Hunt, 8 s left (aborts: lower_priority, observing)\n"
               ">   Idle (action): waits for the game's result\n\n"
               "KEY        TYPE     VALUE\n"
               "SelfActor  actor    bob\n"
               "Enemy      actor    eve\n"
               "Health     int      100\n"
               "Alert      bool     false\n"
               "Speed      float    1.5\n"
               "Mood       enum     calm\n"
               "Title      name     \"Sir\"\n"
               "Note       string   \"\"\n"
               "Post       vector   unset\n"
               "Facing     rotator  unset\n"
               "Prey       class    unset\n\n"
               "COOLDOWN   LEFT\n"
               "Hunt      8.0 s\n");
    json_t *shown = must_parse(output_of(&stage, "agent show w bob --json"));
    CHECK(json_is_false(json_object_get(json_array_get(json_object_get(shown, "outline"), 3), "verdict")));
    CHECK_TEXT(text_in(json_array_get(json_object_get(shown, "keys"), 1), "value"), "eve");
    CHECK_TEXT(text_in(json_array_get(json_object_get(shown, "keys"), 1), "actor_id"), "2");
    CHECK_TEXT(text_in(json_array_get(json_object_get(shown, "reasons"), 0), "decorator"), "tag_cooldown");
}

static void set_reads_each_type_and_acts_in_the_next_tick(void)
{
    scene stage = scene_start("guard");
    tick(stage.world);
    static const char *const writes[] = {"Enemy eve",           "Health -7",  "Alert true",       "Speed 0.1",
                                         "Mood angry",          "Title null", "Note 'two words'", "Post -1,2.5,3",
                                         "Facing '[0, 90, 0]'", "Prey Orc"};
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++)
        CHECK_CONTAINS(output_of(&stage, formatted("agent set w bob %s", writes[i])), "from the next tick");
    CHECK_CONTAINS(output_of(&stage, "agent show w bob"), "100 (-7 from the next tick)");
    CHECK_CONTAINS(tick(stage.world), "1 start Chase");
    copse_world *world = stage.world;
    CHECK_INT(key(world, stage.bob, "Health").integer, -7);
    CHECK(key(world, stage.bob, "Alert").boolean && key(world, stage.bob, "Speed").real == 0.1F);
    CHECK(key(world, stage.bob, "Post").vector.x == -1 && key(world, stage.bob, "Facing").vector.y == 90);
    CHECK_TEXT(key(world, stage.bob, "Mood").text, "angry");
    CHECK_TEXT(key(world, stage.bob, "Title").text, "null");
    CHECK_TEXT(key(world, stage.bob, "Note").text, "two words");
    CHECK_TEXT(key(world, stage.bob, "Prey").text, "Orc");
    CHECK_TEXT(output_of(&stage, "agent set w bob Enemy --clear"), "Enemy is unset from the next tick\n");
    CHECK_TEXT(text_in(must_parse(output_of(&stage, "agent set w bob Post null --json")), "queued"), "unset");
    ask(stage.client, "agent.set", "{\"world\":\"w\",\"actor\":1,\"key\":\"Health\",\"value\":5}");
    CHECK_CONTAINS(tick(world), "1 start Idle");
    CHECK(!key(world, stage.bob, "Post").is_set && key(world, stage.bob, "Health").integer == 5);
}

static void set_refuses_what_does_not_fit(void)
{
    scene stage = scene_start("guard");
    tick(stage.world);
    static const char *const cases[][2] = {{"Helth 1", "has no key \"Helth\"; did you mean \"Health\"?"},
                                           {"Health 1.5", "a whole number"},
                                           {"Health 2147483648", "of 32 bits"},
                                           {"Alert yes", "true or false"},
                                           {"Speed 1e39", "32-bit float"},
                                           {"Speed nan", "32-bit float"},
                                           {"Post 1,2", "[x, y, z]"},
                                           {"Mood sad", "one of [calm, angry]"},
                                           {"Enemy mallory", "no actor \"mallory\""},
                                           {"SelfActor eve", "SelfActor cannot be set"},
                                           {"Title $(printf %0256d 1)", "over the limit of 255"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_refusal(&stage, formatted("agent set w bob %s", cases[i][0]), 1, cases[i][1]);
    check_refusal(&stage, "agent set w bob Health", 2, "either a VALUE or --clear");
    check_refusal(&stage, "agent set w bob Note $(printf '\\377')", 2, "not UTF-8");
    CHECK(!strstr(output_of(&stage, "agent show w bob"), "next tick"));
}

static void set_is_durable_and_logged_and_needs_no_driver(void)
{
    scene stage = scene_start("guard");
    tick(stage.world);
    REQUIRE(copse_detach(stage.world) == COPSE_OK);
    output_of(&stage, "agent set w bob Enemy eve");
    CHECK_CONTAINS(output_of(&stage, "log"), "agent.set");
    daemon_stop(stage.playing.daemon, SIGKILL);
    daemon_start_again(stage.playing.daemon);
    CHECK_CONTAINS(output_of(&stage, "agent show w bob"), "unset (eve from the next tick)");
    CHECK_CONTAINS(output_of(&stage, "agent why w bob"), "Chase: blackboard Sees: Enemy is unset, must be set");
    CHECK_TEXT(listed_ids(&stage, "--node Idle"), "1 ");
    CHECK_CONTAINS(tick(attach(daemon_connect(stage.playing.daemon, NULL), (copse_world_def){0})), "1 start Chase");
}

static void set_has_no_effect_when_the_disk_fails(void)
{
    scene stage = scene_start("guard");
    tick(stage.world);
    daemon_break_disk(stage.playing.daemon, true);
    check_refusal(&stage, "agent set w bob Enemy eve", 1, "could not be saved");
    CHECK_TEXT(tick(stage.world), "");
    daemon_break_disk(stage.playing.daemon, false);
}

/* Each operation that only reads must succeed. */
static void look_at(copse_client *client, unsigned id, const char *node)
{
    static const char *const operations[] = {"agent.show",   "agent.why",     "agent.list", "agent.map",
                                             "agent.census", "agent.history", "agent.watch"};
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        ask(client, operations[i], formatted("{\"world\":\"w\",\"actor\":%u,\"node\":\"%s\"}", id, node));
}

static void a_read_only_client_may_look_but_not_change(void)
{
    const char *folder = scratch_folder();
    const char *daemon_key = shell("copse keygen %s/copsed.key", folder).out;
    const char *client_key = shell("copse keygen %s/viewer.key --daemon-key %.64s", folder, daemon_key).out;
    game playing = game_start(formatted("{listen: 'tcp://127.0.0.1:*', key_file: %s/copsed.key,"
                                        " clients: [{name: viewer, key: '%.64s', access: read_only}]}",
                                        folder, client_key),
                              (copse_world_def){0});
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    copse_client *viewer;
    REQUIRE(try_connect((copse_client_def){.endpoint = text_in(must_request(playing.client, "status", NULL), "listen"),
                                           .key_file = formatted("%s/viewer.key", folder)},
                        &viewer) == COPSE_OK);
    look_at(viewer, 1, "Chase");
    const char *change = "{\"world\":\"w\",\"actor\":1,\"key\":\"Health\",\"value\":1,\"length\":0}";
    CHECK_INT(copse_request(viewer, "agent.set", change, NULL, NULL), COPSE_ERR_DENIED);
    CHECK_INT(copse_request(viewer, "agent.pause", change, NULL, NULL), COPSE_ERR_DENIED);
    CHECK_INT(copse_request(viewer, "agent.resume", change, NULL, NULL), COPSE_ERR_DENIED);
    CHECK_INT(copse_request(viewer, "agent.restart", change, NULL, NULL), COPSE_ERR_DENIED);
    CHECK_INT(copse_request(viewer, "world.history", change, NULL, NULL), COPSE_ERR_DENIED);
}

static void users_text_cannot_steer_a_terminal(void)
{
    scene stage = scene_start("guard");
    must_push(stage.client,
              "{tree: talker, blackboard: {Note: string}, root: {type: selector, children: [{type: action, action: A,"
              " decorators: [{type: blackboard, key: Note, op: equal, value: \"\\e]0;x\\a\"}]}, {type: action, action: "
              "B}]}}");
    copse_actor talker = spawn(stage.world, 3, "talker", NULL);
    MUST(stage.world, copse_set_text(stage.world, talker, name(stage.world, "Note"),
                                     "\x1b[2J\xc2\x9b"
                                     "1m\r%s"));
    tick(stage.world);
    static const char *const commands[] = {"why w 3", "show w 3", "history w 3",
                                           "set w 3 Note \"$(printf '\\033[2J')\"", "why w 3 \"$(printf '\\033[2J')\""};
    for (size_t i = 0; i < 2 * sizeof commands / sizeof *commands; i++) {
        const char *out =
            daemon_cli(stage.playing.daemon, "agent %s %s 2>&1", commands[i / 2], i % 2 ? "--json" : "").out;
        CHECK_CONTAINS(out, "x1b[2J");
        CHECK(!strpbrk(out, "\x1b\a\r\x9b"));
    }
}

/* ---- Looking changes nothing ---- */

enum { CAST = 6, TICKS = 60 };

static const char BUSY_TREE[] =
    "tree: busy\n"
    "blackboard: {Ammo: int, Enemy: {type: actor, default: eve}}\n"
    "root:\n"
    "  type: selector\n"
    "  services: [{type: custom, service: Scan, interval: 0.3, deviation: 0.2}]\n"
    "  children:\n"
    "    - type: action\n"
    "      action: Shoot\n"
    "      decorators:\n"
    "        - type: composite\n"
    "          op: and\n"
    "          aborts: both\n"
    "          of: [{type: blackboard, key: Ammo, op: greater, value: 1}, {type: custom, condition: Sees}]\n"
    "        - {type: cooldown, duration: 0.4, aborts: lower_priority}\n"
    "        - {type: time_limit, limit: 0.3}\n"
    "    - type: wait\n"
    "      duration: 0.3\n"
    "      deviation: 0.2\n"
    "      decorators:\n"
    "        - {type: cone_check, origin: SelfActor, observed: Enemy, aborts: both}\n"
    "        - {type: tag_cooldown, tag: Stare, duration: 0.5}\n"
    "    - {type: wait, name: Doze, duration: 0.2, deviation: 0.1, decorators: [{type: loop}]}\n";

/* A question more or less would change all later answers. */
static void answer_at_random(void *context, copse_world *world, const copse_question *questions, size_t count,
                             bool *answers)
{
    (void)world, (void)questions;
    for (size_t i = 0; i < count; i++)
        answers[i] = random_next(context) % 4;
}

static const char *trace_of_a_run(bool looks)
{
    uint64_t random = 7;
    game playing = game_start(
        NULL, (copse_world_def){.events = COPSE_SUBSCRIBE_ALL, .check = answer_at_random, .check_context = &random});
    copse_world *world = playing.world;
    must_push(playing.client, BUSY_TREE);
    copse_actor eve = spawn(world, CAST, NULL, "eve"), cast[CAST];
    for (unsigned id = 0; id < CAST; id++)
        cast[id] = spawn(world, id, "busy", NULL);
    const char *trace = "";
    for (unsigned i = 0; i < TICKS; i++) {
        MUST(world, copse_set_position(world, eve, (copse_vec3){100, (float)(random_next(&random) % 200), 0}));
        MUST(world, copse_set_int(world, cast[i % CAST], name(world, "Ammo"), (int32_t)(random_next(&random) % 4)));
        trace = formatted("%s%s\n", trace, tick(world));
        if (looks)
            look_at(playing.client, i % CAST, "Shoot");
    }
    return trace;
}

static void looking_changes_no_event(void)
{
    const char *unseen = trace_of_a_run(false);
    CHECK_CONTAINS(unseen, "abort Shoot");
    CHECK_CONTAINS(unseen, "check Sees failure");
    CHECK_TEXT(trace_of_a_run(true), unseen);
}

TEST_MAIN(TEST(list_filters_by_tree_node_and_time), TEST(census_and_map_cover_the_crowd),
          TEST(show_has_the_path_verdicts_keys_and_cooldowns), TEST(set_reads_each_type_and_acts_in_the_next_tick),
          TEST(set_refuses_what_does_not_fit), TEST(set_is_durable_and_logged_and_needs_no_driver),
          TEST(set_has_no_effect_when_the_disk_fails), TEST(a_read_only_client_may_look_but_not_change),
          TEST(users_text_cannot_steer_a_terminal), TEST(looking_changes_no_event))
