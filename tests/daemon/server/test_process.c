/* Starting, stopping and configuring copsed, on its own and as a game's private daemon. */
#include "cli/client/connect.h"
#include "daemon/base/settings.h"
#include "schema/wire/endpoint.h"
#include "tests/daemon/server/trees.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static shell_result start_with(const char *text, const char *options)
{
    return shell("timeout 10 copsed --state %s/state --config %s %s", scratch_folder(),
                 scratch_file("copsed.yaml", text), options);
}

static void a_second_daemon_is_refused_and_harms_nothing(void)
{
    test_daemon *daemon = daemon_start(NULL);
    shell_result second = shell("timeout 10 copsed --state %s", daemon->folder);
    CHECK_INT(second.status, 1);
    CHECK_CONTAINS(second.err, formatted("another daemon is running there, as process %d", daemon->pid));
    copse_client *client;
    CHECK_INT(try_connect((copse_client_def){.endpoint = daemon->folder, .private_daemon = true}, &client),
              COPSE_ERR_CONFLICT);
    CHECK_INT(daemon_cli(daemon, "status").status, 0);
    CHECK_INT(daemon_stop(daemon, SIGTERM), 0);
    CHECK_TEXT(shell("ls %s", daemon->folder).out, "copse.db\ncopsed.lock\n");
}

static void the_default_folder_is_made_and_found(void)
{
    shell_result run =
        shell("export HOME=%s XDG_STATE_HOME=; copsed & "
              "copse --endpoint $HOME/.local/state/copse status --wait 20 >/dev/null && copse status; kill $!; wait $!",
              scratch_folder());
    CHECK_INT(run.status, 0);
    CHECK_CONTAINS(run.out, formatted("at %s/.local/state/copse\n", scratch_folder()));
}

static void status_names_a_relative_folder_in_full(void)
{
    shell_result run = shell("cd %s; copsed --state near & copse --endpoint near status --wait 20; kill $!; wait $!",
                             scratch_folder());
    CHECK_CONTAINS(run.out, formatted("at %s/near\n", scratch_folder()));
}

static void only_the_user_or_the_group_gets_in(void)
{
    static const char modes[] = "cd %s && stat -c %%a . requests.sock sessions.sock copse.db | xargs";
    CHECK_TEXT(shell(modes, daemon_start(NULL)->folder).out, "700 600 600 600\n");
    CHECK_TEXT(shell(modes, daemon_start(formatted("group: %u", getegid()))->folder).out, "710 660 660 600\n");
}

static void bad_settings_are_refused_together(void)
{
    shell_result run = start_with("wokers: 2\nlimits: {worlds: 0}\nclients: [{name: a, key: abc, access: full}]\n", "");
    CHECK_INT(run.status, 2);
    CHECK_CONTAINS(run.err, "copsed.yaml:1:1: ");
    CHECK_CONTAINS(run.err, "'workers'");
    CHECK_CONTAINS(run.err, "copsed.yaml:2:18: ");
    CHECK_CONTAINS(run.err, "64 hexadecimal digits");
    CHECK_INT(start_with("", "--workers many").status, 2);
    run = start_with(formatted("{listen: 'tcp://127.0.0.1:*', key_file: lost.key, log: {format: json},"
                               " clients: [{name: a, access: full, key: '%064d'}]}",
                               1),
                     "");
    CHECK_INT(run.status, 2);
    CHECK_CONTAINS(member_text(must_parse(run.err), "message"), "lost.key: No such file");
    CHECK_CONTAINS(start_with("", "--listen 7000").err, "not tcp://HOST:PORT");
    CHECK_CONTAINS(start_with("", formatted("--state %s/%0100d", scratch_folder(), 0)).err, "limited to 93 bytes");
    CHECK(access(formatted("%s/state", scratch_folder()), F_OK) != 0);
}

/* Only the settings are asked, so that a fault here cannot open a port. */
static void beyond_loopback_needs_keys(void)
{
    const char *const open[] = {"tcp://0.0.0.0:7000", "tcp://*:7000", "tcp://[::]:7000", "tcp://lo:7000"};
    for (size_t i = 0; i < COUNT_OF(open); i++) {
        error err = {0};
        struct settings chosen = {.state = "state", .listen = open[i]};
        CHECK(!settings_settle(&chosen, &err));
        CHECK_CONTAINS(err.text, "beyond loopback");
        chosen.key_file = "copsed.key";
        CHECK(!settings_settle(&chosen, &err));
        CHECK_CONTAINS(err.text, "at least one entry in clients");
    }
}

static void the_shipped_file_shows_the_defaults(void)
{
    const char *uncommented = shell("sed -n 's/^#\\([a-z]\\|  \\)/\\1/p' config/copsed.yaml").out;
    struct settings usual = settings_default(), read = {0};
    report found = {0};
    CHECK(settings_read(&read, "copsed.yaml", file_contents("config/copsed.yaml"), &found));
    CHECK(settings_read(&read, "/etc/copse/copsed.yaml", span_of(uncommented), &found));
    CHECK(read.checkpoint_micros == usual.checkpoint_micros && read.heartbeat_micros == usual.heartbeat_micros);
    CHECK(read.most_actors == usual.most_actors && read.most_worlds == usual.most_worlds &&
          read.most_sessions == usual.most_sessions);
    CHECK(read.most_shared_bytes == usual.most_shared_bytes && read.most_request_bytes == usual.most_request_bytes);
    CHECK(read.most_log_entries == usual.most_log_entries && read.log_level == usual.log_level);
    CHECK_TEXT(read.key_file, "/etc/copse/copsed.key");
    settings_free(&read);
    report_free(&found);
}

static void logs_have_levels_and_can_be_json(void)
{
    test_daemon *daemon = daemon_start("log: {level: info, format: json}"),
                *quiet = daemon_start("log: {level: warning}");
    json_t *line = must_parse(file_contents(daemon->log_file).bytes);
    CHECK_TEXT(member_text(line, "level"), "info");
    CHECK_CONTAINS(member_text(line, "message"), "is ready");
    CHECK_TEXT(file_contents(quiet->log_file).bytes, "");
}

static void an_unread_standard_error_holds_nothing_up(void)
{
    test_daemon *daemon = daemon_start("log: {level: debug}");
    REQUIRE(daemon_stop(daemon, SIGTERM) == 0 && unlink(daemon->log_file) == 0 && mkfifo(daemon->log_file, 0600) == 0);
    int unread = open(daemon->log_file, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    daemon_start_again(daemon);
    copse_client *client = daemon_connect(daemon, NULL);
    copse_set_timeout(client, 5000);
    const char *unknown = formatted("%0900d", 0);
    for (int i = 0; i < 700; i++)
        REQUIRE(copse_request(client, unknown, NULL, NULL, NULL) == COPSE_ERR_NOT_FOUND);
    copse_world *world;
    CHECK(!copse_attach(client, &(copse_world_def){sizeof(copse_world_def), .name = "w"}, &world) &&
          !copse_tick(world, 0.1));
    CHECK(member_integer(must_request(client, "status", NULL), "dropped_messages") > 0);

    /* Once there is room again, the log says what it has lost. */
    buffer seen = {0};
    for (int i = 0; i < 5000 && !strstr(buffer_text(&seen), "messages were dropped here"); i++) {
        char text[1 << 16];
        ssize_t got = read(unread, text, sizeof text);
        buffer_put(&seen, text, got > 0 ? (size_t)got : 0);
        copse_request(client, unknown, NULL, NULL, NULL);
    }
    CHECK(strstr(buffer_text(&seen), "messages were dropped here"));
    buffer_free(&seen);
    for (int i = 0; i < 100; i++)
        copse_request(client, unknown, NULL, NULL, NULL);
    CHECK_INT(daemon_stop(daemon, SIGTERM), 0);
    close(unread);
}

static void systemd_hears_that_it_is_ready(void)
{
    struct sockaddr_un address;
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    REQUIRE(endpoint_address(scratch_folder(), "notify", &address, NULL));
    REQUIRE(bind(listener, (struct sockaddr *)&address, sizeof address) == 0);
    shell("cd %s; NOTIFY_SOCKET=%s copsed --state s & copse --endpoint s status --wait 20; kill $!; wait",
          scratch_folder(), address.sun_path);
    char first[32] = "", second[32] = "";
    recv(listener, first, sizeof first - 1, MSG_DONTWAIT);
    recv(listener, second, sizeof second - 1, MSG_DONTWAIT);
    close(listener);
    CHECK_TEXT(first, "READY=1");
    CHECK_TEXT(second, "STOPPING=1");
}

static void an_idle_daemon_never_wakes(void)
{
    test_daemon *daemon = daemon_start(NULL);
    daemon_connect(daemon, NULL);
    bool still = false;
    for (int attempt = 0; attempt < 10 && !still; attempt++)
        still =
            !shell("woken() { grep -h ctxt /proc/%d/task/*/status; }; a=$(woken); sleep 0.3; [ \"$a\" = \"$(woken)\" ]",
                   daemon->pid)
                 .status;
#ifdef __SANITIZE_THREAD__
    suite_skip("ThreadSanitizer has a thread of its own that wakes");
#else
    CHECK(still);
#endif
}

static void *connect_privately(void *client)
{
    copse_connect(&(copse_client_def){sizeof(copse_client_def), .private_daemon = true, .workers = 1}, client);
    return NULL;
}

static void a_private_daemon_outlives_its_thread_but_not_its_client(void)
{
    pthread_t thread;
    copse_client *client = NULL;
    REQUIRE(pthread_create(&thread, NULL, connect_privately, &client) == 0 && pthread_join(thread, NULL) == 0);
    must_push(client, WAITER("a", "1"));
    CHECK_INT(copse_restart_daemon(client, true), COPSE_OK);
    CHECK_INT(copse_restart_daemon(client, false), COPSE_OK);
    json_t *status = must_request(client, "status", NULL);
    CHECK_INT(member_integer(status, "trees"), 1);
    copse_disconnect(client);
    CHECK(access(member_text(status, "state"), F_OK) != 0);
    CHECK(kill((pid_t)member_integer(status, "pid"), 0) != 0);
}

static void a_private_daemon_leaves_no_history_behind(void)
{
    copse_client *client;
    copse_world *world;
    connect_privately(&client);
    REQUIRE(copse_attach(client, &(copse_world_def){sizeof(copse_world_def), .name = "w"}, &world) == COPSE_OK);
    const char *folder = member_text(must_request(client, "status", NULL), "state");
    CHECK_INT(copse_restart_daemon(client, false), COPSE_OK);
    CHECK_CONTAINS(shell("ls %s", folder).out, "history-");
    copse_disconnect(client);
    CHECK(access(folder, F_OK) != 0);
}

static void a_private_daemon_cleans_up_after_a_killed_game(void)
{
    const char *folder = scratch_folder();
    pid_t game = fork();
    if (game == 0) {
        copse_client *client;
        setenv("TMPDIR", folder, 1);
        connect_privately(&client);
        if (copse_error_status(client) == COPSE_OK)
            raise(SIGKILL);
        _exit(1);
    }
    int status;
    CHECK(waitpid(game, &status, 0) == game && WIFSIGNALED(status));
    CHECK_INT(shell("for i in $(seq 1000); do [ -z \"$(ls %s)\" ] && exit; sleep 0.01; done; false", folder).status, 0);
}

static void a_missing_program_is_named(void)
{
    copse_client *client;
    const char *path = formatted("%s/absent", scratch_folder());
    CHECK_INT(try_connect((copse_client_def){.private_daemon = true, .daemon_path = path}, &client),
              COPSE_ERR_NO_DAEMON);
    CHECK_CONTAINS(copse_error_text(client), path);
    CHECK_INT(copse_request(client, "status", NULL, NULL, NULL), COPSE_ERR_INVALID);
}

TEST_MAIN(TEST(a_second_daemon_is_refused_and_harms_nothing), TEST(the_default_folder_is_made_and_found),
          TEST(status_names_a_relative_folder_in_full), TEST(only_the_user_or_the_group_gets_in),
          TEST(bad_settings_are_refused_together), TEST(beyond_loopback_needs_keys),
          TEST(the_shipped_file_shows_the_defaults), TEST(logs_have_levels_and_can_be_json),
          TEST(an_unread_standard_error_holds_nothing_up), TEST(systemd_hears_that_it_is_ready),
          TEST(an_idle_daemon_never_wakes), TEST(a_private_daemon_outlives_its_thread_but_not_its_client),
          TEST(a_private_daemon_leaves_no_history_behind), TEST(a_private_daemon_cleans_up_after_a_killed_game),
          TEST(a_missing_program_is_named))
