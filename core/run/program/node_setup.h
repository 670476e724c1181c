/* What a behaviour's `prepare` works with. That hook reads the node's parameters by name (core/tree/node_params.h)
 * into a struct of the type's own, which the other hooks then find in `params`, and says what else the node needs. */
#ifndef CORE_RUN_PROGRAM_NODE_SETUP_H
#define CORE_RUN_PROGRAM_NODE_SETUP_H

#include "core/run/program/behaviour.h"
#include "core/tree/node_params.h"

typedef struct key_observation {
    key_index key;
    attachment_index observer;
} key_observation;

typedef struct node_setup {
    const node_def *def; /* What its parameters point to lasts as long as the program. */
    /* One of these two is set. `prepare` may change its flags, or give it a behaviour with quicker hooks. */
    program_node *node;
    struct attachment *attachment;
    struct program *program; /* Its keys and tag cooldowns have their offsets already. */
    catalog *known;          /* It has the names of classes and tags already. */

    /* The rest is for the functions below. */
    name_use *uses;
    named_field *conditions;
    ARRAY(key_observation) observations;
    bool failed; /* Memory ran out. */
} node_setup;

/* Keeps a copy of the type's own struct, given as a variable or compound literal, as the node's `params`. */
#define SETUP_PARAMS(setup, ...) setup_keep_params(setup, &(__VA_ARGS__), sizeof(__VA_ARGS__))
void setup_keep_params(node_setup *setup, const void *params, size_t size);

/* Has the `key_changed` hook called for that key. This does nothing unless the decorator is an observer. */
void setup_observe_key(node_setup *setup, key_index key);
/* Lets the decorator ask the game. Returns the offset of the `result` byte that holds a published answer. */
uint32_t setup_ask_game(node_setup *setup);
/* Lets the node's hooks call agent_write_key_in_search. */
void setup_write_in_search(node_setup *setup);
/* The offset of the cooldown for the node's tag. */
uint32_t setup_cooldown_offset(const node_setup *setup);

/* The one name that stands for all spellings of the node's name of that kind, as for a tag (B53). */
name_id setup_folded_name(node_setup *setup, name_target target);
/* Zeroed memory that lasts as long as the program. NULL if there is none, which fails the setup. */
void *setup_allocate(node_setup *setup, size_t count, size_t size);
/* Makes a filter of the `tags` and `class` of the node or of one of its parts, as far as it has them, and has the
 * spatial index keep the actors that pass. NULL as above. */
const actor_filter *setup_index_actors(node_setup *setup, const node_def *def);
/* Lists the service among the program's senses, and gives it a memory. NULL as above. */
const sense_def *setup_add_sense(node_setup *setup, sense_def def);
/* Adds bytes to the end of an agent's state, and returns their offset. */
uint32_t setup_take_bytes(node_setup *setup, size_t bytes);
/* The program's entry for a name, which is added if it is new. */
name_use *setup_use_of(node_setup *setup, name_id name);

#endif
