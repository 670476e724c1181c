#include "daemon/store/sqlite/wal.h"

#include <xxhash.h>

enum { WAL_HEADER_BYTES = 32, FRAME_HEADER_BYTES = 24, INDEX_REGION_BYTES = 32768, CHECKPOINT_LOCK = 1 };
/* Positions in the index, in words of 32 bits. */
enum { INDEX_FRAMES = 4, INDEX_SALT = 8, INDEX_COPIED = 24, INDEX_COPY_ATTEMPTED = 32 };
/* The header's page, and that of the table of counters, which each new log changes (see database_commit). */
enum { SAMPLED_BYTES = 2 * DATABASE_PAGE_BYTES };

static sqlite3_file *file_of(sql *db, int which)
{
    sqlite3_file *file = NULL;
    return sqlite3_file_control(db->handle, "main", which, (void *)&file) == SQLITE_OK && file->pMethods ? file : NULL;
}

static const volatile uint32_t *index_of(sql *db)
{
    sqlite3_file *file = file_of(db, SQLITE_FCNTL_FILE_POINTER);
    volatile void *region = NULL;
    return file && file->pMethods->xShmMap(file, 0, INDEX_REGION_BYTES, false, &region) == SQLITE_OK ? region : NULL;
}

uint32_t wal_frames(sql *db)
{
    const volatile uint32_t *index = index_of(db);
    return index ? index[INDEX_FRAMES] : 0;
}

static bool cut_after_last_commit(sql *db, int64_t page_bytes)
{
    const volatile uint32_t *index = index_of(db);
    sqlite3_file *log = file_of(db, SQLITE_FCNTL_JOURNAL_POINTER);
    sqlite3_int64 size;
    if (!index || !log || log->pMethods->xFileSize(log, &size) != SQLITE_OK)
        return false;
    int64_t end = WAL_HEADER_BYTES + index[INDEX_FRAMES] * (FRAME_HEADER_BYTES + page_bytes);
    if (size > end && log->pMethods->xTruncate(log, end) != SQLITE_OK)
        return false;
    /* This may well fail again. The cut then still holds for every restart but one after a power cut. */
    log->pMethods->xSync(log, SQLITE_SYNC_NORMAL);
    return true;
}

bool wal_drop_uncommitted(sql *db)
{
    error cause = db->failure;
    db->failure = (error){0};
    int64_t page_bytes = sql_integer(db, "PRAGMA page_size", NULL);
    /* The transaction is only for its lock, which keeps other writers from the log's end. */
    bool dropped = sql_script(db, "BEGIN IMMEDIATE") && cut_after_last_commit(db, page_bytes);
    sql_end_transaction(db);
    db->failure = cause;
    return dropped;
}

bool wal_take_sample(sql *db, wal_sample *sample)
{
    const volatile uint32_t *index = index_of(db);
    sqlite3_file *file = file_of(db, SQLITE_FCNTL_FILE_POINTER);
    if (!index ||
        file->pMethods->xShmLock(file, CHECKPOINT_LOCK, 1, SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE) != SQLITE_OK)
        return false;
    char start[SAMPLED_BYTES];
    sqlite3_int64 size;
    int status = file->pMethods->xRead(file, start, sizeof start, 0);
    bool read = (status == SQLITE_OK || status == SQLITE_IOERR_SHORT_READ) &&
                file->pMethods->xFileSize(file, &size) == SQLITE_OK;
    const uint32_t progress[] = {index[INDEX_SALT], index[INDEX_SALT + 1], index[INDEX_COPIED],
                                 index[INDEX_COPY_ATTEMPTED]};
    file->pMethods->xShmLock(file, CHECKPOINT_LOCK, 1, SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE);
    if (read)
        *sample = (wal_sample){XXH3_64bits_withSeed(start, sizeof start, (uint64_t)size),
                               XXH3_64bits(progress, sizeof progress)};
    return read;
}
