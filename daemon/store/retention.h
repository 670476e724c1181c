/* Which revisions stay in the file: the last `keep_revisions` that were pushed, as many that were imported, those that
 * a stored world is on or pinned to, and those in memory, which a world may yet be saved on or its kept past needs. */
#ifndef DAEMON_STORE_RETENTION_H
#define DAEMON_STORE_RETENTION_H

#include "daemon/store/sqlite/sql.h"

struct store;

/* Zeroed, it holds nothing. */
typedef struct revision_hold {
    struct store *store;
    uint64_t number;
    struct revision_hold *next; /* Under the store's lock. */
} revision_hold;

/* Keeps that revision's rows until it is let go. False if they are being deleted; let it go all the same. */
bool retention_hold(struct store *store, revision_hold *hold, uint64_t number);
void retention_let_go(revision_hold *hold);

/* Deletes the other revisions, and the sources that only they had, as part of a transaction. */
void retention_prune(struct store *store, sql *db);
/* After each transaction, whatever became of it. */
void retention_settle(struct store *store);

#endif
