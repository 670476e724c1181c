/* Guesses from a class's name, its properties and the functions that it calls which built-in it is like. */
#ifndef CLI_UNREAL_NODES_LIKELY_BUILT_IN_H
#define CLI_UNREAL_NODES_LIKELY_BUILT_IN_H

#include "cli/unreal/convert/conversion.h"

/* Adds a suggestion for the node's class, if one is likely and the overrides have not decided. */
void suggest_built_in(struct conversion *conversion, const source_node *node, const game_class *game);

#endif
