/* Follows the records of a tick that has not begun, to tell which of them will reach a whole group: writes of a key
 * that a member shares, and the group's cooldowns. The world is only read. */
#ifndef DAEMON_INPUT_GROUP_INPUTS_H
#define DAEMON_INPUT_GROUP_INPUTS_H

#include "core/base/map.h"
#include "core/run/sim.h"
#include "schema/wire/inputs.h"

/* An actor as the key of a map. */
static inline uint64_t handle_of(actor_ref actor)
{
    return (uint64_t)actor.slot << 32 | actor.generation;
}

/* The spans are borrowed from the batch or from the world. */
typedef struct group_input {
    span group;
    input_record record;
    span tail;
} group_input;

/* What an actor will have once the records so far are applied. */
typedef struct coming_member {
    span group;
    name_id tree; /* 0 without an agent. */
} coming_member;

/* Set `world` and `trees`, and zero the rest. */
typedef struct group_inputs {
    const sim *world;
    tree_set trees;           /* Those of the coming tick. */
    ARRAY(group_input) found; /* In order. */
    ARRAY(coming_member) changed;
    map changed_by_handle;
} group_inputs;

/* Adds the record to `found` if it reaches a group. False if memory runs out. */
bool group_inputs_note(group_inputs *inputs, const input_record *record, span tail);
void group_inputs_free(group_inputs *inputs);

#endif
