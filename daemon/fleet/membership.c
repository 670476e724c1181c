#include "daemon/fleet/membership.h"

#include "core/base/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_BYTES = 100 };

static const char *path_of(const struct settings *settings, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/fleet", settings->state);
    return path;
}

bool membership_read(const struct settings *settings, membership *found, error *err)
{
    char path[PATH_MAX], *rest;
    *found = (membership){0};
    if (access(path_of(settings, path), F_OK) != 0 && errno == ENOENT)
        return true;
    buffer text = {0};
    bool read = file_read(path, MOST_BYTES, &text, err);
    found->fleet = strtoull(buffer_text(&text), &rest, 10);
    found->host = strtoull(rest, &rest, 10);
    found->has_joined = strcmp(rest, " joined\n") == 0;
    bool is_whole = found->fleet && found->host && (found->has_joined || strcmp(rest, " joining\n") == 0);
    buffer_free(&text);
    return read && (is_whole || FAIL(err, ERROR_DAMAGED, "%s is damaged", path));
}

bool membership_write(const struct settings *settings, membership given, error *err)
{
    char path[PATH_MAX], text[MOST_BYTES];
    snprintf(text, sizeof text, "%" PRIu64 " %" PRIu64 " %s\n", given.fleet, given.host,
             given.has_joined ? "joined" : "joining");
    return file_write_private(path_of(settings, path), span_of(text), err);
}

void membership_remove(const struct settings *settings)
{
    char path[PATH_MAX];
    unlink(path_of(settings, path));
}

bool membership_check_none(const struct settings *settings, error *err)
{
    membership found;
    char path[PATH_MAX];
    return membership_read(settings, &found, err) &&
           (!found.fleet ||
            FAIL(err, ERROR_CONFLICT,
                 "this state folder belongs to a fleet, which has its worlds: give --fleet, or remove %s to leave it",
                 path_of(settings, path)));
}
