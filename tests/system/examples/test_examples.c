/* Runs each example as its reader would. */
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static void the_first_loop_reacts_to_its_alarm(void)
{
    shell_result ran = shell("$COPSE_BUILD/examples/first");
    CHECK_TEXT(ran.out, "tick 1: Patrol\ntick 3: Patrol\ntick 4: Fight\ntick 6: Fight\n");
    CHECK_INT(ran.status, 0);
}

static void a_second_process_tells_the_sentry_what_it_hears(void)
{
    shell_result ran = shell("examples/perception/run $COPSE_BUILD");
    CHECK_TEXT(ran.out, "driver: the sentry starts to Doze\n"
                        "senses: the wolf is within earshot\n"
                        "driver: the sentry starts to Shout\n"
                        "senses: the wolf is out of earshot\n"
                        "driver: the sentry starts to Doze\n");
    CHECK_TEXT(ran.err, "");
    CHECK_INT(ran.status, 0);
}

static void in_cpp_the_sheep_that_smell_the_wolf_flee(void)
{
    shell_result ran = shell("$COPSE_BUILD/examples/herd");
    CHECK_TEXT(ran.out, " 1 Dolly: start Graze\n 1 Molly: start Graze\n 1 Polly: start Graze\n"
                        " 4 Dolly: abort Graze\n 4 Dolly: start Flee\n 9 Dolly: start Graze\n"
                        "10 Molly: abort Graze\n10 Molly: start Flee\n15 Molly: start Graze\n");
    CHECK_INT(ran.status, 0);
}

/* The sum of a column of the demo's table, over the rows from one time to another. */
static long column_sum(const char *path, int column, int first_second, int last_second)
{
    shell_result sum = shell("awk '$2 == \"s\" && $1 >= %d && $1 <= %d { sum += $%d } END { print sum + 0 }' %s",
                             first_second, last_second, column, path);
    return strtol(sum.out, NULL, 10);
}

static double number_after(const char *text, const char *words)
{
    const char *found = strstr(text, words);
    return found ? strtod(found + strlen(words), NULL) : -1;
}

static void check_demo(const char *level)
{
    enum { ROAM = 3, CIRCLE = 6, CHASE = 7, BITES = 9 };
    shell_result ran = shell("WOLVES=300 examples/hunt/run $COPSE_BUILD %s", level);
    CHECK_TEXT(ran.err, "");
    CHECK_INT(ran.status, 0);
    const char *path = scratch_file("demo.txt", ran.out);
    CHECK(column_sum(path, ROAM, 0, 12) + column_sum(path, CIRCLE, 0, 12) > 0);
    CHECK(column_sum(path, CHASE, 0, 12) > 0);
    CHECK(column_sum(path, BITES, 20, 20) > 0);
    /* The players run on for as long as the new daemon takes, so what follows differs from run to run. There may be no
     * further bite, but the wolves go on changing what they do. */
    CHECK(column_sum(path, CHASE, 24, 28) > 0);
    bool has_changed = false;
    for (int column = ROAM; column <= BITES; column++)
        for (int second = 24; second <= 28; second += 4)
            has_changed |= column_sum(path, column, second, second) != column_sum(path, column, 20, 20);
    CHECK(has_changed);
    CHECK(number_after(ran.out, "may howl again at ") >= 21);
    CHECK(number_after(ran.out, "may howl again at ") == number_after(ran.out, "may still howl again at "));
}

static void the_demo_shows_a_hunt_that_survives_a_crash(void)
{
    check_demo("");
}

static void so_it_does_on_a_level_with_z_up_in_centimetres(void)
{
    check_demo(scratch_file("hall.obj", "v 0 0 0\nv 5000 0 0\nv 5000 9000 0\nv 0 9000 0\nf 1 2 3 4\n"));
}

static void a_watched_demo_serves_the_command_line_until_it_is_interrupted(void)
{
    const char *settings =
        scratch_file("gate.yaml", "{up: y, unit: m, areas: {gate: {volumes: [{min: [39, -1, 0], max: [41, 3, 80]}]}}}");
    shell_result ran = shell(
        "cd %s && $OLDPWD/examples/hunt/town 80 >town.obj &&"
        " copse nav bake town.obj --settings %s -o town.nav >/dev/null || exit 9\n"
        "$COPSE_BUILD/examples/hunt 7 $OLDPWD/examples/hunt/wolf.yaml town.nav y m 0 0 0 80 1 80 state >out & game=$!\n"
        "for try in $(seq 300); do\n"
        "    copse --endpoint state world show demo 2>&1 | grep '^agents  *7' && break\n"
        "    sleep 0.1\n"
        "done\n"
        "kill $game && wait $game",
        scratch_folder(), settings);
    CHECK_CONTAINS(ran.out, "agents");
    CHECK_INT(ran.status, 0);
}

TEST_MAIN(TEST(a_watched_demo_serves_the_command_line_until_it_is_interrupted),
          TEST(the_first_loop_reacts_to_its_alarm), TEST(a_second_process_tells_the_sentry_what_it_hears),
          TEST(in_cpp_the_sheep_that_smell_the_wolf_flee), TEST(the_demo_shows_a_hunt_that_survives_a_crash),
          TEST(so_it_does_on_a_level_with_z_up_in_centimetres))
