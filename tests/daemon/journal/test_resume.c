/* Sessions that go on when their daemon has died. */
#include "core/base/array.h"
#include "tests/support/boss.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

static const copse_world_def WRITER = {.role = COPSE_WRITER};

OVER_BOTH(a_boss_pays_once_and_every_handle_keeps_its_meaning)
{
    game playing = start_with_boss((copse_world_def){.transport = transport});
    copse_world *world = playing.world;
    copse_actor boss = copse_find_actor(world, 1);
    copse_name late = name(world, "Late");
    /* A second revision, so that a fresh load would number the nodes otherwise. */
    must_push(playing.client, "{tree: mole, root: {type: sequence, children: [{type: action, action: Dig}]}}");
    copse_actor mole = spawn(world, 2, "mole", NULL);
    CHECK_TEXT(tick(world), "2 start Dig");
    copse_event dig = copse_events(world).items[0];
    uint64_t pay = slay(world);

    for (int crashes = 0; crashes < 2; crashes++) {
        crash(&playing);
        CHECK_INT(copse_tick(world, TICK), COPSE_ERR_NO_DAEMON);
        CHECK_INT(copse_events(world).count, 0);
        CHECK_TEXT(tick_once_back(world), "");
    }
    CHECK(info(world).tick == 5 && name(world, "Later") != late && name(world, "Late") == late);
    MUST(world, copse_finish(world, boss, pay, COPSE_SUCCESS));
    MUST(world, copse_finish(world, mole, dig.run, COPSE_SUCCESS));
    CHECK_CONTAINS(tick(world), "1 finish Pay success");
    bool has_node = false;
    for (size_t i = 0; i < copse_events(world).count; i++)
        has_node |= copse_events(world).items[i].node == dig.node && copse_events(world).items[i].run == dig.run;
    CHECK(has_node);
    crash(&playing);
    CHECK_TEXT(tick_once_back(world), "1 start Idle; 2 start Dig");
    CHECK(cooldown(world, boss, "Loot") > 86399);
}

OVER_BOTH(what_is_written_during_an_outage_counts_once)
{
    game playing = start_with_boss((copse_world_def){.transport = transport});
    copse_world *world = playing.world;
    copse_actor boss = copse_find_actor(world, 1), extra = spawn(world, 2, NULL, NULL);
    copse_name roar = name(world, "Roar"), health = name(world, "Health");
    tick(world);
    daemon_stop(playing.daemon, SIGKILL);
    MUST(world, copse_remove_actor(world, extra, true));
    for (int frame = 1; frame <= 5; frame++) {
        MUST(world, copse_set_cooldown(world, boss, roar, 10, true));
        MUST(world, copse_set_int(world, boss, health, frame));
        CHECK_INT(copse_tick(world, TICK), COPSE_ERR_NO_DAEMON);
        CHECK_INT(key(world, boss, "Health").integer, frame);
    }
    spawn(world, 3, "boss", NULL);
    CHECK_INT(copse_name_of(world, "Unheard"), 0);
    daemon_start_again(playing.daemon);
    CHECK_TEXT(tick_once_back(world), "3 start Idle");
    CHECK(info(world).tick == 3 && info(world).actors == 2 && key(world, boss, "Health").integer == 5);
    CHECK(cooldown(world, boss, "Roar") == 50);
}

static void positions_do_not_pile_up_during_an_outage(void)
{
    enum { ACTORS = 10000, FRAMES = 60 };
    static copse_vec3 positions[ACTORS];
    game playing = game_start("limits: {shared_mib: 6}", (copse_world_def){0});
    copse_world *world = playing.world;
    for (uint64_t id = 0; id < ACTORS; id++)
        spawn(world, id, NULL, NULL);
    tick(world);
    daemon_stop(playing.daemon, SIGKILL);
    for (int frame = 1; frame <= FRAMES; frame++) {
        positions[1].x = (float)frame;
        MUST(world, copse_set_positions(world, 0, ACTORS, &positions->x, sizeof *positions));
        MUST(world, copse_set_position(world, copse_find_actor(world, 2), (copse_vec3){0, (float)frame, 0}));
        CHECK_INT(copse_tick(world, TICK), COPSE_ERR_NO_DAEMON);
    }
    daemon_start_again(playing.daemon);
    tick_once_back(world);
    MUST(world, copse_refresh(world));
    copse_actor_info first = {.size = sizeof first}, second = first;
    MUST(world, copse_get_actor_info(world, copse_find_actor(world, 1), &first));
    MUST(world, copse_get_actor_info(world, copse_find_actor(world, 2), &second));
    CHECK(first.position.x == FRAMES && second.position.y == FRAMES);
}

typedef struct fatal_checks {
    test_daemon *daemon;
    int signal_number, asked;
} fatal_checks;

static void stop_daemon_and_answer(void *context, copse_world *world, const copse_question *questions, size_t count,
                                   bool *answers)
{
    fatal_checks *checks = context;
    CHECK_INT(daemon_stop(checks->daemon, checks->signal_number), checks->signal_number == SIGKILL ? -1 : 0);
    daemon_start_again(checks->daemon);
    CHECK_INT(key(world, questions->actor, "Ammo").integer, 6);
    for (size_t i = 0; i < count; i++, checks->asked++)
        answers[i] = true;
}

OVER_BOTH(a_tick_survives_a_kill_or_a_stop_in_each_round)
{
    static const int signals[] = {SIGKILL, SIGTERM};
    static fatal_checks checks;
    game playing = game_start(
        NULL, (copse_world_def){.transport = transport, .check = stop_daemon_and_answer, .check_context = &checks});
    copse_world *world = playing.world;
    for (uint64_t id = 1; id <= COUNT_OF(signals); id++) {
        checks = (fatal_checks){playing.daemon, signals[id - 1], 0};
        copse_actor sentry = spawn(world, id, "sentry", NULL);
        MUST(world, copse_set_int(world, sentry, name(world, "Ammo"), 6));
        MUST(world, copse_set_cooldown(world, sentry, name(world, "Roar"), 10, true));
        CHECK_INT(copse_tick(world, TICK), COPSE_ERR_NO_DAEMON);
        CHECK_TEXT(tick_once_back(world), formatted("%d start Shoot", (int)id));
        CHECK(checks.asked == 2 && info(world).tick == id && cooldown(world, sentry, "Roar") == 10);
    }
}

/* The daemon has run the tick, and its reply never arrives. */
static void events_that_were_lost_on_their_way_come_once(void)
{
    for (int is_checkpointed = 0; is_checkpointed <= 1; is_checkpointed++) {
        game playing = start_with_boss((copse_world_def){0});
        copse_world *world = playing.world, *writer = attach(playing.client, WRITER);
        copse_actor boss = copse_find_actor(world, 1);
        MUST(writer, copse_set_int(writer, boss, name(writer, "Health"), 9));
        MUST(writer, copse_submit(writer));
        MUST(world, copse_set_bool(world, boss, name(world, "Dead"), true));
        MUST(world, copse_tick_begin(world, TICK));
        await_reply(playing.client, "world.show", "{\"world\":\"w\"}", "\"tick\":2");
        daemon_stop(playing.daemon, is_checkpointed ? SIGTERM : SIGKILL);
        CHECK_INT(copse_name_of(world, "Unheard"), 0); /* This gives up the link, with the reply in it. */
        daemon_start_again(playing.daemon);
        CHECK_TEXT(tick_once_back(world), "1 abort Idle; 1 finish Idle aborted; 1 start Pay");
        CHECK(info(world).tick == 2 && key(world, boss, "Health").integer == 9);
        CHECK_TEXT(tick(world), "");
    }
}

static void a_writers_inputs_count_once_whether_or_not_it_got_a_reply(void)
{
    game playing = start_with_boss((copse_world_def){0});
    copse_client *client = daemon_connect(playing.daemon, "eyes");
    copse_world *world = playing.world, *writer = attach(client, WRITER),
                *onlooker = attach(client, (copse_world_def){.role = COPSE_READER});
    copse_actor boss = copse_find_actor(world, 1);
    copse_name roar = name(writer, "Roar");
    MUST(writer, copse_set_cooldown(writer, boss, roar, 1, true));
    MUST(writer, copse_submit(writer));

    /* This one arrives, but the writer has stopped waiting. */
    MUST(writer, copse_set_cooldown(writer, boss, roar, 10, true));
    copse_set_timeout(client, 50);
    daemon_freeze(playing.daemon);
    CHECK_INT(copse_submit(writer), COPSE_ERR_TIMEOUT);
    kill(playing.daemon->pid, SIGCONT);
    copse_set_timeout(client, 0);
    MUST(onlooker, copse_refresh(onlooker));

    crash(&playing);
    MUST(writer, copse_set_cooldown(writer, boss, roar, 100, true));
    CHECK_INT(copse_submit(writer), COPSE_ERR_NO_DAEMON);
    MUST(writer, copse_set_cooldown(writer, boss, roar, 1000, true));
    copse_status status;
    ONCE_BACK(status, copse_submit(writer));
    MUST(writer, status);
    tick_once_back(world);
    CHECK(cooldown(world, boss, "Roar") == 1111);
    ONCE_BACK(status, copse_refresh(onlooker));
    CHECK(status == COPSE_OK && info(onlooker).tick == 2);
}

static void a_game_on_tcp_ticks_on(void)
{
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0");
    const char *endpoint = daemon_tcp_endpoint(daemon);
    REQUIRE(shell("echo 'listen: %s' >%s", endpoint, daemon->settings_file).status == 0);
    copse_client *client;
    REQUIRE(try_connect((copse_client_def){.endpoint = endpoint}, &client) == COPSE_OK);
    must_push(client, BOSS);
    copse_world *world = attach(client, (copse_world_def){0});
    copse_actor boss = spawn(world, 1, "boss", NULL);
    tick(world);
    uint64_t pay = slay(world);
    daemon_stop(daemon, SIGKILL);
    MUST(world, copse_finish(world, boss, pay, COPSE_SUCCESS));
    for (int frame = 0; frame < 3; frame++)
        CHECK_INT(copse_tick(world, TICK), COPSE_ERR_NO_DAEMON);
    daemon_start_again(daemon);
    CHECK_CONTAINS(tick_once_back(world), "1 finish Pay success");
}

static void a_private_daemon_is_started_again_and_the_descriptor_stays(void)
{
    copse_client *client;
    REQUIRE(try_connect((copse_client_def){.private_daemon = true}, &client) == COPSE_OK);
    must_push(client, BOSS);
    copse_world *world = attach(client, (copse_world_def){0});
    struct pollfd watched = {copse_tick_descriptor(world), POLLIN, 0};
    spawn(world, 1, "boss", NULL);
    tick(world);
    pid_t first = (pid_t)json_integer_value(json_object_get(must_request(client, "status", "{}"), "pid"));
    REQUIRE(first > 0 && kill(first, SIGKILL) == 0);
    waitid(P_PID, (id_t)first, &(siginfo_t){0}, WEXITED | WNOWAIT);
    CHECK_INT(copse_tick(world, TICK), COPSE_ERR_NO_DAEMON);
    CHECK_TEXT(tick_once_back(world), "");
    MUST(world, copse_tick_begin(world, TICK));
    for (bool finished = false; MUST(world, copse_tick_poll(world, NULL, &finished)), !finished;)
        REQUIRE(poll(&watched, 1, 20000) == 1);
    CHECK(info(world).tick == 3 && copse_tick_descriptor(world) == watched.fd);
}

static void check_session_is_over(const game *playing, const char *cause)
{
    copse_status status;
    ONCE_BACK(status, copse_tick(playing->world, TICK));
    CHECK_FAILS(playing->client, status, COPSE_ERR_SESSION_ENDED, cause);
}

static void a_session_ends_if_its_world_is_not_the_one_that_it_knew(void)
{
    game taken = start_with_boss((copse_world_def){0});
    crash(&taken);
    CHECK_TEXT(events(attach(daemon_connect(taken.daemon, "other"), (copse_world_def){0})), "1 start Idle resumed");
    check_session_is_over(&taken, "another driver has attached since");

    game unsaved = start_with_boss((copse_world_def){.persist = COPSE_PERSIST_NONE});
    crash(&unsaved);
    check_session_is_over(&unsaved, "the world is gone");

    game cut = start_with_boss((copse_world_def){0});
    daemon_stop(cut.daemon, SIGKILL);
    shell("rm %s/journal-*", cut.daemon->folder);
    daemon_start_again(cut.daemon);
    check_session_is_over(&cut, "has lost its ticks after 0, up to 1");
}

static void a_detach_during_an_outage_saves_the_inputs_or_says_that_it_cannot(void)
{
    for (int is_back = 0; is_back <= 1; is_back++) {
        game playing = start_with_boss((copse_world_def){0});
        copse_actor boss = copse_find_actor(playing.world, 1);
        copse_name roar = name(playing.world, "Roar");
        daemon_stop(playing.daemon, SIGKILL);
        MUST(playing.world, copse_set_cooldown(playing.world, boss, roar, 1, true));
        CHECK_INT(copse_tick(playing.world, TICK), COPSE_ERR_NO_DAEMON);
        MUST(playing.world, copse_set_cooldown(playing.world, boss, roar, 10, true));
        if (is_back)
            daemon_start_again(playing.daemon);
        CHECK_INT(copse_detach(playing.world), is_back ? COPSE_OK : COPSE_ERR_NO_DAEMON);
        if (!is_back)
            daemon_start_again(playing.daemon);
        CHECK(cooldown(attach(playing.client, (copse_world_def){0}), boss, "Roar") == (is_back ? 11 : 0));
    }
}

OVER_BOTH(a_detach_is_the_first_call_after_a_restart)
{
    game playing = start_with_boss((copse_world_def){.transport = transport, .persist = COPSE_PERSIST_COOLDOWNS});
    slay(playing.world);
    crash(&playing);
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "cooldown list w").out, "Loot");
}

TEST_MAIN(TEST(a_detach_is_the_first_call_after_a_restart), TEST(a_boss_pays_once_and_every_handle_keeps_its_meaning),
          TEST(what_is_written_during_an_outage_counts_once), TEST(positions_do_not_pile_up_during_an_outage),
          TEST(a_tick_survives_a_kill_or_a_stop_in_each_round), TEST(events_that_were_lost_on_their_way_come_once),
          TEST(a_writers_inputs_count_once_whether_or_not_it_got_a_reply), TEST(a_game_on_tcp_ticks_on),
          TEST(a_private_daemon_is_started_again_and_the_descriptor_stays),
          TEST(a_session_ends_if_its_world_is_not_the_one_that_it_knew),
          TEST(a_detach_during_an_outage_saves_the_inputs_or_says_that_it_cannot))
