#include "daemon/fleet/world_image.h"

#include "daemon/base/compression.h"
#include "daemon/base/json.h"
#include "daemon/store/stored_world.h"
#include "daemon/store/world_rows.h"

#include <xxhash.h>

static uint64_t image_checksum(span header, uint64_t pin, uint64_t sum_of_parts)
{
    return XXH3_64bits_withSeed(header.bytes, header.size, sum_of_parts + pin);
}

/* ---- Sending ---- */

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void sort_checksums(checksum_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_value);
}

static bool has_checksum(const checksum_list *sorted, uint64_t checksum)
{
    return sorted->count && bsearch(&checksum, sorted->items, sorted->count, sizeof checksum, by_value);
}

/* The store is read to its end first, so that a slow link does not keep its transaction open. */
typedef struct difference {
    const checksum_list *stored;
    checksum_list parts;
    uint64_t sum;
    buffer pages; /* The new ones: for each its checksum, its key and its frame. */
    buffer frame;
    json_t *cooldowns; /* The new ones. */
} difference;

static bool note_part(difference *found, uint64_t checksum, error *err)
{
    found->sum += checksum;
    return ARRAY_PUSH(found->parts, checksum) || FAIL_MEMORY(err);
}

static bool note_page(void *context, int64_t key, span bytes, error *err)
{
    difference *found = context;
    uint64_t checksum = page_checksum(key, bytes);
    if (!has_checksum(found->stored, checksum)) {
        buffer_clear(&found->frame);
        if (!frame_compress(bytes, &found->frame, err))
            return false;
        buffer_put_u64(&found->pages, checksum);
        buffer_put_signed(&found->pages, key);
        buffer_put_span(&found->pages, buffer_span(&found->frame));
    }
    return note_part(found, checksum, err);
}

static bool note_cooldown(void *context, const sim_cooldown *cooldown, error *err)
{
    difference *found = context;
    uint64_t checksum = cooldown_checksum(cooldown);
    if (!has_checksum(found->stored, checksum))
        list_add(&found->cooldowns, json_pack("[I b I s s I]", (json_int_t)checksum, cooldown->scope != SCOPE_ACTOR,
                                              (json_int_t)cooldown->actor_id, cooldown->actor_name, cooldown->tag,
                                              (json_int_t)cooldown->end));
    return note_part(found, checksum, err);
}

/* A commit whose answer was lost may have happened, and a promotion may have undone one. */
static void verify_memo(pg *db, int64_t id, image_memo *memo)
{
    uint64_t checksum =
        (uint64_t)pg_run_for_integer(db, "SELECT checksum FROM copse.worlds WHERE id = $1", GIVEN(BIGINT(id)));
    if (checksum && checksum == memo->checksum)
        return;
    if (memo->is_distrusted)
        image_remove(db, id);
    memo->checksum = memo->parts.count = 0;
    int rows = pg_run(db,
                      "SELECT checksum FROM copse.pages WHERE world = $1 UNION ALL "
                      "SELECT checksum FROM copse.cooldowns WHERE world = $1",
                      GIVEN(BIGINT(id)));
    for (int row = 0; row < rows; row++)
        if (!ARRAY_PUSH(memo->parts, (uint64_t)pg_integer(db->rows, row, 0)))
            (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    sort_checksums(&memo->parts);
}

/* Takes the list, which becomes the statement's second value. Returns its size. */
static size_t run_with_list(pg *db, const char *statement, int64_t id, json_t *list)
{
    char *text = json_dumps(list, JSON_COMPACT);
    size_t size = text && json_array_size(list) ? strlen(text) : 0;
    if (!text)
        (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    else if (size)
        pg_run(db, statement, GIVEN(BIGINT(id), STRING(text)));
    free(text);
    json_decref(list);
    return size;
}

static uint64_t send_parts(pg *db, int64_t id, difference *found)
{
    json_t *gone = json_array();
    ARRAY_EACH (checksum, *found->stored)
        if (!has_checksum(&found->parts, *checksum))
            list_add(&gone, json_integer((json_int_t)*checksum));
    uint64_t bytes = run_with_list(db,
                                   "WITH gone AS (SELECT array(SELECT json_array_elements_text($2::json)::bigint)), "
                                   "pages AS (DELETE FROM copse.pages WHERE world = $1 AND checksum = ANY ((TABLE "
                                   "gone)::bigint[])) DELETE FROM copse.cooldowns WHERE world = $1 AND checksum = ANY "
                                   "((TABLE gone)::bigint[])",
                                   id, gone);
    for (reader in = reader_of(buffer_span(&found->pages)); in.rest.size && pg_ok(db);) {
        uint64_t checksum = reader_u64(&in);
        int64_t key = reader_signed(&in);
        pg_run(db, "INSERT INTO copse.pages VALUES ($1, $2, $3, $4)",
               GIVEN(BIGINT(id), BIGINT(checksum), BIGINT(key), BYTEA(reader_span(&in))));
    }
    return bytes + found->pages.size +
           run_with_list(db,
                         "INSERT INTO copse.cooldowns SELECT $1, (each->>0)::bigint, (each->>1)::boolean, "
                         "(each->>2)::bigint, each->>3, each->>4, (each->>5)::bigint "
                         "FROM jsonb_array_elements($2::jsonb) AS list (each)",
                         id, json_incref(found->cooldowns));
}

/* Returns the image's checksum. */
static uint64_t send_header(pg *db, int64_t id, const world_header *header, uint64_t sum_of_parts)
{
    buffer bytes = {0};
    header_encode(header, &bytes);
    if (bytes.failed)
        (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    uint64_t checksum = image_checksum(buffer_span(&bytes), header->pin, sum_of_parts);
    pg_run(db,
           "UPDATE copse.worlds SET (header, checksum, revision, pin, tick, clock, agents, stored_at, saved_at) = "
           "($2, $3, $4, $5, $6, $7, $8, $9, now()) WHERE id = $1",
           GIVEN(BIGINT(id), BYTEA(buffer_span(&bytes)), BIGINT(checksum), BIGINT(header->revision),
                 BIGINT(header->pin), BIGINT(header->tick), BIGINT(header->now), BIGINT(header->agents),
                 BIGINT(header->saved_at)));
    buffer_free(&bytes);
    return checksum;
}

uint64_t image_send(pg *db, image_transfer transfer)
{
    image_memo *memo = transfer.memo;
    verify_memo(db, transfer.id, memo);
    difference found = {.stored = &memo->parts, .cooldowns = json_array()};
    world_header header;
    buffer meta = {0};
    error why = db->failure;
    uint64_t bytes = 0;
    if (pg_ok(db) && store_read_world(transfer.store, transfer.name, &header, &meta,
                                      &(world_loader){&found, note_page, note_cooldown}, &why)) {
        if (found.pages.failed)
            (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
        if (transfer.renumber) {
            header.revision = transfer.renumber(transfer.context, header.revision);
            header.pin = transfer.renumber(transfer.context, header.pin);
        }
        sort_checksums(&found.parts);
        bytes = meta.size + send_parts(db, transfer.id, &found);
        ARRAY_FREE(memo->parts);
        memo->checksum = send_header(db, transfer.id, &header, found.sum);
        memo->parts = found.parts;
        found.parts = (checksum_list){0};
    } else if (why.code == ERROR_NOT_FOUND) {
        image_remove(db, transfer.id);
    } else {
        (void)PG_FAIL(db, why.code, "%s", why.text);
    }
    ARRAY_FREE(found.parts);
    buffer_free(&found.pages);
    buffer_free(&found.frame);
    json_decref(found.cooldowns);
    buffer_free(&meta);
    return bytes;
}

void image_remove(pg *db, int64_t id)
{
    pg_run(db,
           "WITH pages AS (DELETE FROM copse.pages WHERE world = $1), "
           "cooldowns AS (DELETE FROM copse.cooldowns WHERE world = $1) "
           "UPDATE copse.worlds SET (header, checksum, revision, pin, tick, clock, agents, saved_at) = "
           "(NULL, 0, 0, 0, 0, 0, 0, NULL) WHERE id = $1",
           GIVEN(BIGINT(id)));
}

/* ---- Fetching ---- */

bool image_read_header(const PGresult *rows, int row, int column, world_header *header)
{
    reader in = reader_of(pg_bytes(rows, row, column));
    bool is_sound = header_decode(&in, header) && !in.rest.size;
    header->pin = (uint64_t)pg_integer(rows, row, column + 1);
    return is_sound;
}

void image_fetch(pg *db, const char *name, world_image *image)
{
    *image = (world_image){0};
    if (!pg_run(db,
                "SELECT " IMAGE_HEADER_COLUMNS ", checksum, id FROM copse.worlds WHERE name = $1 AND header NOTNULL",
                GIVEN(STRING(name))))
        return;
    image->row = pg_keep_rows(db);
    image->checksum = (uint64_t)pg_integer(image->row, 0, 2);
    const pg_value *id = GIVEN(BIGINT(pg_integer(image->row, 0, 3)));
    if (!image_read_header(image->row, 0, 0, &image->header))
        (void)PG_FAIL(db, ERROR_DAMAGED, "its header is malformed");
    pg_run(db, "SELECT key, bytes FROM copse.pages WHERE world = $1 ORDER BY key", id);
    image->pages = pg_keep_rows(db);
    pg_run(db, "SELECT actor_id, actor_name, tag, ends, shared FROM copse.cooldowns WHERE world = $1", id);
    image->cooldowns = pg_keep_rows(db);
}

bool image_load(const world_image *image, world_loader loader, error *err)
{
    uint64_t sum = 0;
    buffer page = {0};
    bool loaded = true;
    for (int row = 0; loaded && row < PQntuples(image->pages); row++) {
        int64_t key = pg_integer(image->pages, row, 0);
        buffer_clear(&page);
        loaded = frame_decompress(pg_bytes(image->pages, row, 1), &page, err) &&
                 loader.page(loader.context, key, buffer_span(&page), err);
        sum += page_checksum(key, buffer_span(&page));
    }
    buffer_free(&page);
    const PGresult *rows = image->cooldowns;
    for (int row = 0; loaded && row < PQntuples(rows); row++) {
        const char *name = pg_text(rows, row, 1);
        sim_cooldown cooldown = {(uint64_t)pg_integer(rows, row, 0), name, pg_text(rows, row, 2),
                                 pg_integer(rows, row, 3),
                                 pg_integer(rows, row, 4) ? scope_of_group_name(name) : SCOPE_ACTOR};
        sum += cooldown_checksum(&cooldown);
        loaded = loader.cooldown(loader.context, &cooldown, err);
    }
    return loaded && (image_checksum(pg_bytes(image->row, 0, 0), image->header.pin, sum) == image->checksum ||
                      FAIL(err, ERROR_DAMAGED, "it fails its checksum"));
}

void image_free(world_image *image)
{
    PQclear(image->row);
    PQclear(image->pages);
    PQclear(image->cooldowns);
}
