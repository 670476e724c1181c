/* Following one agent's decisions, live and from a world's history. */
#include "daemon/inspect/history_table.h"
#include "tests/daemon/inspect/looking.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const char TAKEOVER[] = "2 request Chase asks to take over: blackboard Sees: Enemy is eve, must be set\n"
                               "2 abort Idle: Chase takes over, by its decorator blackboard Sees\n"
                               "2 finish Idle: aborted\n"
                               "2 start Chase\n";

static scene idling(void)
{
    scene stage = scene_start("guard");
    tick(stage.world);
    return stage;
}

static void meet_eve(const scene *stage)
{
    MUST(stage->world, copse_set_actor(stage->world, stage->bob, name(stage->world, "Enemy"), stage->eve));
    tick(stage->world);
}

/* ---- watch ---- */

static const char *poll_arguments(const json_t *last)
{
    const json_t *cursor = json_object_get(last, "cursor");
    return formatted("{\"world\":\"w\",\"actor\":\"bob\",\"cursor\":%s}",
                     last ? formatted("[%lld,%lld]", json_integer_value(json_array_get(cursor, 0)),
                                      json_integer_value(json_array_get(cursor, 1)))
                          : "null");
}

/* `*last` is NULL at first. */
static const char *poll_watch(const scene *stage, json_t **last)
{
    *last = must_request(stage->client, "agent.watch", poll_arguments(*last));
    return lines_of(json_object_get(*last, "items"));
}

static void a_watch_gives_decisions_with_their_values(void)
{
    scene stage = idling();
    json_t *last = NULL;
    CHECK_TEXT(poll_watch(&stage, &last), "1 state Idle\n");
    CHECK_TEXT(poll_watch(&stage, &last), "");
    meet_eve(&stage);
    json_t *repeated = last;
    CHECK_TEXT(poll_watch(&stage, &last), formatted("2 key Enemy is eve\n%s", TAKEOVER));
    CHECK_CONTAINS(poll_watch(&stage, &repeated), TAKEOVER);
    MUST(stage.world, copse_remove_actor(stage.world, stage.bob, false));
    tick(stage.world);
    CHECK_TEXT(poll_watch(&stage, &last),
               "3 abort Chase: the agent is stopped, restarted, reloaded or removed\n"
               "3 finish Chase: aborted\n3 done selector: aborted\nend the agent was removed\n");
    CHECK(json_is_true(json_object_get(last, "ended")));
}

static void a_stalled_watcher_gets_a_gap_marker(void)
{
    scene stage = idling();
    json_t *last = NULL;
    poll_watch(&stage, &last);
    for (int health = 1001; health <= 4000; health++)
        MUST(stage.world, copse_set_int(stage.world, stage.bob, name(stage.world, "Health"), health));
    tick(stage.world);
    CHECK_CONTAINS(poll_watch(&stage, &last),
                   "gap the watcher fell behind and missed 1976 decisions\n2 key Health is 2977\n");
    poll_watch(&stage, &last);
    poll_watch(&stage, &last);
    const char *rest = poll_watch(&stage, &last);
    CHECK_CONTAINS(rest, "2 key Health is 4000\n");
    CHECK(!strstr(rest, "gap"));
}

static void silent_watchers_lapse_and_can_come_back(void)
{
    scene stage = idling();
    json_t *first = NULL;
    poll_watch(&stage, &first);
    const char *begin = poll_arguments(NULL);
    int watchers = 1;
    while (watchers < 1000 && copse_request(stage.client, "agent.watch", begin, NULL, NULL) == COPSE_OK)
        watchers++;
    CHECK_CONTAINS(copse_error_text(stage.client), "limit of 64 watchers");
    for (int tries = 0; tries < 400 && copse_request(stage.client, "agent.watch", begin, NULL, NULL); tries++)
        usleep(50000);
    meet_eve(&stage);
    usleep(100000); /* The next of them lapse, which makes room. */
    CHECK_TEXT(poll_watch(&stage, &first), "gap the watcher fell silent, so decisions may be missing\n2 state Chase\n");
}

static void close_command(void *pipe)
{
    FILE **output = pipe;
    if (*output)
        pclose(*output);
    free(pipe);
}

/* Returns once the command has printed its first line. */
static FILE **begin_watching(const scene *stage, const char *options, const char *first)
{
    FILE **output = malloc(sizeof(FILE *));
    REQUIRE(output);
    // NOLINTNEXTLINE(cert-env33-c): the command is the test's own.
    *output = popen(
        formatted("exec timeout 30 copse --endpoint %s agent watch w bob %s", stage->playing.daemon->folder, options),
        "re");
    suite_defer(close_command, output);
    char line[512];
    REQUIRE(*output && fgets(line, sizeof line, *output));
    CHECK_CONTAINS(line, first);
    return output;
}

/* The rest of its output. It must end by itself, and well. */
static const char *end_watching(FILE **output)
{
    const char *all = "";
    for (char line[512]; fgets(line, sizeof line, *output);)
        all = formatted("%s%s", all, line);
    CHECK_INT(pclose(*output), 0);
    *output = NULL;
    return all;
}

static void the_command_stops_at_its_count(void)
{
    scene stage = idling();
    FILE **plain = begin_watching(&stage, "--count 3", "state    bob (id 1), tree guard: in Idle");
    FILE **json = begin_watching(&stage, "--count 1 --json", "\"kind\":\"state\"");
    meet_eve(&stage);
    const char *lines = end_watching(plain);
    CHECK_CONTAINS(lines, "tick 2      abort    Idle: Chase takes over");
    CHECK(!strstr(lines, "finish"));
    CHECK_TEXT(text_in(must_parse(end_watching(json)), "text"), "Enemy is eve");
    check_refusal(&stage, "agent watch w eve", 1, "has no agent");
}

static void the_command_outlasts_the_driver_and_ends_with_the_world(void)
{
    scene stage = idling();
    REQUIRE(copse_detach(stage.world) == COPSE_OK);
    FILE **output = begin_watching(&stage, "", "in Idle");
    stage.world = attach(stage.playing.client, (copse_world_def){0});
    meet_eve(&stage);
    char line[512];
    REQUIRE(fgets(line, sizeof line, *output));
    CHECK_CONTAINS(line, "Enemy is eve");
    REQUIRE(copse_detach(stage.world) == COPSE_OK);
    output_of(&stage, "world remove w");
    CHECK_CONTAINS(end_watching(output), "-- end: the world is gone\n");
}

static void a_watcher_does_not_keep_a_passing_world_alive(void)
{
    scene stage = idling();
    REQUIRE(copse_detach(stage.world) == COPSE_OK);
    stage.world = attach(stage.playing.client, (copse_world_def){.persist = COPSE_PERSIST_NONE});
    FILE **output = begin_watching(&stage, "", "in Idle");
    REQUIRE(copse_detach(stage.world) == COPSE_OK);
    CHECK_CONTAINS(end_watching(output), "-- end: the world is gone\n");
}

/* ---- history ---- */

static const char *history_of(const scene *stage, const char *actor)
{
    return lines_of(
        json_object_get(must_parse(output_of(stage, formatted("agent history w %s --json", actor))), "decisions"));
}

static void a_history_keeps_the_last_decisions(void)
{
    scene stage = idling();
    check_refusal(&stage, "agent history w bob", 1, "keeps no history");
    check_refusal(&stage, "world history w 1.5", 2, "whole number");
    CHECK_TEXT(output_of(&stage, "world history w 4"), "the world keeps each agent's last 4 decisions\n");
    meet_eve(&stage);
    CHECK_TEXT(history_of(&stage, "bob"), TAKEOVER);
    CHECK_TEXT(history_of(&stage, "1 --limit 1"), "2 start Chase\n");
    CHECK_CONTAINS(output_of(&stage, "agent history w bob"), "  tick 2      start    Chase\n");
    MUST(stage.world, copse_finish(stage.world, stage.bob, run_of(stage.world, stage.bob), COPSE_FAILURE));
    tick(stage.world);
    CHECK_TEXT(history_of(&stage, "bob"),
               "2 finish Idle: aborted\n2 start Chase\n3 finish Chase: failure\n3 start Idle\n");
    output_of(&stage, "world history w 0");
    output_of(&stage, "world history w 4");
    CHECK_TEXT(history_of(&stage, "bob"), "");
    check_refusal(&stage, "agent history w nobody", 1, "no history of one");
}

static void ticks_that_are_all_alike_are_counted(void)
{
    scene stage = idling();
    must_push(
        stage.client,
        "{tree: stuck, blackboard: {Post: vector}, root: {type: sequence, children: [{type: move_to, key: Post}]}}");
    must_push(stage.client, "{tree: barred, blackboard: {Go: bool}, root: {type: sequence, children: [{type: wait, "
                            "decorators: [{type: blackboard, key: Go}]}]}}");
    output_of(&stage, "world history w 8");
    spawn(stage.world, 3, "barred", NULL);
    spawn(stage.world, 4, "stuck", NULL);
    for (int i = 0; i < 50; i++)
        tick(stage.world);
    CHECK_TEXT(history_of(&stage, "3"),
               "2 refuse wait: blackboard: Go is false, must be true\n2 done sequence: failure\n"
               "51 repeat the same in 49 more ticks\n");
    CHECK_CONTAINS(history_of(&stage, "4"), "finish move_to: failure; Post is unset\n");
}

static void a_history_outlasts_agent_driver_and_daemon(void)
{
    scene stage = idling();
    output_of(&stage, "world history w 16");
    meet_eve(&stage);
    MUST(stage.world, copse_remove_actor(stage.world, stage.bob, false));
    tick(stage.world);
    CHECK_CONTAINS(output_of(&stage, "agent history w bob"), "-- end: the actor was removed");
    CHECK_INT(daemon_stop(stage.playing.daemon, SIGTERM), 0);
    daemon_start_again(stage.playing.daemon);
    CHECK_CONTAINS(history_of(&stage, "bob"), TAKEOVER);
    copse_client *client = daemon_connect(stage.playing.daemon, NULL);
    copse_world *world = attach(client, (copse_world_def){.start = COPSE_START_FRESH});
    spawn(world, 1, "guard", "bob");
    tick(world);
    REQUIRE(copse_detach(world) == COPSE_OK);
    CHECK_CONTAINS(history_of(&stage, "1"), "3 done selector: aborted\n1 refuse Chase: ");
    output_of(&stage, "world remove w");
    CHECK_TEXT(shell("ls %s | grep history", stage.playing.daemon->folder).out, "");
    attach(client, (copse_world_def){0});
    check_refusal(&stage, "agent history w bob", 1, "keeps no history");
}

static void a_damaged_history_costs_only_itself(void)
{
    scene stage = idling();
    output_of(&stage, "world history w 16");
    meet_eve(&stage);
    daemon_stop(stage.playing.daemon, SIGTERM);
    CHECK_INT(shell("sed -i s/Chase/Chasm/ %s/history-*", stage.playing.daemon->folder).status, 0);
    daemon_start_again(stage.playing.daemon);
    CHECK_TEXT(history_of(&stage, "bob"), "");
    CHECK_CONTAINS(output_of(&stage, "agent list w"), "Chase");
}

static bool is_below(void *context, uint64_t actor_id)
{
    return actor_id < *(const uint64_t *)context;
}

/* Beside those that stay, one agent comes and goes in each tick. */
static void check_budget(uint64_t staying, uint32_t least_length)
{
    enum { BUDGET = 64 << 10, TICKS = 2000 };
    history_table kept = {.length = 64, .budget = BUDGET};
    size_t most = 0;
    for (uint64_t number = 1; number <= TICKS; number++) {
        decision made = {number, 0, (int64_t)number, NOTE_START, span_of(number % 2 ? "Patrol" : "Rest")};
        history_table_add(&kept, staying + number, span_of(""), &made, 1);
        for (uint64_t id = 0; id < staying; id++)
            history_table_add(&kept, id, span_of("guard"), &made, 1);
        history_table_fit(&kept, is_below, &staying);
        most = kept.bytes > most ? kept.bytes : most;
    }
    CHECK(most <= BUDGET && kept.length >= least_length);
    if (least_length > 1)
        CHECK(history_table_by_id(&kept, 0) && history_table_by_id(&kept, staying + TICKS) &&
              !history_table_by_id(&kept, staying + 1));
    history_table_free(&kept);
}

static void a_history_stays_within_its_budget(void)
{
    check_budget(4, 64);
    check_budget(80, 4);
    check_budget(1000, 1);
}

TEST_MAIN(TEST(a_watch_gives_decisions_with_their_values), TEST(a_stalled_watcher_gets_a_gap_marker),
          TEST(silent_watchers_lapse_and_can_come_back), TEST(the_command_stops_at_its_count),
          TEST(the_command_outlasts_the_driver_and_ends_with_the_world),
          TEST(a_watcher_does_not_keep_a_passing_world_alive), TEST(a_history_keeps_the_last_decisions),
          TEST(ticks_that_are_all_alike_are_counted), TEST(a_history_outlasts_agent_driver_and_daemon),
          TEST(a_damaged_history_costs_only_itself), TEST(a_history_stays_within_its_budget))
