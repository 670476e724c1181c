#include "daemon/server/upload.h"

#include "core/base/file.h"

static upload *find_upload(const upload_table *uploads, uint64_t connection)
{
    ARRAY_EACH (each, uploads->list)
        if (each->connection == connection)
            return each;
    return NULL;
}

void upload_abandon(upload_table *uploads, uint64_t connection)
{
    upload *found = find_upload(uploads, connection);
    if (!found)
        return;
    buffer_free(&found->bytes);
    *found = uploads->list.items[--uploads->list.count];
}

void upload_table_free(upload_table *uploads)
{
    ARRAY_EACH (each, uploads->list)
        buffer_free(&each->bytes);
    ARRAY_FREE(uploads->list);
}

static bool begin_upload(upload_table *uploads, uint64_t connection, size_t size, error *err)
{
    upload_abandon(uploads, connection);
    size_t room = half_of_memory();
    ARRAY_EACH (each, uploads->list)
        room -= each->size < room ? each->size : room;
    if (size > room)
        return FAIL(err, ERROR_LIMIT,
                    "%zu bytes are over the limit for uploads, which may take half of the usable memory: %zu are left",
                    size, room);
    upload begun = {connection, size, {0}};
    if (buffer_reserve(&begun.bytes, size) && ARRAY_PUSH(uploads->list, begun))
        return true;
    buffer_free(&begun.bytes);
    return FAIL_MEMORY(err);
}

static bool add_piece(upload_table *uploads, const struct request *request, error *err)
{
    int64_t offset = 0, size = 0;
    if (!request_may_change(request, err) ||
        !request_integer(request, "offset", OPTIONAL, 0, INT64_MAX, &offset, err) ||
        !request_integer(request, "size", NEEDED, 1, INT64_MAX, &size, err) ||
        (!offset && !begin_upload(uploads, request->connection, (size_t)size, err)))
        return false;
    upload *found = find_upload(uploads, request->connection);
    if (!found || found->size != (size_t)size || found->bytes.size != (size_t)offset)
        return FAIL(err, ERROR_INVALID, "this connection has no upload of that size that has reached that offset");
    if (request->bytes.size > found->size - found->bytes.size)
        return FAIL(err, ERROR_INVALID, "this piece goes past the upload's size");
    buffer_put(&found->bytes, request->bytes.bytes, request->bytes.size);
    return true;
}

void upload_add_piece(upload_table *uploads, struct request *request)
{
    error err;
    if (add_piece(uploads, request, &err))
        request_reply(request, json_object());
    else
        request_fail(request, &err);
}

bool upload_claim(upload_table *uploads, struct request *request, error *err)
{
    bool uploaded = false;
    if (!request_flag(request, "uploaded", &uploaded, err))
        return false;
    if (!uploaded)
        return true;
    upload *found = find_upload(uploads, request->connection);
    if (!found || found->bytes.size != found->size)
        return FAIL(err, ERROR_INVALID, "this connection has no finished upload");
    request->upload = found->bytes;
    request->bytes = buffer_span(&request->upload);
    found->bytes = (buffer){0};
    upload_abandon(uploads, request->connection);
    return true;
}
