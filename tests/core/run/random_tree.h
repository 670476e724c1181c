/* Seeded random trees, with most types of node, for comparing two ways of running them. */
#ifndef TESTS_CORE_RUN_RANDOM_TREE_H
#define TESTS_CORE_RUN_RANDOM_TREE_H

#include "tests/core/run/sim_fixture.h"

/* The trees of random_documents_of. */
tree_set random_trees(uint64_t seed, uint32_t nodes, bool parallels);

#endif
