/* copse world and copse cooldown, end to end. */
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

#include <signal.h>

#define TREE_WITH(action)                                                                                              \
    "{tree: dragon, root: {type: selector, children: ["                                                                \
    "{type: action, action: Breathe, decorators: [{type: tag_cooldown, tag: Breath, duration: 60, starts: "            \
    "on_enter}]},"                                                                                                     \
    "{type: action, action: " action "}]}}"

/* The world "lair" at tick 1, where smaug (id 1) has just used its breath. */
static test_daemon *start_with_lair(void)
{
    test_daemon *daemon = daemon_start(NULL);
    copse_client *client = daemon_connect(daemon, NULL);
    must_push(client, TREE_WITH("Claw"));
    copse_world *world;
    copse_actor smaug;
    REQUIRE(!copse_attach(client, &(copse_world_def){sizeof(copse_world_def), .name = "lair"}, &world));
    copse_agent_def mind = {sizeof mind, .tree = copse_name_of(world, "dragon")};
    REQUIRE(!copse_add_actor(world, &(copse_actor_def){sizeof(copse_actor_def), .id = 1, .name = "smaug"}, &smaug) &&
            !copse_add_agent(world, smaug, &mind) && !copse_tick(world, 1) && !copse_detach(world));
    return daemon;
}

static copse_world *attach(copse_client *client, const char *name)
{
    copse_world *world;
    copse_world_def def = {
        .size = sizeof def, .name = name, .start = COPSE_RESTART_AGENTS, .events = 1 << COPSE_EVENT_START};
    REQUIRE(copse_attach(client, &def, &world) == COPSE_OK);
    return world;
}

/* What the dragon chooses when it starts its tree again, a second later. */
static const char *next_choice(const test_daemon *daemon, const char *name)
{
    copse_world *world = attach(daemon_connect(daemon, NULL), name);
    REQUIRE(copse_tick(world, 1) == COPSE_OK);
    copse_event_list events = copse_events(world);
    REQUIRE(events.count == 1);
    const char *choice = formatted("%s", copse_name_text(world, events.items[0].name));
    CHECK_INT(copse_detach(world), COPSE_OK);
    return choice;
}

/* A command's output with single spaces, so that tests do not depend on the widths of columns. */
static const char *words_of(const test_daemon *daemon, const char *arguments)
{
    return daemon_cli(daemon, "%s | tr -s ' ' | sed 's/^ //'", arguments).out;
}

static void a_tree_and_a_cooldown_outlast_the_daemon(void)
{
    test_daemon *daemon = start_with_lair();
    CHECK_INT(daemon_stop(daemon, SIGTERM), 0);
    daemon_start_again(daemon);
    CHECK_CONTAINS(daemon_cli(daemon, "tree list").out, "dragon");
    CHECK_TEXT(words_of(daemon, "cooldown list lair"), "ID ACTOR TAG SECONDS\n1 smaug Breath 60.000\n");
    CHECK_TEXT(next_choice(daemon, "lair"), "Claw");
    CHECK_TEXT(daemon_cli(daemon, "cooldown clear lair smaug breath").out, "cleared 1 cooldown\n");
    CHECK_TEXT(next_choice(daemon, "lair"), "Breathe");
}

static void a_cooldown_is_durable_once_it_is_set(void)
{
    test_daemon *daemon = start_with_lair();
    CHECK_INT(daemon_cli(daemon, "cooldown set lair smaug Breath 1.5").status, 0);
    CHECK_INT(daemon_cli(daemon, "cooldown set lair 77 Roar 9").status, 0);
    daemon_stop(daemon, SIGKILL);
    daemon_start_again(daemon);
    CHECK_TEXT(words_of(daemon, "cooldown list lair 77"), "ID ACTOR TAG SECONDS\n77 - Roar 9.000\n");
    CHECK_CONTAINS(daemon_cli(daemon, "cooldown list lair smaug --json").out, "\"seconds\": 1.5");
    CHECK_TEXT(next_choice(daemon, "lair"), "Claw");
    CHECK_TEXT(next_choice(daemon, "lair"), "Breathe");
    CHECK_TEXT(daemon_cli(daemon, "cooldown clear lair 77").out, "cleared 1 cooldown\n");
    CHECK_TEXT(daemon_cli(daemon, "cooldown clear lair 77").out, "cleared 0 cooldowns\n");
}

static void list_and_show_describe_a_world(void)
{
    test_daemon *daemon = start_with_lair();
    attach(daemon_connect(daemon, "the-game"), "lair");
    CHECK_TEXT(words_of(daemon, "world list"), "WORLD STATE TICK ACTORS AGENTS REVISION PERSIST DRIVER\n"
                                               "lair loaded 1 1 1 1 all the-game\n");
    const char *shown = words_of(daemon, "world show lair");
    CHECK_CONTAINS(shown, "clock tick 1, 1.000 s\nrevision 1\nspace z up, in cm\n");
    CHECK_CONTAINS(shown, "cooldowns 1\ntrees dragon\n");
    CHECK_CONTAINS(shown, "the-game driver shm");
    CHECK_CONTAINS(daemon_cli(daemon, "world show lair --json").out, "\"agents\": 1");
}

static void a_pinned_world_keeps_its_trees(void)
{
    test_daemon *daemon = start_with_lair();
    CHECK_TEXT(daemon_cli(daemon, "world pin lair").out, "pinned to revision 1\n");
    must_push(daemon_connect(daemon, NULL), TREE_WITH("Bite"));
    CHECK_TEXT(next_choice(daemon, "lair"), "Claw");
    CHECK_TEXT(daemon_cli(daemon, "world pin lair latest").out, "follows the latest revision\n");
    CHECK_TEXT(next_choice(daemon, "lair"), "Bite");
    CHECK_TEXT(daemon_cli(daemon, "world pin lair 1").out, "pinned to revision 1\n");
    CHECK_TEXT(next_choice(daemon, "lair"), "Claw");
    CHECK_INT(daemon_cli(daemon, "world pin lair 99").status, 1);
    CHECK_INT(daemon_cli(daemon, "world pin lair soon").status, 2);
}

static void an_exported_world_comes_back_under_any_name(void)
{
    test_daemon *daemon = start_with_lair();
    const char *path = formatted("%s/lair.world", scratch_folder());
    CHECK_INT(daemon_cli(daemon, "world export lair %s", path).status, 0);
    CHECK_TEXT(daemon_cli(daemon, "world import cave %s", path).out,
               "imported cave at tick 1 (actors: 1, agents: 1)\n");
    CHECK_TEXT(next_choice(daemon, "cave"), "Claw");
    CHECK_INT(daemon_cli(daemon, "world import cave %s", path).status, 1);
    CHECK_INT(daemon_cli(daemon, "world import cave %s --replace", path).status, 0);
    CHECK_CONTAINS(words_of(daemon, "world show cave"), "clock tick 1,");
}

static void a_bad_import_or_export_loses_nothing(void)
{
    test_daemon *daemon = start_with_lair();
    const char *path = scratch_file("notes.txt", "not a world");
    CHECK_INT(daemon_cli(daemon, "world import lair %s --replace", path).status, 2);
    CHECK_INT(daemon_cli(daemon, "world import lair %s.missing", path).status, 2);
    CHECK_INT(daemon_cli(daemon, "world export nowhere %s", path).status, 1);
    CHECK_TEXT(file_contents(path).bytes, "not a world");
    CHECK_TEXT(next_choice(daemon, "lair"), "Claw");
}

static void only_a_world_without_sessions_is_removed(void)
{
    test_daemon *daemon = start_with_lair();
    copse_world *world = attach(daemon_connect(daemon, NULL), "lair");
    CHECK_INT(daemon_cli(daemon, "world remove lair").status, 1);
    CHECK_INT(copse_detach(world), COPSE_OK);
    CHECK_INT(daemon_cli(daemon, "world remove lair").status, 0);
    shell_result listed = daemon_cli(daemon, "cooldown list lair");
    CHECK_CONTAINS(listed.err, "lair");
    CHECK_INT(listed.status, 1);
}

static void bad_operands_are_refused(void)
{
    test_daemon *daemon = start_with_lair();
    CHECK_INT(daemon_cli(daemon, "cooldown set lair smaug Breath -1").status, 2);
    CHECK_INT(daemon_cli(daemon, "cooldown set lair smaug Breath nan").status, 2);
    const char *const not_text[] = {"list \xFF", "set lair \xFF Breath 1", "set lair smaug \xFF 1",
                                    "clear lair smaug \xFF"};
    for (size_t i = 0; i < sizeof not_text / sizeof *not_text; i++) {
        shell_result refused = daemon_cli(daemon, "cooldown %s", not_text[i]);
        CHECK_CONTAINS(refused.err, "is not UTF-8");
        CHECK_INT(refused.status, 2);
    }
    shell_result unknown = daemon_cli(daemon, "cooldown set lair smog Breath 1");
    CHECK_CONTAINS(unknown.err, "smog");
    CHECK_INT(unknown.status, 1);
    daemon_stop(daemon, SIGTERM);
    CHECK_INT(daemon_cli(daemon, "world list").status, 3);
}

TEST_MAIN(TEST(a_tree_and_a_cooldown_outlast_the_daemon), TEST(a_cooldown_is_durable_once_it_is_set),
          TEST(list_and_show_describe_a_world), TEST(a_pinned_world_keeps_its_trees),
          TEST(an_exported_world_comes_back_under_any_name), TEST(a_bad_import_or_export_loses_nothing),
          TEST(only_a_world_without_sessions_is_removed), TEST(bad_operands_are_refused))
