#include "daemon/store/world_rows.h"

#include "core/base/clock.h"
#include "daemon/store/sqlite/row_checksum.h"

#include <inttypes.h>
#include <xxhash.h>

#define SELECT_WORLDS                                                                                                  \
    "SELECT id, page_sum, up, unit, persist, offline, revision, pin, tick, clock, driver_left_at, actors, agents, "    \
    "extra, saved_at, page_bytes, checksum, name, cooldown_sum, pin_complement FROM worlds "
enum {
    COLUMN_META = 13,
    COLUMN_SAVED_AT,
    COLUMN_PAGE_BYTES,
    COLUMN_CHECKSUM,
    COLUMN_NAME,
    COLUMN_COOLDOWN_SUM,
    COLUMN_PIN_COMPLEMENT
};

uint64_t page_checksum(int64_t key, span bytes)
{
    return XXH3_64bits_withSeed(bytes.bytes, bytes.size, (uint64_t)key);
}

static uint64_t header_checksum(sql *db, const world_row *row)
{
    buffer bytes = {0};
    header_encode(&row->header, &bytes);
    if (bytes.failed)
        (void)SQL_FAIL(db, ERROR_MEMORY, "out of memory");
    uint64_t checksum = XXH3_64bits_withSeed(bytes.bytes, bytes.size, row->page_sum);
    buffer_free(&bytes);
    return checksum;
}

int64_t world_id(sql *db, const char *name)
{
    return sql_integer(db, "SELECT id FROM worlds WHERE name = ?", WITH(TEXT(name)));
}

int64_t world_ensure_row(sql *db, const char *name)
{
    sql_run(db, "INSERT OR IGNORE INTO worlds (name) VALUES (?)", WITH(TEXT(name)));
    return world_id(db, name);
}

void world_put_row(sql *db, const world_row *row)
{
    const world_header *header = &row->header;
    sql_run(db,
            "UPDATE worlds SET (page_sum, up, unit, persist, offline, revision, pin, tick, clock, driver_left_at, "
            "actors, agents, extra, saved_at, page_bytes, checksum, cooldown_sum, pin_complement) = "
            "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
            WITH(WHOLE(row->page_sum), WHOLE(header->up), WHOLE(header->unit), WHOLE(header->persist),
                 WHOLE(header->offline), WHOLE(header->revision), WHOLE(header->pin), WHOLE(header->tick),
                 WHOLE(header->now), WHOLE(header->driver_left_at), WHOLE(header->actors), WHOLE(header->agents),
                 BLOB(header->meta), WHOLE(clock_micros(CLOCK_REALTIME)), WHOLE(header->page_bytes),
                 WHOLE(header_checksum(db, row)), WHOLE(row->cooldown_sum), WHOLE(~header->pin), WHOLE(row->id)));
}

void world_put_page(sql *db, int64_t id, int64_t key, uint64_t checksum, span bytes)
{
    sql_run(db, "INSERT INTO pages VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET checksum = ?3, bytes = ?4",
            WITH(WHOLE(id), WHOLE(key), WHOLE(checksum), BLOB(bytes)));
}

void world_put_cooldown(sql *db, int64_t id, const sim_cooldown *cooldown)
{
    sql_run(db,
            cooldown->scope == SCOPE_ACTOR ? "INSERT OR REPLACE INTO cooldowns VALUES (?, ?, ?, ?, ?)"
                                           : "INSERT OR REPLACE INTO shared_cooldowns VALUES (?, ?, ?, ?, ?)",
            WITH(WHOLE(id), WHOLE(cooldown->actor_id), TEXT(cooldown->tag), TEXT(cooldown->actor_name),
                 WHOLE(cooldown->end)));
}

uint64_t cooldown_checksum(const sim_cooldown *cooldown)
{
    return row_checksum(
        WITH(WHOLE(cooldown->actor_id), TEXT(cooldown->tag), TEXT(cooldown->actor_name), WHOLE(cooldown->end)));
}

uint64_t world_sum_cooldowns(sql *db, int64_t id)
{
    return (uint64_t)sql_integer(db,
                                 "SELECT sum_of_checksums(actor_id, tag, actor_name, ends) FROM ("
                                 "SELECT * FROM cooldowns WHERE world = ?1 UNION ALL "
                                 "SELECT * FROM shared_cooldowns WHERE world = ?1)",
                                 WITH(WHOLE(id)));
}

void world_delete_cooldowns(sql *db, int64_t id)
{
    sql_run(db, "DELETE FROM cooldowns WHERE world = ?", WITH(WHOLE(id)));
    sql_run(db, "DELETE FROM shared_cooldowns WHERE world = ?", WITH(WHOLE(id)));
}

void world_delete(sql *db, int64_t id)
{
    sql_run(db, "DELETE FROM pages WHERE world = ?", WITH(WHOLE(id)));
    world_delete_cooldowns(db, id);
    sql_run(db, "DELETE FROM worlds WHERE id = ?", WITH(WHOLE(id)));
}

/* Its choices are in range even if it is damaged. */
static world_row row_of(sqlite3_stmt *query)
{
    int64_t columns[COLUMN_META];
    for (int i = 0; i < COLUMN_META; i++)
        columns[i] = sqlite3_column_int64(query, i);
    return (world_row){columns[0],
                       (uint64_t)columns[1],
                       (uint64_t)sqlite3_column_int64(query, COLUMN_COOLDOWN_SUM),
                       {.up = columns[2] == UP_Y ? UP_Y : UP_Z,
                        .unit = columns[3] == UNIT_M ? UNIT_M : UNIT_CM,
                        .persist = columns[4] == PERSIST_COOLDOWNS ? PERSIST_COOLDOWNS : PERSIST_ALL,
                        .offline = columns[5] == OFFLINE_ELAPSE ? OFFLINE_ELAPSE : OFFLINE_FREEZE,
                        .revision = (uint64_t)columns[6],
                        .pin = (uint64_t)columns[7],
                        .tick = (uint64_t)columns[8],
                        .now = columns[9],
                        .driver_left_at = columns[10],
                        .actors = (uint32_t)columns[11],
                        .agents = (uint32_t)columns[12],
                        .meta = column_blob(query, COLUMN_META),
                        .saved_at = sqlite3_column_int64(query, COLUMN_SAVED_AT),
                        .page_bytes = (uint64_t)sqlite3_column_int64(query, COLUMN_PAGE_BYTES)}};
}

static bool blame_world(sql *db, const char *name)
{
    error *failure = &db->failure;
    return sql_ok(db) ||
           FAIL(failure, failure->code, "world \"%s\" %s: %s", name,
                failure->code == ERROR_DAMAGED ? "has a damaged checkpoint" : "cannot be loaded", failure->text);
}

bool world_read_row(sql *db, const char *name, world_row *row)
{
    *row = (world_row){0};
    sqlite3_stmt *query = sql_query(db, SELECT_WORLDS "WHERE name = ?", WITH(TEXT(name)));
    if (!sql_row(db, query)) {
        /* The game would otherwise be given a new, empty world. */
        if (sql_integer(db, "SELECT 1 FROM worlds NOT INDEXED WHERE name = ?", WITH(TEXT(name))))
            (void)SQL_FAIL(db, ERROR_DAMAGED, "the index of worlds has lost its name");
        return blame_world(db, name) && SQL_FAIL(db, ERROR_NOT_FOUND, "there is no world \"%s\"", name);
    }
    *row = row_of(query);
    if (header_checksum(db, row) != (uint64_t)sqlite3_column_int64(query, COLUMN_CHECKSUM) ||
        ~row->header.pin != (uint64_t)sqlite3_column_int64(query, COLUMN_PIN_COMPLEMENT))
        (void)SQL_FAIL(db, ERROR_DAMAGED, "its row fails its checksum");
    return blame_world(db, name);
}

/* What a loader refuses is damaged, unless the daemon lacks room for it. */
static void refuse(sql *db, const error *cause)
{
    bool lacks_room = cause->code == ERROR_MEMORY || cause->code == ERROR_LIMIT;
    (void)SQL_FAIL(db, lacks_room ? cause->code : ERROR_DAMAGED, "%s", cause->text);
}

static void read_pages(sql *db, const world_row *row, world_loader loader)
{
    uint64_t sum = 0;
    sqlite3_stmt *pages =
        sql_query(db, "SELECT key, checksum, bytes FROM pages WHERE world = ? ORDER BY key", WITH(WHOLE(row->id)));
    while (sql_row(db, pages)) {
        int64_t key = sqlite3_column_int64(pages, 0);
        span bytes = column_blob(pages, 2);
        uint64_t checksum = page_checksum(key, bytes);
        error cause;
        sum += checksum;
        if (checksum != (uint64_t)sqlite3_column_int64(pages, 1))
            (void)SQL_FAIL(db, ERROR_DAMAGED, "page %" PRId64 " fails its checksum", key);
        else if (!loader.page(loader.context, key, bytes, &cause))
            refuse(db, &cause);
    }
    if (sum != row->page_sum)
        (void)SQL_FAIL(db, ERROR_DAMAGED, "a page is missing, or is of another checkpoint");
}

bool world_read_state(sql *db, const char *name, const world_row *row, world_loader loader)
{
    read_pages(db, row, loader);
    if (world_sum_cooldowns(db, row->id) != row->cooldown_sum)
        (void)SQL_FAIL(db, ERROR_DAMAGED, "its cooldowns fail their checksum");
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT actor_id, actor_name, tag, ends, 0 FROM cooldowns WHERE world = ?1 UNION ALL "
                  "SELECT group_id, group_name, tag, ends, 1 FROM shared_cooldowns WHERE world = ?1",
                  WITH(WHOLE(row->id)));
    while (sql_row(db, rows)) {
        error cause;
        sim_cooldown cooldown = {(uint64_t)sqlite3_column_int64(rows, 0), column_text(rows, 1), column_text(rows, 2),
                                 sqlite3_column_int64(rows, 3), SCOPE_ACTOR};
        if (sqlite3_column_int(rows, 4))
            cooldown.scope = scope_of_group_name(cooldown.actor_name);
        if (!loader.cooldown(loader.context, &cooldown, &cause))
            refuse(db, &cause);
    }
    return blame_world(db, name);
}

void world_each_header(sql *db, world_visitor *visit, void *context)
{
    sqlite3_stmt *rows = sql_query(db, SELECT_WORLDS "ORDER BY name", NULL);
    while (sql_row(db, rows)) {
        world_row row = row_of(rows);
        visit(context, column_text(rows, COLUMN_NAME), &row.header);
    }
}
