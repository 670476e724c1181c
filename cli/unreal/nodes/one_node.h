/* Converts one composite, task, decorator or service of the asset: it finds the node's type, name and settings. */
#ifndef CLI_UNREAL_NODES_ONE_NODE_H
#define CLI_UNREAL_NODES_ONE_NODE_H

#include "cli/unreal/convert/conversion.h"

/* Fills in `node->def`, except for its children, decorators and services. Set `def` and `parent_modes` first.
 * Returns false after a failure, and for a decorator or service that the overrides leave out. */
bool convert_item(struct conversion *conversion, const ue_object *object, node_role role, source_node *node);

#endif
