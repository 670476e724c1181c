/* The tree writer turns a tree_def into a document that reads back the same, with defaults left out. To build a
 * tree_def by hand, begin each node with node_set_type. */
#ifndef SCHEMA_DOC_TREE_WRITER_H
#define SCHEMA_DOC_TREE_WRITER_H

#include "core/tree/def.h"

/* These append to `out`. False when memory runs out, or when a node's game_params is no JSON object. */
bool tree_write_yaml(const tree_def *tree, buffer *out);
/* On one line, with no line break after it. */
bool tree_write_json(const tree_def *tree, buffer *out);

#endif
