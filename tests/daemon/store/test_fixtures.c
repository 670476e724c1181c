/* Every build opens the database of every version, and its world goes on where it was. */
#include "daemon/store/sqlite/sql.h"
#include "schema/sql/migrations.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

#include <signal.h>
#include <unistd.h>

static test_daemon *start_on_fixture(int version)
{
    const char *dump = file_contents(formatted("tests/daemon/store/fixtures/version%d.sql", version)).bytes;
    test_daemon *daemon = daemon_start(NULL);
    const char *path = formatted("%s/copse.db", daemon->folder);
    REQUIRE(daemon_stop(daemon, SIGTERM) == 0 && unlink(path) == 0);
    sql db;
    sql_open(&db, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    sql_script(&db, dump);
    REQUIRE(sql_close(&db, NULL));
    daemon_start_again(daemon);
    return daemon;
}

static bool starts_patrol(copse_world *world, uint64_t *run)
{
    copse_event_list events = copse_events(world);
    for (size_t i = 0; i < events.count; i++) {
        *run = events.items[i].run;
        if (events.items[i].kind == COPSE_EVENT_START)
            return events.items[i].name == copse_name_of(world, "Patrol");
    }
    return false;
}

static void check_fixture(int version)
{
    copse_client *client = daemon_connect(start_on_fixture(version), NULL);
    copse_world *world;
    copse_attach(client, &(copse_world_def){sizeof(copse_world_def), .name = "keep"}, &world);
    CHECK_TEXT(copse_error_text(client), "");
    REQUIRE(copse_error_status(client) == COPSE_OK);
    copse_actor sentry = copse_find_actor(world, 1);
    copse_value value;
    double seconds;
    CHECK(!copse_get_key(world, sentry, copse_name_of(world, "Health"), &value) && value.integer == 73);
    REQUIRE(!copse_get_key(world, sentry, copse_name_of(world, "Motto"), &value));
    CHECK_TEXT(value.text, "none shall pass");
    CHECK(!copse_get_cooldown(world, sentry, copse_name_of(world, "Ability.Attack"), &seconds) && seconds == 58);

    /* The patrol is still under way, and after it the cooldown still blocks the attack. */
    uint64_t run = 0;
    CHECK(starts_patrol(world, &run));
    CHECK(!copse_finish(world, sentry, run, COPSE_SUCCESS) && !copse_tick(world, 0.5) && !copse_tick(world, 0.5));
    CHECK(starts_patrol(world, &run));
}

static void the_world_of_each_version_goes_on(void)
{
    for (int version = 1; migrations[version - 1]; version++)
        check_fixture(version);
}

TEST_MAIN(TEST(the_world_of_each_version_goes_on))
