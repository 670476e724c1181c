#include "daemon/store/asset.h"

#include "core/base/text.h"
#include "daemon/store/transactions.h"
#include "schema/doc/tree_reader.h"

#include <search.h>

const char *const asset_kind_names[] = {"tree", "nav", NULL};

span asset_hash(const asset *held)
{
    return (span){(const char *)held->hash.digest, sizeof held->hash.digest};
}

bool asset_equal(const asset *a, const asset *b)
{
    return a && b && text_equal(asset_hash(a), asset_hash(b));
}

static XXH128_canonical_t hash_of(span source)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(source.bytes, source.size));
    return hash;
}

/* A tree's name follows from its source. */
static int by_identity(const void *left, const void *right)
{
    const asset *a = left, *b = right;
    int order = memcmp(&a->hash, &b->hash, sizeof a->hash);
    if (!order)
        order = a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->file, b->file);
    return order || a->kind == ASSET_TREE ? order : strcmp(a->name, b->name);
}

static asset *find_in_memory(struct store *store, asset_kind kind, const char *name, const char *file, span hash)
{
    asset wanted = {.kind = kind, .name = (char *)name, .file = (char *)file};
    if (hash.size != sizeof wanted.hash)
        return NULL;
    memcpy(&wanted.hash, hash.bytes, hash.size);
    pthread_mutex_lock(&store->lock);
    asset **node = tfind(&wanted, &store->assets, by_identity), *found = node ? *node : NULL;
    if (found)
        found->references++;
    pthread_mutex_unlock(&store->lock);
    return found;
}

static void destroy(asset *held)
{
    tree_def_free(held->tree);
    nav_mesh_free(held->mesh);
    free(held->name);
    free(held->file);
    free(held);
}

/* Release 0.1.0 also stored UTF-16 without a byte order mark. Only such a source has a NUL in its first two bytes, and
 * its position gives the byte order. The stored bytes stay as they are, because revisions refer to their hash. */
static tree_def *parse_stored_tree(span source, const char *file, report *found)
{
    if (source.size < 2 || (source.bytes[0] && source.bytes[1]))
        return tree_parse(source, file, found);
    buffer marked = {0};
    tree_def *tree = NULL;
    buffer_put(&marked, source.bytes[0] ? "\xFF\xFE" : "\xFE\xFF", 2);
    buffer_put(&marked, source.bytes, source.size);
    if (marked.failed)
        report_no_memory(found, (source_place){.file = file});
    else
        tree = tree_parse(buffer_span(&marked), file, found);
    buffer_free(&marked);
    return tree;
}

static bool fill(asset *made, const char *name, const char *file, span source, bool is_stored, report *found)
{
    source_place place = {.file = file};
    error err;
    if (made->kind == ASSET_TREE) {
        made->tree = (is_stored ? parse_stored_tree : tree_parse)(source, file, found);
    } else if (!(made->mesh = nav_mesh_load(source, &err))) {
        report_error(found, place, "%s", err.text);
        found->lacked_memory |= err.code == ERROR_MEMORY;
    }
    if (!made->tree && !made->mesh)
        return false;
    made->name = strdup(made->tree ? made->tree->name : name);
    made->file = strdup(file);
    if (!made->name || !made->file)
        report_no_memory(found, place);
    return made->name && made->file;
}

static asset *parse(struct store *store, asset_kind kind, const char *name, const char *file, span source,
                    bool is_stored, report *found)
{
    asset wanted = {.kind = kind, .hash = hash_of(source), .size = source.size, .store = store};
    asset *made = find_in_memory(store, kind, name, file, asset_hash(&wanted));
    if (made)
        return made;
    if (!(made = malloc(sizeof *made))) {
        report_no_memory(found, (source_place){.file = file});
        return NULL;
    }
    *made = wanted;
    if (!fill(made, name, file, source, is_stored, found)) {
        destroy(made);
        return NULL;
    }
    /* Another thread may have made the same meanwhile. */
    pthread_mutex_lock(&store->lock);
    asset **node = tsearch(made, &store->assets, by_identity), *shared = node ? *node : NULL;
    if (shared)
        shared->references++;
    pthread_mutex_unlock(&store->lock);
    if (shared != made)
        destroy(made);
    if (!shared)
        report_no_memory(found, (source_place){.file = file});
    return shared;
}

asset *asset_parse(struct store *store, asset_kind kind, const char *name, const char *file, span source, report *found)
{
    return parse(store, kind, name, file, source, false, found);
}

asset *asset_parse_stored(struct store *store, asset_kind kind, const char *name, const char *file, span source,
                          report *found)
{
    return parse(store, kind, name, file, source, true, found);
}

/* The bytes last until the connection next reads a source. */
static bool read_source(sql *db, const char *name, span hash, span *source)
{
    sqlite3_stmt *row = sql_query(db, "SELECT bytes FROM contents WHERE hash = ?", WITH(BLOB(hash)));
    *source = sql_row(db, row) ? column_blob(row, 0) : span_of("");
    asset actual = {.hash = hash_of(*source)};
    return text_equal(asset_hash(&actual), hash) ||
           SQL_FAIL(db, ERROR_DAMAGED, "the stored source of \"%s\" is missing or fails its checksum", name);
}

asset *asset_load(struct store *store, sql *db, sqlite3_stmt *row)
{
    asset_kind kind = strcmp(column_text(row, 0), asset_kind_names[ASSET_NAV]) == 0 ? ASSET_NAV : ASSET_TREE;
    const char *name = column_text(row, 1), *file = column_text(row, 2);
    span hash = column_blob(row, 3), source;
    asset *loaded = find_in_memory(store, kind, name, file, hash);
    if (loaded || !read_source(db, name, hash, &source))
        return loaded;
    report found = {0};
    loaded = asset_parse_stored(store, kind, name, file, source, &found);
    if (!loaded && found.lacked_memory)
        (void)SQL_FAIL(db, ERROR_MEMORY, "out of memory");
    else if (!loaded)
        (void)SQL_FAIL(db, ERROR_DAMAGED, "the stored %s \"%s\" does not load: %s", asset_kind_names[kind], name,
                       found.findings.items[0].text);
    report_free(&found);
    return loaded;
}

bool asset_read_source(const asset *held, buffer *out, error *err)
{
    sql db;
    span source;
    store_read(held->store, &db);
    if (read_source(&db, held->name, asset_hash(held), &source))
        buffer_put(out, source.bytes, source.size);
    return sql_close(&db, err) && (!out->failed || FAIL_MEMORY(err));
}

asset *asset_retain(asset *held)
{
    pthread_mutex_lock(&held->store->lock);
    held->references++;
    pthread_mutex_unlock(&held->store->lock);
    return held;
}

void asset_release(asset *held)
{
    struct store *store = held->store;
    pthread_mutex_lock(&store->lock);
    bool last = --held->references == 0;
    if (last)
        tdelete(held, &store->assets, by_identity);
    pthread_mutex_unlock(&store->lock);
    if (last)
        destroy(held);
}
