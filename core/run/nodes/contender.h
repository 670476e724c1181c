/* What the decorators share that take a resource as their node is entered: `claim`, and a shared `tag_cooldown`.
 * Their params begin with the name_id of what they take, and their first word of state is LAST_HELD. */
#ifndef CORE_RUN_NODES_CONTENDER_H
#define CORE_RUN_NODES_CONTENDER_H

#include "core/groups/contention.h"
#include "core/run/nodes/node.h"

/* When the agent last had it through this decorator, on its own clock, plus 1. 0: never. */
enum { LAST_HELD };

static inline void contender_note_held(agent_context *agent, const struct attachment *decorator)
{
    state_words(agent, decorator)[LAST_HELD] = agent->clock + 1;
}

/* Steps through the agent's decorators that take the same token or tag, this one included. */
static inline const struct attachment *contender_next_alike(const agent_context *agent,
                                                            const struct attachment *decorator, uint32_t *cursor)
{
    while (*cursor < agent->program->holder_count) {
        const struct attachment *other = &agent->attachments[agent->program->holders[(*cursor)++]];
        if (other->behaviour == decorator->behaviour &&
            *(const name_id *)other->params == *(const name_id *)decorator->params)
            return other;
    }
    return NULL;
}

/* The resource has room. If the agent does not hold it yet, it will have to win it (B86). */
static inline void contender_take(agent_context *agent, const struct attachment *decorator, resource_id resource,
                                  uint32_t limit)
{
    int64_t last_held = 0;
    uint32_t cursor = 0;
    for (const struct attachment *other; (other = contender_next_alike(agent, decorator, &cursor));)
        if (state_words(agent, other)[LAST_HELD] > last_held)
            last_held = state_words(agent, other)[LAST_HELD];
    if (!agent_holding(agent, resource))
        agent_add_effect(agent, (shared_effect){.kind = EFFECT_TAKE,
                                                .limit = limit,
                                                .resource = resource,
                                                .time = last_held ? agent->clock - last_held : INT64_MAX});
    contender_note_held(agent, decorator);
}

#endif
