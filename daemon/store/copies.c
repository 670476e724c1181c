#include "daemon/store/copies.h"

#include "daemon/store/export_parts.h"
#include "daemon/store/retention.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/transactions.h"

enum { LEAST_PIECE_BYTES = 16 << 10 };

typedef struct copy_stream {
    buffer piece;
    copy_piece_fn *take;
    void *context;
    error refusal; /* That of `take`, which must not be reported as damage to the checkpoint. */
} copy_stream;

static bool pass_piece_on(copy_stream *stream, size_t least_bytes, error *err)
{
    if (stream->piece.failed)
        return FAIL_MEMORY(err);
    if (stream->piece.size < least_bytes)
        return true;
    bool is_taken = stream->take(stream->context, buffer_span(&stream->piece), &stream->refusal);
    buffer_clear(&stream->piece);
    return is_taken || FAIL(err, stream->refusal.code, "%s", stream->refusal.text);
}

static bool stream_page(void *context, int64_t key, span bytes, error *err)
{
    copy_stream *stream = context;
    world_loader writer = parts_state_writer(&stream->piece);
    return writer.page(writer.context, key, bytes, err) && pass_piece_on(stream, LEAST_PIECE_BYTES, err);
}

static bool stream_cooldown(void *context, const sim_cooldown *cooldown, error *err)
{
    copy_stream *stream = context;
    world_loader writer = parts_state_writer(&stream->piece);
    return writer.cooldown(writer.context, cooldown, err) && pass_piece_on(stream, LEAST_PIECE_BYTES, err);
}

bool store_stream_checkpoint(struct store *store, const char *name, copy_piece_fn *take, void *context, error *err)
{
    sql db;
    world_row row;
    copy_stream stream = {.take = take, .context = context};
    store_read(store, &db);
    if (world_read_row(&db, name, &row)) {
        /* The rows are read in order, so SQLite's usual 2 MB of cache would only cost memory. */
        sql_script(&db, "PRAGMA cache_size = -128");
        header_encode(&row.header, &stream.piece);
        world_read_state(&db, name, &row, (world_loader){&stream, stream_page, stream_cooldown});
    }
    bool is_whole = sql_close(&db, err) && pass_piece_on(&stream, 1, err);
    buffer_free(&stream.piece);
    return stream.refusal.code ? FAIL(err, stream.refusal.code, "%s", stream.refusal.text) : is_whole;
}

static bool append_piece(void *context, span piece, error *err)
{
    buffer *out = context;
    buffer_put(out, piece.bytes, piece.size);
    return !out->failed || FAIL_MEMORY(err);
}

bool store_copy_checkpoint(struct store *store, const char *name, buffer *out, error *err)
{
    return store_stream_checkpoint(store, name, append_piece, out, err);
}

bool checkpoint_copy_open(span copy, world_header *header, span *state, error *err)
{
    reader in = reader_of(copy);
    bool is_sound = header_decode(&in, header);
    *state = in.rest;
    return is_sound || FAIL(err, ERROR_DAMAGED, "a copy of a checkpoint is malformed");
}

bool checkpoint_copy_load(span state, world_loader loader, error *err)
{
    return parts_load_state(reader_of(state), loader, err);
}

typedef struct world_insertion {
    const char *name;
    world_row row;
    span state;
} world_insertion;

static void insert_world(sql *db, void *context)
{
    world_insertion *job = context;
    if (world_id(db, job->name))
        (void)SQL_FAIL(db, ERROR_CONFLICT, "there is a world \"%s\" already", job->name);
    parts_store_world(db, job->name, &job->row, reader_of(job->state));
}

bool store_put_world(struct store *store, const char *name, const world_header *header, span state, error *err)
{
    return store_write(store, insert_world, &(world_insertion){name, {.header = *header}, state}, err);
}

bool store_put_checkpoint(struct store *store, const char *name, span copy, error *err)
{
    world_header header;
    span state;
    if (!checkpoint_copy_open(copy, &header, &state, err))
        return false;
    header.pin = header.revision;
    return store_put_world(store, name, &header, state, err);
}

/* ---- Revisions ---- */

bool revision_copy(const revision *from, const revision *earlier, const name_table *meshes, buffer *out, error *err)
{
    buffer_put_varint(out, from->number);
    return parts_put_assets(from, earlier, meshes->texts.items, meshes->texts.count, out, err) &&
           (!out->failed || FAIL_MEMORY(err));
}

typedef struct revision_insertion {
    struct store *store;
    revision *draft;
    uint64_t number;
} revision_insertion;

static void insert_revision(sql *db, void *context)
{
    const revision_insertion *job = context;
    if (sql_integer(db, "SELECT 1 FROM revisions WHERE number = ?", WITH(WHOLE(job->number))))
        (void)SQL_FAIL(db, ERROR_CONFLICT, "there is a revision %llu already", (unsigned long long)job->number);
    draft_insert(job->store, db, job->draft,
                 (revision_note){.number = job->number, .client = "", .summary = "recorded", .imported = true});
}

revision *store_put_revision(struct store *store, span copy, const revision *earlier, error *err)
{
    reader in = reader_of(copy);
    revision_insertion job = {store, draft_create(NULL), reader_varint(&in)};
    bool stored = (job.draft || FAIL_MEMORY(err)) && parts_take_assets(store, &in, earlier, job.draft, err) &&
                  ((job.number && job.number < INT32_MAX && !in.failed && !in.rest.size) ||
                   FAIL(err, ERROR_DAMAGED, "a copy of a revision is malformed")) &&
                  store_write(store, insert_revision, &job, err);
    if (stored)
        return job.draft;
    revision_release(job.draft);
    return NULL;
}

revision *store_hold_revision(struct store *store, uint64_t number)
{
    revision *token = draft_create(NULL);
    if (token) {
        token->number = number;
        retention_hold(store, &token->hold, number);
    }
    return token;
}
