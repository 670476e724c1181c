#include "core/base/cores.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file that cannot be read counts as empty. */
static void read_small_file(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
}

/* Returns the file's first number, and puts a second one in `*second`. Anything else, such as "max", reads as 0. */
static long long read_numbers(const char *root, const char *group, const char *name, long long *second)
{
    char path[PATH_MAX], text[64], *rest;
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    read_small_file(path, text, sizeof text);
    long long first = strtoll(text, &rest, 10);
    if (second)
        *second = strtoll(rest, NULL, 10);
    return first;
}

static uint32_t quota_of_group(const char *group, bool is_version_2)
{
    long long quota, period;
    if (is_version_2) {
        quota = read_numbers("/sys/fs/cgroup", group, "cpu.max", &period);
    } else {
        quota = read_numbers("/sys/fs/cgroup/cpu", group, "cpu.cfs_quota_us", NULL);
        period = read_numbers("/sys/fs/cgroup/cpu", group, "cpu.cfs_period_us", NULL);
    }
    if (quota <= 0 || period <= 0 || quota / period >= UINT32_MAX)
        return UINT32_MAX;
    return quota < period ? 1 : (uint32_t)(quota / period);
}

/* The quotas of a group's ancestors bind too. Walking up also finds a container's own group when that is mounted as
 * the root, while /proc gives its path on the host. */
static uint32_t least_quota_above(char *group, bool is_version_2)
{
    uint32_t least = UINT32_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        uint32_t cores = quota_of_group(group, is_version_2);
        least = cores < least ? cores : least;
    }
    return least;
}

static bool lists_cpu(char *controllers)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return true;
    return false;
}

uint32_t quota_cores(void)
{
    /* Each line is NUMBER:CONTROLLERS:GROUP. That of cgroup version 2 names no controllers. */
    char text[8192];
    read_small_file("/proc/self/cgroup", text, sizeof text);
    uint32_t least = UINT32_MAX;
    for (char *lines = text; lines;) {
        char *group = strsep(&lines, "\n");
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        bool is_version_2 = !*controllers;
        uint32_t cores = is_version_2 || lists_cpu(controllers) ? least_quota_above(group, is_version_2) : UINT32_MAX;
        least = cores < least ? cores : least;
    }
    return least;
}

uint32_t usable_cores(void)
{
    cpu_set_t cores;
    /* sched_getaffinity fails on a machine with more cores than the set holds. */
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
    uint32_t allowed = count > 1 ? (uint32_t)count : 1, quota = quota_cores();
    return quota < allowed ? quota : allowed;
}
