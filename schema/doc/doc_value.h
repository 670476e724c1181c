/* A value in a YAML or JSON document: a null, scalar, list or map that knows its line and column. */
#ifndef SCHEMA_DOC_DOC_VALUE_H
#define SCHEMA_DOC_DOC_VALUE_H

#include "core/base/arena.h"
#include "core/base/report.h"

typedef enum doc_kind { DOC_NULL, DOC_SCALAR, DOC_LIST, DOC_MAP } doc_kind;

/* Aliases and merges are expanded already, and a map's keys are distinct. All texts are UTF-8 without a NUL. */
typedef struct doc_value {
    doc_kind kind;
    bool quoted;      /* Such a scalar is text, whatever it looks like. */
    const char *text; /* Of a scalar; otherwise "". */
    const char *key;  /* Of a map's member; otherwise NULL. */
    source_place place, key_place;
    const struct doc_value *items; /* A list's items or a map's members, in the order written. */
    uint32_t count;
} doc_value;

/* The storage holds all the values and their texts. A zeroed document is empty. */
typedef struct document {
    doc_value root;
    arena storage;
} document;

/* Visits a list's items or a map's members. `parent` may be NULL. */
#define DOC_EACH(each, parent)                                                                                         \
    for (const doc_value *each = doc_first(parent); (each) && (each) < (parent)->items + (parent)->count; (each)++)

static inline const doc_value *doc_first(const doc_value *parent)
{
    return parent ? parent->items : NULL;
}

#endif
