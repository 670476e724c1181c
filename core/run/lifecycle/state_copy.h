/* A state copy is a shortcut for a reload. Where each part of a state goes in the new program is worked out once, so
 * that most agents are copied part by part instead of being encoded and decoded. The codec remains the rule: it takes
 * the unusual agents, and a build with assertions checks every copy against it. */
#ifndef CORE_RUN_LIFECYCLE_STATE_COPY_H
#define CORE_RUN_LIFECYCLE_STATE_COPY_H

#include "core/run/persist/codec.h"

/* What becomes of one node or attachment of the old program. */
typedef struct copy_target {
    uint16_t index;   /* In the new program; NO_NODE or NO_ATTACHMENT if it is gone. */
    bool is_unedited; /* For a node, that holds for its whole branch. */
} copy_target;

typedef struct key_source {
    key_index key;    /* In the old program, or KEY_NONE. */
    bool is_verbatim; /* Its values need no conversion. */
} key_source;

/* A zeroed one is empty. */
typedef struct state_copy {
    const struct program *from, *to;
    ARRAY(copy_target) nodes, attachments;
    ARRAY(key_source) keys; /* For each key of the new program. */
} state_copy;

/* False when memory runs out. */
bool state_copy_plan(state_copy *copy, const struct program *from, const struct program *to, const key_schema *keys,
                     const tree_match *match);
void state_copy_free(state_copy *copy);

/* Writes what agent_decode would make of the state, whose texts lie in `how->pool`. Unless `how->afresh` is set, it
 * writes nothing for an agent that turns out to start afresh. False for an agent that is left to the codec. */
bool state_copy_apply(const state_copy *copy, const decoding *how, const agent_state *state, agent_state *next,
                      decoded_as *outcome);

#endif
