#include "daemon/store/store.h"

#include "daemon/base/background.h"
#include "daemon/store/audit.h"
#include "daemon/store/retention.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/transactions.h"
#include "daemon/store/troubles.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

/* Lets a command that removes or moves several files finish before the store writes them again. */
enum { SETTLING_MS = 100 };

static void choose_durability(struct store *store, bool casual)
{
    sql_script(&store->files.writer, store->settings->temporary ? "PRAGMA synchronous = OFF"
                                     : casual                   ? "PRAGMA synchronous = NORMAL"
                                                                : "PRAGMA synchronous = FULL");
}

static void note_outcome(struct store *store, const error *outcome)
{
    /* A refusal, such as of a name that is taken, says nothing about the disk. */
    if (outcome->code && outcome->code != ERROR_STORAGE && outcome->code != ERROR_DAMAGED)
        return;
    pthread_mutex_lock(&store->lock);
    bool was_failing = store->failure.code;
    store->failure = *outcome;
    store->commits += !outcome->code;
    store->failures += outcome->code != ERROR_NONE;
    pthread_mutex_unlock(&store->lock);
    if (outcome->code && !was_failing)
        log_error("%s", outcome->text);
    else if (!outcome->code && was_failing)
        log_info("the store works again");
}

static bool maintain(struct store *store, error *err)
{
    error notice = {0};
    bool fit = database_maintain(&store->files, &notice, err);
    if (notice.code) {
        log_warning("%s", notice.text);
        store_log(store, "copsed", NULL, "store.renew", "%s", notice.text);
    }
    if (!fit)
        note_outcome(store, err);
    return fit;
}

static bool run_transaction(struct store *store, const write_job *job, error *err)
{
    sql *db = &store->files.writer;
    db->failure = (error){0};
    choose_durability(store, job->casual);
    if (sql_script(db, "BEGIN IMMEDIATE"))
        job->write(db, job->context);
    bool committed = database_commit(&store->files);
    retention_settle(store);
    *err = db->failure;
    note_outcome(store, err);
    /* The files may have gone meanwhile. The commit then stands, since the next successful attempt saves it too. */
    maintain(store, &(error){0});
    return committed;
}

static void run_job(struct store *store, const write_job *job)
{
    error failure;
    bool done = maintain(store, &failure) && (!job->write || run_transaction(store, job, &failure));
    job->done(job->context, done ? NULL : &failure);
}

static void drain(int folder_watch)
{
    char events[4096];
    while (read(folder_watch, events, sizeof events) > 0)
        continue;
}

static void wait_for_job(struct store *store)
{
    struct pollfd watched[] = {{store->bell, POLLIN, 0}, {store->files.folder_watch, POLLIN, 0}};
    poll(watched, COUNT_OF(watched), -1);
    if (watched[1].revents) {
        drain(watched[1].fd);
        if (!database_is_in_place(&store->files))
            poll(watched, 1, SETTLING_MS);
        /* A failed attempt changes the folder too, which must not start the next. */
        if (!maintain(store, &(error){0}))
            drain(watched[1].fd);
    }
    eventfd_read(store->bell, &(eventfd_t){0});
}

/* NULL once the store is closing and the queue is empty. */
static write_job *next_job(struct store *store)
{
    for (;; wait_for_job(store)) {
        pthread_mutex_lock(&store->lock);
        write_job *job = store->queue;
        bool stopping = store->stopping;
        if (job)
            store->queue = job->next;
        pthread_mutex_unlock(&store->lock);
        if (job || stopping)
            return job;
    }
}

static void *run_thread(void *context)
{
    pthread_setname_np(pthread_self(), "store");
    thread_move_to_background();
    for (const write_job *job; (job = next_job(context));)
        run_job(context, job);
    return NULL;
}

bool store_check(struct store *store, error *err)
{
    return store_write(store, NULL, NULL, err);
}

bool store_is_in_place(struct store *store)
{
    return database_is_in_place(&store->files);
}

static bool open_database(struct store *store, error *err)
{
    error cause = {0};
    sql *db = &store->files.writer;
    if (database_open(&store->files, store->settings, &cause)) {
        uint64_t latest = (uint64_t)sql_integer(db, "SELECT max(number) FROM revisions WHERE NOT imported", NULL);
        cause = db->failure;
        store->latest = cause.code ? NULL : store_load_revision(store, latest, &cause);
    }
    return store->latest || FAIL(err, cause.code, "%s: %s", store->files.path, cause.text);
}

struct store *store_open(const struct settings *settings, error *err)
{
    struct store *store = malloc(sizeof *store);
    if (!store) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *store = (struct store){.settings = settings,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                            .finished = PTHREAD_COND_INITIALIZER};
    store->has_thread = open_database(store, err) &&
                        ((store->bell >= 0 && pthread_create(&store->thread, NULL, run_thread, store) == 0) ||
                         FAIL(err, ERROR_SYSTEM, "cannot start the store's thread"));
    if (store->has_thread)
        return store;
    store_close(store);
    return NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    pthread_mutex_lock(&store->lock);
    store->stopping = true;
    pthread_mutex_unlock(&store->lock);
    eventfd_write(store->bell, 1);
    if (store->has_thread)
        pthread_join(store->thread, NULL);
    troubles_free(store);
    revision_release(store->latest);
    database_close(&store->files);
    if (store->bell >= 0)
        close(store->bell);
    free(store);
}

static void write_clearing(sql *db, void *context)
{
    (void)context;
    sql_script(db, "DELETE FROM pages; DELETE FROM cooldowns; DELETE FROM shared_cooldowns; DELETE FROM worlds; "
                   "DELETE FROM assets; DELETE FROM revisions; DELETE FROM contents");
}

bool store_clear(struct store *store, error *err)
{
    return store_write(store, write_clearing, NULL, err);
}

static uint64_t size_of_file(const struct store *store, const char *suffix)
{
    char path[sizeof store->files.path + 8];
    struct stat status;
    snprintf(path, sizeof path, "%s%s", store->files.path, suffix);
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
    struct store *store = context;
    pthread_mutex_lock(&store->lock);
    store->probing = false;
    pthread_mutex_unlock(&store->lock);
}

store_health store_get_health(struct store *store)
{
    bool in_place = database_is_in_place(&store->files);
    pthread_mutex_lock(&store->lock);
    store_health health = {.failure = store->failure,
                           .commits = store->commits,
                           .failures = store->failures,
                           .checkpoints = store->checkpoints,
                           .checkpoint_bytes = store->checkpoint_bytes};
    /* Otherwise an idle daemon would never learn that its disk has recovered. */
    bool probe = (health.failure.code || !in_place) && !store->probing;
    store->probing |= probe;
    pthread_mutex_unlock(&store->lock);
    if (probe) {
        store->probe = (write_job){.write = write_probe, .done = end_probe, .context = store};
        store_enqueue(store, &store->probe);
    }
    if (!in_place && !health.failure.code)
        error_set(&health.failure, ERROR_STORAGE, "%s is not in its place, and is being saved again",
                  store->files.path);
    health.file_bytes = size_of_file(store, "") + size_of_file(store, "-wal");
    return health;
}

int store_backup(struct store *store, error *err)
{
    char path[sizeof store->files.path + 8];
    snprintf(path, sizeof path, "%s.copy", store->files.path);
    unlink(path);
    sql db;
    store_read(store, &db);
    sql_copy_to(&db, path);
    int copy = -1;
    if (sql_close(&db, err) && (copy = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        error_set(err, ERROR_STORAGE, "%s: %m", path);
    unlink(path);
    return copy;
}
