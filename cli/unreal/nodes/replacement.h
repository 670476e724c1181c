/* Makes a node the built-in that its class's `as` in the overrides describes. There, {property: Name} stands for the
 * value that the node has for one of its class's properties. */
#ifndef CLI_UNREAL_NODES_REPLACEMENT_H
#define CLI_UNREAL_NODES_REPLACEMENT_H

#include "cli/unreal/convert/node_fields.h"

void convert_replacement(struct conversion *conversion, source_node *node, node_role role, game_class *game);
/* Takes the settings that `fields` lacks from the properties that the engine gives the node's class, such as an abort
 * mode or an interval. Returns a bit for each parameter that is now filled in. */
uint32_t take_inherited_settings(struct conversion *conversion, source_node *node, doc_value *fields);

#endif
