/* Reaching a daemon over TCP: through tunnels, over slow links and by host names. */
#include "core/base/array.h"
#include "tests/libclient/child.h"
#include "tests/libclient/tunnel.h"

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/stat.h>

enum { NO_NAMESPACES = 77 };

static void a_daemon_that_is_down_behind_a_tunnel_has_not_denied(void)
{
    const char *own = key_make("copsed", NULL), *game_key = key_make("game", own);
    key_make("misled", game_key);
    test_daemon *daemon = daemon_start(formatted(
        "listen: tcp://127.0.0.1:0\nkey_file: copsed.key\nclients: [{name: game, key: %s, access: full}]", game_key));
    const char *direct = daemon_tcp_endpoint(daemon), *tunnel = tunnel_open((tunnel_def){.far_end = direct});
    copse_client_def right = {.endpoint = tunnel, .key_file = key_path("game")};
    copse_client *client;
    CHECK_INT(try_connect(right, &client), COPSE_OK);
    CHECK_FAILS(client, try_connect((copse_client_def){.endpoint = tunnel, .key_file = key_path("misled")}, &client),
                COPSE_ERR_DENIED, "daemon_key");
    for (int i = 0; i < 20; i++)
        CHECK_FAILS(client, try_connect((copse_client_def){.endpoint = tunnel}, &client), COPSE_ERR_DENIED, "key file");

    /* It dies within its greeting, and just after that. */
    static const uint32_t cuts[] = {5, 11, 64};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        copse_client_def cut = right;
        cut.endpoint = tunnel_open((tunnel_def){.far_end = direct, .cut_after_bytes = cuts[i]});
        CHECK_INT(try_connect(cut, &client), COPSE_ERR_NO_DAEMON);
    }
    daemon_stop(daemon, SIGKILL);
    CHECK_INT(try_connect(right, &client), COPSE_ERR_NO_DAEMON);
    CHECK_INT(try_connect((copse_client_def){.endpoint = tunnel}, &client), COPSE_ERR_NO_DAEMON);
    CHECK_INT(shell("copse --endpoint %s status", tunnel).status, 3);
}

static void a_key_for_a_daemon_without_keys_is_denied(void)
{
    key_make("game", key_make("copsed", NULL));
    copse_client_def def = {.endpoint = daemon_tcp_endpoint(daemon_start("listen: tcp://127.0.0.1:0")),
                            .key_file = key_path("game")};
    copse_client *client;
    CHECK_FAILS(client, try_connect(def, &client), COPSE_ERR_DENIED, "not encrypted");
}

static void a_large_request_on_a_slow_link_is_not_silence(void)
{
    /* It takes four times as long as the daemon lets a connection be silent. */
    enum { BYTES = 4 << 20 };
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0\nheartbeat_seconds: 0.5");
    tunnel_def slow = {.far_end = daemon_tcp_endpoint(daemon), .bytes_per_second = BYTES / 2};
    copse_client *client;
    REQUIRE(!try_connect((copse_client_def){.endpoint = tunnel_open(slow), .timeout_ms = 60000}, &client));
    CHECK_INT(copse_request(client, "hello", NULL, &(copse_bytes){formatted("%*s", BYTES, ""), BYTES}, NULL), COPSE_OK);
}

/* From now on this process looks names up in the scratch file "hosts" alone. */
static bool use_own_hosts(void)
{
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           mount(scratch_file("nsswitch", "hosts: files\n"), "/etc/nsswitch.conf", NULL, MS_BIND, NULL) == 0 &&
           mount(formatted("%s/hosts", scratch_folder()), "/etc/hosts", NULL, MS_BIND, NULL) == 0;
}

static int play_by_name(const char *endpoint)
{
    if (!use_own_hosts())
        return NO_NAMESPACES;
    return play_once((copse_client_def){.endpoint = endpoint}, COPSE_TRANSPORT_BEST, "no daemon at");
}

static bool skips_without_namespaces(int outcome)
{
    if (outcome == NO_NAMESPACES)
        suite_skip("this process may not make a user namespace");
    return outcome == NO_NAMESPACES;
}

static void each_address_of_a_name_is_tried(void)
{
    if (shell("grep -q '^0*1 ' /proc/net/if_inet6").status) {
        suite_skip("loopback has no IPv6");
        return;
    }
    scratch_file("hosts", "::1 only6.test both.test\n127.0.0.1 both.test\n");
    const char *port6 = strrchr(daemon_tcp_endpoint(daemon_start("listen: \"tcp://[::1]:0\"")), ':');
    const char *port4 = strrchr(daemon_tcp_endpoint(daemon_start("listen: tcp://127.0.0.1:0")), ':');
    int outcome = in_child(play_by_name, formatted("tcp://only6.test%s", port6));
    if (skips_without_namespaces(outcome))
        return;
    CHECK_INT(outcome, COPSE_OK);
    CHECK_INT(in_child(play_by_name, formatted("tcp://both.test%s", port6)), COPSE_OK);
    CHECK_INT(in_child(play_by_name, formatted("tcp://both.test%s", port4)), COPSE_OK);
    CHECK_INT(in_child(play_by_name, formatted("tcp://unknown.test%s", port4)), COPSE_ERR_NO_DAEMON);
}

static int count_threads(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 ? (int)tasks.st_nlink - 2 : 0;
}

static int give_up_on_a_lookup(const char *endpoint)
{
    if (!use_own_hosts())
        return NO_NAMESPACES;
    copse_client *client;
    copse_connect(&(copse_client_def){sizeof(copse_client_def), .timeout_ms = 20, .endpoint = endpoint}, &client);
    int threads = count_threads();
    for (int i = 0; i < 10; i++)
        if (copse_request(client, "status", NULL, NULL, NULL) != COPSE_ERR_TIMEOUT)
            return 1;
    bool piled_up = count_threads() > threads, named = strstr(copse_error_text(client), "lookup of the host name");
    copse_disconnect(client);
    return piled_up ? 2 : named ? 0 : 3;
}

static void a_lookup_that_never_ends_holds_up_no_call(void)
{
    /* The resolver waits for ever to open a pipe that nobody writes, as it waits for a silent DNS server. */
    REQUIRE(mkfifo(formatted("%s/hosts", scratch_folder()), 0600) == 0);
    int outcome = in_child(give_up_on_a_lookup, "tcp://silent.test:7421");
    if (!skips_without_namespaces(outcome))
        CHECK_INT(outcome, 0);
}

TEST_MAIN(TEST(a_daemon_that_is_down_behind_a_tunnel_has_not_denied), TEST(a_key_for_a_daemon_without_keys_is_denied),
          TEST(a_large_request_on_a_slow_link_is_not_silence), TEST(each_address_of_a_name_is_tried),
          TEST(a_lookup_that_never_ends_holds_up_no_call))
