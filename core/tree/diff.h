/* The differences between two versions of a tree, for people to read. */
#ifndef CORE_TREE_DIFF_H
#define CORE_TREE_DIFF_H

#include "core/tree/def.h"

typedef enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_CHANGED, CHANGE_MOVED } change_kind;
/* "added" and so on, ended by NULL. */
extern const char *const change_kind_names[];

/* No text is NULL. */
typedef struct tree_change {
    change_kind kind;
    const char *path;           /* "selector/Attack", "selector/Attack@cooldown" or "blackboard/Enemy". */
    const char *field;          /* The parameter that changed, or "". */
    const char *before, *after; /* Its values; for what was added, removed or moved, a summary or a position. */
} tree_change;

/* A zeroed list is empty. */
typedef struct tree_changes {
    ARRAY(tree_change) list;
    arena storage;
} tree_changes;

/* Appends the changes. Comments, layout and the order of keys are none. False when memory runs out. */
bool tree_diff(const tree_def *before, const tree_def *after, tree_changes *changes);
/* A line for each, such as "~ selector/Idle: duration 2 -> 3", safe for a terminal. */
void tree_changes_print(const tree_changes *changes, buffer *out);
void tree_changes_free(tree_changes *changes);

#endif
