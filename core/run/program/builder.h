/* Building a program compiles its tree, lays out an agent's state, and lets each node's type prepare its node. */
#ifndef CORE_RUN_PROGRAM_BUILDER_H
#define CORE_RUN_PROGRAM_BUILDER_H

#include "core/run/program/program.h"

/* The fixed parts of an agent's state, in bytes: each a multiple of 8. The header starts with the agent's own actor,
 * which serves as SelfActor. */
typedef struct state_sizes {
    uint32_t header, lane, move;
} state_sizes;

/* The program points into the catalog. NULL on failure. */
struct program *program_create(const compile_source *source, state_sizes sizes, catalog *known, error *err);
void program_destroy(struct program *program);

#endif
