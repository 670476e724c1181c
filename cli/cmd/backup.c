/* `copse backup`. The copy arrives in pieces, and replaces FILE only once it is whole and on the disk. */
#include "cli/client/connect.h"
#include "core/base/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int fetch(copse_client *client, const file_draft *draft)
{
    error err;
    copse_set_timeout(client, TRANSFER_TIMEOUT_MS);
    for (json_int_t offset = 0, size = 1; offset < size;) {
        json_t *reply;
        span piece;
        int status = remote_exchange(client, "backup", json_pack("{sI}", "offset", offset), (span){0}, &reply, &piece);
        if (status)
            return status;
        size = member_integer(reply, "size");
        json_decref(reply);
        if (!piece.size)
            return complain(EXIT_NO, "the daemon's copy ended early");
        if (!file_draft_put(draft, piece, &err))
            return complain(EXIT_USAGE, "%s", err.text);
        offset += (json_int_t)piece.size;
    }
    return EXIT_DONE;
}

/* SQLite holds a lock on a database in WAL mode for as long as it has it open. */
static bool is_locked(const char *path)
{
    int database = open(path, O_RDONLY | O_CLOEXEC);
    if (database < 0)
        return false;
    struct flock whole = {.l_type = F_WRLCK};
    bool locked = fcntl(database, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(database);
    return locked;
}

static const char *side_file(const char *path, const char *suffix, char side[PATH_MAX + 16])
{
    snprintf(side, PATH_MAX + 16, "%s%s", path, suffix);
    return side;
}

/* SQLite would apply the pages of a log or journal beside the target to the copy. An empty log is only what a read-only
 * look at a database in WAL mode has left. */
static int check_target(const char *path)
{
    char side[PATH_MAX + 16];
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return complain(EXIT_USAGE, "%s is not a plain file", path);
    if ((stat(side_file(path, "-journal", side), &old) == 0 && old.st_size) ||
        (stat(side_file(path, "-wal", side), &old) == 0 && (old.st_size || is_locked(path))))
        return complain(EXIT_USAGE, "%s is a database in use, as %s shows; choose another file", path, side);
    if (unlink(side_file(path, "-wal", side)) == 0)
        unlink(side_file(path, "-shm", side));
    return EXIT_DONE;
}

static int save(copse_client *client, const char *path)
{
    file_draft draft;
    error err;
    if (!file_draft_open(&draft, path, true, &err))
        return complain(EXIT_USAGE, "%s", err.text);
    int status = fetch(client, &draft);
    if (status)
        file_draft_discard(&draft);
    else if (!file_draft_commit(&draft, &err))
        status = complain(EXIT_USAGE, "%s", err.text);
    return status;
}

static int run_backup(const invocation *call)
{
    const char *path = call->operands[0];
    copse_client *client = NULL;
    int status = check_target(path);
    status = status ? status : remote_connect(call, &client);
    status = status ? status : save(client, path);
    copse_disconnect(client);
    return status;
}

const command backup_commands[] = {
    {.name = "backup",
     .operands = "FILE",
     .least_operands = 1,
     .most_operands = 1,
     .about = "copy the daemon's database while its worlds tick on",
     .example = "copse backup /backups/copse-monday.db",
     .run = run_backup},
    {0},
};
