/* The errors that no tree shows alone, but only the set of trees that may call each other. */
#ifndef CORE_TREE_TREE_SET_CHECK_H
#define CORE_TREE_TREE_SET_CHECK_H

#include "core/tree/def.h"

/* Reports what only the set shows: repeated names, unknown or cyclic subtrees, keys that do not fit, root decorators
 * that a caller forbids (B74), and the limits with subtrees expanded. Keys are checked against each tree that no other
 * calls: one in the middle need not declare those of its subtrees, and then cannot be an agent's top tree. */
bool tree_set_check(tree_set set, report *found);

#endif
