/* Clients that ask too much at once, on the test's own daemon: too many of them, too many frames, too many requests. */
#include "cli/client/connect.h"
#include "core/base/hash.h"
#include "daemon/server/flow_control.h"
#include "tests/daemon/server/raw_socket.h"
#include "tests/support/game.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define HELLO HEADER("\"operation\": \"hello\"")

static void *connect_raw(const test_daemon *daemon)
{
    void *socket = raw_socket(ZMQ_DEALER);
    zmq_setsockopt(socket, ZMQ_SNDHWM, &(int){0}, sizeof(int));
    REQUIRE(zmq_connect(socket, formatted("ipc://%s/requests.sock", daemon->folder)) == 0);
    return socket;
}

static void check_still_serves(test_daemon *daemon)
{
    CHECK_INT(daemon_cli(daemon, "status").status, 0);
    CHECK_INT(daemon_stop(daemon, SIGTERM), 0);
}

static void await_log(const test_daemon *daemon, const char *part)
{
    for (int i = 0; i < 500 && !strstr(file_contents(daemon->log_file).bytes, part); i++)
        usleep(10000);
    CHECK_CONTAINS(file_contents(daemon->log_file).bytes, part);
}

/* ---- Descriptors ---- */

static void limit_descriptors(const test_daemon *daemon, rlim_t most)
{
    struct rlimit limit;
    REQUIRE(prlimit(daemon->pid, RLIMIT_NOFILE, NULL, &limit) == 0);
    limit.rlim_cur = most;
    REQUIRE(prlimit(daemon->pid, RLIMIT_NOFILE, &limit, NULL) == 0);
}

static void clients_beyond_the_descriptor_limit_are_told_so(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_client_def def = {.endpoint = playing.daemon->folder, .timeout_ms = 5000};
    copse_client *late;
    limit_descriptors(playing.daemon, 96);
    int admitted = 0;
    for (int i = 0; i < 60; i++) {
        copse_world *world;
        if (!try_connect(def, &late) && !try_attach(late, (copse_world_def){.name = formatted("w%d", i)}, &world))
            admitted++;
        else
            CHECK_CONTAINS(copse_error_text(late), "limit of 96 open files");
    }
    CHECK(admitted > 2 && admitted < 40);
    tick(playing.world);
    MUST(playing.world, copse_sync(playing.world, true));
    CHECK_CONTAINS(ask(playing.client, "world.list", NULL), "\"w0\"");

    limit_descriptors(playing.daemon, 8);
    CHECK_INT(try_connect(def, &late), COPSE_ERR_NO_DAEMON);
    limit_descriptors(playing.daemon, 512);
    check_still_serves(playing.daemon);
    CHECK_CONTAINS(shell("ulimit -n 12; timeout 5 copsed --state %s", playing.daemon->folder).err,
                   "at least 64 open files");
}

static void every_world_that_is_admitted_has_a_descriptor_for_its_journal(void)
{
    enum { LIMIT = 200 }; /* Without its own share, a world would have to take from a reserve of 50. */
    test_daemon *daemon = daemon_start("checkpoint_seconds: 3600");
    copse_client *client = daemon_connect(daemon, NULL);
    must_push(client, "tree: boss\nroot: {type: sequence, children: [{type: action, action: Pay, durable: true}]}");
    limit_descriptors(daemon, LIMIT);
    copse_world *worlds[LIMIT];
    int count = 0;
    for (copse_world_def def = {.transport = COPSE_TRANSPORT_SOCKET}; count < LIMIT; count++) {
        def.name = formatted("w%d", count);
        if (try_attach(client, def, &worlds[count]))
            break;
        tick(worlds[count]);
        MUST(worlds[count], copse_sync(worlds[count], true));
    }
    CHECK_CONTAINS(copse_error_text(client), "limit of 200 open files");
    CHECK(count > 20);
    for (int i = 0; i < count; i++) {
        spawn(worlds[i], 1, "boss", NULL);
        CHECK_TEXT(tick(worlds[i]), "1 start Pay");
    }
    CHECK_TEXT(shell("ls %s/journal-*.log | sed 's/-[0-9]*.log$//' | uniq | wc -l", daemon->folder).out,
               formatted("%d\n", count));
    CHECK_CONTAINS(ask(client, "world.list", NULL), "\"w0\"");
}

/* ---- Frames ---- */

static void frames_are_counted_however_the_bytes_arrive(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        buffer wire = {0};
        frame_count sent = {0}, found = {0};
        buffer_put(&wire, (const char[64]){'\xff', [9] = 0x7f, 3}, 64);
        for (int i = 0; i < 20; i++) {
            uint64_t size = random_next(&seed) % 3 ? random_next(&seed) % 600 : 0;
            bool is_long = size > UINT8_MAX || random_next(&seed) % 2;
            buffer_put_u8(&wire, (uint8_t)((is_long ? 2U : 0U) | (random_next(&seed) & 5)));
            for (int shift = is_long ? 56 : 0; shift >= 0; shift -= 8)
                buffer_put_u8(&wire, (uint8_t)(size >> shift));
            buffer_printf(&wire, "%*s", (int)size, "");
            frame_count_add(&sent, size);
        }
        zmtp_scan scan = {0};
        for (size_t at = 0, piece; at < wire.size; at += piece) {
            piece = 1 + random_next(&seed) % (round % 2 ? 5 : wire.size - at);
            piece = piece < wire.size - at ? piece : wire.size - at;
            CHECK(zmtp_scan_bytes(&scan, (span){wire.bytes + at, piece}, &found));
        }
        CHECK(found.frames == 20 && found.bytes == sent.bytes);
        buffer_free(&wire);
    }
    CHECK(!zmtp_scan_bytes(&(zmtp_scan){0}, span_of("GET /"), &(frame_count){0}));
}

static void send_frames(void *socket, int count, size_t size)
{
    const char *bytes = formatted("%*s", (int)size, "");
    zmq_send(socket, HELLO, strlen(HELLO), ZMQ_SNDMORE);
    while (count--)
        zmq_send_const(socket, bytes, size, count ? ZMQ_SNDMORE : 0);
}

static void a_message_without_end_costs_only_its_connection(void)
{
    static const struct {
        int count;
        size_t size;
    } messages[] = {{100000, 0}, {100, 1 << 20}};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        test_daemon *daemon = daemon_start("{limits: {request_mib: 1}, log: {level: warning}}");
        void *socket = connect_raw(daemon);
        const char *peak = "awk '/VmHWM/ { print $2 }' /proc/%d/status";
        long before = strtol(shell(peak, daemon->pid).out, NULL, 10);
        send_frames(socket, messages[i].count, messages[i].size);
        await_log(daemon, "closed a connection whose message had over");
        CHECK(strtol(shell(peak, daemon->pid).out, NULL, 10) - before < 80 << 10);
        check_still_serves(daemon);
    }
}

/* ---- Bursts ---- */

/* Returns how many of the replies were "ok". */
static int take_replies(void *socket, int count)
{
    int fine = 0;
    for (int more = 0; count || more; count -= !more) {
        char frame[256] = "";
        REQUIRE(zmq_recv(socket, frame, sizeof frame - 1, 0) >= 0);
        fine += !more && strstr(frame, "\"status\":\"ok\"");
        zmq_getsockopt(socket, ZMQ_RCVMORE, &more, &(size_t){sizeof more});
    }
    return fine;
}

static void every_request_of_a_burst_gets_its_reply(void)
{
    static const char *const requests[] = {HELLO, HEADER("\"operation\": \"metrics\"")};
    test_daemon *daemon = daemon_start(NULL);
    void *socket = connect_raw(daemon);
    for (size_t kind = 0; kind < COUNT_OF(requests); kind++) {
        for (int i = 0; i < 3000; i++)
            zmq_send(socket, requests[kind], strlen(requests[kind]), 0);
        CHECK_INT(take_replies(socket, 3000), 3000);
    }
}

static void a_client_that_never_reads_is_closed(void)
{
    test_daemon *daemon = daemon_start("log: {level: warning}");
    void *socket = connect_raw(daemon);
    for (int i = 0; i < FLOW_MOST_UNREAD_FRAMES + 20000; i++)
        zmq_send(socket, "{}", 2, 0);
    await_log(daemon, "replies unread");
    check_still_serves(daemon);
}

/* Heartbeats are frames too, and there are more of them here than one message may have. */
static void heartbeats_alone_never_close_a_connection(void)
{
    test_daemon *daemon = daemon_start("{listen: 'tcp://127.0.0.1:*', log: {level: warning}}");
    void *socket = raw_socket(ZMQ_DEALER);
    zmq_setsockopt(socket, ZMQ_HEARTBEAT_IVL, &(int){1}, sizeof(int));
    zmq_setsockopt(socket, ZMQ_HEARTBEAT_TIMEOUT, &(int){0}, sizeof(int));
    REQUIRE(zmq_connect(socket, daemon_tcp_endpoint(daemon)) == 0);
    usleep(3 * FLOW_MOST_FRAMES * 1000);
    zmq_send(socket, HELLO, strlen(HELLO), 0);
    CHECK_INT(take_replies(socket, 1), 1);
    CHECK_TEXT(file_contents(daemon->log_file).bytes, "");
}

/* Each client fills the daemon's queue with requests that are slow to parse, and closes while it is full. */
static void pipelining_clients_that_close_abort_nothing(void)
{
    test_daemon *daemon = daemon_start("{listen: 'tcp://127.0.0.1:*', heartbeat_seconds: 0.1}");
    const char *endpoint = daemon_tcp_endpoint(daemon), *numbers = "0";
    for (int i = 0; i < 12; i++)
        numbers = formatted("%s,%s", numbers, numbers);
    const char *request = formatted(HEADER("\"operation\": \"hello\", \"arguments\": {\"a\": [%s]}"), numbers);
    void *context = zmq_ctx_new();
    for (int round = 0; round < 12; round++) {
        void *socket = zmq_socket(context, ZMQ_DEALER);
        zmq_setsockopt(socket, ZMQ_LINGER, &(int){0}, sizeof(int));
        zmq_setsockopt(socket, ZMQ_RCVHWM, &(int){1}, sizeof(int));
        zmq_connect(socket, endpoint);
        for (int i = 0; i < 200; i++)
            zmq_send_const(socket, request, strlen(request), ZMQ_DONTWAIT);
        usleep((useconds_t)(14000 + round * 1000));
        zmq_close(socket);
    }
    zmq_ctx_term(context);
    usleep(50000);
    check_still_serves(daemon);
}

TEST_MAIN(TEST(clients_beyond_the_descriptor_limit_are_told_so),
          TEST(every_world_that_is_admitted_has_a_descriptor_for_its_journal),
          TEST(frames_are_counted_however_the_bytes_arrive), TEST(a_message_without_end_costs_only_its_connection),
          TEST(every_request_of_a_burst_gets_its_reply), TEST(a_client_that_never_reads_is_closed),
          TEST(heartbeats_alone_never_close_a_connection), TEST(pipelining_clients_that_close_abort_nothing))
