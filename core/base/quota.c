#include "core/base/quota.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads the limit of the one group that has that folder. */
typedef uint64_t limit_reader(const char *folder, bool is_version_2);

/* A file that cannot be read counts as empty. */
static void read_small_file(const char *folder, const char *name, char *text, size_t size)
{
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    int file = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
}

/* Returns the file's first number, and puts a second one in `*second`. Anything else, such as "max", reads as 0. */
static long long read_numbers(const char *folder, const char *name, long long *second)
{
    char text[64], *rest;
    read_small_file(folder, name, text, sizeof text);
    long long first = strtoll(text, &rest, 10);
    if (second)
        *second = strtoll(rest, NULL, 10);
    return first;
}

static uint64_t read_cores(const char *folder, bool is_version_2)
{
    long long quota, period;
    if (is_version_2) {
        quota = read_numbers(folder, "cpu.max", &period);
    } else {
        quota = read_numbers(folder, "cpu.cfs_quota_us", NULL);
        period = read_numbers(folder, "cpu.cfs_period_us", NULL);
    }
    if (quota <= 0 || period <= 0)
        return UINT64_MAX;
    return quota < period ? 1 : (uint64_t)(quota / period);
}

static uint64_t read_memory(const char *folder, bool is_version_2)
{
    long long bytes = read_numbers(folder, is_version_2 ? "memory.max" : "memory.limit_in_bytes", NULL);
    return bytes > 0 ? (uint64_t)bytes : UINT64_MAX;
}

/* The limits of a group's ancestors bind too. Walking up also finds a container's own group when that is mounted as
 * the root, while /proc gives its path on the host. `hierarchy` is a controller's name, or "" for version 2. */
static uint64_t least_above(const char *root, const char *hierarchy, char *group, limit_reader *read_limit)
{
    uint64_t least = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, hierarchy, group);
        uint64_t limit = read_limit(folder, !*hierarchy);
        least = limit < least ? limit : least;
    }
    return least;
}

static bool lists(char *controllers, const char *controller)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), controller) == 0)
            return true;
    return false;
}

static uint64_t least_limit(const char *root, const char *controller, limit_reader *read_limit)
{
    /* Each line is NUMBER:CONTROLLERS:GROUP. That of cgroup version 2 names no controllers. */
    char text[8192];
    read_small_file(root, "proc/self/cgroup", text, sizeof text);
    uint64_t least = UINT64_MAX;
    for (char *lines = text; lines;) {
        char *group = strsep(&lines, "\n");
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group || (*controllers && !lists(controllers, controller)))
            continue;
        uint64_t limit = least_above(root, *controllers ? controller : "", group, read_limit);
        least = limit < least ? limit : least;
    }
    return least;
}

uint32_t quota_cores(void)
{
    uint64_t cores = least_limit("", "cpu", read_cores);
    return cores < UINT32_MAX ? (uint32_t)cores : UINT32_MAX;
}

uint32_t usable_cores(void)
{
    cpu_set_t cores;
    /* sched_getaffinity fails on a machine with more cores than the set holds. */
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
    uint32_t allowed = count > 1 ? (uint32_t)count : 1, quota = quota_cores();
    return quota < allowed ? quota : allowed;
}

uint64_t quota_memory(const char *root)
{
    return least_limit(root, "memory", read_memory);
}
