/* A signature tells whether a node is the same as when an agent's state was stored. Its values are stored, so they must
 * never change. */
#ifndef CORE_TREE_SIGNATURE_H
#define CORE_TREE_SIGNATURE_H

#include "core/tree/def.h"

/* Covers the type and every parameter, with keys by name and type and enums by their value's name; not the name or
 * anything below. It is stored with running agents, so parameters at their defaults must not count: a later release may
 * add some. */
uint64_t node_def_signature(const tree_def *tree, const node_def *node);
/* The same for the parameters that are only for its parent, which the first leaves out. */
uint64_t node_def_parent_signature(const tree_def *tree, const node_def *node);

#endif
