/* The countdown that every service has (B63, B64). It is the first word of the service's state, and a service_timer is
 * the first member of the service's params. The functions that take what a hook takes fit that hook. */
#ifndef CORE_RUN_NODES_SERVICE_TIMER_H
#define CORE_RUN_NODES_SERVICE_TIMER_H

#include "core/run/nodes/node.h"

typedef struct service_timer {
    time_param interval, deviation;
    bool restarts; /* At each entry of its composite. */
} service_timer;

static inline service_timer service_timer_of(const node_setup *setup)
{
    return (service_timer){.interval = node_param(setup->def, "interval")->time,
                           .deviation = node_param(setup->def, "deviation")->time,
                           .restarts = node_flag(setup->def, "restart_timer")};
}

static inline void service_timer_reload(agent_context *agent, const struct attachment *service)
{
    const service_timer *timer = service->params;
    *state_words(agent, service) = agent_draw(agent, time_of(agent, timer->interval), timer->deviation);
}

/* Its tree starts. */
static inline void service_timer_start(agent_context *agent, const struct attachment *service)
{
    if (*state_words(agent, service) <= 0)
        service_timer_reload(agent, service);
}

/* Its composite is entered. */
static inline void service_timer_enter(agent_context *agent, const struct attachment *service)
{
    const service_timer *timer = service->params;
    if (timer->restarts || *state_words(agent, service) <= 0)
        service_timer_reload(agent, service);
}

/* Whether the service is due. If so, the caller reloads the countdown. */
static inline bool service_timer_elapse(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    int64_t *countdown = state_words(agent, service);
    *countdown -= elapsed;
    return *countdown <= 0;
}

static inline void service_timer_skip(int64_t *words, int64_t elapsed)
{
    *words = *words > elapsed ? *words - elapsed : 0;
}

static inline void service_timer_schedule(agent_context *agent, const struct attachment *service)
{
    wake_at(agent, agent->clock + *state_words(agent, service));
}

static inline void service_timer_describe(agent_context *agent, const struct attachment *service, buffer *out)
{
    const service_timer *timer = service->params;
    bool active = bits_has(agent->active, service->index);
    buffer_printf(out, active ? "ticks in " : "ticks every ");
    describe_seconds(active ? agent->state->last_upkeep + *state_words(agent, service) - agent->clock
                            : time_of(agent, timer->interval),
                     out);
}

#endif
