/* Several sessions on one world, and how sessions end. */
#include "tests/support/game.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const copse_world_def WRITER = {.role = COPSE_WRITER}, READER = {.role = COPSE_READER};

static void submit_health(copse_world *writer, int32_t health)
{
    MUST(writer, copse_set_int(writer, copse_find_actor(writer, 1), name(writer, "Health"), health));
    MUST(writer, copse_submit(writer));
}

static void writers_follow_the_driver_in_order_of_name(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    copse_actor guard = spawn(world, 1, "guard", NULL);
    tick(world);
    copse_world *zed = attach(daemon_connect(playing.daemon, "zed"), WRITER);
    copse_world *abe = attach(daemon_connect(playing.daemon, "abe"), WRITER);
    submit_health(zed, 3);
    submit_health(zed, 4);
    submit_health(abe, 2);
    MUST(abe, copse_set_actor(abe, guard, name(abe, "Enemy"), guard));
    MUST(world, copse_set_int(world, guard, name(world, "Health"), 1));
    CHECK_TEXT(tick(world), "");
    CHECK_INT(key(world, guard, "Health").integer, 4);
    MUST(abe, copse_refresh(abe));
    CHECK(key(abe, guard, "Health").integer == 4 && key(abe, guard, "Enemy").is_set);
    MUST(abe, copse_submit(abe));
    CHECK_TEXT(tick(world), "1 abort Idle; 1 finish Idle aborted; 1 start Chase");
}

static void a_writer_hears_of_inputs_that_came_too_late(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    copse_world *writer = attach(playing.client, WRITER);
    submit_health(writer, 5);
    MUST(playing.world, copse_remove_actor(playing.world, guard, false));
    tick(playing.world);
    MUST(writer, copse_refresh(writer));
    CHECK_INT(copse_refused_inputs(writer, NULL), 1);
    CHECK_INT(info(writer).actors, 0);
}

static void a_writers_refusals_add_up_and_are_told_once(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    copse_world *writer = attach(playing.client, WRITER);
    /* The batch of another writer lies between these two, so they are applied apart. */
    MUST(writer, copse_set_group_cooldown(writer, "first", name(writer, "Howl"), 1, false));
    MUST(writer, copse_submit(writer));
    submit_health(attach(playing.client, WRITER), 6);
    submit_health(writer, 5);
    MUST(playing.world, copse_remove_actor(playing.world, guard, false));
    tick(playing.world);
    const char *cause;
    MUST(writer, copse_submit(writer));
    CHECK_INT(copse_refused_inputs(writer, &cause), 2);
    CHECK_CONTAINS(cause, "first");
    MUST(writer, copse_refresh(writer));
    CHECK_INT(copse_refused_inputs(writer, NULL), 0);
}

static void each_role_keeps_to_its_part(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_client *client = playing.client;
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    copse_world *writer = attach(client, WRITER), *onlooker = attach(client, READER), *none;
    CHECK_FAILS(client, copse_tick(writer, TICK), COPSE_ERR_DENIED, "only the driver");
    CHECK_FAILS(client, copse_remove_actor(writer, guard, false), COPSE_ERR_DENIED, "only the driver");
    CHECK_FAILS(client, copse_stop_agent(onlooker, guard), COPSE_ERR_DENIED, "reader");
    CHECK_FAILS(client, copse_submit(playing.world), COPSE_ERR_DENIED, "only a writer");
    CHECK_FAILS(client, try_attach(client, (copse_world_def){.role = COPSE_READER, .name = "x"}, &none),
                COPSE_ERR_NOT_FOUND, "no world \"x\"");
    CHECK_FAILS(client, copse_request(client, "world.remove", "{\"world\":\"w\"}", NULL, NULL), COPSE_ERR_CONFLICT,
                "\"game\"");
    CHECK_CONTAINS(ask(client, "world.show", "{\"world\":\"w\"}"), "\"role\":\"reader\"");
}

static void a_read_only_key_may_look_and_nothing_else(void)
{
    const char *folder = scratch_folder(), *own = shell("copse keygen %s/copsed.key", folder).out;
    const char *limited = shell("copse keygen %s/viewer.key --daemon-key %.64s", folder, own).out;
    game playing = game_start(formatted("listen: tcp://127.0.0.1:*\nkey_file: copsed.key\nlimits: {sessions: 4}\n"
                                        "clients: [{name: viewer, key: %.64s, access: read_only}]",
                                        limited),
                              (copse_world_def){0});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    copse_client *viewer;
    copse_world *world;
    const char *endpoint = json_string_value(json_object_get(must_request(playing.client, "status", NULL), "listen"));
    REQUIRE(!try_connect((copse_client_def){.endpoint = endpoint, .key_file = formatted("%s/viewer.key", folder)},
                         &viewer));
    CHECK_FAILS(viewer, try_attach(viewer, WRITER, &world), COPSE_ERR_DENIED, "read-only");
    world = attach(viewer, READER);
    MUST(world, copse_refresh(world));
    CHECK_INT(key(world, guard, "Health").integer, 100);
    CHECK_INT(copse_name_of(world, "Unheard"), 0);
    CHECK_FAILS(viewer, copse_sync(world, true), COPSE_ERR_DENIED, "read-only");
    copse_world *second;
    CHECK_FAILS(viewer, try_attach(viewer, READER, &second), COPSE_ERR_LIMIT, "1 sessions for read-only keys");
    attach(playing.client, READER);
    CHECK_INT(copse_detach(world), COPSE_OK);
    attach(viewer, READER);
    must_push(playing.client, "{tree: later, root: {type: selector, children: [{type: wait}]}}");
    const char *log = daemon_cli(playing.daemon, "log").out;
    CHECK(strstr(log, "reader") && !strstr(log, "viewer"));
}

static void an_endpoint_must_end_in_a_port(void)
{
    copse_client *client = daemon_connect(daemon_start("listen: tcp://127.0.0.1:*"), NULL), *other;
    const char *endpoint = json_string_value(json_object_get(must_request(client, "status", NULL), "listen"));
    long wrapping = strtol(strrchr(endpoint, ':') + 1, NULL, 10) + UINT16_MAX + 1;
    CHECK_INT(try_connect((copse_client_def){.endpoint = formatted("%sx", endpoint)}, &other), COPSE_ERR_INVALID);
    CHECK_INT(try_connect((copse_client_def){.endpoint = formatted("tcp://127.0.0.1:%ld", wrapping)}, &other),
              COPSE_ERR_INVALID);
    CHECK_INT(try_connect((copse_client_def){.endpoint = endpoint}, &other), COPSE_OK);
}

static void wait_for_a_round(copse_world *world)
{
    copse_question_list asked = {0};
    MUST(world, copse_tick_begin(world, TICK));
    while (!asked.count && copse_tick_poll(world, &asked, NULL) == COPSE_OK)
        usleep(200);
    REQUIRE(asked.count);
}

OVER_BOTH(a_second_driver_is_refused_by_name_unless_it_takes_over)
{
    game playing = game_start(NULL, (copse_world_def){.transport = transport});
    copse_client *rival = daemon_connect(playing.daemon, "rival");
    copse_world *taken;
    spawn(playing.world, 1, "sentry", NULL);
    wait_for_a_round(playing.world);
    CHECK_FAILS(rival, try_attach(rival, (copse_world_def){0}, &taken), COPSE_ERR_CONFLICT, "\"game\"");
    taken = attach(rival, (copse_world_def){.take_over = true});
    CHECK_TEXT(events(taken), "1 start Rest resumed");
    CHECK_INT(info(taken).tick, 1);
    CHECK_FAILS(playing.client, copse_tick_end(playing.world), COPSE_ERR_SESSION_ENDED, "\"rival\" has taken over");
    CHECK_INT(copse_stop_agent(playing.world, copse_find_actor(playing.world, 1)), COPSE_ERR_SESSION_ENDED);
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    CHECK_TEXT(tick(taken), "");
}

OVER_BOTH(a_slow_driver_loses_its_session_and_the_tick_completes)
{
    game playing = game_start(NULL, (copse_world_def){.transport = transport, .answer_timeout_ms = 30});
    spawn(playing.world, 1, "sentry", NULL);
    MUST(playing.world, copse_tick_begin(playing.world, TICK));
    await_reply(playing.client, "world.show", "{\"world\":\"w\"}", "\"driver\":null");
    CHECK_FAILS(playing.client, copse_tick_end(playing.world), COPSE_ERR_SESSION_ENDED, "unanswered for 30 ms");
    CHECK_TEXT(events(attach(playing.client, (copse_world_def){0})), "1 start Rest resumed");
}

static void die_in_a_check(void *context, copse_world *world, const copse_question *questions, size_t count,
                           bool *answers)
{
    (void)context, (void)count;
    answers[0] = true;
    copse_set_int(world, questions[0].actor, copse_name_of(world, "Ammo"), 9);
    raise(SIGKILL);
}

/* Adds an agent, and dies: in that tick's round, or before the tick. */
static void run_doomed_driver(const test_daemon *daemon, copse_transport transport, uint64_t id, bool ticks)
{
    pid_t child = fork();
    if (child == 0) {
        copse_client *client;
        copse_world *world;
        if (copse_connect(&(copse_client_def){.size = sizeof(copse_client_def), .endpoint = daemon->folder}, &client) ||
            try_attach(client, (copse_world_def){.transport = transport, .check = die_in_a_check}, &world))
            _exit(1);
        spawn(world, id, "sentry", NULL);
        if (ticks)
            copse_tick(world, TICK);
        raise(SIGKILL);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
}

static const char *descriptors_of(const test_daemon *daemon)
{
    return shell("ls -l /proc/%d/fd | grep -c 'socket\\|eventfd\\|memfd'; grep -c memfd /proc/%d/maps", daemon->pid,
                 daemon->pid)
        .out;
}

OVER_BOTH(a_killed_driver_leaves_nothing_behind)
{
    test_daemon *daemon = daemon_start(NULL);
    /* Before this process has ZeroMQ's threads, which a child would inherit without their locks. */
    REQUIRE(daemon_cli(daemon, "tree push %s", scratch_file("sentry.yaml", SENTRY)).status == 0);
    run_doomed_driver(daemon, transport, 1, true);
    run_doomed_driver(daemon, transport, 2, false);
    copse_client *client;
    REQUIRE(copse_connect(&(copse_client_def){.size = sizeof(copse_client_def), .endpoint = daemon->folder}, &client) ==
            0);
    await_reply(client, "world.list", NULL, "\"loaded\":false");
    const char *before = descriptors_of(daemon);
    copse_world *world = attach(client, (copse_world_def){.transport = transport});
    CHECK_TEXT(events(world), "1 start Rest resumed");
    CHECK_INT(key(world, copse_find_actor(world, 1), "Ammo").integer, 0);
    CHECK_INT(info(world).actors, 1);
    tick(world);
    CHECK_INT(copse_detach(world), COPSE_OK);
    for (int tries = 0; tries < 500 && strtol(descriptors_of(daemon), NULL, 10) > strtol(before, NULL, 10); tries++)
        usleep(5000);
    CHECK(strtol(descriptors_of(daemon), NULL, 10) <= strtol(before, NULL, 10));
    CHECK_CONTAINS(descriptors_of(daemon), "\n0\n");
    copse_disconnect(client);
}

OVER_BOTH(a_game_learns_that_its_daemon_has_gone)
{
    game playing = game_start(NULL, (copse_world_def){.transport = transport});
    copse_world *onlooker = attach(playing.client, READER);
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    daemon_stop(playing.daemon, SIGKILL);
    CHECK_TEXT(events(playing.world), "1 start Idle");
    CHECK_INT(copse_tick(playing.world, TICK), COPSE_ERR_NO_DAEMON);
    copse_world *again;
    copse_world_def def = {.size = sizeof def, .name = "w"};
    CHECK_FAILS(playing.client, copse_attach(playing.client, &def, &again), COPSE_ERR_NO_DAEMON, "no daemon at ");
    daemon_start_again(playing.daemon);
    CHECK_INT(copse_refresh(onlooker), COPSE_ERR_NO_DAEMON);
}

static void sessions_and_worlds_have_limits(void)
{
    game playing = game_start("limits: {sessions: 3, worlds: 2}", (copse_world_def){0});
    copse_client *client = playing.client;
    copse_world *world;
    attach(client, (copse_world_def){.name = "second"});
    CHECK_FAILS(client, try_attach(client, (copse_world_def){.name = "third"}, &world), COPSE_ERR_LIMIT,
                "2 loaded worlds");
    copse_world *onlooker = attach(client, READER);
    CHECK_FAILS(client, try_attach(client, READER, &world), COPSE_ERR_LIMIT, "3 sessions");
    MUST(playing.world, copse_detach(onlooker));
    attach(client, READER);
}

typedef struct zone {
    copse_world *world;
    pthread_t thread;
    size_t events;
} zone;

enum { ZONES = 4, ZONE_AGENTS = 1500, ZONE_TICKS = 20 };

static void *drive_zone(void *argument)
{
    zone *own = argument;
    for (int i = 0; i < ZONE_TICKS && copse_tick(own->world, TICK) == COPSE_OK; i++) {
        copse_event_list list = copse_events(own->world);
        own->events += list.count;
        for (size_t at = 0; at < list.count; at++)
            if (list.items[at].kind == COPSE_EVENT_START)
                copse_finish(own->world, list.items[at].actor, list.items[at].run, COPSE_SUCCESS);
        copse_sync(own->world, false);
    }
    return NULL;
}

static void worlds_tick_at_once_on_shared_workers(void)
{
    game playing = game_start("workers: 3", (copse_world_def){0});
    zone zones[ZONES] = {0};
    for (int i = 0; i < ZONES; i++) {
        zones[i].world =
            attach(daemon_connect(playing.daemon, NULL), (copse_world_def){.name = formatted("zone%d", i)});
        for (uint64_t id = 0; id < ZONE_AGENTS; id++)
            spawn(zones[i].world, id, "guard", NULL);
    }
    for (int i = 0; i < ZONES; i++)
        REQUIRE(pthread_create(&zones[i].thread, NULL, drive_zone, &zones[i]) == 0);
    CHECK_CONTAINS(ask(playing.client, "world.list", NULL), "zone3");
    for (int i = 0; i < ZONES; i++) {
        pthread_join(zones[i].thread, NULL);
        CHECK_INT(zones[i].events, ZONE_AGENTS * ZONE_TICKS / 2 * 3);
    }
    CHECK_INT(daemon_stop(playing.daemon, SIGTERM), 0);
}

TEST_MAIN(TEST(writers_follow_the_driver_in_order_of_name), TEST(a_writer_hears_of_inputs_that_came_too_late),
          TEST(a_writers_refusals_add_up_and_are_told_once), TEST(each_role_keeps_to_its_part),
          TEST(a_read_only_key_may_look_and_nothing_else), TEST(an_endpoint_must_end_in_a_port),
          TEST(a_second_driver_is_refused_by_name_unless_it_takes_over),
          TEST(a_slow_driver_loses_its_session_and_the_tick_completes), TEST(a_killed_driver_leaves_nothing_behind),
          TEST(a_game_learns_that_its_daemon_has_gone), TEST(sessions_and_worlds_have_limits),
          TEST(worlds_tick_at_once_on_shared_workers))
