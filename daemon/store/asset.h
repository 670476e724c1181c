/* A tree or a navigation mesh in memory. It never changes, and revisions share it. */
#ifndef DAEMON_STORE_ASSET_H
#define DAEMON_STORE_ASSET_H

#include "core/tree/def.h"
#include "daemon/store/sqlite/sql.h"
#include "nav/nav.h"

#include <xxhash.h>

struct store;

typedef enum asset_kind { ASSET_TREE, ASSET_NAV } asset_kind;
extern const char *const asset_kind_names[];

typedef struct asset {
    asset_kind kind;
    char *name, *file;
    XXH128_canonical_t hash; /* Of its source. */
    size_t size;
    tree_def *tree;
    nav_mesh *mesh;

    struct store *store;
    uint32_t references; /* Under the store's lock. */
} asset;

/* These give a reference, to one that is in memory already where they can. A tree takes its name from its source. */
asset *asset_parse(struct store *store, asset_kind kind, const char *name, const char *file, span source,
                   report *found);
/* For a source from a database or an export, which an earlier release may have accepted. */
asset *asset_parse_stored(struct store *store, asset_kind kind, const char *name, const char *file, span source,
                          report *found);
/* Of a row of `assets`: its kind, name, file and hash. A failure goes to `db`. */
asset *asset_load(struct store *store, sql *db, sqlite3_stmt *row);
asset *asset_retain(asset *held);
void asset_release(asset *held);

span asset_hash(const asset *held);
/* Whether they have one source. Either may be NULL. */
bool asset_equal(const asset *a, const asset *b);
/* Appends the bytes as they were pushed. */
bool asset_read_source(const asset *held, buffer *out, error *err);

#endif
