/* An input waits in a queue from the moment when the game sends it until its agent's next visit, which takes the
 * inputs in the order in which they were sent (B3). */
#ifndef CORE_RUN_STATE_AGENT_INPUT_H
#define CORE_RUN_STATE_AGENT_INPUT_H

#include "core/run/state/key_storage.h"

#define NO_INPUT 0 /* In a workspace, whose first input is a blank. */

/* Stored, in exported agents. */
typedef enum agent_input_kind {
    AGENT_INPUT_CANCELLED,
    AGENT_INPUT_KEY,
    AGENT_INPUT_FINISH,
    AGENT_INPUT_STOP,
    AGENT_INPUT_COOLDOWN,
    AGENT_INPUT_SUBTREE,
    AGENT_INPUT_PUBLISH,
    AGENT_INPUT_REACT, /* The observer with this id tests its condition, which has changed without a write to a key. */
} agent_input_kind;

/* Who has written a key, for its note. */
typedef enum key_author {
    AUTHOR_DRIVER,
    AUTHOR_UNNAMED,
    AUTHOR_GROUP,
    AUTHOR_FIRST_NAMED /* This and the higher ones are in the simulation's table of authors. */
} key_author;

typedef struct agent_input {
    uint8_t kind, row;
    uint8_t detail; /* A key's type, a result, or whether a cooldown is added. */
    uint8_t author; /* Of a write: a key_author. The driver knows only of its own. */
    name_id name;
    uint32_t link;   /* In the world's queue, the chunk's input before it; in a workspace, the agent's next. */
    raw_value value; /* Also a run's token, a duration or a tree's name. */
} agent_input;

#endif
