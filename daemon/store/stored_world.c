#include "daemon/store/stored_world.h"

#include "daemon/store/transactions.h"
#include "daemon/store/troubles.h"
#include "daemon/store/world_rows.h"

bool store_read_world(struct store *store, const char *name, world_header *header, buffer *meta,
                      const world_loader *loader, error *err)
{
    sql db;
    world_row row;
    store_read(store, &db);
    if (world_read_row(&db, name, &row) && loader)
        world_read_state(&db, name, &row, *loader);
    buffer_clear(meta);
    buffer_put(meta, row.header.meta.bytes, row.header.meta.size);
    *header = row.header;
    header->meta = buffer_span(meta);
    return sql_close(&db, err) && (!meta->failed || FAIL_MEMORY(err));
}

bool store_find_world(struct store *store, const char *name, world_header *header, buffer *meta, error *err)
{
    return store_read_world(store, name, header, meta, NULL, err);
}

bool store_has_world(struct store *store, const char *name, bool *is_there, error *err)
{
    sql db;
    store_read(store, &db);
    *is_there = world_id(&db, name);
    return sql_close(&db, err);
}

bool store_each_world(struct store *store, world_visitor *visit, void *context, error *err)
{
    sql db;
    store_read(store, &db);
    world_each_header(&db, visit, context);
    return sql_close(&db, err);
}

static void write_removal(sql *db, void *context)
{
    const char *name = *(const char **)context;
    int64_t id = world_id(db, name);
    if (id)
        world_delete(db, id);
    else
        (void)SQL_FAIL(db, ERROR_NOT_FOUND, "there is no world \"%s\"", name);
}

bool store_remove_world(struct store *store, const char *name, error *err)
{
    if (!store_write(store, write_removal, &name, err))
        return false;
    store_withdraw_trouble(store, name, NULL);
    return true;
}
