/* Draws trees in DOT, the language of Graphviz. */
#ifndef CLI_OUTPUT_DOT_H
#define CLI_OUTPUT_DOT_H

#include "core/tree/def.h"

/* Draws each tree of the set once, with a dashed line from every task that calls it. The first gives the title. */
void dot_write(buffer *out, tree_set set, bool sideways);

#endif
