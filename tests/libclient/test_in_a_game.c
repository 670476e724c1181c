/* The library inside a process that is not its own: one with tight limits, signals, locales, an allocator for Jansson
 * and pinned threads. */
#include "tests/libclient/child.h"

#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

static int free_descriptors;
static rlim_t file_limit;
static copse_transport transport;

static int play_with_few_descriptors(const char *endpoint)
{
    enum { LIMIT = 128 };
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){LIMIT, LIMIT});
    while (open("/dev/null", O_RDONLY | O_CLOEXEC) >= 0)
        continue;
    for (int i = 1; i <= free_descriptors; i++)
        close(LIMIT - i);
    return play_once((copse_client_def){.endpoint = endpoint, .private_daemon = !endpoint}, transport, "open files");
}

static void few_free_descriptors_give_an_error(void)
{
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0");
    const char *endpoints[] = {daemon->folder, daemon->folder, daemon_tcp_endpoint(daemon), NULL};
    for (int i = 0; i < 4; i++) {
        transport = i == 1 ? COPSE_TRANSPORT_SOCKET : COPSE_TRANSPORT_BEST;
        int outcome = COPSE_ERR_SYSTEM;
        for (free_descriptors = 0; outcome == COPSE_ERR_SYSTEM && free_descriptors < 32; free_descriptors++)
            outcome = in_child(play_with_few_descriptors, endpoints[i]);
        CHECK_INT(outcome, COPSE_OK);
    }
}

static int play_without_threads(const char *endpoint)
{
    /* No address space is that large, so no thread gets its stack. */
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, (size_t)1 << 60);
    pthread_setattr_default_np(&huge);
    return play_once((copse_client_def){.endpoint = endpoint}, COPSE_TRANSPORT_BEST, "threads");
}

static void no_room_for_threads_gives_an_error(void)
{
#ifdef __SANITIZE_THREAD__
    suite_skip("ThreadSanitizer chooses the size of stacks");
    return;
#endif
    CHECK_INT(in_child(play_without_threads, daemon_start(NULL)->folder), COPSE_ERR_SYSTEM);
}

static int play_under_a_file_limit(const char *endpoint)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_limit, file_limit});
    return play_once((copse_client_def){.endpoint = endpoint}, transport, "ulimit -f");
}

static void a_limit_on_files_does_not_kill_the_game(void)
{
    const char *folder = daemon_start(NULL)->folder;
    transport = COPSE_TRANSPORT_SHM;
    file_limit = 0;
    CHECK_INT(in_child(play_under_a_file_limit, folder), COPSE_ERR_LIMIT);
    file_limit = 64 << 10;
    CHECK_INT(in_child(play_under_a_file_limit, folder), COPSE_OK);
    transport = COPSE_TRANSPORT_BEST;
    file_limit = 0;
    CHECK_INT(in_child(play_under_a_file_limit, folder), COPSE_OK);
}

static int lifeline[2];

/* The child that it leaves behind holds copies of its sockets until the test closes the lifeline. */
static int fork_and_die(const char *endpoint)
{
    copse_client *client;
    copse_world *world;
    copse_world_def def = {sizeof def, .name = "w", .transport = transport};
    if (copse_connect(&(copse_client_def){sizeof(copse_client_def), .endpoint = endpoint}, &client) ||
        copse_attach(client, &def, &world))
        return 1;
    def.role = COPSE_WRITER;
    if (copse_attach(client, &def, &world))
        return 2;
    close(lifeline[1]);
    if (fork() == 0)
        _exit((int)read(lifeline[0], &(char){0}, 1));
    return raise(SIGKILL);
}

static void close_lifeline(void *unused)
{
    (void)unused;
    close(lifeline[0]);
    close(lifeline[1]);
}

static void a_game_that_forked_and_died_loses_its_world(void)
{
    test_daemon *daemon = daemon_start(NULL);
    REQUIRE(pipe2(lifeline, O_CLOEXEC) == 0);
    suite_defer(close_lifeline, NULL);
    for (transport = COPSE_TRANSPORT_SHM; transport <= COPSE_TRANSPORT_SOCKET; transport++) {
        CHECK_INT(in_child(fork_and_die, daemon->folder), 128 + SIGKILL);
        CHECK_INT(
            shell("for try in $(seq 500); do copse --endpoint %s status --json | grep -q '\"sessions\": *0' && exit; "
                  "sleep 0.01; done; exit 1",
                  daemon->folder)
                .status,
            0);
    }
}

/* Returns the folder of a daemon with the world "w" and its actor 1. This process makes no client for that, because
 * ThreadSanitizer allows no threads in the child of a process that has some. */
static const char *start_with_world(void)
{
    test_daemon *daemon = daemon_start(NULL);
    const char *scenario = "{scenario: w, ticks: 1, agents: {a: {tree: t}},"
                           " trees: [{tree: t, root: {type: selector, children: [{type: wait}]}}]}";
    REQUIRE(daemon_cli(daemon, "run %s", scratch_file("w.yaml", scenario)).status == 0);
    return daemon->folder;
}

/* Its blocks start after a header, so free() cannot take them, nor it those of malloc(). */
enum { HEADER_BYTES = 32 };
static long blocks_out;

static void *games_malloc(size_t size)
{
    char *block = calloc(1, HEADER_BYTES + size);
    blocks_out++;
    return block + HEADER_BYTES;
}

static void games_free(void *block)
{
    blocks_out--;
    free((char *)block - HEADER_BYTES);
}

static bool take_one_item(void *taken, const char *json)
{
    *(bool *)taken = json;
    return false;
}

static int request_with_an_allocator(const char *endpoint)
{
    json_set_alloc_funcs(games_malloc, games_free);
    copse_client *client;
    copse_reply reply;
    bool taken = false;
    /* A watch of an agent that is gone has a last item. */
    bool done = !copse_connect(&(copse_client_def){sizeof(copse_client_def), .endpoint = endpoint}, &client) &&
                !copse_request(client, "status", NULL, NULL, &reply) &&
                !copse_request(client, "status", NULL, NULL, &reply) &&
                !copse_stream(client, "agent.watch", "{\"world\":\"w\",\"actor\":\"9\",\"cursor\":[5,0]}",
                              take_one_item, &taken);
    copse_disconnect(client);
    return !done || !taken ? 1 : blocks_out ? 2 : 0;
}

static void a_game_may_give_jansson_its_allocator(void)
{
    CHECK_INT(in_child(request_with_an_allocator, start_with_world()), 0);
}

static locale_t comma_locale;
static atomic_bool finished;

static void *use_a_decimal_comma(void *unused)
{
    uselocale(comma_locale);
    while (!finished)
        localeconv();
    return unused;
}

static bool passes_a_real_number(copse_client *client)
{
    copse_reply reply;
    return !copse_request(client, "cooldown.set", "{\"world\":\"w\",\"actor\":\"1\",\"tag\":\"T\",\"seconds\":1.25}",
                          NULL, NULL) &&
           !copse_request(client, "cooldown.list", "{\"world\":\"w\"}", NULL, &reply) &&
           strstr(reply.json, "\"seconds\":1.25");
}

static int request_beside_another_locale(const char *endpoint)
{
    setenv("LOCPATH", scratch_folder(), 1);
    comma_locale = newlocale(LC_NUMERIC_MASK, "comma", (locale_t)0);
    copse_client *client;
    if (!comma_locale || copse_connect(&(copse_client_def){sizeof(copse_client_def), .endpoint = endpoint}, &client))
        return 1;
    /* What localeconv() gave the game must stay as it is, and the game's locale must not reach the wire. */
    const struct lconv *shared = localeconv();
    uselocale(comma_locale);
    if (!passes_a_real_number(client) || strcmp(shared->decimal_point, ".") != 0)
        return 2;
    uselocale(LC_GLOBAL_LOCALE);
    pthread_t thread;
    bool passed = pthread_create(&thread, NULL, use_a_decimal_comma, NULL) == 0;
    for (int i = 0; passed && i < 10; i++)
        passed = passes_a_real_number(client);
    finished = true;
    pthread_join(thread, NULL);
    return passed ? 0 : 3;
}

static void threads_may_have_different_locales(void)
{
    const char *source = scratch_file("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\n"
                                                "END LC_NUMERIC\n");
    if (shell("localedef -c -i %s %s/comma; test -e %s/comma/LC_NUMERIC", source, scratch_folder(), scratch_folder())
            .status) {
        suite_skip_without("locales");
        return;
    }
    CHECK_INT(in_child(request_beside_another_locale, start_with_world()), 0);
}

static void ignore_signal(int number)
{
    (void)number;
}

static int play_under_a_profiler(const char *endpoint)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1},
                     &timer) ||
        timer_settime(timer, 0, &(struct itimerspec){{0, 50000}, {0, 50000}}, NULL))
        return 1;
    int outcome = 0;
    for (int i = 0; !outcome && i < 150; i++)
        outcome = play_once((copse_client_def){.endpoint = endpoint}, COPSE_TRANSPORT_SOCKET, "no failure is right");
    return outcome;
}

static void signals_fail_no_call(void)
{
    CHECK_INT(in_child(play_under_a_profiler, daemon_start(NULL)->folder), 0);
}

static void restore_cores(void *cores)
{
    sched_setaffinity(0, sizeof(cpu_set_t), cores);
}

static void a_private_daemon_is_not_pinned_with_the_game(void)
{
    static cpu_set_t all;
    cpu_set_t one, found;
    REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
    if (CPU_COUNT(&all) < 2) {
        suite_skip("there is only one core");
        return;
    }
    suite_defer(restore_cores, &all);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    copse_client *client;
    REQUIRE(!try_connect((copse_client_def){.private_daemon = true}, &client));
    pid_t daemon = (pid_t)json_integer_value(json_object_get(must_request(client, "status", NULL), "pid"));
    CHECK(daemon && sched_getaffinity(daemon, sizeof found, &found) == 0 && CPU_EQUAL(&found, &all));
    CHECK(sched_getaffinity(0, sizeof found, &found) == 0 && CPU_EQUAL(&found, &one));
}

TEST_MAIN(TEST(few_free_descriptors_give_an_error), TEST(no_room_for_threads_gives_an_error),
          TEST(a_limit_on_files_does_not_kill_the_game), TEST(a_game_that_forked_and_died_loses_its_world),
          TEST(a_game_may_give_jansson_its_allocator), TEST(threads_may_have_different_locales),
          TEST(signals_fail_no_call), TEST(a_private_daemon_is_not_pinned_with_the_game))
