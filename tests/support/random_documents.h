/* Seeded random tree documents, with most types of node. */
#ifndef TESTS_SUPPORT_RANDOM_DOCUMENTS_H
#define TESTS_SUPPORT_RANDOM_DOCUMENTS_H

#include <stdbool.h>
#include <stdint.h>

/* `top`, which calls `part`, and takes `job` or `part` for tag Job. Their keys are Count (an int), Foe and Friend
 * (actors) and Home (a vector). The texts last until the test ends. */
typedef struct random_documents {
    const char *texts[3];
} random_documents;

/* `top` has about `nodes` nodes, each with a decorator or two. */
random_documents random_documents_of(uint64_t seed, uint32_t nodes, bool parallels);

#endif
