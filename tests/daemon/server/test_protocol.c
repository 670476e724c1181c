/* Requests: the envelope, deadlines, limits, streams, and keys over TCP on loopback. */
#include "cli/client/connect.h"
#include "core/base/array.h"
#include "daemon/server/quota.h"
#include "tests/daemon/server/raw_socket.h"
#include "tests/daemon/server/trees.h"
#include "tests/support/game.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zmq.h>

static json_t *ask_raw(void *socket, const char *header, int more_frames)
{
    zmq_send(socket, header, strlen(header), more_frames ? ZMQ_SNDMORE : 0);
    while (more_frames--)
        zmq_send(socket, "x", 1, more_frames ? ZMQ_SNDMORE : 0);
    char reply[2048] = "";
    REQUIRE(zmq_recv(socket, reply, sizeof reply - 1, 0) > 0);
    return must_parse(reply);
}

static void bad_requests_get_a_cause_and_the_connection_lives_on(void)
{
    static const char *const cases[][2] = {
        {"", "not JSON"},
        {"[1]", "\"protocol\""},
        {"{\"protocol\": 2}", "speaks protocol 2"},
        {HEADER("\"operation\": 5"), "\"operation\""},
        {HEADER("\"operation\": \"fly\""), "no operation \"fly\""},
        {HEADER("\"operation\": \"tree.show\""), "needs the argument \"name\""},
        {HEADER("\"operation\": \"log\", \"arguments\": {\"limit\": 1.5}"), "whole number"},
        {HEADER("\"operation\": \"backup\", \"arguments\": {\"offset\": 9}"), "no backup under way"},
        {HEADER("\"operation\": \"tree.push\", \"arguments\": {\"files\": [{\"file\": \"a\", \"size\": -1}]}"),
         "within the bytes"}};
    test_daemon *daemon = daemon_start(NULL);
    void *socket = raw_socket(ZMQ_DEALER);
    REQUIRE(zmq_connect(socket, formatted("ipc://%s/requests.sock", daemon->folder)) == 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(member_text(ask_raw(socket, cases[i][0], 0), "message"), cases[i][1]);
    CHECK_TEXT(member_text(ask_raw(socket, HEADER("\"operation\": \"hello\""), 3), "status"), "protocol");
    json_t *fine = ask_raw(socket, HEADER("\"operation\": \"hello\""), 0);
    CHECK_TEXT(member_text(fine, "status"), "ok");
    CHECK_INT(member_integer(fine, "id"), 7);
}

static void limits_are_named(void)
{
    copse_client *client = daemon_connect(daemon_start("limits: {request_mib: 1}"), NULL);
    const char *large = formatted("%*s", 6 << 20, "");
    CHECK_INT(copse_request(client, "hello", NULL, &(copse_bytes){large, 1 << 20}, NULL), COPSE_OK);
    CHECK_INT(copse_push_tree_texts(client, &large, 1), COPSE_ERR_LIMIT);
    CHECK_CONTAINS(copse_error_text(client), "limits.request_mib");
    CHECK_INT(copse_request(client, "hello", formatted("{\"a\": \"%s\"}", large), NULL, NULL), COPSE_ERR_LIMIT);
    const char *deep = "1";
    for (int i = 0; i < 40; i++)
        deep = formatted("{\"a\": %s}", deep);
    CHECK_INT(copse_request(client, "hello", deep, NULL, NULL), COPSE_ERR_LIMIT);
    CHECK_INT(copse_request(client, "hello", "[]", NULL, NULL), COPSE_ERR_INVALID);
}

static void a_long_list_of_errors_arrives_whole(void)
{
    copse_client *client = daemon_connect(daemon_start(NULL), NULL);
    const char *documents[60];
    for (size_t i = 0; i < COUNT_OF(documents); i++)
        documents[i] = formatted("tree: t%zu\nroot: {type: selectr}\n", i);
    CHECK_INT(copse_push_tree_texts(client, documents, COUNT_OF(documents)), COPSE_ERR_DOCUMENT);
    for (size_t i = 1; i <= COUNT_OF(documents); i++)
        CHECK_CONTAINS(copse_error_text(client), formatted("document %zu:2:14: ", i));
}

static void a_late_reply_is_not_taken_for_the_next(void)
{
    test_daemon *daemon = daemon_start(NULL);
    copse_client *client = daemon_connect(daemon, NULL);
    kill(daemon->pid, SIGSTOP);
    waitpid(daemon->pid, NULL, WUNTRACED);
    copse_set_timeout(client, 20);
    CHECK_INT(copse_request(client, "hello", NULL, NULL, NULL), COPSE_ERR_TIMEOUT);
    kill(daemon->pid, SIGCONT);
    copse_set_timeout(client, 0);
    CHECK(json_object_get(must_request(client, "tree.list", NULL), "trees"));
}

static void a_request_never_reaches_the_next_daemon(void)
{
    test_daemon *daemon = daemon_start(NULL);
    copse_client *client = daemon_connect(daemon, NULL);
    daemon_stop(daemon, SIGKILL);
    const char *document = WAITER("a", "1");
    CHECK_INT(copse_push_tree_texts(client, &document, 1), COPSE_ERR_NO_DAEMON);
    daemon_start_again(daemon);
    CHECK_INT(member_integer(must_request(client, "status", NULL), "revision"), 0);
}

static void misuse_is_refused(void)
{
    copse_client *client = daemon_connect(daemon_start(NULL), NULL), *other;
    pid_t child = fork();
    if (child == 0)
        _exit((int)copse_request(client, "hello", NULL, NULL, NULL));
    int status;
    CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == COPSE_ERR_INVALID);
    CHECK_INT(copse_restart_daemon(client, false), COPSE_ERR_INVALID);
    CHECK_INT(try_connect((copse_client_def){.endpoint = scratch_folder(), .name = "two words"}, &other),
              COPSE_ERR_INVALID);
    CHECK_INT(try_connect((copse_client_def){.endpoint = "ipc://x"}, &other), COPSE_ERR_INVALID);
    CHECK_INT(copse_connect(&(copse_client_def){.endpoint = scratch_folder()}, &other), COPSE_ERR_INVALID);
    CHECK_CONTAINS(copse_error_text(other), "sizeof(copse_client_def)");
    copse_disconnect(other);
}

/* Stands in for a daemon: its pages are fixed, and it gives the last only for the right cursor. */
static void *serve_pages(void *socket)
{
    static const char *const pages[] = {"{\"most_request_bytes\": 9}", "{\"items\": [1, {}], \"cursor\": 2}",
                                        "{\"items\": [], \"cursor\": 5}", "{\"items\": [3], \"ended\": true}"};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        char route[256], text[512] = "";
        int size = zmq_recv(socket, route, sizeof route, 0);
        if (size < 0 || zmq_recv(socket, text, sizeof text - 1, 0) < 0 || (i == 3 && !strstr(text, "\"cursor\":5")))
            break;
        snprintf(text, sizeof text, "{\"id\": %zu, \"status\": \"ok\", \"result\": %s}", i + 1, pages[i]);
        zmq_send(socket, route, (size_t)size, ZMQ_SNDMORE);
        zmq_send(socket, text, strlen(text), 0);
    }
    return NULL;
}

static bool collect(void *out, const char *json)
{
    buffer_printf(out, "%s ", json ? json : "idle");
    return true;
}

static void a_stream_follows_its_cursor(void)
{
    void *socket = raw_socket(ZMQ_ROUTER);
    pthread_t thread;
    REQUIRE(zmq_bind(socket, formatted("ipc://%s/requests.sock", scratch_folder())) == 0);
    REQUIRE(pthread_create(&thread, NULL, serve_pages, socket) == 0);
    copse_client *client;
    buffer seen = {0};
    CHECK_INT(try_connect((copse_client_def){.endpoint = scratch_folder()}, &client), COPSE_OK);
    CHECK_INT(copse_stream(client, "pages", NULL, collect, &seen), COPSE_OK);
    pthread_join(thread, NULL);
    CHECK_TEXT(buffer_text(&seen), "1 {} idle 3 ");
    buffer_free(&seen);
}

static void keys_decide_who_may_do_what(void)
{
    const char *own = key_make("copsed", NULL), *full = key_make("game", own), *limited = key_make("viewer", own);
    key_make("stranger", own);
    key_make("misled", full);
    CHECK_INT(shell("copse keygen %s", key_path("game")).status, 2);
    CHECK_TEXT(shell("stat -c %%a %s", key_path("game")).out, "600\n");
    const char *endpoint = daemon_tcp_endpoint(daemon_start(
        formatted("listen: tcp://127.0.0.1:*\nkey_file: copsed.key\n"
                  "clients: [{name: game, key: %s, access: full}, {name: viewer, key: %s, access: read_only}]",
                  full, limited)));
    copse_client *trusted, *viewer, *other;
    REQUIRE(!try_connect((copse_client_def){.endpoint = endpoint, .key_file = key_path("game")}, &trusted));
    REQUIRE(!try_connect((copse_client_def){.endpoint = endpoint, .key_file = key_path("viewer")}, &viewer));
    const char *document = WAITER("a", "1");
    must_push(trusted, document);
    copse_world *world;
    CHECK_INT(copse_push_tree_texts(viewer, &document, 1), COPSE_ERR_DENIED);
    CHECK_INT(copse_attach(viewer, &(copse_world_def){sizeof(copse_world_def), .name = "w"}, &world), COPSE_ERR_DENIED);
    const char *const changes[] = {"tree.remove",   "tree.rollback",  "nav.push",       "nav.remove",
                                   "backup",        "world.remove",   "world.pin",      "world.import",
                                   "world.history", "agent.set",      "cooldown.set",   "cooldown.clear",
                                   "session.tick",  "session.submit", "session.layout", "session.sync"};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        CHECK_INT(copse_request(viewer, changes[i], NULL, NULL, NULL), COPSE_ERR_DENIED);
    CHECK_INT(member_integer(must_request(viewer, "status", NULL), "revision"), 1);
    CHECK_TEXT(shell("copse --endpoint %s --key %s tree show a", endpoint, key_path("viewer")).out, document);

    CHECK_INT(try_connect((copse_client_def){.endpoint = endpoint, .key_file = key_path("stranger")}, &other),
              COPSE_ERR_DENIED);
    CHECK_CONTAINS(copse_error_text(other), "does not list this client's key");
    CHECK_INT(try_connect((copse_client_def){.endpoint = endpoint, .key_file = key_path("misled")}, &other),
              COPSE_ERR_DENIED);
    CHECK_INT(try_connect((copse_client_def){.endpoint = endpoint}, &other), COPSE_ERR_DENIED);
    CHECK_INT(try_connect((copse_client_def){.endpoint = endpoint, .key_file = key_path("copsed")}, &other),
              COPSE_ERR_DOCUMENT);
}

static void a_read_only_key_cannot_queue_up_work_before_a_tick(void)
{
    const char *limited = key_make("viewer", key_make("copsed", NULL));
    game playing = game_start(formatted("listen: tcp://127.0.0.1:*\nkey_file: copsed.key\n"
                                        "clients: [{name: viewer, key: %s, access: read_only}]",
                                        limited),
                              (copse_world_def){.transport = COPSE_TRANSPORT_SOCKET});
    copse_client_def def = {.endpoint = daemon_tcp_endpoint(playing.daemon), .key_file = key_path("viewer")};
    copse_client *eager, *other;
    REQUIRE(!try_connect(def, &eager) && !try_connect(def, &other));

    /* Looks wait while the world waits for the answers to its checks. */
    spawn(playing.world, 1, "sentry", NULL);
    MUST(playing.world, copse_tick_begin(playing.world, TICK));
    copse_question_list questions = {0};
    for (bool finished = false; !questions.count; usleep(1000))
        REQUIRE(!copse_tick_poll(playing.world, &questions, &finished) && !finished);
    copse_set_timeout(eager, 20);
    for (int i = 0; i < QUOTA_READ_ONLY_CONNECTION; i++)
        CHECK_INT(copse_request(eager, "agent.list", "{\"world\":\"w\"}", NULL, NULL), COPSE_ERR_TIMEOUT);
    copse_set_timeout(eager, 10000);
    CHECK_FAILS(eager, copse_request(eager, "status", NULL, NULL, NULL), COPSE_ERR_LIMIT, "limit of 4 unanswered");
    must_request(other, "status", NULL);

    MUST(playing.world, copse_tick_answer(playing.world, (bool[]){false}, 1));
    ask(other, "agent.list", "{\"world\":\"w\"}");
    must_request(eager, "status", NULL);
}

static void read_only_keys_leave_the_others_their_room(void)
{
    quota unanswered = {.most_full = 1};
    struct request look = {.read_only = true}, change = {.connection = UINT64_MAX};
    for (look.connection = 1; look.connection <= QUOTA_READ_ONLY; look.connection++)
        REQUIRE(quota_take(&unanswered, &look, NULL));
    CHECK(!quota_take(&unanswered, &look, NULL));
    CHECK(quota_take(&unanswered, &change, NULL));
    CHECK(!quota_take(&unanswered, &change, NULL));
    quota_give_back(&unanswered, &(struct request){.read_only = true, .connection = 7});
    quota_give_back(&unanswered, &change);
    CHECK(quota_take(&unanswered, &look, NULL) && quota_take(&unanswered, &change, NULL));
}

static long long await_sessions(copse_client *client, long long wanted)
{
    long long count = -1;
    for (int i = 0; i < 1000 && (count = member_integer(must_request(client, "status", NULL), "sessions")) != wanted;
         i++)
        usleep(10000);
    return count;
}

static void a_silent_remote_session_is_ended(void)
{
    test_daemon *daemon = daemon_start("listen: tcp://localhost:0\nheartbeat_seconds: 0.4");
    const char *endpoint = member_text(must_parse(daemon_cli(daemon, "status --json").out), "listen");
    pid_t child = fork();
    if (child == 0) {
        copse_client *client;
        copse_world *world;
        if (!copse_connect(&(copse_client_def){sizeof(copse_client_def), .endpoint = endpoint}, &client) &&
            !copse_attach(client, &(copse_world_def){sizeof(copse_world_def), .name = "w"}, &world) &&
            !usleep(600000) && !copse_tick(world, 0.1))
            raise(SIGSTOP);
        _exit(1);
    }
    int status;
    REQUIRE(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
    CHECK_INT(await_sessions(daemon_connect(daemon, NULL), 0), 0);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

TEST_MAIN(TEST(bad_requests_get_a_cause_and_the_connection_lives_on), TEST(limits_are_named),
          TEST(a_long_list_of_errors_arrives_whole), TEST(a_late_reply_is_not_taken_for_the_next),
          TEST(a_request_never_reaches_the_next_daemon), TEST(misuse_is_refused), TEST(a_stream_follows_its_cursor),
          TEST(keys_decide_who_may_do_what), TEST(a_read_only_key_cannot_queue_up_work_before_a_tick),
          TEST(read_only_keys_leave_the_others_their_room), TEST(a_silent_remote_session_is_ended))
