/* Which revisions a daemon keeps. */
#include "tests/support/game.h"

#include <signal.h>

static void push_versions(const game *playing, int count)
{
    static int version;
    while (count--)
        must_push(
            playing->client,
            formatted("{tree: worker, root: {type: selector, children: [{type: action, action: Job%d}]}}", ++version));
}

static const char *query(const game *playing, const char *statement)
{
    return shell("sqlite3 -readonly %s/copse.db '%s' | xargs", playing->daemon->folder, statement).out;
}

static const char *stored_revisions(const game *playing)
{
    return query(playing, "SELECT number FROM revisions");
}

static void old_revisions_go_with_the_sources_that_only_they_had(void)
{
    game playing = game_start("keep_revisions: 3", (copse_world_def){0});
    copse_detach(playing.world);
    ask(playing.client, "world.remove", "{\"world\": \"w\"}");
    push_versions(&playing, 7);
    CHECK_TEXT(stored_revisions(&playing), "6 7 8\n");
    CHECK_TEXT(query(&playing, "SELECT count(*) FROM contents"), "5\n"); /* With the guard and the sentry. */
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree rollback 5").err,
                   "revision 5 is no longer stored: keep_revisions is 3");
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree rollback 9").err, "there is no revision 9");

    const char *oldest = daemon_cli(playing.daemon, "tree show worker --revision 6").out;
    CHECK_INT(daemon_cli(playing.daemon, "tree rollback 6").status, 0);
    push_versions(&playing, 1);
    CHECK_TEXT(stored_revisions(&playing), "8 9 10\n");
    daemon_stop(playing.daemon, SIGKILL);
    daemon_start_again(playing.daemon);
    CHECK_CONTAINS(oldest, "Job");
    CHECK_TEXT(daemon_cli(playing.daemon, "tree show worker --revision 9").out, oldest);
}

static void a_stored_world_keeps_its_revision_and_its_pin(void)
{
    game playing = game_start("history_mib: 0\nkeep_revisions: 2", (copse_world_def){0});
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    copse_detach(playing.world);
    push_versions(&playing, 2);
    ask(playing.client, "world.pin", "{\"world\": \"w\", \"revision\": 3}");
    daemon_stop(playing.daemon, SIGKILL);
    daemon_start_again(playing.daemon);
    await_reply(playing.client = daemon_connect(playing.daemon, NULL), "world.list", NULL, "\"loaded\":false");
    push_versions(&playing, 4);
    CHECK_TEXT(stored_revisions(&playing), "1 3 6 7\n");

    playing.world = attach(playing.client, (copse_world_def){0});
    CHECK_TEXT(events(playing.world), "1 start Idle resumed");
    tick(playing.world);
    CHECK_INT(info(playing.world).revision, 3);
    MUST(playing.world, copse_sync(playing.world, true));
    push_versions(&playing, 1);
    CHECK_TEXT(stored_revisions(&playing), "3 7 8\n");
}

static void a_revision_stays_while_a_world_may_yet_be_saved_on_it(void)
{
    game playing = game_start("{keep_revisions: 2, checkpoint_seconds: 86400}", (copse_world_def){0});
    MUST(playing.world, copse_sync(playing.world, true));
    push_versions(&playing, 1);
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    push_versions(&playing, 4);
    MUST(playing.world, copse_sync(playing.world, true));
    game_restart(&playing, SIGKILL, (copse_world_def){0});
    CHECK_INT(info(playing.world).revision, 2);
    CHECK_TEXT(events(playing.world), "1 start Idle resumed");
}

static void imports_neither_pile_up_nor_crowd_out_pushes(void)
{
    game playing = game_start("history_mib: 0\nkeep_revisions: 2", (copse_world_def){0});
    const char *file = formatted("%s/w.world", scratch_folder());
    push_versions(&playing, 1);
    tick(playing.world);
    copse_detach(playing.world);
    CHECK_INT(daemon_cli(playing.daemon, "world export w %s", file).status, 0);
    push_versions(&playing, 1);
    for (int i = 0; i < 5; i++)
        CHECK_INT(daemon_cli(playing.daemon, "world import copy %s --replace", file).status, 0);
    CHECK_TEXT(stored_revisions(&playing), "2 3 7 8\n");
}

TEST_MAIN(TEST(old_revisions_go_with_the_sources_that_only_they_had),
          TEST(a_stored_world_keeps_its_revision_and_its_pin),
          TEST(a_revision_stays_while_a_world_may_yet_be_saved_on_it),
          TEST(imports_neither_pile_up_nor_crowd_out_pushes))
