/* What the `face` task and the `face` service share (B102). Neither turns the actor: motion reads their order. */
#ifndef CORE_RUN_NODES_FACING_H
#define CORE_RUN_NODES_FACING_H

#include "core/run/nodes/node.h"

typedef struct face_params {
    key_index key;
    number_param precision; /* Only of the task. */
} face_params;

/* Seen from above. */
typedef struct face_target {
    vec2 vector;     /* A place or a direction. */
    actor_ref actor; /* Whose place it is, if anybody's. */
    bool is_direction;
} face_target;

extern const task_behaviour face_task;
extern const service_behaviour face_service;

/* False if the key is unset. */
bool facing_target_in(const agent_context *agent, key_index key, face_target *target);
/* What the agent is to face, if anything: a running task goes before the services, and the innermost of those first. */
bool facing_find_order(const agent_context *agent, face_target *target);

#endif
