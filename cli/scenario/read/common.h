/* What the parts of the scenario reader share. Each reports its errors and goes on. */
#ifndef CLI_SCENARIO_READ_COMMON_H
#define CLI_SCENARIO_READ_COMMON_H

#include "cli/scenario/read/scenario.h"

#define MOST_TICKS INT64_C(1000000000)
/* The tree of an agent whose own did not load: nothing more is checked against it. */
#define NO_TREE UINT32_MAX
/* For reactions and answers, which reach only the agents that have the event: one of them must fit. */
#define SOME_AGENT (EVERY_AGENT - 1)
#define INPUT_FIELDS "conditions", "set", "tag_cooldown", "subtrees", "stop"

typedef struct reading {
    scenario *play;
    report *found;
    bool lacks_trees; /* One did not load, so an unknown tree's name may be right. */
} reading;

/* Room for an item for each of `parent`'s, and `more`. NULL, after reporting it, when memory runs out. */
void *reading_items(reading *in, const doc_value *parent, size_t more, size_t size);
/* Checks that `value` is a name, and returns its number; 0 after an error. */
name_id reading_name(reading *in, name_table *names, const doc_value *value);
/* A member, or NULL if it is absent or null. */
const doc_value *reading_optional(const doc_value *parent, const char *key);
/* Whether `value` is a map, or null for an empty one. Unknown fields are reported. */
bool reading_fields(reading *in, const doc_value *value, const char *const *known);
/* The position of the tree that `value` names, or NO_TREE. */
uint32_t reading_tree(reading *in, const doc_value *value);

void read_cast(reading *in, const doc_value *root);
/* Needs the script in order of ticks. */
void read_actor_changes(reading *in);

/* `audience` is an agent's position, EVERY_AGENT or SOME_AGENT. These need every agent and actor to be known. */
write_list read_writes(reading *in, const doc_value *value, uint32_t audience);
agent_inputs read_inputs(reading *in, const doc_value *entry, uint32_t audience);
condition_list read_conditions(reading *in, const doc_value *value);
void read_actions(reading *in, const doc_value *value);

#endif
