#include "core/base/clock.h"
#include "daemon/store/draft.h"
#include "daemon/store/migrate.h"
#include "daemon/store/retention.h"
#include "daemon/store/store_internal.h"
#include "schema/sql/migrations.h"
#include "schema/wire/endpoint.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { THREAD_NICENESS = 10, EPOCHS_AT_A_TIME = 64, LAST_EPOCH = (1 << 23) - 1 };

static void choose_durability(store *disk, bool casual)
{
    sql_script(&disk->writer, disk->settings->temporary ? "PRAGMA synchronous = OFF"
                              : casual                  ? "PRAGMA synchronous = NORMAL"
                                                        : "PRAGMA synchronous = FULL");
}

static void note_outcome(store *disk, const error *outcome)
{
    /* A refusal, such as of a name that is taken, says nothing about the disk. */
    if (outcome->code && outcome->code != ERROR_STORAGE && outcome->code != ERROR_DAMAGED)
        return;
    pthread_mutex_lock(&disk->lock);
    bool was_failing = disk->health.failure.code;
    disk->health.failure = *outcome;
    disk->health.commits += !outcome->code;
    disk->health.failures += outcome->code != ERROR_NONE;
    pthread_mutex_unlock(&disk->lock);
    if (outcome->code && !was_failing)
        log_error("%s", outcome->text);
    else if (!outcome->code && was_failing)
        log_info("the store works again");
}

static void run_job(store *disk, const write_job *job)
{
    sql *db = &disk->writer;
    db->failure = (error){0};
    choose_durability(disk, job->casual);
    if (sql_script(db, "BEGIN IMMEDIATE"))
        job->write(db, job->context);
    bool committed = sql_end_transaction(db);
    retention_settle(disk);
    note_outcome(disk, &db->failure);
    job->done(job->context, committed ? NULL : &db->failure);
}

/* NULL once the store is closing and the queue is empty. */
static write_job *next_job(store *disk)
{
    pthread_mutex_lock(&disk->lock);
    while (!disk->queue && !disk->stopping)
        pthread_cond_wait(&disk->queued, &disk->lock);
    write_job *job = disk->queue;
    if (job)
        disk->queue = job->next;
    pthread_mutex_unlock(&disk->lock);
    return job;
}

static void *run_thread(void *context)
{
    pthread_setname_np(pthread_self(), "store");
    /* On Linux these concern the calling thread alone. Ticks come first. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + THREAD_NICENESS);
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    for (const write_job *job; (job = next_job(context));)
        run_job(context, job);
    return NULL;
}

void store_enqueue(store *disk, write_job *job)
{
    job->due = clock_micros(CLOCK_MONOTONIC) + job->patience;
    pthread_mutex_lock(&disk->lock);
    write_job **link = &disk->queue;
    while (*link && (*link)->due <= job->due)
        link = &(*link)->next;
    job->next = *link;
    *link = job;
    pthread_cond_signal(&disk->queued);
    pthread_mutex_unlock(&disk->lock);
}

typedef struct awaited_write {
    store *disk;
    write_fn *write;
    void *context;
    error outcome;
    bool over;
} awaited_write;

static void write_awaited(sql *db, void *context)
{
    const awaited_write *awaited = context;
    awaited->write(db, awaited->context);
}

static void wake_caller(void *context, const error *failure)
{
    awaited_write *awaited = context;
    store *disk = awaited->disk;
    pthread_mutex_lock(&disk->lock);
    if (failure)
        awaited->outcome = *failure;
    awaited->over = true;
    pthread_cond_broadcast(&disk->finished);
    pthread_mutex_unlock(&disk->lock);
}

bool store_write(store *disk, write_fn *write, void *context, error *err)
{
    awaited_write awaited = {.disk = disk, .write = write, .context = context};
    write_job job = {.write = write_awaited, .done = wake_caller, .context = &awaited};
    store_enqueue(disk, &job);
    pthread_mutex_lock(&disk->lock);
    while (!awaited.over)
        pthread_cond_wait(&disk->finished, &disk->lock);
    pthread_mutex_unlock(&disk->lock);
    return !awaited.outcome.code || FAIL(err, awaited.outcome.code, "%s", awaited.outcome.text);
}

void store_read(const store *disk, sql *db)
{
    sql_open(db, disk->path, SQLITE_OPEN_READONLY);
    sql_script(db, "BEGIN");
}

static bool open_database(store *disk, error *err)
{
    sql *db = &disk->writer;
    sql_open(db, disk->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    choose_durability(disk, false);
    /* A checkpoint streams through its pages once, so a larger cache would only cost memory. */
    sql_script(db, "PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -1000");
    migrate(db, disk->path, migrations);
    uint64_t latest = (uint64_t)sql_integer(db, "SELECT max(number) FROM revisions WHERE NOT imported", NULL);
    if (sql_ok(db))
        disk->latest = store_load_revision(disk, latest, &db->failure);
    return sql_ok(db) || FAIL(err, db->failure.code, "%s: %s", disk->path, db->failure.text);
}

store *store_open(const settings *chosen, error *err)
{
    store *disk = malloc(sizeof *disk);
    if (!disk) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *disk = (store){.settings = chosen,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .queued = PTHREAD_COND_INITIALIZER,
                    .finished = PTHREAD_COND_INITIALIZER,
                    .epoch_lock = PTHREAD_MUTEX_INITIALIZER};
    /* SQLite would read a path that starts with "file:" as a URI. */
    snprintf(disk->path, sizeof disk->path, "%s%s/" ENDPOINT_DATABASE, chosen->state[0] == '/' ? "" : "./",
             chosen->state);
    disk->has_thread = open_database(disk, err) && (pthread_create(&disk->thread, NULL, run_thread, disk) == 0 ||
                                                    FAIL(err, ERROR_SYSTEM, "cannot start the store's thread"));
    if (disk->has_thread)
        return disk;
    store_close(disk);
    return NULL;
}

void store_close(store *disk)
{
    if (!disk)
        return;
    pthread_mutex_lock(&disk->lock);
    disk->stopping = true;
    pthread_cond_signal(&disk->queued);
    pthread_mutex_unlock(&disk->lock);
    if (disk->has_thread)
        pthread_join(disk->thread, NULL);
    revision_release(disk->latest);
    sql_close(&disk->writer, NULL);
    free(disk);
}

static uint64_t size_of_file(const store *disk, const char *suffix)
{
    char path[sizeof disk->path + 8];
    struct stat status;
    snprintf(path, sizeof path, "%s%s", disk->path, suffix);
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static void write_probe(sql *db, void *context)
{
    (void)context;
    sql_run(db, "INSERT INTO counters VALUES ('probes', 1) ON CONFLICT DO UPDATE SET value = value + 1", NULL);
}

static void end_probe(void *context, const error *failure)
{
    (void)failure;
    store *disk = context;
    pthread_mutex_lock(&disk->lock);
    disk->probing = false;
    pthread_mutex_unlock(&disk->lock);
}

store_health store_get_health(store *disk)
{
    pthread_mutex_lock(&disk->lock);
    store_health health = disk->health;
    /* Otherwise an idle daemon would never learn that its disk has recovered. */
    bool probe = health.failure.code && !disk->probing;
    disk->probing |= probe;
    pthread_mutex_unlock(&disk->lock);
    if (probe) {
        disk->probe = (write_job){.write = write_probe, .done = end_probe, .context = disk};
        store_enqueue(disk, &disk->probe);
    }
    health.file_bytes = size_of_file(disk, "") + size_of_file(disk, "-wal");
    return health;
}

static void reserve_epochs(sql *db, void *end)
{
    sql_run(db, "UPDATE counters SET value = value + ? WHERE name = 'epoch'", WITH(WHOLE(EPOCHS_AT_A_TIME)));
    *(int64_t *)end = sql_integer(db, "SELECT value FROM counters WHERE name = 'epoch'", NULL);
}

bool store_next_epoch(store *disk, uint32_t *epoch, error *err)
{
    pthread_mutex_lock(&disk->epoch_lock);
    int64_t end = 0;
    if (!disk->reserved_epochs && store_write(disk, reserve_epochs, &end, err)) {
        disk->next_epoch = end - EPOCHS_AT_A_TIME;
        disk->reserved_epochs = EPOCHS_AT_A_TIME;
    }
    bool given = disk->reserved_epochs > 0;
    if (given) {
        disk->reserved_epochs--;
        *epoch = 1 + (uint32_t)((uint64_t)disk->next_epoch++ % LAST_EPOCH);
    }
    pthread_mutex_unlock(&disk->epoch_lock);
    return given;
}

int store_backup(store *disk, error *err)
{
    char path[sizeof disk->path + 8];
    snprintf(path, sizeof path, "%s.copy", disk->path);
    unlink(path);
    sql db;
    store_read(disk, &db);
    sql_copy_to(&db, path);
    int copy = -1;
    if (sql_close(&db, err) && (copy = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        error_set(err, ERROR_STORAGE, "%s: %m", path);
    unlink(path);
    return copy;
}
