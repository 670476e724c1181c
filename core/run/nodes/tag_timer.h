/* The cooldown of a tag (B53), as the two decorators and the task that use one see it. */
#ifndef CORE_RUN_NODES_TAG_TIMER_H
#define CORE_RUN_NODES_TAG_TIMER_H

#include "core/run/nodes/node.h"

typedef struct tag_timer {
    uint32_t offset; /* Of the cooldown_end, in an agent's state. */
    bool add_to_existing;
    time_param duration;
} tag_timer;

static inline tag_timer tag_timer_of(const node_setup *setup)
{
    return (tag_timer){.offset = setup_cooldown_offset(setup),
                       .add_to_existing = node_flag(setup->def, "add_to_existing"),
                       .duration = node_param(setup->def, "duration")->time};
}

static inline void tag_timer_start(agent_context *agent, const tag_timer *timer)
{
    cooldown_start(state_at(agent->state, timer->offset), agent->world->now, time_of(agent, timer->duration),
                   timer->add_to_existing);
}

static inline int64_t tag_timer_left(const agent_context *agent, const tag_timer *timer)
{
    return cooldown_time(*(const cooldown_end *)state_at(agent->state, timer->offset)) - agent->world->now;
}

#endif
