/* A store's revisions may come from an *origin* outside it, which is the fleet. That numbers them, and the store keeps
 * copies. All of these wait for the disk. */
#ifndef DAEMON_STORE_REVISION_ORIGIN_H
#define DAEMON_STORE_REVISION_ORIGIN_H

#include "daemon/store/draft.h"

typedef struct revision_origin {
    void *context;
    /* Keeps the draft for good, and numbers it. ERROR_STALE if the note's `base` is no longer the latest. */
    bool (*publish)(void *context, revision *draft, revision_note note, error *err);
    /* Copies a revision that the store lacks, if the origin has it. */
    bool (*fetch)(void *context, uint64_t number, error *err);
} revision_origin;

/* While no other thread uses revisions. Zeroed, there is none. */
void store_set_origin(struct store *store, revision_origin origin);

typedef struct asset_row {
    const char *kind, *name, *file;
    span hash;
    span source; /* Empty if the store has it. */
} asset_row;

/* These two are false after a failure too. */
bool store_has_revision(struct store *store, uint64_t number);
bool store_has_source(struct store *store, span hash);
/* Stores the rows under the note's number without reading the sources. It does nothing if that is there already. */
bool store_copy_revision(struct store *store, revision_note note, uint64_t undo_to, const asset_row *rows,
                         uint32_t count, error *err);
/* Loads it, and makes it the latest unless a later one is. */
bool store_make_latest(struct store *store, uint64_t number, error *err);
/* Deletes all revisions and worlds. Close the store next. */
bool store_clear(struct store *store, error *err);

#endif
