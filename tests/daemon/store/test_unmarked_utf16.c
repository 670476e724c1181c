/* Release 0.1.0 stored trees in UTF-16 without a byte order mark. The fixture is its database with one of each byte
 * order, called LE and BE. */
#include "tests/support/game.h"

#include <signal.h>

static void check_both_trees_run(const test_daemon *daemon)
{
    copse_world *world = attach(daemon_connect(daemon, NULL), (copse_world_def){.name = "new"});
    spawn(world, 1, "LE", "little");
    spawn(world, 2, "BE", "big");
    const char *trace = tick(world);
    CHECK_CONTAINS(trace, "1 start 追击");
    CHECK_CONTAINS(trace, "2 start 追击");
    MUST(world, copse_sync(world, true));
}

static void such_trees_still_load_from_a_database_and_from_an_export(void)
{
    test_daemon *old = daemon_start(NULL), *fresh = daemon_start(NULL);
    REQUIRE(daemon_stop(old, SIGTERM) == 0);
    const char *path = formatted("%s/copse.db", old->folder), *exported = formatted("%s/w.world", scratch_folder());
    REQUIRE(shell("rm %s && sqlite3 %s <tests/daemon/store/fixtures/unmarked_utf16.sql", path, path).status == 0);
    daemon_start_again(old);
    check_both_trees_run(old);
    CHECK_INT(daemon_cli(old, "world export new %s", exported).status, 0);
    CHECK_TEXT(daemon_cli(fresh, "world import copy %s", exported).err, "");
    CHECK_CONTAINS(daemon_cli(fresh, "agent show copy big").out, "in 追击");
}

TEST_MAIN(TEST(such_trees_still_load_from_a_database_and_from_an_export))
