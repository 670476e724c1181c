/* Sessions over TCP whose connections break while the daemon lives on. */
#include "core/base/array.h"
#include "tests/libclient/tunnel.h"
#include "tests/support/game.h"

enum { SENTRIES = 8, TICKS = 60 };

/* Its second check reads a key that the tree has written in the same tick. */
static const char GUNNER[] = "tree: gunner\n"
                             "blackboard: {Ammo: int, Aim: int}\n"
                             "root:\n"
                             "  type: selector\n"
                             "  children:\n"
                             "    - type: sequence\n"
                             "      decorators: [{type: custom, condition: Awake}]\n"
                             "      children:\n"
                             "        - {type: set_key, key: Aim, from: Ammo}\n"
                             "        - {type: action, action: Shoot, decorators: [{type: custom, condition: Armed}]}\n"
                             "    - {type: action, action: Rest}\n";

static void answer_by_keys(void *context, copse_world *world, const copse_question *questions, size_t count,
                           bool *answers)
{
    (void)context;
    for (size_t i = 0; i < count; i++) {
        bool is_first = strcmp(copse_name_text(world, questions[i].condition), "Awake") == 0;
        answers[i] = key(world, questions[i].actor, is_first ? "Ammo" : "Aim").integer % (is_first ? 5 : 2);
    }
}

static copse_client *connect_through(const test_daemon *daemon, tunnel_def def)
{
    copse_client *client;
    def.far_end = daemon_tcp_endpoint(daemon);
    REQUIRE(try_connect((copse_client_def){.endpoint = tunnel_open(def)}, &client) == COPSE_OK);
    return client;
}

static void write_frame(copse_world *world, copse_name roar, int frame)
{
    for (size_t i = 0; i < copse_events(world).count; i++) {
        const copse_event *event = &copse_events(world).items[i];
        if (event->kind == COPSE_EVENT_START)
            MUST(world, copse_finish(world, event->actor, event->run, COPSE_SUCCESS));
    }
    for (int id = 1; id <= SENTRIES; id++)
        MUST(world, copse_set_int(world, copse_find_actor(world, (uint64_t)id), name(world, "Ammo"), frame * id / 2));
    MUST(world, copse_set_cooldown(world, copse_find_actor(world, 1), roar, 1000, true));
}

/* Returns the number of ticks that met an outage. */
static int play_beside(copse_world *steady, copse_world *shaky)
{
    copse_world *worlds[] = {steady, shaky};
    copse_name roars[] = {name(steady, "Roar"), name(shaky, "Roar")};
    int outages = 0;
    for (int id = 1; id <= SENTRIES; id++)
        for (size_t i = 0; i < COUNT_OF(worlds); i++)
            spawn(worlds[i], (uint64_t)id, "gunner", NULL);
    for (int frame = 1; frame <= TICKS; frame++) {
        for (size_t i = 0; i < COUNT_OF(worlds); i++)
            write_frame(worlds[i], roars[i], frame);
        copse_status status = copse_tick(shaky, TICK);
        outages += status == COPSE_ERR_NO_DAEMON;
        if (status == COPSE_ERR_NO_DAEMON)
            ONCE_BACK(status, copse_tick(shaky, TICK));
        MUST(shaky, status);
        CHECK_TEXT(events(shaky), tick(steady));
    }
    CHECK(cooldown(shaky, copse_find_actor(shaky, 1), "Roar") == cooldown(steady, copse_find_actor(steady, 1), "Roar"));
    return outages;
}

/* The cuts fall into orders, rounds, answers and events. */
static void a_driver_gets_the_events_of_one_whose_connection_holds(void)
{
    static const tunnel_def tunnels[] = {{.cut_after_bytes = 5000}, {.cut_after_sent = 4100}};
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0");
    copse_client *local = daemon_connect(daemon, NULL);
    must_push(local, GUNNER);
    for (size_t i = 0; i < COUNT_OF(tunnels); i++) {
        copse_world_def def = {.check = answer_by_keys, .name = formatted("steady%zu", i)};
        copse_world *steady = attach(local, def);
        def.name = formatted("shaky%zu", i);
        def.persist = i ? COPSE_PERSIST_NONE : COPSE_PERSIST_ALL;
        CHECK(play_beside(steady, attach(connect_through(daemon, tunnels[i]), def)) > 5);
    }
}

/* Ticks until the tunnel cuts the session's connection. */
static void lose_connection(copse_world *world)
{
    copse_status status = COPSE_OK;
    for (int frame = 0; frame < 1000 && status == COPSE_OK; frame++)
        status = copse_tick(world, TICK);
    REQUIRE(status == COPSE_ERR_NO_DAEMON);
}

static void a_driver_that_stays_away_loses_its_session(void)
{
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0");
    copse_client *client = connect_through(daemon, (tunnel_def){.cut_after_bytes = 3000});
    copse_world *world = attach(client, (copse_world_def){.answer_timeout_ms = 50});
    lose_connection(world);
    await_reply(daemon_connect(daemon, NULL), "log", "{}", "driver: its connection closed");
    copse_status status;
    ONCE_BACK(status, copse_tick(world, TICK));
    CHECK_FAILS(client, status, COPSE_ERR_SESSION_ENDED, "it ended while the daemon could not be reached");
}

static void another_driver_need_not_wait_for_one_that_is_away(void)
{
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0");
    copse_client *client = connect_through(daemon, (tunnel_def){.cut_after_bytes = 3000}),
                 *other = daemon_connect(daemon, NULL);
    copse_world *world = attach(client, (copse_world_def){.answer_timeout_ms = 3600000}), *next;
    lose_connection(world);
    /* The daemon may hear of the cut later than the client. */
    copse_status status;
    for (int tries = 0; (status = try_attach(other, (copse_world_def){0}, &next)) == COPSE_ERR_CONFLICT && tries < 2000;
         tries++)
        usleep(5000);
    CHECK_INT(status, COPSE_OK);
    ONCE_BACK(status, copse_tick(world, TICK));
    CHECK_FAILS(client, status, COPSE_ERR_SESSION_ENDED, "another driver has attached since");
}

static void a_writers_inputs_count_once(void)
{
    enum { SUBMITS = 60 };
    game playing = game_start("listen: tcp://127.0.0.1:0", (copse_world_def){0});
    copse_actor boss = spawn(playing.world, 1, NULL, NULL);
    tick(playing.world);
    copse_world *writer = attach(connect_through(playing.daemon, (tunnel_def){.cut_after_bytes = 1500}),
                                 (copse_world_def){.role = COPSE_WRITER});
    copse_name roar = name(writer, "Roar");
    for (int i = 0; i < SUBMITS; i++) {
        MUST(writer, copse_set_cooldown(writer, boss, roar, 1, true));
        copse_status status;
        ONCE_BACK(status, copse_submit(writer));
        MUST(writer, status);
    }
    tick(playing.world);
    CHECK(cooldown(playing.world, boss, "Roar") == SUBMITS);
    CHECK_CONTAINS(ask(playing.client, "log", "{}"), "resume");
}

static void a_writer_resumes_after_the_daemon_has_ended_its_session(void)
{
    game playing = game_start("listen: tcp://127.0.0.1:0", (copse_world_def){0});
    copse_actor boss = spawn(playing.world, 1, NULL, NULL);
    tick(playing.world);
    copse_world *writer =
        attach(connect_through(playing.daemon, (tunnel_def){0}), (copse_world_def){.role = COPSE_WRITER});
    MUST(writer, copse_set_cooldown(writer, boss, name(writer, "Roar"), 7, true));
    tunnel_cut();
    await_reply(playing.client, "log", "{}", "writer: its connection closed");
    copse_status status;
    ONCE_BACK(status, copse_submit(writer));
    MUST(writer, status);
    tick(playing.world);
    CHECK(cooldown(playing.world, boss, "Roar") == 7);
}

static void cut_and_sync(void *context, copse_world *world, const copse_question *questions, size_t count,
                         bool *answers)
{
    (void)questions;
    bool *has_cut = context;
    if (!*has_cut) {
        tunnel_cut();
        copse_sync(world, false);
    }
    *has_cut = true;
    memset(answers, 1, count);
}

static void a_sync_does_not_wait_for_a_round_that_only_its_caller_can_end(void)
{
    static bool has_cut;
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0");
    copse_client *client = connect_through(daemon, (tunnel_def){0});
    must_push(client, SENTRY);
    copse_world *world =
        attach(client, (copse_world_def){.check = cut_and_sync, .check_context = &has_cut, .answer_timeout_ms = 60000});
    spawn(world, 1, "sentry", NULL);
    CHECK_INT(copse_tick(world, TICK), COPSE_ERR_NO_DAEMON);
    CHECK_FAILS(client, copse_sync(world, true), COPSE_ERR_NO_DAEMON, "until copse_tick has completed the tick");
    CHECK_TEXT(tick_once_back(world), "1 start Shoot");
    MUST(world, copse_sync(world, true));
}

TEST_MAIN(TEST(a_driver_gets_the_events_of_one_whose_connection_holds),
          TEST(a_driver_that_stays_away_loses_its_session), TEST(another_driver_need_not_wait_for_one_that_is_away),
          TEST(a_writers_inputs_count_once), TEST(a_writer_resumes_after_the_daemon_has_ended_its_session),
          TEST(a_sync_does_not_wait_for_a_round_that_only_its_caller_can_end))
