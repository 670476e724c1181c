/* The files that commands write: whole, on the disk, and private where they hold a world's state or a key. */
#include "core/base/array.h"
#include "tests/support/game.h"

/* The world "w" has a few agents. */
static game start_with_world(const char *settings)
{
    game playing = game_start(settings, (copse_world_def){0});
    for (uint64_t id = 1; id <= 100; id++)
        spawn(playing.world, id, "guard", NULL);
    tick(playing.world);
    return playing;
}

static shell_result in_scratch(const game *playing, const char *commands)
{
    return shell("cd %s && export COPSE_ENDPOINT=%s && umask 022 && %s", scratch_folder(), playing->daemon->folder,
                 commands);
}

static void each_file_is_synced_and_then_its_folder(void)
{
    if (shell("strace -o /dev/null true").status) {
        suite_skip_without("strace");
        return;
    }
    game playing = start_with_world(NULL);
    scratch_file("floor.obj", "v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n");
    static const char *const commands[] = {"world export w out/file", "backup out/file", "keygen out/file",
                                           "tree draw guard -o out/file.dot",
                                           "nav bake floor.obj --up z --unit m -o out/file"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        /* LeakSanitizer does not work under strace. */
        const char *calls =
            in_scratch(&playing, formatted("rm -rf out; mkdir out; ASAN_OPTIONS=detect_leaks=0 strace -fy -o calls "
                                           "-e trace=fsync,/^rename copse %s >/dev/null && sed -nE "
                                           "'s/.*fsync.*out>.*/folder/p; s/.*fsync.*/file/p; s/.*rename.*/rename/p' "
                                           "calls | xargs",
                                           commands[i]))
                .out;
        CHECK_TEXT(calls, strstr(commands[i], "keygen") ? "file folder\n" : "file rename folder\n");
    }
}

static void state_is_written_for_its_owner_alone(void)
{
    game playing = start_with_world(NULL);
    CHECK_TEXT(in_scratch(&playing, "touch old target && ln -s target link && ln -s later dangling && "
                                    "for name in new old link dangling; do copse world export w $name; done && "
                                    "copse backup copy && copse tree draw guard -o picture.dot && "
                                    "stat -c '%n %a' new old link target later copy picture.dot | xargs")
                   .out,
               "new 600 old 600 link 777 target 600 later 600 copy 600 picture.dot 644\n");
    CHECK_TEXT(in_scratch(&playing, "copse world export w /dev/stdout | head -c 8").out, "COPSEWLD");
    CHECK_TEXT(in_scratch(&playing, "copse tree draw guard -o picture.dot && ls | grep -c '~$'").out, "0\n");
}

static void a_write_that_fails_leaves_the_old_file(void)
{
    game playing = start_with_world(NULL);
    shell_result failed =
        in_scratch(&playing, "mkdir out && echo old >out/file && ln -s file out/link && "
                             "(ulimit -f 1; copse world export w out/file; copse world export w out/link; "
                             "copse backup out/file; echo $?); cat out/file; ls out | xargs");
    CHECK_TEXT(failed.out, "2\nold\nfile link\n");
    CHECK_CONTAINS(failed.err, "out/link: File too large");
}

static void a_world_larger_than_a_request_is_imported(void)
{
    game playing = start_with_world("limits: {request_mib: 1}");
    for (uint64_t id = 1000; id < 13000; id++)
        spawn(playing.world, id, "guard", formatted("%0250d", (int)id));
    tick(playing.world);
    REQUIRE(in_scratch(&playing, "copse world export w file").status == 0);
    REQUIRE(file_contents(formatted("%s/file", scratch_folder())).size > 2 << 20);
    CHECK_TEXT(in_scratch(&playing, "copse world import copy file").out,
               "imported copy at tick 2 (actors: 12100, agents: 12100)\n");
    CHECK_CONTAINS(in_scratch(&playing, "truncate -s -1 file; copse world import cut file").err, "fails its checksum");
}

static void an_upload_is_whole_in_order_and_its_connections_own(void)
{
    test_daemon *daemon = daemon_start(NULL);
    copse_client *client = daemon_connect(daemon, NULL), *other = daemon_connect(daemon, NULL);
    const char *import = "{\"world\": \"w\", \"uploaded\": true}", *second = "{\"size\": 6, \"offset\": 3}";
    const copse_bytes three = {"abc", 3}, four = {"abcd", 4};
    CHECK_FAILS(client, copse_request(client, "upload", "{\"size\": 4611686018427387904}", &three, NULL),
                COPSE_ERR_LIMIT, "half of the usable memory");
    CHECK_INT(copse_request(client, "upload", second, &three, NULL), COPSE_ERR_INVALID);
    CHECK_INT(copse_request(client, "upload", "{\"size\": 6}", &three, NULL), COPSE_OK);
    CHECK_FAILS(client, copse_request(client, "world.import", import, NULL, NULL), COPSE_ERR_INVALID,
                "no finished upload");
    CHECK_FAILS(client, copse_request(client, "upload", second, &four, NULL), COPSE_ERR_INVALID,
                "past the upload's size");
    CHECK_INT(copse_request(client, "upload", second, &three, NULL), COPSE_OK);
    CHECK_INT(copse_request(other, "world.import", import, NULL, NULL), COPSE_ERR_INVALID);
    CHECK_INT(copse_request(client, "world.import", import, NULL, NULL), COPSE_ERR_DAMAGED);
    CHECK_INT(copse_request(client, "world.import", import, NULL, NULL), COPSE_ERR_INVALID);
}

static void queries_may_have_any_line_ends(void)
{
    scratch_file("floor.obj", "v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n");
    REQUIRE(shell("cd %s && copse nav bake floor.obj --up z --unit m -o floor.nav", scratch_folder()).status == 0);
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *end = ends[i];
        scratch_file("lines", formatted("# from, to%s0 0 0 1 1 0%s%s0 0 0 90 0 0%s1 2%s", end, end, end, end, end));
        shell_result asked = shell("cd %s && copse nav query floor.nav <lines", scratch_folder());
        CHECK_TEXT(asked.out, "yes\noff-mesh\n");
        CHECK_CONTAINS(asked.err, "stdin:5:1: expected six numbers");
    }
}

TEST_MAIN(TEST(each_file_is_synced_and_then_its_folder), TEST(state_is_written_for_its_owner_alone),
          TEST(a_write_that_fails_leaves_the_old_file), TEST(a_world_larger_than_a_request_is_imported),
          TEST(an_upload_is_whole_in_order_and_its_connections_own), TEST(queries_may_have_any_line_ends))
