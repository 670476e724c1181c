/* Revisions in the store: the latest one, loading others, and storing new ones. These wait for the disk, except where
 * noted. */
#ifndef DAEMON_STORE_STORED_REVISION_H
#define DAEMON_STORE_STORED_REVISION_H

#include "daemon/store/revision.h"
#include "daemon/store/revision_origin.h"

struct sql;
struct store;

/* Each gives a reference. The first never waits for the disk. An imported world's revision is never the latest, so
 * compare numbers for equality, not for order. */
revision *store_latest_revision(struct store *store);
revision *store_load_revision(struct store *store, uint64_t number, error *err);

/* Stores the draft as a revision, with a line in `copse log`. One thread at a time, and it waits. */
bool store_publish(struct store *store, revision *draft, const char *action, revision_note note, error *err);
/* Has the store's origin, if there is one, keep the draft, and gives the note the number that it has got there. */
bool draft_send_to_origin(struct store *store, revision *draft, revision_note *note, error *err);
/* Only the rows, as part of a transaction. It numbers the draft. */
void draft_insert(struct store *store, struct sql *db, revision *draft, revision_note note);

typedef void revision_visitor(void *context, const revision_note *note);

/* Oldest first. */
bool store_each_revision(struct store *store, revision_visitor *visit, void *context, error *err);

/* ---- For an origin, and for whatever else numbers revisions itself ---- */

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

#endif
