/* A node's parameters as a flat tree has them: with the keys of the top tree, and lengths in the world's unit. */
#ifndef CORE_TREE_COMPILE_PARAMS_H
#define CORE_TREE_COMPILE_PARAMS_H

#include "core/tree/def.h"

/* A copy in `storage` of the type and parameters of a node of `tree`. NULL if memory runs out. */
const node_def *compile_params(const tree_def *top, length_unit unit, const tree_def *tree, const node_def *node,
                               arena *storage);
/* What the game reads as the node's `params`. `compiled` is its copy. */
void compile_game_params(const tree_def *top, const node_def *node, const node_def *compiled, buffer *json);

#endif
