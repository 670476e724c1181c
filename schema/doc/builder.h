/* A builder assembles a document from a parser's events. It expands aliases and merges, and enforces the limits. It is
 * private to the document reader. */
#ifndef SCHEMA_DOC_BUILDER_H
#define SCHEMA_DOC_BUILDER_H

#include "core/base/names.h"
#include "schema/doc/doc_value.h"

enum {
    DOC_MOST_VALUES = 500000, /* With aliases expanded. */
    DOC_MOST_DEPTH = 320,     /* Room for the deepest tree with the deepest decorator, inside a scenario. */
};

/* The size of a value with its aliases expanded. */
typedef struct doc_size {
    uint32_t values, bytes, height;
} doc_size;

typedef struct doc_anchor {
    doc_value value;
    doc_size size;
    bool complete;
} doc_anchor;

typedef struct doc_level {
    doc_value value;
    doc_value key; /* Of the member that is being read. */
    bool has_key;
    uint32_t first; /* Of its items in `pending`. */
    name_id anchor;
    doc_size before;
    uint32_t height;
} doc_level;

/* Set the first three fields and zero the rest. */
typedef struct doc_builder {
    document *doc;
    const char *file;
    report *found;

    ARRAY(doc_level) levels;
    ARRAY(doc_value) pending;
    doc_size total;
    name_table anchor_names, key_names;
    ARRAY(doc_anchor) anchors;   /* By name. */
    ARRAY(uint32_t) key_seen_in; /* By name: the number of the last map that had the key. */
    uint32_t maps;
    bool has_root;
    const char *json_problem; /* Why a .json file is no JSON: the message to give if it is no YAML either. */
    source_place json_place;
} doc_builder;

/* These report and return false when reading cannot go on. `anchor` may be NULL. */
bool builder_scalar(doc_builder *builder, source_place place, span text, bool quoted, const char *anchor);
bool builder_open(doc_builder *builder, source_place place, doc_kind kind, const char *anchor);
bool builder_close(doc_builder *builder);
bool builder_alias(doc_builder *builder, source_place place, const char *anchor);
bool builder_awaits_key(doc_builder *builder);
void builder_free(doc_builder *builder);

/* Moves `place` over `text`. */
void place_advance(source_place *place, span text);

#endif
