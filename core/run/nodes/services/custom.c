/* The service `custom` (B61 to B64) sends the game events at intervals. */
#include "core/run/nodes/service_timer.h"

typedef struct service_params {
    service_timer timer;
    bool tick_on_search_start;
} service_params;

/* Its words. The second is on the agent's clock. */
enum { COUNTDOWN, LAST_TICKED, WORD_COUNT };

static void tick(agent_context *agent, const struct attachment *service, event_array *into)
{
    int64_t *words = state_words(agent, service);
    tick_event *event = agent_send(agent, into, service, EVENT_TICK, RESULT_NONE);
    if (event)
        event->elapsed = (float)(agent->clock - words[LAST_TICKED]) / (float)MICROS_PER_SECOND;
    words[LAST_TICKED] = agent->clock;
    service_timer_reload(agent, service);
}

static void start_with_tree(agent_context *agent, const struct attachment *service, int64_t since)
{
    state_words(agent, service)[LAST_TICKED] = since;
    service_timer_start(agent, service);
}

static void enter(agent_context *agent, const struct attachment *service, bool repeat)
{
    const service_params *params = service->params;
    (void)repeat;
    service_timer_enter(agent, service);
    agent_send(agent, &agent->workspace->search_events, service, EVENT_SEARCH_START, RESULT_NONE);
    if (!bits_has(state_active(agent->workspace->before_search), service->index))
        state_words(agent, service)[LAST_TICKED] = agent->clock;
    if (params->tick_on_search_start)
        tick(agent, service, &agent->workspace->search_events);
}

/* The first update counts the tick of activation too. */
static void activate(agent_context *agent, const struct attachment *service)
{
    state_words(agent, service)[LAST_TICKED] = agent->clock - agent->world->dt;
}

static void update(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    if (service_timer_elapse(agent, service, elapsed))
        tick(agent, service, agent->out);
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup, (service_params){service_timer_of(setup), node_flag(setup->def, "tick_on_search_start")});
}

const service_behaviour custom_service = {.prepare = prepare,
                                          .enter = enter,
                                          .activate = activate,
                                          .update = update,
                                          .schedule = service_timer_schedule,
                                          .state_words = WORD_COUNT,
                                          .lifetime = STATE_SURVIVES,
                                          .start_with_tree = start_with_tree,
                                          .skip_time = service_timer_skip,
                                          .describe = service_timer_describe};
