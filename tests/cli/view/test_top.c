/* `copse top`: printed once, and live in tmux. */
#include "cli/client/connect.h"
#include "cli/top/sample.h"
#include "cli/top/tables.h"
#include "tests/cli/view/fixture.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

static void without_a_terminal_it_prints_once(void)
{
    view_fixture fixture = fixture_open("keep");
    shell_result printed = daemon_cli(fixture.daemon, "top --interval 0.1 | tr -s ' '");
    CHECK_CONTAINS(printed.out, "HEALTH WORKER LOAD");
    CHECK_CONTAINS(printed.out, "WORLD AGENTS TICKS/S P50 P99 MAX LOAD SAVED");
    CHECK_CONTAINS(printed.out, "\nkeep 3 0 ");
    CHECK_CONTAINS(printed.out, "\nFlee 2 [||||||| ] 67% sentry keep\n" HOSTILE_TASK " 1 ");
    CHECK_CONTAINS(printed.out, "\nthe-game driver shm ");
    CHECK(!strchr(printed.out, '\x1b'));

    CHECK_INT(daemon_cli(fixture.daemon, "top kept --interval 0.1").status, 1);
    CHECK_INT(daemon_cli(fixture.daemon, "top --interval 0").status, 2);
    daemon_stop(fixture.daemon, SIGKILL);
    CHECK_INT(daemon_cli(fixture.daemon, "top").status, 3);
}

static void json_has_the_chosen_world_with_its_nodes(void)
{
    view_fixture fixture = fixture_open("keep");
    fixture_attach(&fixture, "another");
    json_t *sample = must_parse(daemon_cli(fixture.daemon, "top keep --json --interval 0.1").out);
    json_t *worlds = json_object_get(sample, "worlds");
    json_t *busiest = json_array_get(json_object_get(json_array_get(worlds, 0), "busiest_nodes"), 0);
    CHECK(json_is_real(json_object_get(sample, "worker_load")));
    CHECK_INT(json_array_size(worlds), 1);
    CHECK_TEXT(member_text(busiest, "task"), "Flee");
    CHECK_INT(member_integer(busiest, "agents"), 2);
}

static void rates_are_of_what_happened_between_two_samples(void)
{
    view_fixture fixture = fixture_open("keep");
    json_t *first = top_sample(fixture.client, NULL, NULL);
    for (int i = 0; i < 5; i++)
        fixture_tick(&fixture);
    json_t *second = top_sample(fixture.client, first, NULL);
    double seconds = member_number(second, "uptime") - member_number(first, "uptime");
    CHECK(json_is_null(json_object_get(first, "worker_load")));
    CHECK_INT(lround(member_number(json_array_get(json_object_get(second, "worlds"), 0), "ticks_per_second") * seconds),
              5);

    daemon_stop(fixture.daemon, SIGKILL);
    daemon_start_again(fixture.daemon);
    json_t *third = top_sample(daemon_connect(fixture.daemon, NULL), first, NULL);
    CHECK(json_is_null(json_object_get(third, "cpu_load")));
    json_decref(first);
    json_decref(second);
    json_decref(third);
}

static const char *tmux(const char *words)
{
    return shell("LC_ALL=C.UTF-8 SHELL=/bin/sh tmux -u -f /dev/null -S %s/tmux %s", scratch_folder(), words).out;
}

static void end_tmux(void *line)
{
    CHECK_INT(system(line), 0);
}

static void start_in_tmux(const char *line)
{
    const char *script = scratch_file("pane.sh", formatted("%s\necho \"ended with $?\"\nread -r line\n", line));
    suite_defer(end_tmux, (void *)formatted("tmux -S %s/tmux kill-server", scratch_folder()));
    tmux(formatted("new-session -d -x 100 -y 30 sh %s", script));
}

/* Returns the screen, with runs of spaces as one. */
static const char *await_screen(const char *part)
{
    const char *screen;
    for (int rounds = 0; !strstr(screen = tmux("capture-pane -p | tr -s ' '"), part) && keep_waiting(&rounds);)
        continue;
    CHECK_CONTAINS(screen, part);
    REQUIRE(strstr(screen, part));
    return screen;
}

static void the_screen_survives_resizing_and_a_restart(void)
{
    if (!have_program("tmux"))
        return;
    view_fixture fixture = fixture_open("keep");
    fixture_attach(&fixture, "森の奥にある、とても長い名前のついた世界");
    start_in_tmux(formatted("copse --endpoint %s top --interval 0.1", fixture.daemon->folder));
    await_screen("Flee 2 [||||||| ] 67% sentry keep");
    await_screen("森の奥にある、とても長い~ 0 ");
    tmux("send-keys Down");
    await_screen("ATTACHED WORLD\nthe-game driver shm");
    for (int rounds = 0; strstr(await_screen("q quit"), "Flee");)
        REQUIRE(keep_waiting(&rounds));

    tmux("resize-window -x 1 -y 1 \\; send-keys Up");
    tmux("resize-window -x 4 -y 2");
    await_screen("cop~\n");
    tmux("resize-window -x 27 -y 3");
    await_screen("\nWORLD AGENTS\nkeep 3\n");
    tmux("resize-window -x 160 -y 40");
    await_screen("REVISION\n");

    daemon_stop(fixture.daemon, SIGTERM);
    await_screen("out of touch");
    daemon_start_again(fixture.daemon);
    await_screen("No world is loaded.");
    fixture_attach(&fixture, "keep");
    await_screen("Flee 2 ");
    tmux("send-keys q");
    CHECK(!strstr(await_screen("ended with 0"), "WORLD"));
}

static void a_terminal_gets_the_plain_form_if_it_asks_or_can_do_no_better(void)
{
    if (!have_program("tmux"))
        return;
    const char *top = formatted("copse --endpoint %s top --interval 0.1", daemon_start(NULL)->folder);
    /* ncurses leaks its screen when it does not know the terminal. */
    start_in_tmux(
        formatted("%s --once && TERM=dumb %s && ASAN_OPTIONS=detect_leaks=0 TERM=unheard-of %s", top, top, top));
    await_screen("ended with 0");
    CHECK_TEXT(tmux("capture-pane -p | grep -c 'No world is loaded'"), "3\n");
}

TEST_MAIN(TEST(without_a_terminal_it_prints_once), TEST(json_has_the_chosen_world_with_its_nodes),
          TEST(rates_are_of_what_happened_between_two_samples), TEST(the_screen_survives_resizing_and_a_restart),
          TEST(a_terminal_gets_the_plain_form_if_it_asks_or_can_do_no_better))
