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

/* ---- For a service that also runs when it is activated (B80). Its mark says that it is due whatever the countdown.
 * ---- */

static inline void service_timer_mark_due(agent_context *agent, const struct attachment *service)
{
    set_mark(agent, service, true);
}

/* Agents that start together would run it together for a long while, since a deviation is small. So if there is one,
 * the first countdown is drawn evenly from the whole interval. */
static inline void service_timer_start_staggered(agent_context *agent, const struct attachment *service, int64_t since)
{
    const service_timer *timer = service->params;
    int64_t *countdown = state_words(agent, service);
    if (*countdown <= 0 && time_of(agent, timer->deviation))
        *countdown =
            agent->clock - since + 1 + (int64_t)(agent_draw_fraction(agent) * (double)time_of(agent, timer->interval));
    service_timer_start(agent, service);
}

static inline void service_timer_enter_any(agent_context *agent, const struct attachment *service, bool repeat)
{
    (void)repeat;
    service_timer_enter(agent, service);
}

/* Whether it is to run now. */
static inline bool service_timer_take_turn(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    bool is_up = service_timer_elapse(agent, service, elapsed), is_due = is_up || is_marked(agent, service);
    if (is_up)
        service_timer_reload(agent, service);
    set_mark(agent, service, false);
    return is_due;
}

static inline void service_timer_schedule_marked(agent_context *agent, const struct attachment *service)
{
    service_timer_schedule(agent, service);
    if (is_marked(agent, service))
        wake_next_tick(agent);
}

#endif
