/* The arguments of a node type's own rules: what makes a node wrong, what lint may conclude from it, and what deserves
 * a warning. The document reader and lint call the rules through the type's row, and know no type themselves. */
#ifndef CORE_TREE_TYPE_RULES_H
#define CORE_TREE_TYPE_RULES_H

#include "core/tree/node_params.h"

typedef enum param_presence { PARAM_ABSENT, PARAM_NULL, PARAM_GIVEN } param_presence;

/* A node that has just been read. A key that the reader refused is KEY_NONE, and needs no second error. */
typedef struct node_check {
    const tree_def *tree;
    const node_def *node;
    report *found;
    struct {
        param_presence presence;
        source_place place;
    } written[NODE_MOST_PARAMS]; /* How the document gave each parameter. */
} node_check;

param_presence check_presence(const node_check *check, const char *param);
/* Reports an error at a parameter that the document gave. */
void check_fail(const node_check *check, const char *param, const char *format, ...) PRINTF_LIKE(3, 4);
/* Fails if the key that the node writes is SelfActor. */
void check_writable(const node_check *check, const char *param);
/* Fails at the second of two key parameters unless their keys have the same type. */
void check_same_key_type(const node_check *check, const char *first, const char *second);

/* What is certain about a node, whatever the game does. A type changes only what differs from node_facts_of's start. */
typedef struct node_facts {
    bool never_fails, never_succeeds; /* Of a task. */
    bool can_fail_its_node;           /* It starts as the type's `is_condition`. */
    bool forces_success, repeats_for_ever;
    const char *always_false; /* Why its condition can never hold, or NULL. */
    key_index tested_key;     /* A key that must be set, or must not be; otherwise KEY_NONE. */
    bool wants_key_set;
    bool sets_tag, tests_tag; /* Its cooldown tag. */
} node_facts;

node_facts node_facts_of(const node_def *node);

/* A node of a tree that has no errors. */
typedef struct node_lint {
    const tree_def *tree;
    const node_def *node, *parent; /* That of a root is NULL. */
    report *found;
    bool has_own_mode; /* It is an observer, and not merely by a mode inherited from a composite decorator. */
} node_lint;

#endif
