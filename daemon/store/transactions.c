#include "daemon/store/transactions.h"

#include "core/base/clock.h"

#include <sys/eventfd.h>

void store_enqueue(struct store *store, write_job *job)
{
    job->due = clock_micros(CLOCK_MONOTONIC) + job->patience;
    pthread_mutex_lock(&store->lock);
    write_job **link = &store->queue;
    while (*link && (*link)->due <= job->due)
        link = &(*link)->next;
    job->next = *link;
    *link = job;
    pthread_mutex_unlock(&store->lock);
    eventfd_write(store->bell, 1);
}

typedef struct awaited_write {
    struct store *store;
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
    struct store *store = awaited->store;
    pthread_mutex_lock(&store->lock);
    if (failure)
        awaited->outcome = *failure;
    awaited->over = true;
    pthread_cond_broadcast(&store->finished);
    pthread_mutex_unlock(&store->lock);
}

bool store_write(struct store *store, write_fn *write, void *context, error *err)
{
    awaited_write awaited = {.store = store, .write = write, .context = context};
    write_job job = {.write = write ? write_awaited : NULL, .done = wake_caller, .context = &awaited};
    store_enqueue(store, &job);
    pthread_mutex_lock(&store->lock);
    while (!awaited.over)
        pthread_cond_wait(&store->finished, &store->lock);
    pthread_mutex_unlock(&store->lock);
    return !awaited.outcome.code || FAIL(err, awaited.outcome.code, "%s", awaited.outcome.text);
}

void store_read(struct store *store, sql *db)
{
    if (!database_read(&store->files, db) && store->has_thread && store_write(store, NULL, NULL, &db->failure))
        database_read(&store->files, db);
}
