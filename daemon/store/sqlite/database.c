#include "daemon/store/sqlite/database.h"

#include "core/base/file.h"
#include "daemon/store/sqlite/migrate.h"
#include "daemon/store/sqlite/row_checksum.h"
#include "schema/sql/migrations.h"
#include "schema/wire/endpoint.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

/* A commit that leaves this many frames in the log makes SQLite copy them to the main file, and start the log anew. */
enum { AUTOCHECKPOINT_FRAMES = 256 };
/* Without a reader in the way, the log holds each page of the database about once. */
enum { SPARE_WAL_BYTES = 64 << 20 };
/* The byte of a database's header that is 1 in a backup, and 2 in WAL mode. */
enum { HEADER_WRITE_VERSION = 18 };

static const char *const file_names[DATABASE_FILES] = {ENDPOINT_DATABASE, ENDPOINT_DATABASE "-wal",
                                                       ENDPOINT_DATABASE "-shm", ENDPOINT_LOCK};
/* A database is made whole under this name before it gets its own. */
#define DRAFT_NAME ENDPOINT_DATABASE ".new"

typedef struct file_path {
    char text[PATH_MAX];
} file_path;

static file_path path_of(const database *files, const char *name)
{
    file_path path;
    const char *folder = files->settings->state;
    /* SQLite would read a path that starts with "file:" as a URI. */
    snprintf(path.text, sizeof path.text, "%s%s/%s", folder[0] == '/' ? "" : "./", folder, name);
    return path;
}

/* All zero if there is none. */
static struct stat status_of(const database *files, database_file file)
{
    struct stat status;
    return stat(path_of(files, file_names[file]).text, &status) == 0 ? status : (struct stat){0};
}

/* The daemon holds each file open, so its inode cannot have passed to another. */
static bool has_moved(const database *files, database_file file)
{
    return status_of(files, file).st_ino != files->inodes[file];
}

/* FILE_LOCK if the database's own three are in place. */
static database_file first_moved(const database *files)
{
    database_file file = FILE_MAIN;
    while (file < FILE_LOCK && !has_moved(files, file))
        file++;
    return file;
}

static void note_inodes(database *files)
{
    for (database_file file = FILE_MAIN; file < FILE_LOCK; file++)
        files->inodes[file] = status_of(files, file).st_ino;
}

/* Renames the chosen files to copse.db.displaced-N and its log, with the first N that is free. */
static bool set_aside(const database *files, bool main_file, bool log, error *why, error *err)
{
    char names[2][64];
    for (unsigned number = 1;; number++) {
        for (database_file file = FILE_MAIN; file <= FILE_WAL; file++)
            snprintf(names[file], sizeof names[file], ENDPOINT_DATABASE ".displaced-%u%s", number,
                     file == FILE_WAL ? "-wal" : "");
        if (access(path_of(files, names[FILE_MAIN]).text, F_OK) != 0 &&
            access(path_of(files, names[FILE_WAL]).text, F_OK) != 0)
            break;
    }
    for (database_file file = FILE_MAIN; file <= FILE_WAL; file++) {
        if (!(file == FILE_MAIN ? main_file : log))
            continue;
        if (rename(path_of(files, file_names[file]).text, path_of(files, names[file]).text) != 0)
            return FAIL(err, ERROR_STORAGE, "cannot rename the other %s: %m", file_names[file]);
        error_set(why, why->code, "%s; the other %s is kept as %s", why->text, file_names[file], names[file]);
    }
    return true;
}

/* ---- Opening ---- */

static bool open_writer(const database *files, sql *db, const char *path)
{
    sql_open(db, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    sql_script(db, files->settings->temporary ? "PRAGMA synchronous = OFF" : "PRAGMA synchronous = FULL");
    /* SQLite makes about six system calls for each page that it replaces, so large pages halve the time of a large
     * checkpoint. A database that exists keeps its size of page. */
    char page_size[32];
    snprintf(page_size, sizeof page_size, "PRAGMA page_size = %d", DATABASE_PAGE_BYTES);
    sql_script(db, page_size);
    /* A checkpoint streams through its pages once, so a larger cache would only cost memory. */
    sql_script(db, "PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -1000");
    row_checksum_register(db);
    return sql_ok(db) && sql_check(db, sqlite3_wal_autocheckpoint(db->handle, AUTOCHECKPOINT_FRAMES));
}

static bool prepare_writer(sql *db, const char *path)
{
    /* The first read opens the log and its index. */
    return migrate(db, path, migrations) && sql_run(db, "SELECT 1 FROM counters", NULL);
}

static void remove_draft(const database *files)
{
    static const char *const names[] = {DRAFT_NAME, DRAFT_NAME "-wal", DRAFT_NAME "-shm", DRAFT_NAME "-journal"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unlink(path_of(files, names[i]).text);
}

/* A log that belongs to an earlier file would be applied to this one. */
static bool install_draft(const database *files, error *err)
{
    if (rename(path_of(files, DRAFT_NAME).text, files->path) != 0)
        return FAIL(err, ERROR_STORAGE, "cannot rename its copy: %m");
    unlink(path_of(files, file_names[FILE_WAL]).text);
    unlink(path_of(files, file_names[FILE_INDEX]).text);
    return files->settings->temporary || file_sync_folder(files->settings->state) ||
           FAIL(err, ERROR_STORAGE, "cannot sync its folder: %m");
}

/* In one step, so that not even a crash in the first start leaves an empty file. */
static bool create(const database *files, error *err)
{
    sql db;
    file_path draft = path_of(files, DRAFT_NAME);
    open_writer(files, &db, draft.text);
    prepare_writer(&db, draft.text);
    sql_script(&db, "PRAGMA wal_checkpoint(TRUNCATE)");
    bool created = sql_close(&db, err) && install_draft(files, err);
    remove_draft(files);
    return created;
}

/* Whether the folder holds changes that only make sense with the database that they were made to. */
static bool has_later_changes(const database *files)
{
    bool found = status_of(files, FILE_WAL).st_size > 0;
    DIR *folder = opendir(files->settings->state);
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));)
        found = strncmp(entry->d_name, ENDPOINT_JOURNAL_PREFIX, strlen(ENDPOINT_JOURNAL_PREFIX)) == 0;
    if (folder)
        closedir(folder);
    return found;
}

/* SQLite would apply the log that a crash has left to a backup that was then put in its database's place. */
static bool set_stale_log_aside(const database *files, error *err)
{
    int main_file = open(files->path, O_RDONLY | O_CLOEXEC);
    if (main_file < 0)
        return true;
    char version = 0;
    bool is_backup = pread(main_file, &version, 1, HEADER_WRITE_VERSION) == 1 && version == 1;
    close(main_file);
    if (!is_backup || !status_of(files, FILE_WAL).st_size)
        return true;
    error why;
    error_set(&why, ERROR_STORAGE, "%s is a backup, and has no write-ahead log", files->path);
    if (!set_aside(files, false, true, &why, err))
        return false;
    log_warning("%s", why.text);
    return true;
}

static bool refuse_lost(const char *state, error *err)
{
    return FAIL(err, ERROR_DAMAGED,
                "it is %s, although a daemon has used this folder; restore a backup, or empty the folder to start anew",
                state);
}

static bool open_files(database *files, error *err)
{
    const struct settings *settings = files->settings;
    struct stat found = status_of(files, FILE_MAIN);
    /* This comes before SQLite sees the file, since it deletes the log of an empty one. */
    if ((!found.st_ino && settings->state_was_used) || (!found.st_size && has_later_changes(files)))
        return refuse_lost(found.st_ino ? "empty" : "missing", err);
    remove_draft(files);
    if (!(found.st_ino ? set_stale_log_aside(files, err) : create(files, err)))
        return false;
    sql *db = &files->writer;
    if (open_writer(files, db, files->path) && settings->state_was_used &&
        !sql_integer(db, "SELECT count(*) FROM sqlite_schema", NULL) && sql_ok(db))
        return refuse_lost("empty", err);
    if (!prepare_writer(db, files->path))
        return FAIL(err, db->failure.code, "%s", db->failure.text);
    unlink(path_of(files, ENDPOINT_FIRST_START).text);
    return true;
}

/* Where Linux has no watch left to give, the checks at each transaction, read and status remain. */
static int watch_folder(const struct settings *settings)
{
    int watch = settings->temporary ? -1 : inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (watch >= 0)
        inotify_add_watch(watch, settings->state, IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_CLOSE_WRITE);
    return watch;
}

bool database_open(database *files, const struct settings *settings, error *err)
{
    *files =
        (database){.settings = settings, .folder_watch = watch_folder(settings), .lock = PTHREAD_RWLOCK_INITIALIZER};
    memcpy(files->path, path_of(files, file_names[FILE_MAIN]).text, sizeof files->path);
    if (!open_files(files, err))
        return false;
    note_inodes(files);
    files->inodes[FILE_LOCK] = status_of(files, FILE_LOCK).st_ino;
    files->has_sample = wal_take_sample(&files->writer, &files->sample);
    return true;
}

/* On closing, SQLite would copy the log into the main file, and delete whatever has the log's name now. */
static void abandon(sql *db)
{
    if (db->handle)
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sql_close(db, NULL);
}

void database_close(database *files)
{
    if (!files->inodes[FILE_MAIN] || database_is_in_place(files))
        sql_close(&files->writer, NULL);
    else
        abandon(&files->writer);
    if (files->folder_watch >= 0)
        close(files->folder_watch);
}

/* ---- Reading ---- */

/* The lock is held, or this is the store's thread. */
static bool check_in_place(const database *files, error *err)
{
    if (files->overwritten)
        return FAIL(
            err, ERROR_STORAGE,
            "%s was overwritten while the daemon ran, so nothing can be saved; a restart opens what is there now",
            files->path);
    database_file moved = first_moved(files);
    return moved == FILE_LOCK ||
           FAIL(err, ERROR_STORAGE, "%s was %s while the daemon ran", path_of(files, file_names[moved]).text,
                status_of(files, moved).st_ino ? "replaced" : "removed");
}

bool database_is_in_place(database *files)
{
    pthread_rwlock_rdlock(&files->lock);
    bool in_place = check_in_place(files, NULL);
    pthread_rwlock_unlock(&files->lock);
    return in_place;
}

bool database_read(database *files, sql *db)
{
    *db = (sql){0};
    pthread_rwlock_rdlock(&files->lock);
    bool in_place = check_in_place(files, &db->failure);
    if (in_place) {
        sql_open(db, files->path, SQLITE_OPEN_READONLY);
        row_checksum_register(db);
        sql_script(db, "BEGIN; PRAGMA user_version");
    }
    pthread_rwlock_unlock(&files->lock);
    return in_place;
}

/* ---- Putting new files in place ---- */

static bool is_foreign(const database *files, database_file file)
{
    return status_of(files, file).st_size && has_moved(files, file);
}

/* The lock is held for writing. */
static bool switch_to_draft(database *files, error *why, error *err)
{
    if (!set_aside(files, is_foreign(files, FILE_MAIN), is_foreign(files, FILE_WAL), why, err) ||
        !install_draft(files, err))
        return false;
    sql fresh;
    open_writer(files, &fresh, files->path);
    if (!prepare_writer(&fresh, files->path))
        return sql_close(&fresh, err);
    abandon(&files->writer);
    files->writer = fresh;
    note_inodes(files);
    files->has_sample = wal_take_sample(&files->writer, &files->sample);
    files->has_failed_commit = files->doubts_log = false;
    files->postponed_frames = 0;
    return true;
}

/* Copies the database to new files, which take the place of whatever is there. Connections to the old files keep them.
 */
static bool renew(database *files, error *why, error *err)
{
    if (has_moved(files, FILE_LOCK))
        return FAIL(err, ERROR_STORAGE, "so was the folder's lock, and another daemon may have the folder now");
    sql *db = &files->writer;
    db->failure = (error){0};
    bool renewed = sql_copy_to(db, path_of(files, DRAFT_NAME).text) || FAIL(err, ERROR_STORAGE, "%s", db->failure.text);
    pthread_rwlock_wrlock(&files->lock);
    renewed = renewed && switch_to_draft(files, why, err);
    pthread_rwlock_unlock(&files->lock);
    remove_draft(files);
    return renewed;
}

/* The log belongs to the contents that are gone. It is moved away, or the next start would mix it into the new ones. */
static void look_for_overwriting(database *files)
{
    wal_sample before = files->sample;
    bool had_sample = files->has_sample;
    files->has_sample = !files->overwritten && wal_take_sample(&files->writer, &files->sample);
    if (!had_sample || !files->has_sample || before.main_file == files->sample.main_file ||
        before.progress != files->sample.progress)
        return;
    pthread_rwlock_wrlock(&files->lock);
    files->overwritten = true;
    if (!has_moved(files, FILE_WAL))
        set_aside(files, false, true, &(error){0}, NULL);
    pthread_rwlock_unlock(&files->lock);
}

/* SQLite cannot empty the log while any reader, in any process, stays in one transaction. */
static void bound_log(database *files, error *notice)
{
    sql *db = &files->writer;
    int64_t frames = wal_frames(db);
    if (frames < AUTOCHECKPOINT_FRAMES + files->postponed_frames)
        return;
    int64_t spare_frames = frames - 2 * sql_integer(db, "PRAGMA page_count", NULL);
    if (spare_frames * sql_integer(db, "PRAGMA page_size", NULL) < SPARE_WAL_BYTES)
        return;
    error why, cause;
    error_set(&why, ERROR_STORAGE, "an open read transaction has grown the write-ahead log of %s to %lld MiB",
              files->path, (long long)status_of(files, FILE_WAL).st_size >> 20);
    if (renew(files, &why, &cause)) {
        error_set(notice, why.code,
                  "%s; the store has moved to new files, which other programs see once they open it again", why.text);
        return;
    }
    files->postponed_frames = 2 * frames;
    log_warning("%s, and the store cannot move to new files: %s", why.text, cause.text);
}

bool database_maintain(database *files, error *notice, error *err)
{
    sql *db = &files->writer;
    db->failure = (error){0};
    look_for_overwriting(files);
    error why, cause;
    if (!check_in_place(files, &why)) {
        if (files->overwritten)
            return FAIL(err, why.code, "%s", why.text);
        if (!renew(files, &why, &cause))
            return FAIL(err, why.code, "%s, and cannot be saved again: %s", why.text, cause.text);
        error_set(notice, why.code, "%s; the store is saved there again", why.text);
    }
    if (files->has_failed_commit && !wal_drop_uncommitted(db))
        return FAIL(err, ERROR_STORAGE, "the store has failed: a refused write cannot be taken out of its log");
    files->has_failed_commit = false;
    /* Later commits would be lost with the frames before them, so those move to the main file, which is then synced. */
    if (files->doubts_log) {
        files->doubts_log =
            sqlite3_wal_checkpoint_v2(db->handle, "main", SQLITE_CHECKPOINT_PASSIVE, NULL, NULL) != SQLITE_OK;
        files->has_sample = wal_take_sample(db, &files->sample);
    }
    bound_log(files, notice);
    /* A failed attempt to move may have left its copy in place. */
    return check_in_place(files, err);
}

/* The first commit of each log counts it. The main file's sample then differs from that of any earlier copy, even one
 * with the same size and header. */
static void count_new_log(sql *db)
{
    uint32_t frames = wal_frames(db);
    if (!frames || frames >= AUTOCHECKPOINT_FRAMES)
        sql_run(db, "INSERT INTO counters VALUES ('logs', 1) ON CONFLICT DO UPDATE SET value = value + 1", NULL);
}

bool database_commit(database *files)
{
    sql *db = &files->writer;
    count_new_log(db);
    bool reaches_commit = sql_ok(db);
    if (sql_end_transaction(db)) {
        /* A copy from the log that fails halfway, as on a full disk, may change the main file without any progress. */
        files->has_sample &= wal_frames(db) < AUTOCHECKPOINT_FRAMES;
        return true;
    }
    files->doubts_log |= reaches_commit;
    files->has_failed_commit |= reaches_commit && !wal_drop_uncommitted(db);
    if (reaches_commit && files->has_failed_commit)
        error_set(&db->failure, db->failure.code,
                  "%s; if the daemon dies before the disk recovers, the write may have been made", db->failure.text);
    return false;
}
