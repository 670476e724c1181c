/* Following one agent's decisions as it makes them. */
#include "tests/support/looking.h"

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

TEST_MAIN(TEST(a_watch_gives_decisions_with_their_values), TEST(a_stalled_watcher_gets_a_gap_marker),
          TEST(silent_watchers_lapse_and_can_come_back), TEST(the_command_stops_at_its_count),
          TEST(the_command_outlasts_the_driver_and_ends_with_the_world),
          TEST(a_watcher_does_not_keep_a_passing_world_alive))
