/* Making revisions. A draft is a revision that has no number yet and may still change. */
#ifndef DAEMON_STORE_DRAFT_H
#define DAEMON_STORE_DRAFT_H

#include "daemon/store/revision.h"
#include "daemon/store/revision_items.h"

/* A copy of `base` that undoes to it, or with NULL an empty one. NULL when memory runs out. */
revision *draft_create(const revision *base);
/* Takes the reference, and replaces any asset of that kind and name. False when memory runs out. */
bool draft_put(revision *draft, asset *added, span source);
/* False if there is none. */
bool draft_remove(revision *draft, asset_kind kind, const char *name);

#endif
