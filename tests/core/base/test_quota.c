/* Reading the memory limits of control groups, from a /proc and a /sys that each test lays out in a folder. */
#include "core/base/quota.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

/* `groups` is the text of /proc/self/cgroup. `files` is shell text that writes files, from /sys/fs/cgroup. */
static const char *root_with(const char *groups, const char *files)
{
    const char *root = formatted("%s/root", scratch_folder());
    REQUIRE(!shell("set -e; cd %s; rm -rf root; mkdir -p root/proc/self root/sys/fs/cgroup; "
                   "cp %s root/proc/self/cgroup; cd root/sys/fs/cgroup; mkdir -p memory pod/game pod/other; %s",
                   scratch_folder(), scratch_file("groups", groups), files)
                 .status);
    return root;
}

static void the_least_memory_limit_above_a_process_binds(void)
{
    const char *game = "0::/pod/game\n";
    CHECK_INT(quota_memory(root_with("0::/\n", "echo 8589934592 >memory.max")), 8589934592);
    CHECK_INT(quota_memory(root_with(game, "echo 8192 >pod/memory.max; echo 4096 >pod/game/memory.max")), 4096);
    CHECK_INT(quota_memory(root_with(game, "echo 4096 >pod/memory.max; echo 8192 >pod/game/memory.max")), 4096);
    CHECK_INT(quota_memory(root_with(game, "echo 4096 >pod/memory.max; echo max >pod/game/memory.max")), 4096);
    CHECK_INT(quota_memory(root_with("0::/path/on/the/host\n", "echo 4096 >memory.max")), 4096);
}

static void version_1_has_a_hierarchy_for_each_controller(void)
{
    const char *files = "echo 4096 >memory/memory.limit_in_bytes";
    CHECK_INT(quota_memory(root_with("4:memory:/docker/1f\n2:cpuacct,cpu:/docker/1f\n0::/\n", files)), 4096);
    CHECK(quota_memory(root_with("2:cpuacct,cpu:/docker/1f\n", files)) == UINT64_MAX);
}

static void anything_else_is_no_limit(void)
{
    CHECK(quota_memory(scratch_folder()) == UINT64_MAX);
    CHECK(quota_memory(root_with("0::/\n", "echo max >memory.max")) == UINT64_MAX);
    CHECK(quota_memory(root_with("0::/\n", ": >memory.max")) == UINT64_MAX);
    CHECK(quota_memory(root_with("0::/pod/game\n", "echo 4096 >pod/other/memory.max")) == UINT64_MAX);
    CHECK(quota_memory(root_with("nonsense\n\n0:\n", "echo 4096 >memory.max")) == UINT64_MAX);
}

TEST_MAIN(TEST(the_least_memory_limit_above_a_process_binds), TEST(version_1_has_a_hierarchy_for_each_controller),
          TEST(anything_else_is_no_limit))
