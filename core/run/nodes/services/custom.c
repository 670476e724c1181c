/* B61 to B64 */
#include "core/run/nodes/nodes.h"

/* Its words. The second is on the agent's clock. */
enum { COUNTDOWN, LAST_TICKED };

static void reload(agent_context *agent, const struct attachment *service)
{
    state_words(agent, service)[COUNTDOWN] =
        agent_draw(agent, time_of(agent, service->params->duration), service->params->deviation);
}

static void tick(agent_context *agent, const struct attachment *service, event_array *into)
{
    int64_t *words = state_words(agent, service);
    tick_event *event = agent_send(agent, into, service, EVENT_TICK, RESULT_NONE);
    if (event)
        event->elapsed = (float)(agent->clock - words[LAST_TICKED]) / (float)MICROS_PER_SECOND;
    words[LAST_TICKED] = agent->clock;
    reload(agent, service);
}

void service_start_on_root(agent_context *agent, const struct attachment *service, int64_t since)
{
    attachment_activate(agent, service->index);
    state_words(agent, service)[LAST_TICKED] = since;
    if (state_words(agent, service)[COUNTDOWN] <= 0)
        reload(agent, service);
}

static void enter(agent_context *agent, const struct attachment *service, bool repeat)
{
    (void)repeat;
    if (service->params->restart_timer || state_words(agent, service)[COUNTDOWN] <= 0)
        reload(agent, service);
    agent_send(agent, &agent->workspace->search_events, service, EVENT_SEARCH_START, RESULT_NONE);
    if (!bits_has(state_active(agent->workspace->before_search), service->index))
        state_words(agent, service)[LAST_TICKED] = agent->clock;
    if (service->params->tick_on_search_start)
        tick(agent, service, &agent->workspace->search_events);
}

/* The first update counts the tick of activation too. */
static void activate(agent_context *agent, const struct attachment *service)
{
    state_words(agent, service)[LAST_TICKED] = agent->clock - agent->world->dt;
}

static void update(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    int64_t *countdown = &state_words(agent, service)[COUNTDOWN];
    *countdown -= elapsed;
    if (*countdown <= 0)
        tick(agent, service, agent->out);
}

void service_skip(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    state_words(agent, service)[COUNTDOWN] -= elapsed;
}

static void schedule(agent_context *agent, const struct attachment *service)
{
    wake_at(agent, agent->clock + state_words(agent, service)[COUNTDOWN]);
}

static void describe(agent_context *agent, const struct attachment *service, buffer *out)
{
    bool active = bits_has(agent->active, service->index);
    buffer_printf(out, active ? "ticks in " : "ticks every ");
    describe_seconds(active ? agent->state->last_upkeep + state_words(agent, service)[COUNTDOWN] - agent->clock
                            : time_of(agent, service->params->duration),
                     out);
}

const attachment_behaviour service_behaviour = {.enter = enter,
                                                .activate = activate,
                                                .update = update,
                                                .schedule = schedule,
                                                .describe = describe,
                                                .survives = true};
