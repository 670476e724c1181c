/* How `cooldown` and `tag_cooldown` observe (B52): once, in the first update that finds the cooldown over. The
 * decorator's mark says that it has reacted. `left` is the time from now to the cooldown's end. */
#ifndef CORE_RUN_NODES_COOLDOWN_OBSERVER_H
#define CORE_RUN_NODES_COOLDOWN_OBSERVER_H

#include "core/run/nodes/node.h"

static inline void cooldown_update(agent_context *agent, const struct attachment *decorator, int64_t left)
{
    bool reacts = left <= 0 && !is_marked(agent, decorator);
    set_mark(agent, decorator, left <= 0);
    if (reacts)
        observer_react(agent, decorator);
}

static inline void cooldown_schedule(agent_context *agent, const struct attachment *decorator, int64_t left)
{
    if (!is_marked(agent, decorator))
        wake_at(agent, agent->clock + left);
    else if (left > 0)
        wake_next_tick(agent); /* That update may arm it again. */
}

static inline void cooldown_describe(int64_t left, buffer *out)
{
    if (left > 0)
        describe_seconds(left, out);
    buffer_printf(out, left > 0 ? " left" : "ready");
}

/* Fits the `is_due` hook. */
static inline bool cooldown_is_armed(const agent_context *agent, const struct attachment *decorator)
{
    return !is_marked(agent, decorator);
}

#endif
