/* Converts the structure of a behaviour tree asset: its composites, tasks and services. */
#ifndef CLI_UNREAL_NODES_NODES_H
#define CLI_UNREAL_NODES_NODES_H

#include "cli/unreal/convert/conversion.h"

/* False if the tree has no root, or after a failure. */
bool convert_tree(struct conversion *conversion, tree_def *def);
#endif
