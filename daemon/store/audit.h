/* The table behind `copse log`: who did what, and to which world. Any thread may call these. */
#ifndef DAEMON_STORE_AUDIT_H
#define DAEMON_STORE_AUDIT_H

#include "core/base/error.h"

#include <stdint.h>

struct sql;
struct store;

/* Adds a line to `copse log` and to the daemon's log, without waiting. `world` may be NULL. `action` is a word such as
 * "attach" or "cooldown.set". */
void store_log(struct store *store, const char *client, const char *world, const char *action, const char *format, ...)
    PRINTF_LIKE(5, 6);

typedef struct log_entry {
    int64_t number, time; /* Real time, in microseconds. */
    const char *client, *world, *action, *detail;
} log_entry;

/* Adds a line as part of a transaction. */
void log_insert(const struct store *store, struct sql *db, const log_entry *entry);

typedef void log_visitor(void *context, const log_entry *entry);

/* The last `most` entries with a number above `after`, oldest first; with `world`, only its own. */
bool store_each_log_entry(struct store *store, const char *world, int64_t after, int64_t most, log_visitor *visit,
                          void *context, error *err);

#endif
