/* The tree reader turns a document into a tree_def. Faults that only several trees together show are left to
 * tree_set_check. */
#ifndef SCHEMA_DOC_TREE_READER_H
#define SCHEMA_DOC_TREE_READER_H

#include "schema/doc/document.h"

/* These report every error and then return NULL. The tree borrows nothing; free it with tree_def_free. */
tree_def *tree_read(const doc_value *value, report *found);
/* `file` names the bytes in messages. */
tree_def *tree_parse(span bytes, const char *file, report *found);
tree_def *tree_read_file(const char *path, report *found);

#endif
