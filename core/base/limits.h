/* The fixed limits. docs/limits.md lists them with those that are settings. */
#ifndef CORE_BASE_LIMITS_H
#define CORE_BASE_LIMITS_H

#include <stdint.h>

enum {
    LIMIT_DOCUMENT_BYTES = 4 << 20,
    LIMIT_TREE_NODES = 10000,       /* Composites and tasks, with subtrees expanded. */
    LIMIT_TREE_ATTACHMENTS = 50000, /* Decorators and services, likewise. */
    LIMIT_TREE_DEPTH = 64,          /* Of nodes with subtrees expanded, and of composite decorators. */
    LIMIT_TREE_KEYS = 1024,         /* Not counting SelfActor. */
    LIMIT_NAME_BYTES = 255,
    LIMIT_STRING_BYTES = 4096,
    LIMIT_ACTOR_TAGS = 256,
    LIMIT_WORLD_NAMES = 1 << 20,
    LIMIT_WORLD_GROUPS = 1 << 21,
    LIMIT_CLAIM_HOLDERS = 1000000,
    LIMIT_WEIGHED_CHILDREN = 120,
    LIMIT_REMEMBERED_ACTORS = 8, /* By one `sense`. */
    LIMIT_HEARD_NOISES = 32,     /* By one `sense` in one tick: the nearest. */
    LIMIT_PATROL_POINTS = 4096,
    LIMIT_QUERY_ITEMS = 4096,
    LIMIT_QUERY_TESTS = 16,
    LIMIT_MOTION_RATE = 1000000000, /* A speed, an acceleration or a turn rate. */
    LIMIT_PACE = 1000,
    LIMIT_SHARED_KEY_CHANGES = 8, /* By the game, in one tick, that other members see one by one. */
};

#define MICROS_PER_SECOND INT64_C(1000000)
/* A duration or a tick: about 31 years. */
#define LIMIT_DURATION_MICROS (INT64_C(1000000000) * MICROS_PER_SECOND)
/* A clock or a cooldown's end: low enough that a sum of a few times cannot overflow. */
#define LIMIT_CLOCK_MICROS (INT64_MAX / 8)

#endif
