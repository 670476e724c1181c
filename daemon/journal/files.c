#include "daemon/journal/files.h"

#include "core/base/hash.h"
#include "schema/wire/endpoint.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const endings[] = {[FILE_STAGE] = "stage", [FILE_LOG] = "log", [FILE_ASIDE] = "aside"};

uint64_t journal_hash_of(const char *world)
{
    return hash_add_span(0, span_of(world));
}

const char *journal_path(const char *folder, journal_file file, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" ENDPOINT_JOURNAL_PREFIX "%016" PRIx64 "-%" PRIu64 ".%s", folder, file.world,
             file.number, endings[file.kind]);
    return path;
}

static bool parse_name(const char *name, journal_file *file)
{
    char *rest, path[PATH_MAX];
    if (strncmp(name, ENDPOINT_JOURNAL_PREFIX, strlen(ENDPOINT_JOURNAL_PREFIX)) != 0)
        return false;
    file->world = strtoull(name + strlen(ENDPOINT_JOURNAL_PREFIX), &rest, 16);
    file->number = *rest ? strtoull(rest + 1, NULL, 10) : 0;
    for (file->kind = FILE_STAGE; file->kind <= FILE_ASIDE; file->kind++)
        if (strcmp(journal_path("", *file, path) + 1, name) == 0)
            return true;
    return false;
}

static int by_number(const void *left, const void *right)
{
    const journal_file *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

bool journal_list_files(const char *folder, const char *world, journal_files *files, error *err)
{
    DIR *inside = opendir(folder);
    if (!inside)
        return FAIL(err, ERROR_STORAGE, "cannot look for journals in %s: %m", folder);
    bool whole = true;
    journal_file file;
    for (const struct dirent *each; whole && (each = readdir(inside));)
        if (parse_name(each->d_name, &file) && (!world || file.world == journal_hash_of(world)))
            whole = ARRAY_PUSH(*files, file);
    closedir(inside);
    if (files->count)
        qsort(files->items, files->count, sizeof *files->items, by_number);
    return whole || FAIL_MEMORY(err);
}

void journal_remove_file(const char *folder, journal_file file)
{
    char path[PATH_MAX];
    unlink(journal_path(folder, file, path));
}

void journal_set_file_aside(const char *folder, journal_file file)
{
    char from[PATH_MAX], to[PATH_MAX];
    (void)rename(journal_path(folder, file, from),
                 journal_path(folder, (journal_file){FILE_ASIDE, file.world, file.number}, to));
}

void journal_remove(const char *folder, const char *world)
{
    journal_files files = {0};
    journal_list_files(folder, world, &files, NULL);
    ARRAY_EACH (file, files)
        journal_remove_file(folder, *file);
    ARRAY_FREE(files);
}
