/* Groups as a game, a writer and an operator use them. */
#include "tests/support/game.h"

#include <signal.h>

static const char WOLF[] =
    "tree: wolf\n"
    "blackboard: {Prey: {type: actor, shared: group}, Count: {type: int, shared: world}, Keen: float}\n"
    "root: {type: selector, children: [\n"
    "  {type: action, action: Howl, decorators: [{type: tag_cooldown, tag: Howl, duration: 30, scope: group}]},\n"
    "  {type: random_selector, name: Attack,\n"
    "   decorators: [{type: claim, token: Melee, target: Prey, limit: 2, aborts: lower_priority}],\n"
    "   children: [{type: action, action: Bite, weight: 3, params: {teeth: [1, 2, 3]}},\n"
    "              {type: action, action: Pounce, weight: {key: Keen}}]},\n"
    "  {type: action, action: Circle}]}";

typedef struct pack {
    game playing;
    copse_actor deer, wolves[4];
} pack;

/* After its first tick, ash howls, bo and cy bite the deer, and dot circles. */
static pack pack_start(copse_world_def def)
{
    static const char *const names[] = {"ash", "bo", "cy", "dot"};
    pack hunt = {.playing = game_start(NULL, def)};
    copse_world *world = hunt.playing.world;
    must_push(hunt.playing.client, WOLF);
    hunt.deer = spawn(world, 9, NULL, "deer");
    for (int i = 0; i < 4; i++) {
        hunt.wolves[i] = spawn(world, (uint64_t)i + 1, "wolf", names[i]);
        MUST(world, copse_set_group(world, hunt.wolves[i], "north"));
    }
    MUST(world, copse_set_actor(world, hunt.wolves[3], name(world, "Prey"), hunt.deer));
    CHECK_TEXT(tick(world), "1 start Howl; 2 start Bite; 3 start Bite; 4 start Circle");
    return hunt;
}

static const char *output(const pack *hunt, const char *command)
{
    shell_result ran = daemon_cli(hunt->playing.daemon, "%s", command);
    CHECK_TEXT(ran.err, "");
    return ran.out;
}

static double group_cooldown(copse_world *world, const char *tag)
{
    double seconds;
    MUST(world, copse_get_group_cooldown(world, "north", name(world, tag), &seconds));
    return seconds;
}

static void a_game_can_ask_who_is_where(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    CHECK_INT(copse_param_count(world, copse_events(world).items[1].node, "teeth"), 3);
    CHECK_INT(copse_param_count(world, copse_events(world).items[1].node, "teeth.0"), 0);
    const char *group;
    copse_actor found[3] = {0};
    size_t count;
    MUST(world, copse_get_group(world, hunt.wolves[0], &group));
    CHECK_TEXT(group, "north");
    MUST(world, copse_get_members(world, "north", found, 2, &count));
    CHECK(count == 4 && copse_same_actor(found[1], hunt.wolves[1]) && !found[2].generation);
    MUST(world, copse_get_holders(world, name(world, "melee"), hunt.deer, NULL, found, 3, &count));
    CHECK(count == 2 && copse_same_actor(found[0], hunt.wolves[1]) && copse_same_actor(found[1], hunt.wolves[2]));

    MUST(world, copse_remove_actor(world, hunt.deer, true));
    tick(world);
    copse_actor late = spawn(world, 5, "wolf", NULL);
    MUST(world, copse_set_group(world, late, "north"));
    CHECK_TEXT(tick(world), "5 start Circle");
}

static void a_writer_reaches_the_group(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    copse_world *writer = attach(daemon_connect(hunt.playing.daemon, "eyes"), (copse_world_def){.role = COPSE_WRITER});
    MUST(writer, copse_set_group(writer, hunt.wolves[1], NULL));
    MUST(writer, copse_clear_key(writer, hunt.wolves[0], name(writer, "Prey")));
    MUST(writer, copse_set_group_cooldown(writer, "north", name(writer, "Rest"), 5, false));
    MUST(writer, copse_submit(writer));
    tick(world);
    CHECK(key(world, hunt.wolves[1], "Prey").is_set && !key(world, hunt.wolves[2], "Prey").is_set);
    CHECK(group_cooldown(writer, "rest") == 5);
}

static void many_writes_in_a_tick_end_in_one_value(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    for (int value = 1; value <= 30; value++)
        MUST(world, copse_set_int(world, hunt.wolves[value % 4], name(world, "Count"), value));
    tick(world);
    for (int i = 0; i < 4; i++)
        CHECK_INT(key(world, hunt.wolves[i], "Count").integer, 30);
}

static void why_and_show_name_what_is_shared(void)
{
    pack hunt = pack_start((copse_world_def){0});
    const char *reasons = output(&hunt, "agent why w dot");
    CHECK_CONTAINS(reasons, "tag_cooldown Howl, ready for group north; held by ash");
    CHECK_CONTAINS(reasons, "claim Melee, Prey is deer; 2 of 2 taken, by bo and cy");
    CHECK_CONTAINS(output(&hunt, "agent why w bo"), "Attack has chosen Bite: weights: Bite 3, Pounce 0 (Keen)");
    CHECK_CONTAINS(output(&hunt, "agent why w bo Pounce"), "its weight is 0 (Keen), must be above 0");
    output(&hunt, "cooldown set w --whole-world Dawn 7");
    const char *shown = output(&hunt, "agent show w dot");
    CHECK_CONTAINS(shown, ", in group north");
    CHECK_CONTAINS(shown, "actor, shared by the group");
    CHECK_CONTAINS(shown, "Dawn, shared by the world");
}

static void shared_cooldowns_last_as_rows(void)
{
    copse_world_def def = {.persist = COPSE_PERSIST_COOLDOWNS};
    pack hunt = pack_start(def);
    copse_world *world = hunt.playing.world;
    MUST(world, copse_finish(world, hunt.wolves[0], run_of(world, hunt.wolves[0]), COPSE_SUCCESS));
    MUST(world, copse_set_world_cooldown(world, name(world, "Dawn"), 60, false));
    tick(world);
    output(&hunt, "cooldown set w --group north Rest 9");
    MUST(world, copse_sync(world, true));
    CHECK_TEXT(shell("sqlite3 -readonly %s/copse.db 'SELECT scope, group_name, tag, seconds_left FROM tag_cooldowns "
                     "ORDER BY tag'",
                     hunt.playing.daemon->folder)
                   .out,
               "world||Dawn|60.0\ngroup|north|Howl|30.0\ngroup|north|Rest|9.0\n");
    game_restart(&hunt.playing, SIGKILL, def);
    world = hunt.playing.world;
    CHECK(group_cooldown(world, "Howl") == 30);
    CHECK_CONTAINS(output(&hunt, "cooldown clear w --group north rest"), "cleared 1 cooldown");
    const char *file = formatted("%s/w.export", scratch_folder());
    output(&hunt, formatted("world export w %s", file));
    output(&hunt, formatted("world import copy %s", file));
    CHECK_TEXT(output(&hunt, "cooldown list copy"), "SCOPE  GROUP  TAG   SECONDS\n"
                                                    "world  -      Dawn   60.000\n"
                                                    "group  north  Howl   30.000\n");
    MUST(world, copse_tick(world, 30));
    double seconds;
    CHECK_FAILS(hunt.playing.client, copse_get_group_cooldown(world, "north", name(world, "Howl"), &seconds),
                COPSE_ERR_NOT_FOUND, "north");
}

static void a_copy_of_a_world_has_its_groups_and_holders(void)
{
    pack hunt = pack_start((copse_world_def){0});
    const char *file = formatted("%s/w.export", scratch_folder());
    output(&hunt, formatted("world export w %s", file));
    output(&hunt, formatted("world import copy %s", file));
    CHECK_CONTAINS(output(&hunt, "agent why copy dot"), "2 of 2 taken, by bo and cy");
    copse_world *copy = attach(hunt.playing.client, (copse_world_def){.name = "copy"});
    CHECK_TEXT(tick(copy), "");
    MUST(copy, copse_remove_actor(copy, hunt.wolves[1], true));
    CHECK(!strstr(tick(copy), "start")); /* The token is free from the next tick. */
    CHECK_CONTAINS(tick(copy), "4 start Bite");
}

static void agents_that_a_new_driver_restarts_give_back_what_they_held(void)
{
    pack hunt = pack_start((copse_world_def){0});
    game_restart(&hunt.playing, SIGKILL, (copse_world_def){.start = COPSE_RESTART_AGENTS});
    copse_world *world = hunt.playing.world;
    CHECK_TEXT(tick(world), "1 start Bite; 2 start Circle; 3 start Circle; 4 start Bite");
    CHECK(group_cooldown(world, "Howl") > 29);
    game_restart(&hunt.playing, SIGKILL, (copse_world_def){.start = COPSE_START_FRESH});
    size_t count;
    CHECK_FAILS(hunt.playing.client, copse_get_members(hunt.playing.world, "north", NULL, 0, &count),
                COPSE_ERR_NOT_FOUND, "north");
}

static void leaving_in_mid_action_starts_the_cooldown_of_the_group(void)
{
    copse_world_def def = {.persist = COPSE_PERSIST_COOLDOWNS};
    pack hunt = pack_start(def);
    CHECK(copse_detach(hunt.playing.world) == COPSE_OK);
    CHECK(group_cooldown(hunt.playing.world = attach(hunt.playing.client, def), "Howl") == 30);
}

static void an_imported_holder_keeps_to_the_limit(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    copse_bytes state;
    MUST(world, copse_export_agent(world, hunt.wolves[1], &state));
    span kept = file_contents(scratch_bytes("bo", (span){state.data, state.size}));
    state = (copse_bytes){kept.bytes, kept.size};
    MUST(world, copse_import_agent(world, spawn(world, 5, NULL, NULL), state, 5));
    CHECK_CONTAINS(tick(world), "5 abort Bite");

    MUST(world, copse_remove_agent(world, hunt.wolves[2]));
    MUST(world, copse_remove_agent(world, hunt.wolves[3]));
    MUST(world, copse_remove_agent(world, copse_find_actor(world, 5)));
    tick(world);
    MUST(world, copse_import_agent(world, spawn(world, 6, NULL, NULL), state, 6));
    CHECK(!strstr(tick(world), "abort"));
    size_t count;
    MUST(world, copse_get_holders(world, name(world, "Melee"), hunt.deer, NULL, NULL, 0, &count));
    CHECK_INT(count, 2);
}

/* Takes the wolf to a new world that has the deer, and ticks there. With `group`, it is put in that one first. */
static copse_world *cross_border(const pack *hunt, copse_actor wolf, const char *world_name, const char *group)
{
    copse_world *here = hunt->playing.world,
                *there = attach(hunt->playing.client, (copse_world_def){.name = world_name});
    copse_bytes state;
    MUST(here, copse_export_agent(here, wolf, &state));
    copse_actor body = spawn(there, 1, NULL, NULL);
    spawn(there, 9, NULL, "deer");
    spawn(there, 10, NULL, "elk");
    MUST(there, copse_set_group(there, body, group));
    MUST(there, copse_import_agent(there, body, state, 1));
    tick(there);
    return there;
}

/* Such as "north elk", for the agent that has crossed. */
static const char *group_and_prey(copse_world *world)
{
    const char *group;
    copse_actor wolf = copse_find_actor(world, 1);
    MUST(world, copse_get_group(world, wolf, &group));
    copse_value prey = key(world, wolf, "Prey");
    return formatted("%s %s", group,
                     !prey.is_set                                               ? "none"
                     : copse_same_actor(prey.actor, copse_find_actor(world, 9)) ? "deer"
                                                                                : "elk");
}

static void an_export_has_the_group_and_its_cooldowns(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    MUST(world, copse_set_group_cooldown(world, "north", name(world, "Rest"), 5, false));
    tick(world);
    MUST(world, copse_set_group_cooldown(world, "north", name(world, "Rest"), 2, true));
    copse_world *there = cross_border(&hunt, hunt.wolves[3], "a", NULL);
    CHECK_TEXT(group_and_prey(there), "north deer");
    CHECK(group_cooldown(there, "Rest") > 6.5 && group_cooldown(there, "Rest") <= 7);
    CHECK_TEXT(group_and_prey(cross_border(&hunt, hunt.wolves[3], "b", "south")), "south deer");
    CHECK(!strstr(output(&hunt, "cooldown list b"), "Rest"));
}

static void a_member_that_copse_moves_is_exported_as_a_walker(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    MUST(world, copse_set_motion(world, hunt.wolves[0],
                                 &(copse_motion_def){sizeof(copse_motion_def), .motion = COPSE_MOTION_COPSE}));
    tick(world);
    copse_bytes state;
    MUST(world, copse_export_agent(world, hunt.wolves[0], &state));
    CHECK(state.size > 4 && memcmp(state.data, "CPSW", 4) == 0);
}

static void an_export_has_what_was_written_through_other_members(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    copse_actor dot = hunt.wolves[3], elk = spawn(world, 10, NULL, "elk"), stranger = spawn(world, 5, "wolf", NULL);
    copse_name prey = name(world, "Prey");
    MUST(world, copse_set_actor(world, stranger, prey, elk));
    CHECK_TEXT(group_and_prey(cross_border(&hunt, dot, "a", NULL)), "north deer");
    MUST(world, copse_set_actor(world, hunt.wolves[0], prey, elk));
    CHECK_TEXT(group_and_prey(cross_border(&hunt, dot, "b", NULL)), "north elk");
    MUST(world, copse_set_group(world, stranger, "south"));
    MUST(world, copse_clear_key(world, stranger, prey));
    CHECK_TEXT(group_and_prey(cross_border(&hunt, dot, "c", NULL)), "north elk");
    MUST(world, copse_set_group(world, dot, "south"));
    CHECK_TEXT(group_and_prey(cross_border(&hunt, dot, "d", NULL)), "south none");
    tick(world);
    CHECK(!key(world, dot, "Prey").is_set);
    MUST(world, copse_set_group(world, dot, "north"));
    CHECK_TEXT(group_and_prey(cross_border(&hunt, dot, "e", NULL)), "north elk");
}

static void an_export_has_what_a_node_of_another_member_has_just_written(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    must_push(hunt.playing.client, "{tree: scout, blackboard: {Prey: {type: actor, shared: group}},\n"
                                   "  root: {type: sequence, children: [{type: set_key, key: Prey, value: elk}]}}");
    spawn(world, 10, NULL, "elk");
    MUST(world, copse_set_group(world, spawn(world, 5, "scout", NULL), "north"));
    tick(world);
    CHECK(copse_same_actor(key(world, hunt.wolves[3], "Prey").actor, hunt.deer));
    CHECK_TEXT(group_and_prey(cross_border(&hunt, hunt.wolves[3], "a", NULL)), "north elk");
}

static void a_sync_and_a_detach_cover_what_was_written_for_a_group(void)
{
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    MUST(world, copse_set_group(world, hunt.wolves[0], "south"));
    MUST(world, copse_clear_key(world, hunt.wolves[3], name(world, "Prey")));
    MUST(world, copse_set_group_cooldown(world, "north", name(world, "Rest"), 5, false));
    MUST(world, copse_sync(world, true));
    game_restart(&hunt.playing, SIGKILL, (copse_world_def){0});
    world = hunt.playing.world;
    CHECK_TEXT(
        tick(world),
        "2 abort Bite; 2 finish Bite aborted; 2 start Circle; 3 abort Bite; 3 finish Bite aborted; 3 start Circle");
    CHECK_TEXT(group_and_prey(world), "south deer");
    CHECK(group_cooldown(world, "Rest") > 4.5);

    MUST(world, copse_set_int(world, hunt.wolves[0], name(world, "Count"), 7));
    MUST(world, copse_set_group(world, hunt.wolves[0], "north"));
    CHECK(copse_detach(world) == COPSE_OK);
    world = hunt.playing.world = attach(hunt.playing.client, (copse_world_def){0});
    CHECK_TEXT(group_and_prey(world), "north none");
    CHECK_INT(key(world, hunt.wolves[3], "Count").integer, 7);
}

static void bad_input_is_named_and_changes_nothing(void)
{
    static const struct {
        const char *keys, *child, *cause;
    } trees[] = {
        {"Prey: {type: int, shared: group}", "{type: wait}", "key 'Prey' is shared by the group as"},
        {"", "{type: wait, decorators: [{type: claim, token: T, limit: 0}]}", "limit"},
        {"", "{type: random_selector, children: [{type: wait, weight: .inf}]}", "weight"},
        {"", "{type: wait, weight: 2}", "only a child of a random_selector"},
        {"", "{type: wait, decorators: [{type: chance, probability: 1.5}]}", "probability"},
        {"", "{type: wait, decorators: [{type: distance, to: SelfActor, min: 2, max: 1}]}", "above 'max'"},
    };
    pack hunt = pack_start((copse_world_def){0});
    copse_world *world = hunt.playing.world;
    copse_client *client = hunt.playing.client;
    for (size_t i = 0; i < sizeof trees / sizeof *trees; i++) {
        const char *text = formatted("{tree: t, blackboard: {%s}, root: {type: selector, children: [%s]}}",
                                     trees[i].keys, trees[i].child);
        CHECK_FAILS(client, copse_push_tree_texts(client, &text, 1), COPSE_ERR_DOCUMENT, trees[i].cause);
    }
    CHECK_FAILS(client, copse_set_group(world, hunt.deer, "two words"), COPSE_ERR_INVALID, "group");
    MUST(world, copse_set_group_cooldown(world, "nortj", name(world, "Howl"), 1, false));
    MUST(world, copse_tick(world, TICK));
    const char *cause;
    CHECK_INT(copse_refused_inputs(world, &cause), 1);
    CHECK_CONTAINS(cause, "no actor is in a group \"nortj\"");
    shell_result ran = daemon_cli(hunt.playing.daemon, "cooldown set w --group nortj Howl 1");
    CHECK(ran.status == 1 && strstr(ran.err, "north"));
    CHECK(!strstr(output(&hunt, "cooldown list w"), "Howl"));
}

static void look_around(void *calls, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)answers;
    for (size_t i = 0; i < count; i++) {
        CHECK_INT(questions[i].flags, COPSE_FLAG_IMMEDIATE | COPSE_FLAG_SEARCH_START);
        MUST(world, copse_set_text(world, questions[i].actor, name(world, "Seen"), "a deer"));
        MUST(world, copse_set_int(world, copse_find_actor(world, 2), name(world, "Later"), ++*(int *)calls));
    }
}

OVER_BOTH(an_immediate_service_writes_in_its_search_and_in_the_journal)
{
    int calls = 0;
    copse_world_def def = {.transport = transport, .check = look_around, .check_context = &calls};
    game playing = game_start(NULL, def);
    must_push(playing.client, "{tree: scout, blackboard: {Seen: string}, root: {type: selector,\n"
                              "  services: [{type: custom, service: Look, immediate: true, events: [search_start]}],\n"
                              "  children: [{type: action, action: Report,\n"
                              "    decorators: [{type: blackboard, key: Seen, op: contains, value: deer}]}]}}");
    must_push(playing.client,
              "{tree: other, blackboard: {Later: int}, root: {type: selector, children: [{type: wait}]}}");
    copse_actor scout = spawn(playing.world, 1, "scout", NULL), other = spawn(playing.world, 2, "other", NULL);
    CHECK_TEXT(tick(playing.world), "1 start Report; 1 key_changed Seen");
    CHECK_TEXT(key(playing.world, scout, "Seen").text, "a deer");
    CHECK_INT(key(playing.world, other, "Later").integer, 1);
    game_restart(&playing, SIGKILL, def);
    CHECK_TEXT(key(playing.world, scout, "Seen").text, "a deer");
    CHECK_INT(key(playing.world, other, "Later").integer, 0); /* It was for the next tick. */
    CHECK_INT(calls, 1);
}

static void requirements_report_what_is_not_met(void)
{
    const char *scenario = scratch_file(
        "s.yaml", "scenario: s\ntrees: [{tree: t, root: {type: sequence, children: [{type: wait, duration: 0.2},\n"
                  "  {type: action, action: Walk}]}}]\nticks: 4\nagents: {bob: {tree: t}}\n"
                  "require: [{line: bob start Walk, by: 2}, {line: bob start Wal}, {never: bob finish Walk},\n"
                  "  {line: bob start wait, after: 1}, {line: bob start Walk, after: 2, by: 3}, {never: bob abort}]\n");
    shell_result ran =
        shell("copse run %s 2>&1 >/dev/null | cut -d' ' -f2-; copse run %s >/dev/null", scenario, scenario);
    CHECK_TEXT(ran.out, "'bob start Walk' is required by tick 2, but comes in tick 3\n"
                        "'bob start Wal' is required, but does not come\n"
                        "'bob finish Walk' must not come, but does in tick 4\n"
                        "'bob start wait' is required after tick 1, but does not come then\n");
    CHECK_INT(ran.status, 1);
}

static void what_could_have_no_effect_is_pointed_out(void)
{
    const char *scenario = scratch_file(
        "s.yaml", "scenario: s\ntrees: [{tree: t, blackboard: {Gap: int}, root: {type: sequence, children: [\n"
                  "  {type: action, action: Wander}]}}]\nticks: 1\nagents: {bob: {tree: t}}\nignore: [abort]\n"
                  "require: [{never: bob strat}, {never: bob abort}, {never: bob key Gap}, {never: bob Start},\n"
                  "  {never: bob start Wnader}]\n");
    shell_result ran = shell("copse run %s", scenario);
    CHECK_INT(ran.status, 2);
    CHECK_CONTAINS(ran.err, "unknown event 'strat'; did you mean 'start'?");
    CHECK_CONTAINS(ran.err, "since 'ignore' lists abort");
    CHECK_CONTAINS(ran.err, "unless 'show_keys' lists the key Gap");
    CHECK_CONTAINS(ran.err, "spells 'Start' in lower case");
    CHECK_CONTAINS(ran.err, "did you mean 'Wander'?");
    const char *tree =
        scratch_file("t.yaml", "{tree: t, root: {type: sequence, children: [{type: wait, services: [\n"
                               "  {type: custom, service: S, immediate: true, events: [search_start]}]}]}}");
    CHECK_CONTAINS(shell("copse check %s", tree).err, "'immediate' has no effect on a task");
}

TEST_MAIN(TEST(a_game_can_ask_who_is_where), TEST(a_writer_reaches_the_group),
          TEST(many_writes_in_a_tick_end_in_one_value), TEST(why_and_show_name_what_is_shared),
          TEST(shared_cooldowns_last_as_rows), TEST(a_copy_of_a_world_has_its_groups_and_holders),
          TEST(agents_that_a_new_driver_restarts_give_back_what_they_held),
          TEST(leaving_in_mid_action_starts_the_cooldown_of_the_group), TEST(an_imported_holder_keeps_to_the_limit),
          TEST(an_export_has_the_group_and_its_cooldowns), TEST(a_member_that_copse_moves_is_exported_as_a_walker),
          TEST(an_export_has_what_was_written_through_other_members),
          TEST(an_export_has_what_a_node_of_another_member_has_just_written),
          TEST(a_sync_and_a_detach_cover_what_was_written_for_a_group), TEST(bad_input_is_named_and_changes_nothing),
          TEST(an_immediate_service_writes_in_its_search_and_in_the_journal), TEST(requirements_report_what_is_not_met),
          TEST(what_could_have_no_effect_is_pointed_out))
