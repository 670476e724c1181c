/* Warnings about trees that load but probably do not do what was meant. */
#ifndef CORE_TREE_LINT_H
#define CORE_TREE_LINT_H

#include "core/tree/def.h"

/* The set must have passed tree_set_check. */
void tree_set_lint(tree_set set, report *found);

#endif
