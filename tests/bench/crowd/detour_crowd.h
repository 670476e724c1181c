/* The peer: DetourCrowd on one thread, with its cheapest obstacle avoidance and its usual path optimisations. */
#ifndef TESTS_BENCH_CROWD_DETOUR_CROWD_H
#define TESTS_BENCH_CROWD_DETOUR_CROWD_H

#include "nav/detour/detour.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour_crowd detour_crowd;

/* `positions` has three floats for each agent. NULL on failure. */
detour_crowd *detour_crowd_new(const detour_mesh *mesh, const float *positions, uint32_t agents, float radius,
                               float height, float speed, float acceleration);
void detour_crowd_free(detour_crowd *crowd);
/* With NULL, the agent stops. */
void detour_crowd_send(detour_crowd *crowd, uint32_t agent, const float *goal);
void detour_crowd_update(detour_crowd *crowd, float dt);
void detour_crowd_read(detour_crowd *crowd, float *positions);

#ifdef __cplusplus
}
#endif

#endif
