/* Random trees whose agents contend for a few resources, and a plain tree for each of those. */
#ifndef TESTS_SYSTEM_GROUPS_CONTENDING_TREES_H
#define TESTS_SYSTEM_GROUPS_CONTENDING_TREES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum counted_per { PER_TARGET, PER_GROUP, PER_WORLD } counted_per;

/* Its decorator is named by its position in this table, as one digit, and reports when its node is entered and left. */
typedef struct resource_kind {
    const char *decorator;
    counted_per per;
    uint32_t limit;
    int cooldown_ticks; /* 0 for a claim. */
    bool starts_on_enter;
} resource_kind;

enum { KIND_COUNT = 6 };
extern const resource_kind resource_kinds[KIND_COUNT];

/* The tree "plainK", which asks for kind K whenever it does not have it. Another `edition` restarts its holders. */
const char *plain_tree(int kind, int edition);
/* The tree "randomN", which has the keys Prey, Flag and Mood. */
const char *random_contending_tree(int number, uint64_t *random);

#endif
