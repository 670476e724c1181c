/* What release 0.1.0 has stored opens whole: its state folder after a kill, its backup and its exported world. */
#include "tests/compat/stored/archive.h"

static void check_answer(const test_daemon *daemon, const char *command, const char *file)
{
    check_same_answer(daemon_cli(daemon, "%s --json", command).out, file);
}

static void check_world(const test_daemon *daemon)
{
    check_answer(daemon, "cooldown list keep", "cooldowns.json");
    check_answer(daemon, "agent show keep fighter", "fighter.json");
    check_answer(daemon, "agent show keep walker", "walker.json");
    check_answer(daemon, "agent show keep sleeper", "sleeper.json");

    /* The operator's write to the sleeper was still waiting for a tick. */
    copse_world *world = attach(daemon_connect(daemon, "game"), (copse_world_def){.name = "keep"});
    CHECK_CONTAINS(events(world), "start Chase resumed");
    CHECK_CONTAINS(tick(world), "start Flee");
    CHECK_TEXT(key(world, copse_find_actor(world, 4), "Motto").text, "¡no pasarán!");
    CHECK_INT(daemon_cli(daemon, "status").status, 0);
}

static void a_state_folder_opens_after_a_kill(void)
{
    unpack("0.1.0");
    check_world(start_on("state/*", ""));
}

static void a_backup_opens(void)
{
    unpack("0.1.0");
    check_world(start_on("backup.db", "copse.db"));
}

static void an_exported_world_is_imported(void)
{
    unpack("0.1.0");
    test_daemon *daemon = daemon_start(NULL);
    CHECK_INT(daemon_cli(daemon, "world import keep %s", unpacked("keep.world")).status, 0);
    check_world(daemon);
}

TEST_MAIN(TEST(a_state_folder_opens_after_a_kill), TEST(a_backup_opens), TEST(an_exported_world_is_imported))
