/* Daemons in a fleet, for tests. The tests of one suite share a PostgreSQL server, and each finds it without tables. */
#ifndef TESTS_DAEMON_FLEET_HOSTS_H
#define TESTS_DAEMON_FLEET_HOSTS_H

#include "tests/support/boss.h"
#include "tests/support/game.h"
#include "tests/support/postgres.h"

/* The primary, and the place for a standby. The hosts know both. */
extern postgres *primary, *standby;

/* False, with the test counted as skipped, where PostgreSQL is not installed. */
bool fleet_begin(void);
const char *fleet_uri(void);
/* The rows, as postgres_ask gives them. */
const char *fleet_sql(const char *statements);
/* Repeats the query, for half a minute at most, until it gives this. */
void await_sql(const char *query, const char *rows);

typedef struct host {
    test_daemon *daemon;
    copse_client *client; /* Through its folder. */
    const char *endpoint; /* TCP. It stays the same through restarts. */
} host;

/* `settings` are more lines for its settings file. */
host host_start(const char *name, const char *settings);
/* Kills it, and deletes its folder. */
void host_destroy(const host *doomed);
/* Runs a daemon on the folder with the fleet's URI, for one that is expected to refuse. */
shell_result try_to_join(const char *folder);

#endif
