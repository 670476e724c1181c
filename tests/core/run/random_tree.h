/* Seeded random trees, with most types of node, for comparing two ways of running them. */
#ifndef TESTS_CORE_RUN_RANDOM_TREE_H
#define TESTS_CORE_RUN_RANDOM_TREE_H

#include "tests/core/run/sim_fixture.h"

/* `top`, which calls `part`, and takes `job` or `part` for tag Job. Their keys are Count (an int), Foe and Friend
 * (actors) and Home (a vector). `top` has about `nodes` nodes, each with a decorator or two. */
tree_set random_trees(uint64_t seed, uint32_t nodes, bool parallels);

#endif
