#include "daemon/fleet/revision_rows.h"

#include "core/base/clock.h"

uint64_t revision_rows_lock(pg *db)
{
    pg_run(db, "SELECT FROM copse.fleet FOR UPDATE", NULL);
    return (uint64_t)pg_run_for_integer(db, "SELECT max(number) FROM copse.revisions WHERE NOT imported", NULL);
}

static void insert_contents(pg *db, const revision_item *item)
{
    span hash = asset_hash(item->held), source = item->source;
    buffer stored = {0};
    if (!source.size && pg_ok(db) && asset_read_source(item->held, &stored, &db->failure))
        source = buffer_span(&stored);
    pg_run(db, "INSERT INTO copse.contents VALUES ($1, $2) ON CONFLICT DO NOTHING", GIVEN(BYTEA(hash), BYTEA(source)));
    buffer_free(&stored);
}

uint64_t revision_rows_insert(pg *db, const revision *draft, uint64_t undo_to, revision_note note)
{
    int64_t number = pg_run_for_integer(
        db,
        "INSERT INTO copse.revisions SELECT coalesce(nullif($1, 0), max(number) + 1, 1), $2 != 0, $3, $4, $5, $6 "
        "FROM copse.revisions RETURNING number",
        GIVEN(BIGINT(note.number), BIGINT(note.imported), BIGINT(note.time ? note.time : clock_micros(CLOCK_REALTIME)),
              STRING(note.client), STRING(note.summary), BIGINT(undo_to)));
    static const char insert_asset[] = "INSERT INTO copse.assets SELECT $1, $2, $3, $4, hash FROM copse.contents "
                                       "WHERE hash = $5 RETURNING revision";
    ARRAY_EACH (item, draft->items) {
        const asset *held = item->held;
        const pg_value *row = GIVEN(BIGINT(number), STRING(asset_kind_names[held->kind]), STRING(held->name),
                                    STRING(held->file), BYTEA(asset_hash(held)));
        if (!pg_run(db, insert_asset, row)) {
            insert_contents(db, item);
            pg_run(db, insert_asset, row);
        }
    }
    return (uint64_t)number;
}

/* A dead host's worlds may never be taken. Their journals cannot name a revision from after its death, give or take the
 * hosts' clocks. */
void revision_rows_prune(pg *db, uint32_t kept)
{
    if (pg_run(db,
               "DELETE FROM copse.revisions WHERE number IN (SELECT number FROM (SELECT number, row_number() OVER "
               "(PARTITION BY imported ORDER BY number DESC) AS age FROM copse.revisions) AS aged WHERE age > $1) "
               "AND number NOT IN (SELECT undo_to FROM copse.revisions WHERE NOT imported ORDER BY number DESC "
               "LIMIT 1) AND NOT EXISTS (SELECT FROM copse.worlds LEFT JOIN copse.hosts ON hosts.id = owner WHERE "
               "number IN (worlds.revision, pin) OR (pin = 0 AND header NOTNULL AND number > worlds.revision AND "
               "CASE WHEN owner NOTNULL THEN to_timestamp(made_at / 1e6) < renewed_at + interval '1 day' "
               "ELSE EXISTS (SELECT FROM copse.journal WHERE world = worlds.id) END)) RETURNING number",
               GIVEN(BIGINT(kept))))
        pg_run(db, "DELETE FROM copse.contents WHERE NOT EXISTS (SELECT FROM copse.assets WHERE hash = contents.hash)",
               NULL);
}
