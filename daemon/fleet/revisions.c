#include "daemon/fleet/revisions.h"

#include "daemon/fleet/connections.h"
#include "daemon/fleet/duty.h"
#include "daemon/fleet/revision_rows.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/troubles.h"

#include <inttypes.h>

static bool publish(void *context, revision *draft, revision_note note, error *err)
{
    struct fleet *fleet = context;
    pg *db = fleet_borrow(fleet);
    pg_script(db, "BEGIN");
    uint64_t latest = revision_rows_lock(db);
    if (!note.imported && latest != note.base)
        (void)PG_FAIL(db, ERROR_STALE, "other hosts keep making revisions, the last being %" PRIu64 "; try again",
                      latest);
    uint64_t number = revision_rows_insert(db, draft, note.imported ? latest : draft->undo_to, note);
    revision_rows_prune(db, fleet->settings->kept_revisions);
    if (!fleet_return(fleet, db, err))
        return false;
    draft->number = number;
    return true;
}

typedef struct revision_copy {
    PGresult *assets;
    ARRAY(asset_row) rows;
    ARRAY(PGresult *) sources;
} revision_copy;

static void fetch_assets(pg *db, struct store *store, uint64_t number, revision_copy *copy)
{
    int count =
        pg_run(db, "SELECT kind, name, file, hash FROM copse.assets WHERE revision = $1", GIVEN(BIGINT(number)));
    const PGresult *assets = copy->assets = pg_keep_rows(db);
    for (int i = 0; i < count && pg_ok(db); i++) {
        asset_row row = {pg_text(assets, i, 0), pg_text(assets, i, 1), pg_text(assets, i, 2), pg_bytes(assets, i, 3),
                         (span){0}};
        if (!store_has_source(store, row.hash) &&
            pg_run(db, "SELECT bytes FROM copse.contents WHERE hash = $1", GIVEN(BYTEA(row.hash)))) {
            row.source = pg_bytes(db->rows, 0, 0);
            if (!ARRAY_PUSH(copy->sources, pg_keep_rows(db)))
                (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
        }
        if (!ARRAY_PUSH(copy->rows, row))
            (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    }
}

/* It does nothing if the fleet lacks it too. The caller finishes the transaction. */
static void copy_revision(pg *db, struct store *store, uint64_t number)
{
    pg_script(db, "BEGIN ISOLATION LEVEL REPEATABLE READ");
    if (!pg_run(db, "SELECT made_at, client, summary, imported, undo_to FROM copse.revisions WHERE number = $1",
                GIVEN(BIGINT(number))))
        return;
    PGresult *head = pg_keep_rows(db);
    revision_note note = {.number = number,
                          .time = pg_integer(head, 0, 0),
                          .client = pg_text(head, 0, 1),
                          .summary = pg_text(head, 0, 2),
                          .imported = pg_integer(head, 0, 3)};
    revision_copy copy = {0};
    fetch_assets(db, store, number, &copy);
    if (pg_ok(db))
        store_copy_revision(store, note, (uint64_t)pg_integer(head, 0, 4), copy.rows.items, copy.rows.count,
                            &db->failure);
    ARRAY_EACH (source, copy.sources)
        PQclear(*source);
    ARRAY_FREE(copy.sources);
    ARRAY_FREE(copy.rows);
    PQclear(copy.assets);
    PQclear(head);
}

static bool fetch(void *context, uint64_t number, error *err)
{
    struct fleet *fleet = context;
    pg *db = fleet_borrow(fleet);
    copy_revision(db, fleet->store, number);
    return fleet_return(fleet, db, err);
}

void revisions_serve_store(struct fleet *fleet)
{
    store_set_origin(fleet->store, (revision_origin){fleet, publish, fetch});
}

/* Revisions are committed in the order of their numbers, so none can appear behind those that were seen. Gives the
 * number of the latest, or 0 if it is no news. */
static bool copy_new_revisions(struct fleet *fleet, pg *db, uint64_t *seen, uint64_t *latest, error *err)
{
    int count = pg_run(db, "SELECT number, imported FROM copse.revisions WHERE number > $1 ORDER BY number",
                       GIVEN(BIGINT(*seen)));
    PGresult *news = pg_keep_rows(db);
    bool is_copied = pg_finish(db, err);
    for (int i = 0; is_copied && i < count; i++) {
        *seen = (uint64_t)pg_integer(news, i, 0);
        *latest = pg_integer(news, i, 1) ? *latest : *seen;
        if (!store_has_revision(fleet->store, *seen))
            copy_revision(db, fleet->store, *seen);
        is_copied = pg_finish(db, err);
    }
    PQclear(news);
    return is_copied;
}

/* `following` is held. */
static bool follow(struct fleet *fleet, pg *db, error *err)
{
    uint64_t seen = fleet->followed, latest = 0;
    bool has_followed =
        copy_new_revisions(fleet, db, &seen, &latest, err) && (!latest || store_make_latest(fleet->store, latest, err));
    if (has_followed)
        fleet->followed = seen;
    if (has_followed && latest)
        fleet_tell_listener(fleet, NULL);
    return has_followed;
}

bool fleet_follow_revisions(struct fleet *fleet, error *err)
{
    pthread_mutex_lock(&fleet->following);
    pg *db = fleet_borrow(fleet);
    bool has_followed = follow(fleet, db, err);
    fleet_return(fleet, db, NULL);
    pthread_mutex_unlock(&fleet->following);
    return has_followed;
}

int64_t follow_revisions(struct fleet *fleet, pg *db)
{
    static const char part[] = "fleet's revisions";
    error why;
    pthread_mutex_lock(&fleet->following);
    fleet_heed_failure(fleet, db);
    bool has_followed = follow(fleet, db, &why);
    pthread_mutex_unlock(&fleet->following);
    if (has_followed) {
        store_withdraw_trouble(fleet->store, "", part);
    } else {
        error_set(&why, why.code, "this host cannot follow the fleet's revisions: %s", why.text);
        store_report_trouble(fleet->store, "", part, &why);
    }
    return fleet_renewal_micros(fleet);
}
