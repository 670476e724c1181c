/* Making revisions, and looking inside them. A draft is a revision that has no number yet and may still change. */
#ifndef DAEMON_STORE_DRAFT_H
#define DAEMON_STORE_DRAFT_H

#include "daemon/store/asset.h"
#include "daemon/store/revision.h"

#include <stdatomic.h>

typedef struct revision_item {
    asset *held;
    span source; /* Of what a draft has added; borrowed until it is stored. */
} revision_item;

struct revision {
    _Atomic uint32_t references;
    uint64_t number;
    uint64_t undo_to;              /* The revision before its last change that stands; 0 for none. */
    ARRAY(revision_item) items;    /* By kind, then name. */
    ARRAY(const tree_def *) trees; /* Those of the first items. */

    struct store *store;   /* Set while its rows are held. */
    struct revision *next; /* Under the store's lock. */
};

const revision_item *revision_find(const revision *held, asset_kind kind, const char *name);
/* NULL if there is none. */
const asset *revision_asset(const revision *held, asset_kind kind, const char *name);

/* A copy of `base` that undoes to it, or with NULL an empty one. NULL when memory runs out. */
revision *draft_create(const revision *base);
/* Takes the reference, and replaces any asset of that kind and name. False when memory runs out. */
bool draft_put(revision *draft, asset *added, span source);
/* False if there is none. */
bool draft_remove(revision *draft, asset_kind kind, const char *name);

typedef struct revision_note {
    uint64_t number; /* The store fills in the time, and this if it is 0. */
    int64_t time;
    const char *client, *summary;
    bool imported; /* It came with a world or was pushed apart, and never becomes the latest. */
    uint64_t base; /* The revision that was the latest when the draft was begun. */
} revision_note;

/* Stores the draft as a revision, with a line in `copse log`. One thread at a time, and it waits. */
bool store_publish(struct store *store, revision *draft, const char *action, revision_note note, error *err);
/* Has the store's origin, if there is one, keep the draft, and gives the note the number that it has got there. */
bool draft_send_to_origin(struct store *store, revision *draft, revision_note *note, error *err);
/* Only the rows, as part of a transaction. It numbers the draft. */
void draft_insert(struct store *store, sql *db, revision *draft, revision_note note);

typedef void revision_visitor(void *context, const revision_note *note);

/* Oldest first. */
bool store_each_revision(struct store *store, revision_visitor *visit, void *context, error *err);

#endif
