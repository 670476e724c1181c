/* What release 0.1.0 has stored opens whole: its state folder after a kill, its backup and its exported world. */
#include "tests/support/game.h"

#include <signal.h>

static const char *unpacked(const char *file)
{
    return formatted("%s/old/%s", scratch_folder(), file);
}

static void unpack(void)
{
    REQUIRE(
        shell("mkdir %s && tar -xzf tests/compat/stored/0.1.0.tar.gz --no-same-owner -C %s", unpacked(""), unpacked(""))
            .status == 0);
}

/* A later release may add members, and word its explanations differently. */
static void check_covers(json_t *now, json_t *then, const char *path)
{
    const char *member;
    size_t index;
    json_t *value;
    if (json_is_object(then)) {
        json_object_foreach (then, member, value)
            if (strcmp(member, "text") != 0)
                check_covers(json_object_get(now, member), value, formatted("%s.%s", path, member));
    } else if (json_is_array(then) && json_array_size(now) == json_array_size(then)) {
        json_array_foreach (then, index, value)
            check_covers(json_array_get(now, index), value, formatted("%s[%zu]", path, index));
    } else {
        CHECK_TEXT(json_equal(now, then) ? "the same" : path, "the same");
    }
}

static void check_answer(const test_daemon *daemon, const char *command, const char *file)
{
    check_covers(must_parse(daemon_cli(daemon, "%s --json", command).out),
                 must_parse(file_contents(unpacked(file)).bytes), file);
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

/* `files` is a shell pattern. */
static test_daemon *start_on(const char *files, const char *target)
{
    unpack();
    test_daemon *daemon = daemon_start(NULL);
    REQUIRE(daemon_stop(daemon, SIGTERM) == 0);
    REQUIRE(shell("rm %s/* && cp %s %s/%s", daemon->folder, unpacked(files), daemon->folder, target).status == 0);
    daemon_start_again(daemon);
    return daemon;
}

static void a_state_folder_opens_after_a_kill(void)
{
    check_world(start_on("state/*", ""));
}

static void a_backup_opens(void)
{
    check_world(start_on("backup.db", "copse.db"));
}

static void an_exported_world_is_imported(void)
{
    unpack();
    test_daemon *daemon = daemon_start(NULL);
    CHECK_INT(daemon_cli(daemon, "world import keep %s", unpacked("keep.world")).status, 0);
    check_world(daemon);
}

TEST_MAIN(TEST(a_state_folder_opens_after_a_kill), TEST(a_backup_opens), TEST(an_exported_world_is_imported))
