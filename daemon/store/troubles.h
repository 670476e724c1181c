/* A trouble is a standing fault of one part of a world, such as its "checkpoint" or its "journal". The daemon is
 * unhealthy until it is withdrawn, or the world is removed or replaced by an import. It outlasts the world's thread but
 * not the daemon. None of these calls waits for the disk or logs anything. `part` is a literal. */
#ifndef DAEMON_STORE_TROUBLES_H
#define DAEMON_STORE_TROUBLES_H

#include "core/base/error.h"

struct store;

#define TROUBLE_CHECKPOINT "checkpoint"

/* Replaces the part's earlier trouble. The text should name the world. */
void store_report_trouble(struct store *store, const char *world, const char *part, const error *trouble);
/* With a NULL `part`, all of the world's. */
void store_withdraw_trouble(struct store *store, const char *world, const char *part);

typedef void trouble_visitor(void *context, const char *world, const char *part, const error *trouble);

/* Oldest first. `visit` must not call the store. */
void store_each_trouble(struct store *store, trouble_visitor *visit, void *context);

/* Once no other thread uses the store. */
void troubles_free(struct store *store);

#endif
