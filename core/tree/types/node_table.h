/* The table of all node types. It has a file of rows for each role. */
#ifndef CORE_TREE_TYPES_NODE_TABLE_H
#define CORE_TREE_TYPES_NODE_TABLE_H

#include "core/tree/node_type.h"

/* Composites, tasks, decorators and services in turn: the first after NULL, and NULL after the last. */
const node_type *node_type_next(const node_type *type);
/* Ignores ASCII case. Composites and tasks are found under either role. NULL if there is none. */
const node_type *node_type_find(node_role role, span name);

/* Whether the game implements its nodes. False for NULL. */
bool node_type_has_handler(const node_type *type);

#define NODE_TYPES_EACH(type) for (const node_type *type = node_type_next(NULL); type; type = node_type_next(type))

#endif
