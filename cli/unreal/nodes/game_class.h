/* Converts the nodes that the game performs. Each Blueprint or C++ class becomes a handler, and its properties,
 * merged with the defaults of its class, become `params`. */
#ifndef CLI_UNREAL_NODES_GAME_CLASS_H
#define CLI_UNREAL_NODES_GAME_CLASS_H

#include "cli/unreal/convert/conversion.h"

/* Fills in the handler, its events, and the properties that nothing took as `params`. */
void convert_game_node(struct conversion *conversion, source_node *node);

#endif
