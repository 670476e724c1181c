/* The way to the database. Writes queue up for the store's thread; each read has a connection of its own, on the
 * caller's thread. Any thread may call these. A write that fails has no effect, and gives ERROR_STORAGE. */
#ifndef DAEMON_STORE_TRANSACTIONS_H
#define DAEMON_STORE_TRANSACTIONS_H

#include "daemon/store/store_state.h"

void store_enqueue(struct store *store, write_job *job);
/* Waits until it is durable. `write` may be NULL, as in a write_job. */
bool store_write(struct store *store, write_fn *write, void *context, error *err);
/* Opens a connection that sees one state of the database. End with sql_close, which reports any failure. */
void store_read(struct store *store, sql *db);

#endif
