#include "daemon/server/state_folder.h"

#include "core/base/file.h"
#include "schema/wire/endpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_ATTEMPTS = 2000, LOCK_PAUSE_MICROS = 5000 };

/* The file holds the daemon's process id while it serves, and nothing while it stops. */
static bool take_lock(int lock, const char *folder, error *err)
{
    for (int attempt = 1; flock(lock, LOCK_EX | LOCK_NB) != 0; attempt++) {
        if (errno != EWOULDBLOCK)
            return FAIL(err, ERROR_SYSTEM, "%s: cannot lock it: %m", folder);
        char holder[16] = "";
        if (pread(lock, holder, sizeof holder - 1, 0) > 0)
            return FAIL(err, ERROR_CONFLICT, "%s: another daemon is running there, as process %ld", folder,
                        strtol(holder, NULL, 10));
        if (attempt == LOCK_ATTEMPTS)
            return FAIL(err, ERROR_CONFLICT, "%s: another daemon is still stopping there", folder);
        usleep(LOCK_PAUSE_MICROS);
    }
    if (ftruncate(lock, 0) == 0)
        dprintf(lock, "%d\n", getpid());
    return true;
}

/* The group needs to pass through to the sockets. The other files stay the user's alone. */
static bool open_to_group(const struct settings *settings, error *err)
{
    struct stat folder;
    if (stat(settings->state, &folder) == 0 && chown(settings->state, (uid_t)-1, settings->group) == 0 &&
        chmod(settings->state, (folder.st_mode & ALLPERMS) | S_IXGRP) == 0)
        return true;
    return FAIL(err, ERROR_SYSTEM, "%s: cannot open it to group %u: %m; is the daemon's user a member?",
                settings->state, settings->group);
}

/* A first start may fail or be killed before it has made the database, and must not look like the loss of one. */
static bool note_earlier_use(struct settings *settings, const char *lock_path, error *err)
{
    char mark[PATH_MAX];
    snprintf(mark, sizeof mark, "%s/" ENDPOINT_FIRST_START, settings->state);
    bool has_lock = access(lock_path, F_OK) == 0;
    settings->state_was_used = has_lock && access(mark, F_OK) != 0;
    if (has_lock)
        return true;
    int made = open(mark, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    return (made >= 0 && close(made) == 0) ||
           FAIL(err, ERROR_SYSTEM, "%s: cannot make a file there: %m", settings->state);
}

int folder_claim(struct settings *settings, error *err)
{
    mode_t mask = umask(066); /* Parents that it makes must let the group through too. */
    bool made = file_make_folder(settings->state, 0700, err);
    umask(mask);
    if (!made)
        return -1;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" ENDPOINT_LOCK, settings->state);
    if (!note_earlier_use(settings, path, err))
        return -1;
    int lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock < 0) {
        error_set(err, ERROR_SYSTEM, "%s: %m", path);
        return -1;
    }
    if (take_lock(lock, settings->state, err) && (!settings->has_group || open_to_group(settings, err)))
        return lock;
    close(lock);
    return -1;
}

void folder_announce_stopping(int lock)
{
    if (ftruncate(lock, 0) != 0)
        log_debug("cannot empty the lock file: %m");
}
