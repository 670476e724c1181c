/* Agents that move between programs and worlds: reloads, dynamic subtrees, export and import. */
#include "core/run/agent_export.h"
#include "tests/core/run/sim_fixture.h"

#define TREE(keys, children)                                                                                           \
    "{tree: t, blackboard: {" keys "}, root: {type: selector, name: Root, children: [" children "]}}"
#define FLEE(limit)                                                                                                    \
    "{type: action, action: Flee, decorators: [{type: blackboard, name: Hurt, key: Health, op: less, value: " limit    \
    ", aborts: both, events: [observer_activated, observer_deactivated]}]},"
#define REST(seconds) "{type: wait, name: Rest, duration: " seconds "}"
#define HEALTH "Health: {type: int, default: 50}"

static void reload(stage *play, const char *const *documents)
{
    play->def.trees = stage_trees(documents);
    sim_reload(play->world, play->def.trees);
}

static void an_unchanged_branch_goes_on_undisturbed(void)
{
    stage *play = stage_create(TREES(TREE(HEALTH, FLEE("25") REST("1"))));
    stage_spawn(play, "t");
    stage_tick(play);
    reload(play,
           TREES(TREE("Extra: string, " HEALTH,
                      "{type: action, action: New, decorators: [{type: blackboard, key: Health, value: 1}]}," FLEE("25")
                          REST("1"))));
    CHECK_INT(stage_wait(play, 20), 9);
    CHECK_TEXT(stage_trace(play), "finish Rest success");
}

static void a_changed_branch_aborts_and_starts_afresh(void)
{
    stage *play = stage_create(TREES(TREE(HEALTH, REST("1"))));
    stage_spawn(play, "t");
    stage_tick(play);
    reload(play, TREES(TREE(HEALTH, REST("2"))));
    CHECK_TEXT(stage_tick(play), "abort Rest, finish Rest aborted, done Root aborted, start Rest");
    CHECK_INT(stage_wait(play, 30), 19);
}

static void an_edited_observer_watches_at_once(void)
{
    stage *play = stage_create(TREES(TREE(HEALTH, FLEE("25") REST("9"))));
    actor_ref npc = stage_spawn(play, "t");
    stage_tick(play);
    reload(play, TREES(TREE(HEALTH, FLEE("40") REST("9"))));
    CHECK_TEXT(stage_tick(play), "observer_deactivated Hurt, observer_activated Hurt");
    stage_set(play, npc, "Health", INT_VALUE(30));
    CHECK_TEXT(stage_tick(play), "abort Rest, finish Rest aborted, start Flee");
}

static void keys_carry_over_by_name(void)
{
    stage *play = stage_create(
        TREES(TREE("Note: string, Count: int, Mood: {type: enum, values: [calm, wary, angry]}", REST("9"))));
    actor_ref npc = stage_spawn(play, "t");
    stage_set(play, npc, "Note", STRING_VALUE("hello"));
    stage_set(play, npc, "Count", INT_VALUE(3));
    stage_set(play, npc, "Mood", (key_value){.type = KEY_ENUM, .integer = 2});
    stage_tick(play);
    reload(play, TREES(TREE("Mood: {type: enum, values: [calm, angry]}, Count: {type: float, default: 7}, Note: string",
                            REST("9"))));
    CHECK_TEXT(stage_tick(play), "");
    CHECK_TEXT(stage_get(play, npc, "Note").text.bytes, "hello");
    CHECK_INT(stage_get(play, npc, "Count").real, 3);
    CHECK_INT(stage_get(play, npc, "Mood").integer, 1);
}

static void cooldowns_stay_through_a_reload_and_a_restart(void)
{
#define STRIKES(seconds)                                                                                               \
    "{type: action, action: Kick, decorators: [{type: cooldown, duration: " seconds "}]},"                             \
    "{type: action, action: Bite, decorators: [{type: tag_cooldown, tag: Bite, duration: 9}]}," REST("9")
    stage *play = stage_create(TREES(TREE("", STRIKES("9"))));
    actor_ref npc = stage_spawn(play, "t");
    CHECK_TEXT(stage_tick(play), "start Kick");
    reload(play, TREES(TREE("", STRIKES("8"))));
    CHECK_TEXT(stage_tick(play), "abort Kick, finish Kick aborted, done Root aborted, start Bite");
    REQUIRE(sim_restart_agent(play->world, npc, 0, NULL));
    CHECK_TEXT(stage_tick(play), "abort Bite, finish Bite aborted, done Root aborted, start Rest");
}

static void an_agent_whose_tree_is_gone_is_removed(void)
{
    stage *play = stage_create(TREES(TREE("", REST("9"))));
    stage_spawn(play, "t");
    stage_tick(play);
    reload(play, TREES("{tree: other, root: {type: selector, children: [{type: wait}]}}"));
    CHECK_TEXT(stage_tick(play), "abort Rest, finish Rest aborted, done Root aborted");
    CHECK_INT(sim_get_info(play->world).agents, 0);
}

static const char *work_at(stage *play, actor_ref npc, const char *job)
{
    REQUIRE(sim_set_subtree(play->world, npc, name(play, "job"), name(play, job), NULL));
    stage_tick(play);
    return stage_tick(play);
}

static void a_subtree_keeps_its_state_while_others_run(void)
{
    stage *play = stage_create(
        TREES(TREE("", "{type: run_behavior_dynamic, tag: Job}"),
              "{tree: dig, root: {type: selector, children: [{type: action, action: Dig, decorators: "
              "[{type: custom, condition: Fit}, {type: cooldown, duration: 9}]}, {type: action, action: Lean}]}}",
              "{tree: sow, root: {type: selector, children: [{type: action, action: Sow}]}}",
              "{tree: reap, root: {type: selector, children: [{type: action, action: Reap}]}}"));
    actor_ref npc = stage_spawn(play, "t");
    REQUIRE(sim_publish(play->world, npc, name(play, "Fit"), RESULT_SUCCESS, NULL));
    stage_tick(play);
    stage_tick(play);
    CHECK_TEXT(work_at(play, npc, "dig"), "start Dig");
    CHECK_TEXT(work_at(play, npc, "sow"), "start Sow");
    CHECK_TEXT(work_at(play, npc, "reap"), "start Reap");
    stage_run(play);
    stage_restore(play);
    stage_begin(play);
    CHECK_TEXT(work_at(play, npc, "dig"), "start Lean");
    CHECK_INT(play->rounds, 0);
}

static void an_exported_agent_goes_on_in_another_world(void)
{
    const char *tree = TREE(
        "Friend: actor",
        "{type: action, action: Bite, decorators: [{type: tag_cooldown, tag: Bite, aborts: lower_priority}]}," REST(
            "9"));
    stage *from = stage_create(TREES(tree)), *to = stage_create(TREES(tree));
    actor_ref npc = stage_spawn(from, "t");
    stage_set(from, npc, "Friend", ACTOR_VALUE(stage_spawn(from, NULL)));
    REQUIRE(sim_set_cooldown(from->world, npc, name(from, "Bite"), 500000, false, NULL));
    stage_run(from);
    buffer state = {0};
    REQUIRE(sim_export_id(from->world, npc.slot + 1, &state, NULL));
    suite_defer(free, state.bytes);

    stage_wait(to, 70);
    stage_spawn(to, NULL);
    actor_ref friend = stage_spawn(to, NULL), body = stage_spawn(to, NULL);
    error err;
    for (size_t size = 0; size < state.size; size++)
        REQUIRE(!sim_import_agent(to->world, body, (span){state.bytes, size}, 1, &err) && err.code == ERROR_DAMAGED);
    REQUIRE(sim_import_agent(to->world, body, buffer_span(&state), 1, NULL));
    CHECK_TEXT(stage_tick(to), "resumed start Rest");
    CHECK_INT(stage_get(to, body, "Friend").actor.slot, friend.slot);
    CHECK_INT(stage_get(to, body, "SelfActor").actor.slot, body.slot);
    CHECK_INT(stage_wait(to, 20), 4);
    CHECK_TEXT(stage_trace(to), "abort Rest, finish Rest aborted, start Bite");
}

static void an_observer_that_is_moved_up_watches_at_once(void)
{
    stage *play = stage_create(TREES(TREE(HEALTH, REST("9") "," FLEE("25"))));
    actor_ref npc = stage_spawn(play, "t");
    stage_tick(play);
    reload(play, TREES(TREE(HEALTH, FLEE("25") REST("9"))));
    CHECK_TEXT(stage_tick(play), "observer_activated Hurt");
    stage_set(play, npc, "Health", INT_VALUE(3));
    CHECK_TEXT(stage_tick(play), "abort Rest, finish Rest aborted, start Flee");
}

static void a_queued_enum_keeps_its_word_in_another_tree(void)
{
    stage *play = stage_create(
        TREES(TREE("Mood: {type: enum, values: [calm, wary, angry]}", REST("9")),
              "{tree: u, blackboard: {Mood: {type: enum, values: [numb, angry, calm]}}, root: {type: selector, "
              "children: [{type: wait}]}}"));
    actor_ref angry = stage_spawn(play, "t"), wary = stage_spawn(play, "t");
    stage_set(play, angry, "Mood", (key_value){.type = KEY_ENUM, .integer = 2});
    stage_set(play, wary, "Mood", (key_value){.type = KEY_ENUM, .integer = 1});
    REQUIRE(sim_restart_agent(play->world, angry, name(play, "u"), NULL));
    REQUIRE(sim_restart_agent(play->world, wary, name(play, "u"), NULL));
    stage_tick(play);
    CHECK_INT(stage_get(play, angry, "Mood").integer, 1);
    CHECK_INT(stage_get(play, wary, "Mood").integer, 2); /* Still calm. */
}

static void an_import_that_starts_afresh_counts_the_ticks_without_a_visit(void)
{
#define SENSING(seconds)                                                                                               \
    "{tree: t, root: {type: selector, services: [{type: custom, service: Sense, interval: 2, deviation: 0}], "         \
    "children: [" REST(seconds) "]}}"
    stage *from = stage_create(TREES(SENSING("9"))), *to = stage_create(TREES(SENSING("8")));
    actor_ref npc = stage_spawn(from, "t");
    for (int i = 0; i < 14; i++)
        stage_tick(from);
    stage_run(from);
    buffer state = {0};
    REQUIRE(sim_export_id(from->world, npc.slot + 1, &state, NULL));
    suite_defer(free, state.bytes);
    REQUIRE(sim_import_agent(to->world, stage_spawn(to, NULL), buffer_span(&state), 1, NULL));
    CHECK_CONTAINS(stage_tick(to), "start Rest");
    CHECK_INT(stage_wait(to, 30), 4);
    CHECK_TEXT(stage_trace(to), "tick Sense");
}

static void a_program_may_take_the_number_of_one_whose_agents_have_just_gone(void)
{
    stage *play = stage_create(TREES(TREE("", REST("9"))));
    for (int i = 0; i < 200; i++)
        REQUIRE(sim_remove_agent(play->world, stage_spawn(play, "t"), NULL));
    reload(play, TREES(TREE("A: vector, B: vector, C: vector, " HEALTH, FLEE("25") REST("9"))));
    actor_ref npc = stage_spawn(play, "t");
    stage_set(play, npc, "Health", INT_VALUE(70));
    stage_run(play);
    stage_restore(play);
    CHECK_INT(stage_get(play, npc, "Health").integer, 70);
}

static void a_reload_leaves_agents_paused_or_over(void)
{
    stage *play = stage_create(TREES(TREE("", REST("1"))));
    actor_ref paused = stage_spawn(play, "t"), over = stage_spawn(play, "t");
    stage_tick(play);
    REQUIRE(sim_pause_agent(play->world, paused, true, NULL) && sim_stop(play->world, over, NULL));
    stage_tick(play);
    reload(play, TREES(TREE("", REST("2"))));
    CHECK_TEXT(stage_tick(play), "abort Rest, finish Rest aborted, done Root aborted");
    CHECK_TEXT(stage_tick(play), "");
    REQUIRE(sim_pause_agent(play->world, paused, false, NULL));
    CHECK_TEXT(stage_tick(play), "start Rest");
}

static void a_latent_abort_is_awaited_until_its_branch_changes(void)
{
#define HEAVE(load) "{type: action, action: Heave, latent_abort: true, params: {load: " load "}}"
    stage *play = stage_create(TREES(TREE(HEALTH, FLEE("25") HEAVE("1"))));
    actor_ref npc = stage_spawn(play, "t");
    stage_tick(play);
    stage_set(play, npc, "Health", INT_VALUE(3));
    CHECK_CONTAINS(stage_tick(play), "abort Heave");
    reload(play, TREES(TREE(HEALTH, FLEE("25") HEAVE("1") "," REST("1"))));
    CHECK_TEXT(stage_tick(play), "");
    reload(play, TREES(TREE(HEALTH, FLEE("25") HEAVE("2"))));
    CHECK_TEXT(stage_tick(play), "observer_deactivated Hurt, finish Heave aborted, done Root aborted, "
                                 "observer_activated Hurt, start Flee");
}

static void namesakes_are_told_apart_by_their_content(void)
{
#define STEPS(naming, children) "{type: sequence, " naming " children: [" children "]}"
#define FIRST STEPS("", "{type: action, action: New, decorators: [{type: blackboard, key: Health, value: 1}]}") ","
    stage *unnamed = stage_create(TREES(TREE(HEALTH, STEPS("", REST("9")))));
    stage *named = stage_create(TREES(TREE(HEALTH, STEPS("name: Idle,", REST("9")))));
    stage_spawn(unnamed, "t");
    stage_spawn(named, "t");
    stage_tick(unnamed);
    stage_tick(named);
    reload(unnamed, TREES(TREE(HEALTH, FIRST STEPS("", REST("9")))));
    reload(named, TREES(TREE(HEALTH, FIRST STEPS("name: Idle,", REST("9")))));
    CHECK_TEXT(stage_tick(unnamed), "");
    CHECK_TEXT(stage_tick(named), "");
}

TEST_MAIN(TEST(an_unchanged_branch_goes_on_undisturbed), TEST(a_changed_branch_aborts_and_starts_afresh),
          TEST(an_edited_observer_watches_at_once), TEST(keys_carry_over_by_name),
          TEST(cooldowns_stay_through_a_reload_and_a_restart), TEST(an_agent_whose_tree_is_gone_is_removed),
          TEST(a_subtree_keeps_its_state_while_others_run), TEST(an_exported_agent_goes_on_in_another_world),
          TEST(an_observer_that_is_moved_up_watches_at_once), TEST(a_queued_enum_keeps_its_word_in_another_tree),
          TEST(an_import_that_starts_afresh_counts_the_ticks_without_a_visit),
          TEST(a_program_may_take_the_number_of_one_whose_agents_have_just_gone),
          TEST(a_reload_leaves_agents_paused_or_over), TEST(a_latent_abort_is_awaited_until_its_branch_changes),
          TEST(namesakes_are_told_apart_by_their_content))
