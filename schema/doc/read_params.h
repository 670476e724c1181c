/* Reads a node's parameters as its row in the node table describes them, and checks the rules that join several. */
#ifndef SCHEMA_DOC_READ_PARAMS_H
#define SCHEMA_DOC_READ_PARAMS_H

#include "schema/doc/reader_common.h"

/* Fills in node->params from the node's map. */
void read_params(tree_reader *in, const doc_value *fields, node_def *node, abort_mode inherited);
/* The same, but it leaves alone the parameters that have a bit in `kept`. */
void read_other_params(tree_reader *in, const doc_value *fields, node_def *node, uint32_t kept);

#endif
