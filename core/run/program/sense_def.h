/* What a program knows of each of its `sense` services, and the memory (B94) that each has in an agent's state. */
#ifndef CORE_RUN_PROGRAM_SENSE_DEF_H
#define CORE_RUN_PROGRAM_SENSE_DEF_H

#include "core/base/limits.h"
#include "core/run/kernels/cone_angle.h"
#include "core/run/program/actor_filter.h"

typedef struct remembered_actor {
    actor_ref actor;
    int64_t time; /* Of the last sight, noise or damage, on the agent's clock. */
    vec3 place;
    float threat;
    bool is_seen; /* In the last look. */
} remembered_actor;

/* All zero at first. It survives as in B79. */
typedef struct sense_memory {
    actor_ref choice;
    actor_ref released;   /* A former choice that a shared target still holds (B95). */
    uint32_t target_name; /* The hash of the name of the key that got the choice, which an edit may change. */
    uint32_t count;
    remembered_actor actors[LIMIT_REMEMBERED_ACTORS];
} sense_memory;

typedef struct sense_def {
    const actor_filter *filter;
    number_param range, lose_range, half_angle, hearing;
    cone_angle cone; /* Unless the angle is in a key. */
    time_param forget_after;
    key_index target, visible, last_known;
    bool walls, by_threat;
    uint32_t target_name; /* As in the memory. */

    /* Set by setup_add_sense. */
    uint32_t attachment, memory_offset;
    const struct sense_def *next;
} sense_def;

#endif
