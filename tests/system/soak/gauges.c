#include "tests/system/soak/gauges.h"

#include "tests/support/suite.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { QUARTERS = 4 };

/* Counts may differ by a client or two that were just coming or going. */
static const struct {
    const char *name;
    long slack, slack_percent;
} gauges[GAUGE_COUNT] = {{"daemon's heap, KiB", 0, 5},        {"daemon's shared memory, KiB", 256, 5},
                         {"daemon's descriptors", 3, 0},      {"daemon's threads", 1, 0},
                         {"daemon's mappings", 8, 0},         {"database, KiB", 0, 5},
                         {"its write-ahead log, KiB", 0, 25}, {"lasting game's heap, KiB", 0, 5}};

static FILE *open_of_process(pid_t pid, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    FILE *file = fopen(path, "re");
    REQUIRE(file);
    return file;
}

static long status_field(pid_t pid, const char *label)
{
    char line[256];
    long value = -1;
    FILE *file = open_of_process(pid, "status");
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            value = strtol(line + strlen(label), NULL, 10);
    fclose(file);
    REQUIRE(value >= 0);
    return value;
}

static long count_mappings(pid_t pid)
{
    long lines = 0;
    FILE *file = open_of_process(pid, "maps");
    for (int letter; (letter = getc(file)) != EOF;)
        lines += letter == '\n';
    fclose(file);
    return lines;
}

static long count_descriptors(pid_t pid)
{
    char path[64];
    long count = 0;
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    DIR *folder = opendir(path);
    REQUIRE(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static long file_kib(const test_daemon *daemon, const char *name)
{
    char path[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, "%s/%s", daemon->folder, name);
    REQUIRE(stat(path, &status) == 0);
    return status.st_size / 1024;
}

reading gauges_read(const test_daemon *daemon, pid_t resident)
{
    return (reading){{status_field(daemon->pid, "RssAnon:"), status_field(daemon->pid, "RssShmem:"),
                      count_descriptors(daemon->pid), status_field(daemon->pid, "Threads:"),
                      count_mappings(daemon->pid), file_kib(daemon, "copse.db"), file_kib(daemon, "copse.db-wal"),
                      status_field(resident, "RssAnon:")}};
}

static int by_value(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

static long median_of_quarter(const reading_list *readings, int gauge, size_t quarter)
{
    size_t count = readings->count / QUARTERS;
    REQUIRE(count);
    long *values = calloc(count, sizeof *values);
    REQUIRE(values);
    for (size_t i = 0; i < count; i++)
        values[i] = readings->items[quarter * count + i].values[gauge];
    qsort(values, count, sizeof *values, by_value);
    long median = values[count / 2];
    free(values);
    return median;
}

bool gauges_judge(const reading_list *readings)
{
    bool all_flat = true;
    printf("%-30s %9s %9s %9s %9s %9s\n", "median in quarter", "1", "2", "3", "4", "allowed");
    for (int gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        long medians[QUARTERS];
        printf("%-30s", gauges[gauge].name);
        for (size_t quarter = 0; quarter < QUARTERS; quarter++)
            printf(" %9ld", medians[quarter] = median_of_quarter(readings, gauge, quarter));
        long allowed = medians[1] + medians[1] * gauges[gauge].slack_percent / 100 + gauges[gauge].slack;
        bool flat = medians[QUARTERS - 1] <= allowed;
        printf(" %9ld  %s\n", allowed, flat ? "flat" : "GROWS");
        all_flat &= flat;
    }
    return all_flat;
}
