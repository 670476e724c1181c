/* What the scenario format cannot express: pausing, removal, published answers, amounts from keys. */
#include "tests/core/run/sim_fixture.h"

static const char *const hunter =
    "{tree: hunter, blackboard: {Prey: actor}, root: {type: selector, name: Root, children: ["
    "{type: action, action: Hunt, decorators: [{type: blackboard, key: Prey, aborts: both},"
    "  {type: tag_cooldown, tag: Hunt, duration: 1}]},"
    "{type: wait, name: Rest, duration: 0.5}]}}";

static void pausing_stops_timers_but_not_tag_cooldowns(void)
{
    stage *play = stage_create(TREES(hunter));
    actor_ref npc = stage_spawn(play, "hunter");
    stage_set(play, npc, "Prey", ACTOR_VALUE(npc));
    REQUIRE(sim_set_cooldown(play->world, npc, name(play, "hunt"), 2000000, false, NULL));
    CHECK_TEXT(stage_tick(play), "start Rest");
    REQUIRE(sim_pause_agent(play->world, npc, true, NULL));
    CHECK_INT(stage_wait(play, 30), 30);
    REQUIRE(sim_pause_agent(play->world, npc, false, NULL));
    CHECK_INT(stage_wait(play, 30), 4);
    CHECK_TEXT(stage_tick(play), "done Root success");
    CHECK_TEXT(stage_tick(play), "start Hunt");
}

static void removing_an_actor_can_clear_the_keys_that_hold_it(void)
{
    for (int clears = 0; clears < 2; clears++) {
        stage *play = stage_create(TREES(hunter));
        actor_ref npc = stage_spawn(play, "hunter"), prey = stage_spawn(play, NULL);
        stage_set(play, npc, "Prey", ACTOR_VALUE(prey));
        CHECK_TEXT(stage_tick(play), "start Hunt");
        REQUIRE(sim_remove_actor(play->world, prey, clears, NULL));
        CHECK_TEXT(stage_tick(play), clears ? "abort Hunt, finish Hunt aborted, start Rest" : "");
    }
}

static void a_tag_cooldown_outlasts_a_respawn(void)
{
    stage *play = stage_create(TREES(hunter));
    actor_ref npc = stage_spawn(play, "hunter");
    stage_set(play, npc, "Prey", ACTOR_VALUE(npc));
    stage_tick(play);
    REQUIRE(sim_remove_actor(play->world, npc, false, NULL));
    actor_ref again = {npc.slot, 2};
    error err;
    CHECK(!sim_add_actor(play->world, again, &(sim_actor){.id = 1}, &err));
    CHECK_TEXT(err.text, "slot 0 is not free until the next tick");
    CHECK_TEXT(stage_tick(play), "abort Hunt, finish Hunt aborted, done Root aborted");
    REQUIRE(sim_add_actor(play->world, again, &(sim_actor){.id = 1}, NULL));
    REQUIRE(sim_add_agent(play->world, again, &(sim_agent){.tree = name(play, "hunter")}, NULL));
    stage_set(play, again, "Prey", ACTOR_VALUE(again));
    CHECK_TEXT(stage_tick(play), "start Rest");
    CHECK(!sim_stop(play->world, npc, &err));
    CHECK_INT(err.code, ERROR_STALE);
}

static void ended_cooldowns_go_however_fast_actors_leave(void)
{
    enum { PER_TICK = 100, TICKS_OF_COOLDOWN = 5 };
    stage *play = stage_create(TREES(hunter));
    uint64_t id = 0;
    for (int tick = 0; tick < 300; tick++) {
        int64_t end = sim_get_info(play->world).now + (int64_t)TICKS_OF_COOLDOWN * STAGE_DT;
        for (int i = 0; i < PER_TICK; i++)
            REQUIRE(sim_put_cooldown(play->world, &(sim_cooldown){++id, "gone", "Hunt", end, SCOPE_ACTOR}, NULL));
        stage_tick(play);
        REQUIRE(sim_cooldown_owners(play->world) <= 2 * PER_TICK * TICKS_OF_COOLDOWN);
    }
}

/* A restored simulation has no ended cooldown of an absent actor, so one that the sweep has not reached must not show.
 */
static void the_progress_of_the_sweep_never_shows(void)
{
    enum { OWNERS = 500 };
    stage *play = stage_create(TREES(hunter));
    for (uint64_t id = 1; id <= OWNERS; id++)
        REQUIRE(sim_put_cooldown(play->world, &(sim_cooldown){id, "gone", "Hunt", (int64_t)4 * STAGE_DT, SCOPE_ACTOR},
                                 NULL));
    uint64_t found = 0;
    CHECK(sim_find_absent_owner(play->world, "gone", &found) && found == 1);
    for (int tick = 0; tick < 4; tick++)
        stage_tick(play);
    REQUIRE(sim_cooldown_owners(play->world) > OWNERS / 2);
    for (uint64_t id = 1; id <= OWNERS; id += 2) {
        CHECK_INT(sim_clear_cooldowns(play->world, id, NULL), 0);
        REQUIRE(sim_put_cooldown(play->world, &(sim_cooldown){id + 1, "", "Hunt", (int64_t)99 * STAGE_DT, SCOPE_ACTOR},
                                 NULL));
    }
    CHECK(!sim_find_absent_owner(play->world, "gone", &found));
}

static void a_late_or_repeated_result_is_ignored(void)
{
    stage *play = stage_create(
        TREES("{tree: t, root: {type: sequence, children: [{type: action, action: A}, {type: action, action: B}]}}"));
    actor_ref npc = stage_spawn(play, "t");
    stage_tick(play);
    uint64_t run = play->last.items[0].run;
    for (int i = 0; i < 2; i++)
        REQUIRE(sim_finish(play->world, npc, run, RESULT_SUCCESS, NULL));
    CHECK_TEXT(stage_tick(play), "finish A success, start B");
    REQUIRE(sim_finish(play->world, npc, run, RESULT_SUCCESS, NULL));
    CHECK_TEXT(stage_tick(play), "");
}

static void a_published_answer_costs_no_round(void)
{
    stage *play =
        stage_create(TREES("{tree: t, root: {type: selector, children: [{type: action, action: Flee, decorators: "
                           "[{type: custom, condition: Hurt, aborts: both}]}, {type: action, action: Idle}]}}"));
    actor_ref npc = stage_spawn(play, "t");
    REQUIRE(sim_publish(play->world, npc, name(play, "Hurt"), RESULT_FAILURE, NULL));
    CHECK_TEXT(stage_tick(play), "start Idle");
    CHECK_INT(play->rounds, 0);
    stage_tick(play);
    CHECK_INT(sim_get_info(play->world).visited, 0);
    REQUIRE(sim_publish(play->world, npc, name(play, "Hurt"), RESULT_SUCCESS, NULL));
    CHECK_TEXT(stage_tick(play), "abort Idle, finish Idle aborted, start Flee");
    CHECK_INT(play->rounds, 0);
    REQUIRE(sim_publish(play->world, npc, name(play, "Hurt"), RESULT_NONE, NULL));
    CHECK_TEXT(stage_tick(play), "abort Flee, finish Flee aborted, start Idle");
    CHECK_INT(play->rounds, 1);
}

static void rounds_do_not_grow_with_agents(void)
{
    stage *play = stage_create(TREES("{tree: t, root: {type: selector, children: ["
                                     "{type: action, action: A, decorators: [{type: custom, condition: X}]},"
                                     "{type: action, action: B, decorators: [{type: custom, condition: Y}]},"
                                     "{type: action, action: C, decorators: [{type: custom, condition: Z}]}]}}"));
    for (int i = 0; i < 1000; i++)
        stage_spawn(play, "t");
    stage_tick(play);
    CHECK_INT(play->rounds, 3);
    CHECK_INT(play->questions, 3000);
}

static void amounts_are_read_from_keys_when_used(void)
{
    stage *play = stage_create(
        TREES("{tree: t, blackboard: {Time: float, Passes: int}, root: {type: sequence, name: Root, children: ["
              "{type: wait, duration: {key: Time}, decorators: [{type: loop, count: {key: Passes}}]}]}}"));
    actor_ref npc = stage_spawn(play, "t");
    stage_set(play, npc, "Time", FLOAT_VALUE(0.3F));
    stage_set(play, npc, "Passes", INT_VALUE(2));
    CHECK_TEXT(stage_tick(play), "start wait");
    stage_set(play, npc, "Time", FLOAT_VALUE(-1));
    CHECK_INT(stage_wait(play, 9), 2);
    CHECK_TEXT(stage_tick(play), "start wait, finish wait success");
    CHECK_TEXT(stage_tick(play), "done Root success");
}

static void lengths_follow_the_unit_of_the_world(void)
{
    tree_set trees = stage_trees(
        TREES("{tree: t, blackboard: {Spot: vector}, root: {type: selector, name: Root, children: [{type: action, "
              "action: Near, decorators: [{type: is_at_location, key: Spot, radius: 200, path_based: false}]}]}}"));
    stage *play = stage_create_with((sim_def){.trees = trees, .unit = UNIT_M}, ALL_EVENTS);
    stage_set(play, stage_spawn(play, "t"), "Spot", (key_value){.type = KEY_VECTOR, .vector = {1.9F, 0, 0}});
    stage_set(play, stage_spawn(play, "t"), "Spot", (key_value){.type = KEY_VECTOR, .vector = {2.1F, 0, 0}});
    CHECK_TEXT(stage_tick(play), "start Near, 2:done Root failure");
}

static void a_service_tick_carries_the_time_elapsed(void)
{
    stage *play =
        stage_create(TREES("{tree: t, root: {type: sequence, children: [{type: action, action: A, services: "
                           "[{type: custom, service: Scan, interval: 0.25, deviation: 0, events: [tick]}]}]}}"));
    stage_spawn(play, "t");
    CHECK_TEXT(stage_tick(play), "tick Scan, start A");
    CHECK_INT(stage_wait(play, 9), 3);
    CHECK_INT(play->last.items[0].elapsed * 1000 + 0.5, 300);
}

static void a_tick_of_no_time_still_serves_requests(void)
{
    stage *play = stage_create(
        TREES("{tree: t, root: {type: sequence, children: [{type: finish_with_result}, {type: action, action: A}]}}"));
    stage_spawn(play, "t");
    stage_run(play);
    REQUIRE(sim_begin_tick(play->world, 0, NULL));
    CHECK_TEXT(stage_tick(play), "start A");
}

static void a_wait_of_weeks_ends_on_time(void)
{
    stage *play = stage_create(TREES("{tree: t, root: {type: sequence, children: [{type: wait, duration: 3000000}]}}"));
    stage_spawn(play, "t");
    stage_run(play);
    for (int days = 1; days <= 30; days++) {
        REQUIRE(sim_begin_tick(play->world, INT64_C(100000000000) - (days == 30 ? STAGE_DT + 1 : 0), NULL));
        stage_run(play);
        CHECK_TEXT(stage_trace(play), "");
    }
    REQUIRE(sim_begin_tick(play->world, 1, NULL));
    CHECK_TEXT(stage_tick(play), "finish wait success");
}

static void evaluating_changes_nothing(void)
{
    stage *play = stage_create(TREES(
        "{tree: t, blackboard: {Ready: bool}, root: {type: selector, children: [{type: action, action: A, decorators: ["
        "{type: composite, name: Both, op: and, of: [{type: blackboard, key: Ready}, {type: custom, condition: X}]}]},"
        "{type: action, action: B}]}}"));
    sim_evaluation batch[] = {{.actor = stage_spawn(play, "t")}, {.actor = stage_spawn(play, "t")}};
    stage_set(play, batch[1].actor, "Ready", BOOL_VALUE(true));
    stage_run(play);
    REQUIRE(sim_evaluate(play->world, span_of("Both"), NULL, batch, 2, NULL));
    CHECK_INT(batch[0].verdict, RESULT_FAILURE);
    CHECK_INT(batch[1].verdict, RESULT_NONE);
    CHECK_INT(batch[1].question.condition, name(play, "X"));
    batch[1].answers = batch[1].answer_count = 1;
    REQUIRE(sim_evaluate(play->world, span_of("Both"), NULL, batch, 2, NULL));
    CHECK_INT(batch[1].verdict, RESULT_SUCCESS);
    stage_begin(play);
    CHECK_TEXT(stage_tick(play), "");
}

TEST_MAIN(TEST(pausing_stops_timers_but_not_tag_cooldowns), TEST(removing_an_actor_can_clear_the_keys_that_hold_it),
          TEST(a_tag_cooldown_outlasts_a_respawn), TEST(ended_cooldowns_go_however_fast_actors_leave),
          TEST(the_progress_of_the_sweep_never_shows), TEST(a_late_or_repeated_result_is_ignored),
          TEST(a_published_answer_costs_no_round), TEST(rounds_do_not_grow_with_agents),
          TEST(amounts_are_read_from_keys_when_used), TEST(lengths_follow_the_unit_of_the_world),
          TEST(a_service_tick_carries_the_time_elapsed), TEST(a_tick_of_no_time_still_serves_requests),
          TEST(a_wait_of_weeks_ends_on_time), TEST(evaluating_changes_nothing))
