/* The test of one key (B40), which `blackboard` and `conditional_loop` share. */
#ifndef CORE_RUN_NODES_KEY_TEST_H
#define CORE_RUN_NODES_KEY_TEST_H

#include "core/run/nodes/node.h"

typedef struct key_test {
    uint32_t offset; /* Of the key, in an agent's state. */
    key_type type;
    key_op op;
    key_index key;
    bool invert;
    key_value value;
} key_test;

key_test key_test_of(const node_setup *setup);
/* Before `invert`. */
bool key_test_holds(const agent_context *agent, const key_test *test);
void key_test_describe(const agent_context *agent, const key_test *test, buffer *out);

#endif
