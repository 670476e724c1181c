#include "tests/core/run/random_tree.h"

#include "tests/support/random_documents.h"

tree_set random_trees(uint64_t seed, uint32_t nodes, bool parallels)
{
    random_documents made = random_documents_of(seed, nodes, parallels);
    return stage_trees(TREES(made.texts[0], made.texts[1], made.texts[2]));
}
