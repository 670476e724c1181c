/* Sight (B92): whether one actor sees another, by range, cone and walls. */
#ifndef CORE_RUN_SENSES_SIGHT_H
#define CORE_RUN_SENSES_SIGHT_H

#include "core/run/agent/blackboard.h"
#include "core/run/spatial/actor_index.h"

/* An agent as one of its senses has it look. */
typedef struct viewer {
    const sim *world;
    uint32_t slot;
    vec3 centre, eye, forward;
    float range, lose_range, half_angle;
    cone_angle cone;
    bool walls;
} viewer;

typedef enum sight_verdict { SIGHT_SEEN, SIGHT_TOO_FAR, SIGHT_OUTSIDE_CONE, SIGHT_BLOCKED } sight_verdict;

viewer viewer_of(const agent_context *agent, const sense_def *sense);
sight_verdict sight_of(const viewer *self, uint32_t slot, bool was_seen);
/* Such as "bob is too far: 35.2, range 30". */
void sight_describe(const viewer *self, uint32_t slot, bool was_seen, buffer *out);

/* Of a body with that centre. An eye is at 0.9 of the height. */
static inline vec3 eye_over(const sim *world, vec3 centre, float half_height)
{
    return raised(world, centre, 0.8f * half_height);
}

/* Whether a ray from `eye` to the centre or the eye of a body is clear, on the mesh of the agent in `slot`. */
bool sight_reaches_body(const sim *world, uint32_t slot, vec3 eye, vec3 centre, float half_height);

#endif
