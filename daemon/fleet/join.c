#include "daemon/fleet/join.h"

#include "core/base/map.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "daemon/base/token.h"
#include "daemon/fleet/membership.h"
#include "daemon/fleet/revision_rows.h"
#include "daemon/fleet/tables.h"
#include "daemon/fleet/world_image.h"
#include "daemon/store/revision_origin.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/stored_world.h"

typedef struct joining {
    struct store *store;
    pg db;
    bool keeps_numbers; /* The fleet had no revisions, and has been given all of this store's. */
    map numbers;        /* Otherwise: the fleet's number for one of the store's. */
    name_table worlds;
    buffer clashes;
} joining;

static void note_clash(joining *job, const char *kind, const char *name)
{
    buffer_printf(&job->clashes, "%s%s \"%s\"", job->clashes.size ? ", " : "", kind, name);
}

/* ---- Revisions ---- */

static void send_revision(void *context, const revision_note *note)
{
    joining *job = context;
    revision *own = pg_ok(&job->db) ? store_load_revision(job->store, note->number, &job->db.failure) : NULL;
    if (own)
        revision_rows_insert(&job->db, own, own->undo_to, *note);
    revision_release(own);
}

/* Returns the number of a revision that has all of both: the fleet's latest, or a new one. */
static uint64_t merge_latest(joining *job, const revision *own, uint64_t latest)
{
    pg *db = &job->db;
    bool adds = false;
    ARRAY_EACH (item, own->items) {
        const asset *held = item->held;
        const char *kind = asset_kind_names[held->kind];
        if (!pg_run(db, "SELECT hash FROM copse.assets WHERE revision = $1 AND kind = $2 AND name = $3",
                    GIVEN(BIGINT(latest), STRING(kind), STRING(held->name))))
            adds = true;
        else if (!text_equal(pg_bytes(db->rows, 0, 0), asset_hash(held)))
            note_clash(job, held->kind == ASSET_NAV ? "mesh" : kind, held->name);
    }
    if (!adds)
        return latest;
    uint64_t merged =
        revision_rows_insert(db, own, latest, (revision_note){.client = "copsed", .summary = "came with a new host"});
    pg_run(db,
           "INSERT INTO copse.assets SELECT $1, kind, name, file, hash FROM copse.assets WHERE revision = $2 "
           "ON CONFLICT DO NOTHING",
           GIVEN(BIGINT(merged), BIGINT(latest)));
    return merged;
}

static void note_number(joining *job, uint64_t own, uint64_t fleets)
{
    if (!map_put(&job->numbers, own, (uint32_t)fleets))
        (void)PG_FAIL(&job->db, ERROR_MEMORY, "out of memory");
}

static void send_revisions(joining *job)
{
    pg *db = &job->db;
    uint64_t latest = revision_rows_lock(db);
    job->keeps_numbers = !pg_run(db, "SELECT FROM copse.revisions LIMIT 1", NULL);
    error why;
    if (job->keeps_numbers && !store_each_revision(job->store, send_revision, job, &why))
        (void)PG_FAIL(db, why.code, "%s", why.text);
    revision *own = store_latest_revision(job->store);
    if (!job->keeps_numbers && own->number)
        note_number(job, own->number, merge_latest(job, own, latest));
    revision_release(own);
}

/* A world on an older revision takes that along, as an imported one does. */
static uint64_t renumber(void *context, uint64_t number)
{
    joining *job = context;
    if (!number || job->keeps_numbers || !pg_ok(&job->db))
        return number;
    if (map_get(&job->numbers, number) != MAP_MISSING)
        return map_get(&job->numbers, number);
    revision *own = store_load_revision(job->store, number, &job->db.failure);
    revision_note note = {.client = "copsed", .summary = "came with a new host's world", .imported = true};
    uint64_t given = own ? revision_rows_insert(&job->db, own, 0, note) : 0;
    revision_release(own);
    note_number(job, number, given);
    return given;
}

/* ---- Worlds ---- */

static void note_world(void *context, const char *name, const world_header *header)
{
    (void)header;
    joining *job = context;
    if (!names_intern(&job->worlds, span_of(name)))
        (void)PG_FAIL(&job->db, ERROR_MEMORY, "out of memory");
}

static void send_world(joining *job, const char *name)
{
    int64_t id =
        pg_run_for_integer(&job->db, "INSERT INTO copse.worlds (name) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id",
                           GIVEN(STRING(name)));
    image_memo memo = {0};
    if (!id)
        note_clash(job, "world", name);
    else if (!job->clashes.size)
        image_send(&job->db, (image_transfer){job->store, name, id, &memo, renumber, job});
    ARRAY_FREE(memo.parts);
}

/* The host's row shows, after a crash, that the transaction was committed. */
static bool send_everything(joining *job, uint64_t host, error *err)
{
    pg *db = &job->db;
    pg_script(db, "BEGIN");
    if (pg_run(db, "INSERT INTO copse.hosts VALUES ($1, '', '', '', 0, '0', now()) ON CONFLICT DO NOTHING RETURNING id",
               GIVEN(BIGINT(host)))) {
        send_revisions(job);
        ARRAY_EACH (name, job->worlds.texts)
            send_world(job, *name);
    }
    if (job->clashes.size)
        (void)PG_FAIL(
            db, ERROR_CONFLICT,
            "this state folder cannot join the fleet, which has its own %s; without --fleet, rename or remove "
            "what clashes here",
            buffer_text(&job->clashes));
    return pg_finish(db, err);
}

/* ---- Joining ---- */

static pg unconnected(const struct settings *settings)
{
    return (pg){.uri = settings->fleet, .application = "copsed"};
}

bool fleet_must_join(const struct settings *settings, bool *must, error *err)
{
    pg db = unconnected(settings);
    membership member;
    uint64_t fleet = 0;
    bool is_ready = membership_read(settings, &member, err) && tables_prepare(&db, &fleet, err);
    pg_close(&db);
    *must = is_ready && !member.has_joined;
    return is_ready && (!member.fleet || member.fleet == fleet ||
                        FAIL(err, ERROR_CONFLICT,
                             "this state folder belongs to another fleet than the one in that database; check the URI, "
                             "or start on an empty folder"));
}

bool fleet_join(const struct settings *settings, struct store *store, error *err)
{
    joining job = {.store = store, .db = unconnected(settings)};
    membership member;
    bool has_joined = membership_read(settings, &member, err) && tables_prepare(&job.db, &member.fleet, err);
    member.host = member.host ? member.host : random_token();
    has_joined =
        has_joined && store_each_world(store, note_world, &job, err) && membership_write(settings, member, err);
    if (has_joined && !send_everything(&job, member.host, err)) {
        has_joined = false;
        /* After any other failure, the commit may have happened. */
        if (err->code != ERROR_STORAGE)
            membership_remove(settings);
    }
    if (has_joined && job.worlds.texts.count)
        log_info("%u worlds have moved to the fleet", job.worlds.texts.count);
    member.has_joined = true;
    has_joined = has_joined && store_clear(store, err) && membership_write(settings, member, err);
    pg_close(&job.db);
    map_free(&job.numbers);
    names_free(&job.worlds);
    buffer_free(&job.clashes);
    return has_joined;
}
