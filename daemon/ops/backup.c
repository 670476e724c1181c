/* A backup goes to the client in pieces, so the daemon writes nowhere but in its folder, and any size will do. */
#include "daemon/ops/operations.h"
#include "daemon/store/audit.h"
#include "daemon/store/store.h"

#include <sys/stat.h>
#include <unistd.h>

/* Each copy takes as much of the disk as the database. */
enum { PIECE_BYTES = 4 << 20, MOST_COPIES = 8 };

/* The lock is held. */
static backup_copy *find_copy(const daemon_context *daemon, uint64_t connection)
{
    ARRAY_EACH (each, daemon->backups)
        if (each->connection == connection)
            return each;
    return NULL;
}

bool backup_expect(daemon_context *daemon, uint64_t connection, error *err)
{
    pthread_mutex_lock(&daemon->backup_lock);
    bool listed = find_copy(daemon, connection) || ARRAY_PUSH(daemon->backups, (backup_copy){connection, -1});
    pthread_mutex_unlock(&daemon->backup_lock);
    return listed || FAIL_MEMORY(err);
}

void backup_abandon(daemon_context *daemon, uint64_t connection)
{
    pthread_mutex_lock(&daemon->backup_lock);
    backup_copy *own = find_copy(daemon, connection);
    int file = own ? own->file : -1;
    if (own)
        *own = daemon->backups.items[--daemon->backups.count];
    pthread_mutex_unlock(&daemon->backup_lock);
    if (file >= 0)
        close(file);
}

/* Returns the connection's copy, which is then the caller's, or -1. `*others` is the number of other copies. */
static int take_copy(daemon_context *daemon, uint64_t connection, uint32_t *others)
{
    int file = -1;
    pthread_mutex_lock(&daemon->backup_lock);
    backup_copy *own = find_copy(daemon, connection);
    if (own) {
        file = own->file;
        own->file = -1;
    }
    ARRAY_EACH (each, daemon->backups)
        *others += each->file >= 0;
    pthread_mutex_unlock(&daemon->backup_lock);
    return file;
}

/* False if the connection has closed. */
static bool keep_copy(daemon_context *daemon, uint64_t connection, int file)
{
    pthread_mutex_lock(&daemon->backup_lock);
    backup_copy *own = find_copy(daemon, connection);
    if (own)
        own->file = file;
    pthread_mutex_unlock(&daemon->backup_lock);
    return own;
}

static int open_copy(daemon_context *daemon, uint64_t connection, bool fresh, error *err)
{
    uint32_t others = 0;
    int file = take_copy(daemon, connection, &others);
    if (!fresh) {
        if (file < 0)
            error_set(err, ERROR_CONFLICT, "this client has no backup under way");
        return file;
    }
    if (file >= 0)
        close(file);
    if (others < MOST_COPIES)
        return store_backup(daemon->store, err);
    error_set(err, ERROR_LIMIT, "the daemon is at its limit of %d backups at once", MOST_COPIES);
    return -1;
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
                   ? open_copy(daemon, request->connection, offset == 0, &err)
                   : -1;
    bool read = file >= 0 && read_piece(file, offset, &piece, &size, &err);
    bool kept = read && offset + (int64_t)piece.size < size && keep_copy(daemon, request->connection, file);
    if (file >= 0 && !kept)
        close(file);
    if (read && offset == 0)
        store_log(daemon->store, request->client, NULL, "backup", "%lld bytes", (long long)size);
    if (read)
        request_reply_bytes(request, json_pack("{sI}", "size", (json_int_t)size), &piece);
    else
        request_fail(request, &err);
    buffer_free(&piece);
}

const operation backup_operations[] = {{"backup", false, run_backup}, {0}};
