/* Reading and writing a node's parameters by the names that its type's row gives them. A look-up compares texts, so
 * it is for loading and compiling, not for ticks. */
#ifndef CORE_TREE_NODE_PARAMS_H
#define CORE_TREE_NODE_PARAMS_H

#include "core/tree/def.h"

/* Gives the node that type, with every parameter at its default. `params` has room for the type's. */
void node_set_type(node_def *node, const node_type *type, param_value *params);

static inline param_value *node_param_at(const node_def *node, const param_info *info)
{
    return &node->params[info - node->type->params];
}

/* NULL if the node's type has no such parameter. */
param_value *node_find_param(const node_def *node, const char *name);
/* The type must have it. */
param_value *node_param(const node_def *node, const char *name);
/* Whether a PARAM_CHOICE is that word, which must be one of its own. */
bool node_chose(const node_def *node, const char *name, const char *word);
void node_choose(node_def *node, const char *name, const char *word);

/* These accept any type. One that lacks the parameter gives false, NULL, ABORTS_NONE or no events. */
bool node_flag(const node_def *node, const char *name);
const char *node_name_of(const node_def *node, name_target target);
abort_mode node_aborts(const node_def *node);
event_set node_events(const node_def *node);
const char *node_game_params(const node_def *node);

/* The name of a node whose document gives none. */
const char *node_default_name(const node_def *node);

/* The declaration of the node's `key`, on whose type some of its other parameters depend. NULL if it has none. */
const key_def *node_subject_key(const tree_def *tree, const node_def *node);
/* What the parameter would be if the document left it out. For `inherited`, see node_type_default_aborts. */
param_value node_implied_param(const tree_def *tree, const node_def *node, const param_info *info,
                               abort_mode inherited);
/* Whether a document may leave the parameter out. */
bool node_param_is_implied(const tree_def *tree, const node_def *node, const param_info *info, abort_mode inherited);
/* Whether the node uses another parameter in the place of this one. */
bool node_param_is_replaced(const tree_def *tree, const node_def *node, const param_info *info);

#endif
