/* The inside of the store: its thread, its queue of transactions, and connections for reading. */
#ifndef DAEMON_STORE_STORE_INTERNAL_H
#define DAEMON_STORE_STORE_INTERNAL_H

#include "core/base/limits.h"
#include "daemon/store/database.h"
#include "daemon/store/revision_origin.h"

#include <pthread.h>

/* Runs inside a transaction, which is committed unless `db` has a failure. */
typedef void write_fn(sql *db, void *context);

typedef struct write_job {
    write_fn *write;                                   /* NULL: it only checks that the database is in place. */
    void (*done)(void *context, const error *failure); /* The job is not touched after this. */
    void *context;
    int64_t patience; /* For how many microseconds later jobs may overtake it. */
    bool casual;      /* A power cut may undo it, so it does not wait for the disk. */

    int64_t due;
    struct write_job *next;
} write_job;

struct store {
    const struct settings *settings;
    database files;
    int bell; /* An eventfd, which wakes the thread. */
    pthread_t thread;
    bool has_thread;
    revision_origin origin;

    pthread_mutex_t lock; /* Of this group. It is never held while the disk works. */
    pthread_cond_t finished;
    write_job *queue; /* By `due`. */
    bool stopping;
    store_health health;
    struct trouble *troubles; /* Oldest first. */
    write_job probe;
    bool probing;
    struct revision *latest;
    void *assets;                     /* All that are in memory, for tsearch. */
    struct revision *held_revisions;  /* All in memory that have a number. */
    ARRAY(uint64_t) doomed_revisions; /* By the open transaction. Only the thread changes it. */
};

void store_enqueue(struct store *store, write_job *job);
/* Waits until it is durable. */
bool store_write(struct store *store, write_fn *write, void *context, error *err);
/* Opens a connection that sees one state of the database. End with sql_close, which reports any failure. */
void store_read(struct store *store, sql *db);

void troubles_free(struct store *store);

/* A revision's rows, as part of a transaction. The first returns its number, or 0 if the note's is there already. */
uint64_t revision_insert_row(sql *db, revision_note note, uint64_t undo_to);
void revision_insert_asset(sql *db, uint64_t number, const asset_row *row);
void revision_seal(sql *db, uint64_t number);
/* Makes it the store's latest, unless a later one is. */
void revision_offer_as_latest(struct store *store, revision *offered);

/* A line of `copse log`, as part of a transaction. */
void log_insert(const struct store *store, sql *db, const log_entry *entry);

#endif
