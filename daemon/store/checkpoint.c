#include "daemon/store/checkpoint.h"

#include "core/base/limits.h"
#include "daemon/base/background.h"
#include "daemon/store/cooldown_diff.h"
#include "daemon/store/sqlite/giving_way.h"
#include "daemon/store/transactions.h"
#include "daemon/store/troubles.h"

#include <inttypes.h>
#include <stdio.h>

/* A large checkpoint lets small ones go first, for a time that grows with its size. */
enum { PATIENCE_MICROS_PER_PAGE = 1000, MOST_PATIENCE_MICROS = 1000000 };

enum { GIVING_WAY_MICROS = 1000000 };

/* A checkpoint of this size has filled SQLite's cache with pages that nothing will read before they are replaced. */
enum { CACHE_FILLING_BYTES = 1 << 20 };

typedef struct page_memo {
    int64_t key;
    uint64_t checksum, size; /* 0 unless its bytes are stored. */
    bool stored;
    bool shared; /* While a checkpoint is in flight: the other list has these very cooldowns. */
    cooldown_memo cooldowns;
} page_memo;

typedef ARRAY(page_memo) page_memos;

struct stored_world {
    struct store *store;
    char name[LIMIT_NAME_BYTES + 1];
    page_memos pages; /* As on disk, by key. */
    bool knows_pages, knows_cooldowns;
    name_table tags;

    /* The checkpoint in flight. */
    write_job job;
    world_row row;
    page_source source;
    page_memos next;
    uint64_t bytes_written;
    bool gives_way;
    int64_t gives_way_until;
    checkpoint_done_fn *done;
    void *context;
};

stored_world *stored_world_create(struct store *store, const char *name)
{
    stored_world *world = calloc(1, sizeof *world);
    if (world) {
        world->store = store;
        snprintf(world->name, sizeof world->name, "%s", name);
    }
    return world;
}

static void free_memos(page_memos *memos)
{
    ARRAY_EACH (memo, *memos)
        if (!memo->shared)
            free(memo->cooldowns.bytes);
    ARRAY_FREE(*memos);
}

static void forget(stored_world *world)
{
    free_memos(&world->pages);
    world->knows_pages = world->knows_cooldowns = false;
}

void stored_world_free(stored_world *world)
{
    if (!world)
        return;
    forget(world);
    names_free(&world->tags);
    free(world);
}

typedef struct noting_loader {
    stored_world *world;
    world_loader inner;
} noting_loader;

static bool note_page(void *context, int64_t key, span bytes, error *err)
{
    noting_loader *noting = context;
    page_memo memo = {.key = key, .checksum = page_checksum(key, bytes), .size = bytes.size, .stored = true};
    if (!ARRAY_PUSH(noting->world->pages, memo))
        return FAIL_MEMORY(err);
    return noting->inner.page(noting->inner.context, key, bytes, err);
}

static bool pass_cooldown(void *context, const sim_cooldown *cooldown, error *err)
{
    const noting_loader *noting = context;
    return noting->inner.cooldown(noting->inner.context, cooldown, err);
}

bool stored_world_load(stored_world *world, world_loader loader, error *err)
{
    sql db;
    world_row row;
    forget(world);
    store_read(world->store, &db);
    if (world_read_row(&db, world->name, &row))
        world_read_state(&db, world->name, &row,
                         (world_loader){&(noting_loader){world, loader}, note_page, pass_cooldown});
    world->knows_pages = sql_close(&db, err);
    if (!world->knows_pages)
        forget(world);
    return world->knows_pages;
}

static int by_key(const void *left, const void *right)
{
    const page_memo *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static page_memo *find_memo(const page_memos *memos, int64_t key)
{
    return memos->count ? bsearch(&(page_memo){.key = key}, memos->items, memos->count, sizeof(page_memo), by_key)
                        : NULL;
}

static void delete_page(sql *db, const stored_world *world, const page_memo *old)
{
    if (old && old->stored)
        sql_run(db, "DELETE FROM pages WHERE world = ? AND key = ?", WITH(WHOLE(world->row.id), WHOLE(old->key)));
}

static void write_page(sql *db, stored_world *world, uint32_t index, const page_memo *old, buffer *scratch)
{
    page_memo *memo = &world->next.items[index];
    memo->stored =
        world->row.header.persist == PERSIST_ALL || world->row.header.has_driver || memo->key <= SNAPSHOT_CATALOG_PAGE;
    if (!memo->stored) {
        delete_page(db, world, old);
        return;
    }
    buffer_clear(scratch);
    world->source.encode(world->source.context, index, scratch);
    if (scratch->failed)
        (void)SQL_FAIL(db, ERROR_MEMORY, "out of memory");
    memo->size = scratch->size;
    memo->checksum = page_checksum(memo->key, buffer_span(scratch));
    if (old && old->stored && old->checksum == memo->checksum)
        return;
    world_put_page(db, world->row.id, memo->key, memo->checksum, buffer_span(scratch));
    world->bytes_written += memo->size;
}

/* Fills `next`, and deletes the cooldown rows that the pages have lost. */
static void write_pages(sql *db, stored_world *world, cooldown_writer *cooldowns)
{
    const page_source *source = &world->source;
    if (!ARRAY_RESERVE(world->next, source->count))
        (void)SQL_FAIL(db, ERROR_MEMORY, "out of memory");
    buffer scratch = {0};
    for (uint32_t i = 0; i < source->count && sql_ok(db); i++) {
        snapshot_page page = source->at(source->context, i);
        page_memo *old = find_memo(&world->pages, page.key), *memo = &world->next.items[world->next.count++];
        *memo = (page_memo){.key = page.key};
        if (page.changed) {
            thread_give_way_until(world->gives_way_until);
            write_page(db, world, i, old, &scratch);
            memo->cooldowns = cooldowns_delete_lost(cooldowns, old ? old->cooldowns : (cooldown_memo){0}, source, i);
        } else if (old && world->knows_cooldowns) {
            old->shared = true;
            *memo = *old;
        } else {
            (void)SQL_FAIL(db, ERROR_INVALID, "page %" PRId64 " of world \"%s\" is unchanged but was never stored",
                           page.key, world->name);
        }
    }
    buffer_free(&scratch);
}

static void delete_gone_pages(sql *db, const stored_world *world, cooldown_writer *cooldowns)
{
    ARRAY_EACH (old, world->pages) {
        if (!find_memo(&world->next, old->key)) {
            delete_page(db, world, old);
            free(cooldowns_delete_lost(cooldowns, old->cooldowns, NULL, 0).bytes);
        }
    }
}

static void write_cooldowns(const stored_world *world, cooldown_writer *cooldowns)
{
    for (uint32_t i = 0; i < world->next.count && sql_ok(cooldowns->db); i++) {
        const page_memo *memo = &world->next.items[i], *old = find_memo(&world->pages, memo->key);
        if (memo->shared || !memo->cooldowns.size)
            continue;
        thread_give_way_until(world->gives_way_until);
        cooldowns_put_changed(cooldowns, old ? old->cooldowns : (cooldown_memo){0}, &world->source, i);
    }
}

static void write_checkpoint(sql *db, void *context)
{
    stored_world *world = context;
    world_row *row = &world->row;
    if (!world->knows_pages || row->header.persist == PERSIST_NONE)
        world_delete(db, world_id(db, world->name));
    if (row->header.persist == PERSIST_NONE)
        return;
    row->id = world_ensure_row(db, world->name);
    world->gives_way_until = world->gives_way ? clock_micros(CLOCK_MONOTONIC) + GIVING_WAY_MICROS : 0;
    giving_way_set(world->gives_way_until);
    /* A load does not show which page each cooldown is on. */
    if (!world->knows_cooldowns)
        world_delete_cooldowns(db, row->id);

    cooldown_writer cooldowns = {.db = db, .world = row->id, .tags = &world->tags};
    write_pages(db, world, &cooldowns);
    delete_gone_pages(db, world, &cooldowns);
    write_cooldowns(world, &cooldowns);
    world->bytes_written += cooldowns.bytes_written;
    cooldown_writer_free(&cooldowns);

    ARRAY_EACH (memo, world->next) {
        row->page_sum += memo->checksum;
        row->cooldown_sum += memo->cooldowns.sum;
        row->header.page_bytes += memo->size;
    }
    world_put_row(db, row);
}

static void finish_checkpoint(void *context, const error *failure)
{
    stored_world *world = context;
    giving_way_set(0);
    free_memos(failure ? &world->next : &world->pages);
    if (!failure) {
        world->pages = world->next;
        world->next = (page_memos){0};
        world->knows_pages = world->knows_cooldowns = true;
        pthread_mutex_lock(&world->store->lock);
        world->store->checkpoints++;
        world->store->checkpoint_bytes += world->bytes_written;
        pthread_mutex_unlock(&world->store->lock);
        store_withdraw_trouble(world->store, world->name, TROUBLE_CHECKPOINT);
    }
    ARRAY_EACH (memo, world->pages)
        memo->shared = false;
    if (!failure && world->bytes_written >= CACHE_FILLING_BYTES)
        sqlite3_db_release_memory(world->store->files.writer.handle);
    world->done(world->context, failure, failure ? 0 : world->bytes_written);
}

void stored_world_checkpoint(stored_world *world, const world_header *header, page_source pages, bool gives_way,
                             checkpoint_done_fn *done, void *context)
{
    int64_t patience = 0;
    for (uint32_t i = 0; i < pages.count && patience < MOST_PATIENCE_MICROS; i++)
        patience += pages.at(pages.context, i).changed ? PATIENCE_MICROS_PER_PAGE : 0;
    world->row = (world_row){.header = *header};
    world->row.header.page_bytes = world->bytes_written = 0;
    world->source = pages;
    world->gives_way = gives_way;
    world->done = done;
    world->context = context;
    world->job =
        (write_job){.write = write_checkpoint, .done = finish_checkpoint, .context = world, .patience = patience};
    store_enqueue(world->store, &world->job);
}
