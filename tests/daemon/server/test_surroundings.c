/* The daemon in a container or as a service. The tests lay their own files over the system's, in a mount namespace. */
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

#include <sched.h>

static bool has_namespaces(void)
{
    bool works = shell("unshare -Urm mount -t tmpfs none /sys/fs/cgroup").status == 0;
    if (!works)
        suite_skip("this process may not make a user namespace");
    return works;
}

/* Runs `setup` and then a daemon in the namespace, and returns the daemon's status, or else its last words. */
static const char *status_after(const char *setup, const char *options)
{
    const char *script =
        scratch_file("script", formatted("set -e\n%s\nexec copsed --state state %s\n", setup, options));
    return shell("cd %s; unshare -Urm sh %s 2>log & while kill -0 $! && ! copse --endpoint state status --json; do "
                 "sleep 0.02; done; kill $!; wait; cat log",
                 scratch_folder(), script)
        .out;
}

/* `files` is shell text that writes the cgroup's files, from /sys/fs/cgroup. */
static const char *status_in_cgroup(const char *line, const char *files)
{
    scratch_file("cgroup", line);
    return status_after(formatted("mount --bind cgroup /proc/$$/cgroup\nmount -t tmpfs none /sys/fs/cgroup\n"
                                  "(cd /sys/fs/cgroup; mkdir -p cpu pod/game; %s)",
                                  files),
                        "");
}

static void the_workers_fit_the_cpu_quota(void)
{
    cpu_set_t cores;
    REQUIRE(sched_getaffinity(0, sizeof cores, &cores) == 0);
    if (CPU_COUNT(&cores) < 2) {
        suite_skip("there is only one core");
        return;
    }
    if (!has_namespaces())
        return;
    const char *one = "with 1 workers", *all = formatted("with %d workers", CPU_COUNT(&cores));
    CHECK_CONTAINS(status_in_cgroup("0::/\n", "echo 50000 100000 >cpu.max"), one);
    CHECK_CONTAINS(status_in_cgroup("0::/\n", "echo max 100000 >cpu.max"), all);
    CHECK_CONTAINS(
        status_in_cgroup("0::/pod/game\n", "echo 150000 100000 >pod/cpu.max; echo max 100000 >pod/game/cpu.max"), one);
    const char *version_1 = "3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n", *period = "echo 100000 >cpu/cpu.cfs_period_us";
    CHECK_CONTAINS(status_in_cgroup(version_1, formatted("%s; echo 100000 >cpu/cpu.cfs_quota_us", period)), one);
    CHECK_CONTAINS(status_in_cgroup(version_1, formatted("%s; echo -1 >cpu/cpu.cfs_quota_us", period)), all);
}

static void an_import_fits_the_memory_limit(void)
{
    if (!has_namespaces())
        return;
    scratch_file("cgroup", "0::/\n");
    scratch_file("script", "set -e\nmount --bind cgroup /proc/$$/cgroup\nmount -t tmpfs none /sys/fs/cgroup\n"
                           "echo 2000 >/sys/fs/cgroup/memory.max\nhead -c 1001 /dev/zero >large\n"
                           "exec copse --endpoint state world import w large\n");
    CHECK_CONTAINS(shell("cd %s; unshare -Urm sh script 2>&1", scratch_folder()).out, "1000 bytes");
}

static void it_listens_at_a_host_name(void)
{
    if (!has_namespaces())
        return;
    scratch_file("nsswitch", "hosts: files\n");
    scratch_file("hosts", "127.0.0.2 four.test\n::1 six.test\n0.0.0.0 everywhere.test\n");
    const char *setup = "mount --bind nsswitch /etc/nsswitch.conf; mount --bind hosts /etc/hosts";
    CHECK_CONTAINS(status_after(setup, "--listen tcp://four.test:0"), "listening on tcp://127.0.0.2:");
    CHECK_CONTAINS(status_after(setup, "--listen tcp://everywhere.test:0"), "reaches beyond loopback");
    CHECK_CONTAINS(status_after(setup, "--listen tcp://unknown.test:0"), "listen: cannot look up unknown.test");
    if (shell("grep -q '^0*1 ' /proc/net/if_inet6").status)
        suite_skip("loopback has no IPv6");
    else
        CHECK_CONTAINS(status_after(setup, "--listen tcp://six.test:0"), "listening on tcp://[::1]:");
}

static void the_unit_waits_for_the_network(void)
{
    /* After= alone would only order it, and nothing else may pull the target in. */
    const char *unit = file_contents("config/copsed.service").bytes;
    CHECK_CONTAINS(unit, "\nWants=network-online.target\n");
    CHECK_CONTAINS(unit, "\nAfter=network-online.target\n");
}

TEST_MAIN(TEST(the_workers_fit_the_cpu_quota), TEST(an_import_fits_the_memory_limit), TEST(it_listens_at_a_host_name),
          TEST(the_unit_waits_for_the_network))
