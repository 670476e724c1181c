/* The state and helpers that the modules of the scenario reader share. Each reports its errors and reads on. */
#ifndef CLI_SCENARIO_READ_COMMON_H
#define CLI_SCENARIO_READ_COMMON_H

#include "cli/scenario/read/scenario.h"

#define MOST_TICKS INT64_C(1000000000)
/* The tree of an agent whose own did not load: nothing more is checked against it. */
#define NO_TREE UINT32_MAX
/* The recipient of reactions and answers. They reach only the agents that have the event, so it is enough that their
 * keys fit one agent. */
#define SOME_AGENT (EVERY_AGENT - 1)
#define INPUT_FIELDS "conditions", "set", "tag_cooldown", "subtrees", "noise", "damage", "forget", "stop"

typedef enum tree_name_kind {
    TREE_NAME_CONDITION,
    TREE_NAME_ACTION,
    TREE_NAME_NODE,
    TREE_NAME_SUBTREE_TAG,
    TREE_NAME_COOLDOWN_TAG,
    TREE_NAME_KINDS
} tree_name_kind;

typedef struct scenario_reader {
    struct scenario *scenario;
    report *found;
    bool lacks_trees;                       /* One did not load, so an unknown tree's name may be right. */
    name_table tree_names[TREE_NAME_KINDS]; /* Those that the trees use: see spelling.h. */
} scenario_reader;

/* Room for an item for each of `parent`'s, and `more`. NULL, after reporting it, when memory runs out. */
void *scenario_alloc_items(scenario_reader *in, const doc_value *parent, size_t more, size_t size);
/* Checks that `value` is a name, and returns its number; 0 after an error. */
name_id scenario_intern_name(scenario_reader *in, name_table *names, const doc_value *value);
/* A member, or NULL if it is absent or null. */
const doc_value *optional_member(const doc_value *parent, const char *key);
/* Whether `value` is a map, or null for an empty one. Unknown fields are reported. */
bool scenario_check_fields(scenario_reader *in, const doc_value *value, const char *const *known);
/* The position of the tree that `value` names, or NO_TREE. */
uint32_t scenario_find_tree(scenario_reader *in, const doc_value *value);
/* Adds the event that `word`, a part of `value`, names. */
void scenario_read_event(scenario_reader *in, const doc_value *value, span word, event_mask *mask);

#endif
