/* The service `custom` (B61 to B64) sends the game events at intervals. */
#include "core/run/agent/custom_checks.h"
#include "core/run/nodes/service_timer.h"

typedef struct service_params {
    service_timer timer;
    bool tick_on_search_start, immediate;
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

/* B81. The game has had the events from `first` on as a question, so only one that logs its checks gets them again. */
static void run_in_round(agent_context *agent, const struct attachment *service, uint32_t first)
{
    const service_params *params = service->params;
    event_array *events = &agent->workspace->search_events;
    for (uint32_t i = first; i < events->count; i++)
        events->items[i].flags |= EVENT_FLAG_IMMEDIATE;
    events->count = agent->events >> EVENT_CHECK & 1 ? events->count : first;
    uint32_t flags = 0;
    if (attachment_sends(agent, service, EVENT_SEARCH_START))
        flags |= (uint32_t)EVENT_FLAG_SEARCH_START | attachment_form(agent, service, EVENT_SEARCH_START);
    if (params->tick_on_search_start && attachment_sends(agent, service, EVENT_TICK))
        flags |= (uint32_t)EVENT_FLAG_TICK | attachment_form(agent, service, EVENT_TICK);
    if (flags)
        agent_call_service(agent, service, flags);
}

static void enter(agent_context *agent, const struct attachment *service, bool repeat)
{
    const service_params *params = service->params;
    (void)repeat;
    uint32_t first_event = agent->workspace->search_events.count;
    service_timer_enter(agent, service);
    agent_send(agent, &agent->workspace->search_events, service, EVENT_SEARCH_START, RESULT_NONE);
    if (!bits_has(state_active(agent->workspace->before_search), service->index))
        state_words(agent, service)[LAST_TICKED] = agent->clock;
    if (params->tick_on_search_start)
        tick(agent, service, &agent->workspace->search_events);
    if (params->immediate)
        run_in_round(agent, service, first_event);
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
    service_params params = {service_timer_of(setup), node_flag(setup->def, "tick_on_search_start"),
                             node_flag(setup->def, "immediate")};
    SETUP_PARAMS(setup, params);
    if (!params.immediate)
        return;
    setup_write_in_search(setup);
    setup->program->has_checks = true;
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
