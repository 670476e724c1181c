/* The web server of `copse view`. */
#include "tests/cli/view/fixture.h"

#include <math.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* The headers and the body. */
static const char *fetch(const struct viewer *viewer, const char *options, const char *path)
{
    return shell("curl -si --noproxy '*' --max-time 30 --path-as-is %s 'http://127.0.0.1:%u%s'", options, viewer->port,
                 path)
        .out;
}

static span fetch_body(const struct viewer *viewer, const char *path)
{
    const char *file = formatted("%s/body", scratch_folder());
    fetch(viewer, formatted("--no-include --fail -o %s", file), path);
    return file_contents(file);
}

static void every_asset_is_served_under_a_strict_policy(void)
{
    if (!have_program("curl"))
        return;
    struct viewer *viewer = viewer_start(daemon_start(NULL));
    const char *front = fetch(viewer, "", "/");
    CHECK_CONTAINS(front, "200 OK");
    CHECK_CONTAINS(front, "Content-Security-Policy: default-src 'none'; script-src 'self';");
    CHECK_CONTAINS(front, "X-Content-Type-Options: nosniff");
    CHECK_CONTAINS(fetch(viewer, "--head", "/"), "200 OK");
    CHECK_TEXT(shell("cd cli/view/assets && for name in *; do curl -s --noproxy '*' http://127.0.0.1:%u/$name | "
                     "cmp -s - $name || echo $name; done",
                     viewer->port)
                   .out,
               "");
    CHECK_CONTAINS(fetch(viewer, "", "/../server.c"), "404 Not Found");
}

static void it_answers_only_this_machine_and_only_reads(void)
{
    if (!have_program("curl"))
        return;
    struct viewer *viewer = viewer_start(daemon_start(NULL));
    CHECK_CONTAINS(shell("cat /proc/net/tcp").out, formatted(" 0100007F:%04X 00000000:0000 0A", viewer->port));
    for (const char *const *host = (const char *const[]){" game.example", " localhost.example:80", " 127.0.0.1.example",
                                                         " localhost:1@game.example", "", NULL};
         *host; host++) {
        CHECK_CONTAINS(fetch(viewer, formatted("-H 'Host:%s'", *host), "/"), "403 Forbidden");
        CHECK_CONTAINS(fetch(viewer, formatted("-H 'Host:%s'", *host), "/api/worlds"), "403 Forbidden");
    }
    CHECK_CONTAINS(fetch(viewer, "-H 'Host: LocalHost:9000'", "/api/worlds"), "{\"worlds\":[]}");
    CHECK_CONTAINS(fetch(viewer, "-H 'Host: [::1]'", "/api/worlds"), "200 OK");
    CHECK_CONTAINS(fetch(viewer, "-H 'Sec-Fetch-Site: cross-site'", "/api/worlds"), "403 Forbidden");
    CHECK_CONTAINS(fetch(viewer, "--data x=1", "/api/worlds"), "405 Method Not Allowed");
    CHECK_CONTAINS(fetch(viewer, "-X DELETE", "/"), "405 Method Not Allowed");
    CHECK_CONTAINS(fetch(viewer, "", "/api/world.remove?world=keep"), "404 Not Found");
}

static void bad_queries_are_told_why(void)
{
    if (!have_program("curl"))
        return;
    struct viewer *viewer = viewer_start(fixture_open("keep").daemon);
    CHECK_CONTAINS(fetch(viewer, "", "/api/agent?world=keep&actor=2"), "\"task\":\"Flee\"");
    CHECK_CONTAINS(fetch(viewer, "", "/api/agent?world=keep"), "needs the parameter actor");
    CHECK_CONTAINS(fetch(viewer, "", "/api/agent?world=keep&actor=%FF"), "400 Bad Request");
    CHECK_CONTAINS(fetch(viewer, "", "/api/agent?world=keep%00x&actor=2"), "400 Bad Request");
    CHECK_CONTAINS(fetch(viewer, "", "/api/mesh?world=keep&nav=none"), "404 Not Found");
    const char *missing = fetch(viewer, "", "/api/frame?world=%3Cb%3E");
    CHECK_CONTAINS(missing, "404 Not Found");
    CHECK_CONTAINS(missing, "Content-Type: text/plain");
}

static void the_mesh_comes_in_the_axes_and_unit_of_its_world(void)
{
    if (!have_program("curl"))
        return;
    view_fixture fixture = fixture_open("keep");
    copse_world_def def = {.size = sizeof def,
                           .name = "metric",
                           .up = COPSE_UP_Y,
                           .unit = COPSE_UNIT_M,
                           .navs = {(const char *[]){"floor"}, 1}};
    REQUIRE(!copse_attach(fixture.client, &def, &fixture.world));
    reader in = reader_of(fetch_body(viewer_start(fixture.daemon), "/api/mesh?world=metric&nav=floor"));
    CHECK_CONTAINS(reader_take(&in, reader_u32(&in)).bytes, "\"door\"]}");
    int door_corners = 0;
    while (in.rest.size && !in.failed) {
        float about[3], corner[3];
        reader_copy(&in, about, sizeof about);
        for (int i = 0; i < (int)about[0]; i++) {
            reader_copy(&in, corner, sizeof corner);
            CHECK(fabsf(corner[1]) < 0.5f && fabsf(corner[2]) <= 10);
            CHECK(about[1] == 0 || (corner[0] > -8.5f && corner[0] < -3.5f));
            door_corners += about[1] != 0;
        }
    }
    CHECK(!in.failed && door_corners >= 4);
}

static void metrics_are_served_while_the_daemon_is_there(void)
{
    if (!have_program("curl"))
        return;
    view_fixture fixture = fixture_open("keep");
    struct viewer *viewer = viewer_start(fixture.daemon);
    const char *metrics = fetch(viewer, "", "/metrics");
    CHECK_CONTAINS(metrics, "Content-Type: text/plain; version=0.0.4");
    CHECK_CONTAINS(metrics, "agents{world=\"keep\"} 3\n");
    daemon_stop(fixture.daemon, SIGKILL);
    CHECK_CONTAINS(fetch(viewer, "", "/metrics"), "503 Service Unavailable");
    daemon_start_again(fixture.daemon);
    CHECK_CONTAINS(fetch(viewer, "", "/metrics"), "# TYPE");
}

static void it_does_not_start_without_a_port_or_a_daemon(void)
{
    test_daemon *daemon = daemon_start(NULL);
    struct viewer *viewer = viewer_start(daemon);
    shell_result second = daemon_cli(daemon, "view --port %u", viewer->port);
    CHECK_INT(second.status, 1);
    CHECK_CONTAINS(second.err, "Address already in use; choose another with --port");
    CHECK_INT(daemon_cli(daemon, "view --port 65536").status, 2);
    daemon_stop(daemon, SIGTERM);
    CHECK_INT(daemon_cli(daemon, "view --port 0").status, 3);
}

static const char *fetch_as(const struct passwd *user, const struct viewer *viewer, const char *path)
{
    return shell("setpriv --reuid %u --regid %u --clear-groups curl -qsi --noproxy '*' --max-time 30 "
                 "'http://127.0.0.1:%u%s'",
                 user->pw_uid, user->pw_gid, viewer->port, path)
        .out;
}

static void it_admits_only_those_whom_the_daemon_admits(void)
{
    const struct passwd *nobody = geteuid() == 0 ? getpwnam("nobody") : NULL;
    if (!nobody)
        suite_skip("it takes root to connect as the user nobody");
    if (!nobody || !have_program("curl") || !have_program("setpriv"))
        return;
    const char *agent = "/api/agent?world=keep&actor=2";
    test_daemon *daemon = fixture_open("keep").daemon;
    struct viewer *viewer = viewer_start(daemon);
    CHECK_CONTAINS(fetch_as(nobody, viewer, agent), formatted("user %u is not admitted", nobody->pw_uid));
    CHECK_CONTAINS(fetch_as(nobody, viewer, "/"), "403 Forbidden");
    CHECK_CONTAINS(fetch_as(nobody, viewer, "/metrics"), "--public-metrics lets a scraper in");

    viewer = viewer_start_with(daemon, "--public-metrics");
    CHECK_CONTAINS(fetch_as(nobody, viewer, "/metrics"), "agents{world=\"keep\"} 3\n");
    CHECK_CONTAINS(fetch_as(nobody, viewer, agent), "403 Forbidden");

    setenv("SUDO_UID", formatted("%u", nobody->pw_uid), 1);
    viewer = viewer_start(daemon);
    unsetenv("SUDO_UID");
    CHECK_CONTAINS(fetch_as(nobody, viewer, agent), "200 OK");

    viewer = viewer_start(daemon_start(formatted("group: %u", nobody->pw_gid)));
    CHECK_CONTAINS(fetch_as(nobody, viewer, "/api/worlds"), "200 OK");
}

static void idle_connections_keep_nobody_out(void)
{
    if (!have_program("curl"))
        return;
    struct viewer *viewer = viewer_start(daemon_start(NULL));
    int idle[600];
    for (int opened = 0; opened < 600;) {
        for (int i = 0; i < 100; i++)
            idle[opened++] = loopback_connect(formatted(":%u", viewer->port));
        /* Less than the time after which an idle connection is closed anyway. */
        REQUIRE(strstr(fetch(viewer, "--max-time 15", "/metrics"), "200 OK"));
    }
    for (int i = 0; i < 600; i++)
        close(idle[i]);
}

static void the_view_works_on_a_recording(void)
{
    if (!have_program("curl"))
        return;
    view_fixture fixture = fixture_open("keep");
    fixture_tick(&fixture);
    REQUIRE(daemon_cli(fixture.daemon, "world record keep -o %s/keep.rec", scratch_folder()).status == 0);
    daemon_stop(fixture.daemon, SIGTERM);
    shell_result ran =
        shell("cd %s && mkfifo address && { copse replay keep.rec view --port 0 >address & read -r url <address; "
              "curl -s --noproxy '*' \"${url}api/agent?world=keep&actor=2&at=1\" "
              "\"${url}api/mesh?world=keep&nav=floor&revision=2\" | tr -d '\\0'; kill $!; wait $!; }",
              scratch_folder());
    CHECK_INT(ran.status, 0);
    CHECK_CONTAINS(ran.out, "{\"tick\":1,");
    CHECK_CONTAINS(ran.out, "\"door\"");
}

TEST_MAIN(TEST(the_view_works_on_a_recording), TEST(it_admits_only_those_whom_the_daemon_admits),
          TEST(idle_connections_keep_nobody_out), TEST(every_asset_is_served_under_a_strict_policy),
          TEST(it_answers_only_this_machine_and_only_reads), TEST(bad_queries_are_told_why),
          TEST(the_mesh_comes_in_the_axes_and_unit_of_its_world), TEST(metrics_are_served_while_the_daemon_is_there),
          TEST(it_does_not_start_without_a_port_or_a_daemon))
