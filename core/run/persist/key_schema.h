/* A key schema is what the encoded agents of one program have in common, and is written once for all of them: the
 * tree's name, its dynamic subtrees, and the names and types of its keys. */
#ifndef CORE_RUN_PERSIST_KEY_SCHEMA_H
#define CORE_RUN_PERSIST_KEY_SCHEMA_H

#include "core/run/state/sim_state.h"

typedef struct schema_key {
    span name;
    key_type type;
    span values;      /* An enum's, as a run of spans. */
    key_index target; /* In the program that the key schema is bound to. */
} schema_key;

typedef struct key_schema {
    span tree;
    span bindings; /* A run of tag, tree and whether it is given. */
    ARRAY(schema_key) keys;
} key_schema;

void key_schema_encode(const struct program *program, buffer *out);
/* The key schema points into the bytes. */
bool key_schema_decode(reader *in, key_schema *decoded, error *err);
/* The world's program for it, to which it is then bound; 0 on failure. */
uint32_t key_schema_find_program(sim *world, key_schema *decoded, error *err);
void key_schema_free(key_schema *decoded);

typedef struct key_schema_cache {
    uint32_t from_layout, to_layout;
    buffer bytes;
    key_schema bound;
} key_schema_cache;

/* The key schema of one program bound to another; NULL if memory runs out. */
const key_schema *key_schema_between(key_schema_cache *cache, const struct program *from, const struct program *to);
void key_schema_cache_free(key_schema_cache *cache);
/* Also frees the struct. Accepts NULL. */
void key_schema_cache_destroy(key_schema_cache *cache);

#endif
