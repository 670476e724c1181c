/* What a store holds, for the modules of this folder. */
#ifndef DAEMON_STORE_STORE_STATE_H
#define DAEMON_STORE_STORE_STATE_H

#include "daemon/store/revision_origin.h"
#include "daemon/store/sqlite/database.h"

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
    error failure; /* Of the last write. */
    uint64_t commits, failures, checkpoints, checkpoint_bytes;
    struct trouble *troubles; /* Oldest first. */
    write_job probe;
    bool probing;
    struct revision *latest;
    void *assets;                     /* All that are in memory, for tsearch. */
    struct revision_hold *holds;      /* Of all revisions in memory that have a number. */
    ARRAY(uint64_t) doomed_revisions; /* By the open transaction. Only the thread changes it. */
};

#endif
