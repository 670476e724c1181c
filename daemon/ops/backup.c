/* A backup goes to the client in pieces, so the daemon writes nowhere but in its folder, and any size will do. */
#include "daemon/ops/operations.h"

#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 4 << 20 };

void backup_abandon(daemon_context *daemon, uint64_t connection)
{
    pthread_mutex_lock(&daemon->backup_lock);
    bool theirs = connection && daemon->backup_connection == connection;
    int file = daemon->backup_file;
    if (theirs)
        daemon->backup_connection = 0;
    pthread_mutex_unlock(&daemon->backup_lock);
    if (theirs)
        close(file);
}

/* Returns a descriptor of the caller's own, or -1. A new backup replaces one that is still being fetched. */
static int open_copy(daemon_context *daemon, const struct request *request, bool fresh, error *err)
{
    int made = fresh ? store_backup(daemon->store, err) : -1;
    if (fresh && made < 0)
        return -1;
    pthread_mutex_lock(&daemon->backup_lock);
    int replaced = fresh && daemon->backup_connection ? daemon->backup_file : -1;
    if (fresh) {
        daemon->backup_connection = request->connection;
        daemon->backup_file = made;
    }
    int file = daemon->backup_connection == request->connection ? dup(daemon->backup_file) : -1;
    pthread_mutex_unlock(&daemon->backup_lock);
    if (replaced >= 0)
        close(replaced);
    if (file < 0)
        error_set(err, ERROR_CONFLICT, "this client has no backup under way; has another begun one since?");
    return file;
}

static bool read_piece(int file, int64_t offset, buffer *piece, int64_t *size, error *err)
{
    if (!buffer_reserve(piece, PIECE_BYTES))
        return FAIL_MEMORY(err);
    struct stat status;
    ssize_t got = pread(file, piece->bytes, PIECE_BYTES, offset);
    if (got < 0 || fstat(file, &status) != 0)
        return FAIL(err, ERROR_STORAGE, "cannot read the backup: %m");
    piece->size = (size_t)got;
    *size = status.st_size;
    return true;
}

static void run_backup(void *context, struct request *request)
{
    daemon_context *daemon = context;
    error err;
    int64_t offset = 0, size = 0;
    buffer piece = {0};
    int file = request_integer(request, "offset", OPTIONAL, 0, INT64_MAX / 2, &offset, &err)
                   ? open_copy(daemon, request, offset == 0, &err)
                   : -1;
    bool read = file >= 0 && read_piece(file, offset, &piece, &size, &err);
    if (!read || offset + (int64_t)piece.size >= size)
        backup_abandon(daemon, request->connection);
    if (read && offset == 0)
        store_log(daemon->store, request->client, NULL, "backup", "%lld bytes", (long long)size);
    if (read)
        request_reply_bytes(request, json_pack("{sI}", "size", (json_int_t)size), &piece);
    else
        request_fail(request, &err);
    if (file >= 0)
        close(file);
    buffer_free(&piece);
}

const operation backup_operations[] = {{"backup", false, run_backup}, {0}};
