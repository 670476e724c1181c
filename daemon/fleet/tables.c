#include "daemon/fleet/tables.h"

#include "schema/sql/migrations.h"

#include <inttypes.h>

/* Any number will do, if no other program that shares the database locks it. This one spells "copse". */
#define MIGRATION_LOCK INT64_C(0x636f707365)

bool tables_prepare(pg *db, uint64_t *fleet_id, error *err)
{
    int64_t latest = 0;
    while (fleet_migrations[latest])
        latest++;
    pg_script(db, "BEGIN");
    /* In any other, one actor's name could keep a world from being saved. */
    if (pg_run(db, "SELECT getdatabaseencoding() WHERE getdatabaseencoding() NOT IN ('UTF8', 'SQL_ASCII')", NULL))
        (void)PG_FAIL(db, ERROR_CONFLICT, "the fleet's database has the encoding %s: make one with UTF8",
                      pg_text(db->rows, 0, 0));
    pg_run(db, "SELECT pg_advisory_xact_lock($1)", GIVEN(BIGINT(MIGRATION_LOCK)));
    bool exists = pg_run(db, "SELECT FROM pg_tables WHERE schemaname = 'copse' AND tablename = 'fleet'", NULL);
    int64_t version = exists ? pg_run_for_integer(db, "SELECT version FROM copse.fleet", NULL) : 0;
    if (version > latest || version < 0)
        (void)PG_FAIL(db, ERROR_CONFLICT,
                      "the fleet's tables are of version %" PRId64 ", and this release knows them up to %" PRId64
                      ": upgrade this daemon",
                      version, latest);
    for (; pg_ok(db) && version < latest; version++) {
        pg_script(db, fleet_migrations[version]);
        pg_run(db, "UPDATE copse.fleet SET version = $1", GIVEN(BIGINT(version + 1)));
    }
    *fleet_id = (uint64_t)pg_run_for_integer(db, "SELECT id FROM copse.fleet", NULL);
    return pg_finish(db, err);
}
