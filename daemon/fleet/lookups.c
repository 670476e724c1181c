#include "daemon/fleet/lookups.h"

#include "daemon/fleet/connections.h"
#include "daemon/store/stored_revision.h"

/* The statement gives one row with one JSON text. */
static json_t *ask_for_json(struct fleet *fleet, const char *statement, error *err)
{
    pg *db = fleet_borrow(fleet);
    json_t *answer = NULL;
    if (pg_run(db, statement, GIVEN(BIGINT(fleet->host))) && !(answer = json_loads(pg_text(db->rows, 0, 0), 0, NULL)))
        (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    fleet_return(fleet, db, err);
    return answer;
}

json_t *fleet_list_hosts(struct fleet *fleet, error *err)
{
    return ask_for_json(
        fleet,
        "SELECT json_build_object('hosts', coalesce(json_agg(each), '[]')) FROM (SELECT name, id::text, "
        "id = $1 AS this, renewed_at + lease > now() AS alive, nullif(endpoint, '') AS endpoint, release, revision, "
        "round(extract(epoch FROM now() - renewed_at), 3) AS renewal_age, "
        "(SELECT count(*) FROM copse.worlds WHERE owner = hosts.id) AS worlds FROM copse.hosts "
        "WHERE renewed_at > now() - interval '1 hour' OR id IN (SELECT owner FROM copse.worlds) ORDER BY name, id) AS "
        "each",
        err);
}

json_t *fleet_list_worlds(struct fleet *fleet, error *err)
{
    return ask_for_json(
        fleet,
        "SELECT json_build_object('worlds', coalesce(json_agg(each), '[]')) FROM (SELECT worlds.name, "
        "hosts.name AS host, coalesce(owner = $1, false) AS here, CASE WHEN owner ISNULL THEN 'free' "
        "WHEN renewed_at + lease <= now() THEN 'lapsed' WHEN driven THEN 'driven' ELSE 'loaded' END AS state, fence, "
        "tick, agents, round(extract(epoch FROM now() - saved_at), 3) AS checkpoint_age "
        "FROM copse.worlds LEFT JOIN copse.hosts ON hosts.id = owner ORDER BY worlds.name COLLATE \"C\") AS each",
        err);
}

bool fleet_each_remote_world(struct fleet *fleet, remote_world_visitor *visit, void *context, error *err)
{
    pg *db = fleet_borrow(fleet);
    int count = pg_run(db,
                       "SELECT worlds.name, hosts.name, CASE WHEN header NOTNULL OR renewed_at + lease > now() "
                       "THEN usage END, " IMAGE_HEADER_COLUMNS " FROM copse.worlds LEFT JOIN copse.hosts ON "
                       "hosts.id = owner WHERE owner IS DISTINCT FROM $1 ORDER BY worlds.name COLLATE \"C\"",
                       GIVEN(BIGINT(fleet->host)));
    PGresult *rows = pg_keep_rows(db);
    bool is_read = fleet_return(fleet, db, err);
    for (int row = 0; row < count; row++) {
        world_header header;
        if (!image_read_header(rows, row, 3, &header))
            header = (world_header){0};
        visit(context, &(remote_world){pg_text(rows, row, 0), PQgetisnull(rows, row, 1) ? NULL : pg_text(rows, row, 1),
                                       PQgetisnull(rows, row, 3) ? NULL : &header, pg_bytes(rows, row, 2)});
    }
    PQclear(rows);
    return is_read;
}

bool fleet_try_world(struct fleet *fleet, const char *name, import_trial_fn *trial, void *context, error *err)
{
    world_image image;
    pg *db = fleet_borrow(fleet);
    pg_script(db, "BEGIN ISOLATION LEVEL REPEATABLE READ");
    image_fetch(db, name, &image);
    if (!image.row)
        (void)PG_FAIL(db, ERROR_NOT_FOUND, "there is no world \"%s\"", name);
    revision *trees =
        fleet_return(fleet, db, err) ? store_load_revision(fleet->store, image.header.revision, err) : NULL;
    world_loader loader;
    bool is_loaded = trees && trial(context, &image.header, trees, &loader, err) && image_load(&image, loader, err);
    revision_release(trees);
    image_free(&image);
    return is_loaded;
}
