/* scripts/check-includes, on small trees of its own. */
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static shell_result check_file(const char *path, const char *included)
{
    const char *root = formatted("%s/root", scratch_folder());
    const char *source = scratch_file("source", formatted("/* A file. */\n#include %s\n", included));
    return shell("rm -rf %s && install -D %s %s/%s && scripts/check-includes %s", root, source, root, path, root);
}

static void what_the_table_allows_passes(void)
{
    CHECK_INT(check_file("core/run/nodes/a.c", "\"core/tree/def.h\"").status, 0);
    CHECK_INT(check_file("core/tree/a.c", "<stdint.h>").status, 0);
    CHECK_INT(check_file("nav/detour/a.cpp", "<DetourNavMesh.h>").status, 0);
    CHECK_INT(check_file("cli/cmd/a.c", "\"libclient/copse.h\"").status, 0);
}

static void anything_else_is_named_with_its_line(void)
{
    shell_result checked = check_file("core/run/a.c", "<pthread.h>");
    CHECK_TEXT(checked.err, "core/run/a.c:2: core/run may not include <pthread.h>\n");
    CHECK_INT(checked.status, 1);
    CHECK_INT(check_file("core/base/a.h", "<jansson.h>").status, 1);
    CHECK_INT(check_file("core/base/a.h", "\"zmq.h\"").status, 1);
    CHECK_INT(check_file("core/tree/a.c", "\"core/run/sim.h\"").status, 1);
    CHECK_INT(check_file("core/tree/a.c", "\"core/tree/../run/sim.h\"").status, 1);
    CHECK_INT(check_file("libclient/a.c", "<sqlite3.h>").status, 1);
    CHECK_INT(check_file("cli/a.c", "\"libclient/client.h\"").status, 1);
    CHECK_INT(check_file("examples/a/main.c", "\"core/base/array.h\"").status, 1);
    CHECK_INT(check_file("daemon/a.cpp", "<stdint.h>").status, 1);
    CHECK_INT(check_file("elsewhere/a.c", "<stdint.h>").status, 1);
}

static void a_cycle_of_subfolders_is_named_with_its_lines(void)
{
    const char *root = formatted("%s/root", scratch_folder());
    CHECK_INT(check_file("daemon/a/a.c", "\"daemon/b/b.h\"").status, 0);
    shell("mkdir %s/daemon/b", root);
    scratch_file("root/daemon/b/b.h", "#include \"daemon/c.h\"\n");
    scratch_file("root/daemon/main.c", "#include \"daemon/a/a.h\"\n");
    CHECK_INT(shell("scripts/check-includes %s", root).status, 0);
    scratch_file("root/daemon/c.c", "#include \"daemon/a/a.h\"\n");
    shell_result checked = shell("scripts/check-includes %s", root);
    CHECK_TEXT(checked.err, "daemon/a/a.c:2: in a cycle: daemon/a uses daemon/b\n"
                            "daemon/b/b.h:1: in a cycle: daemon/b uses daemon\n"
                            "daemon/c.c:1: in a cycle: daemon uses daemon/a\n");
    CHECK_INT(checked.status, 1);
}

static void a_cycle_of_modules_is_named_with_its_lines(void)
{
    const char *root = formatted("%s/root", scratch_folder());
    CHECK_INT(check_file("core/base/a.c", "\"core/base/b.h\"").status, 0);
    scratch_file("root/core/base/a.h", "");
    scratch_file("root/core/base/b.h", "#include \"a.h\"\n");
    shell_result checked = shell("scripts/check-includes %s", root);
    CHECK_TEXT(checked.err, "core/base/a.c:2: in a cycle: core/base/a.* uses core/base/b.*\n"
                            "core/base/b.h:1: in a cycle: core/base/b.* uses core/base/a.*\n");
    CHECK_INT(checked.status, 1);
}

static void a_crowded_folder_is_refused(void)
{
    const char *root = formatted("%s/root", scratch_folder());
    shell("mkdir -p %s/cli/a && cd %s/cli/a && for n in $(seq 24); do touch $n.c $n.h; done", root, root);
    CHECK_INT(shell("scripts/check-includes %s", root).status, 0);
    scratch_file("root/cli/a/25.h", "");
    shell_result checked = shell("scripts/check-includes %s", root);
    CHECK_TEXT(checked.err, "cli/a: over 24 sources; divide the folder by job\n");
    CHECK_INT(checked.status, 1);
}

TEST_MAIN(TEST(a_crowded_folder_is_refused), TEST(a_cycle_of_subfolders_is_named_with_its_lines),
          TEST(a_cycle_of_modules_is_named_with_its_lines), TEST(what_the_table_allows_passes),
          TEST(anything_else_is_named_with_its_line))
