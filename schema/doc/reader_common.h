/* The state and helpers that the modules of the tree reader share. Each reports what is wrong and reads on. */
#ifndef SCHEMA_DOC_READER_COMMON_H
#define SCHEMA_DOC_READER_COMMON_H

#include "core/base/names.h"
#include "schema/doc/document.h"

/* The type of a key whose declaration was refused. Its uses are not reported again. */
#define KEY_BROKEN KEY_TYPE_COUNT

typedef struct tree_reader {
    tree_def *tree;
    report *found;
    name_table key_names; /* Name n is key n - 1. */
    uint32_t nodes, attachments, unknown_keys;
    bool stopped; /* Over a limit or out of memory, and reported. */
} tree_reader;

/* These allocate in the tree. They report a failure and return NULL. */
void *tree_reader_alloc(tree_reader *in, size_t count, size_t size);
const char *tree_reader_copy(tree_reader *in, span text);
void tree_reader_out_of_memory(tree_reader *in);
/* The place, with the tree's own copy of the file's name. */
source_place tree_reader_place(const tree_reader *in, source_place place);

/* Like those of getters.h, but the results belong to the tree. */
void read_name(tree_reader *in, const doc_value *value, const char **out);
void read_names(tree_reader *in, const doc_value *value, text_list *out);
void read_value(tree_reader *in, const doc_value *value, const key_def *key, key_value *out);

#endif
