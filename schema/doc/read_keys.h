/* Reads a tree's blackboard, and the references of its nodes to keys. */
#ifndef SCHEMA_DOC_READ_KEYS_H
#define SCHEMA_DOC_READ_KEYS_H

#include "schema/doc/reader_common.h"

void read_blackboard(tree_reader *in, const doc_value *blackboard);
/* The key that `value` names, which must be of one of `types` (a bit for each). KEY_NONE if it is refused. */
key_index read_key(tree_reader *in, const doc_value *value, uint32_t types);

#endif
