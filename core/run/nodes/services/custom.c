/* The service `custom` (B61 to B64) sends the game events at intervals. */
#include "core/run/nodes/node.h"

typedef struct service_params {
    time_param interval, deviation;
    bool tick_on_search_start, restart_timer;
} service_params;

/* Its words. The second is on the agent's clock. */
enum { COUNTDOWN, LAST_TICKED, WORD_COUNT };

static void reload(agent_context *agent, const struct attachment *service)
{
    const service_params *params = service->params;
    state_words(agent, service)[COUNTDOWN] = agent_draw(agent, time_of(agent, params->interval), params->deviation);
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

static void start_with_tree(agent_context *agent, const struct attachment *service, int64_t since)
{
    state_words(agent, service)[LAST_TICKED] = since;
    if (state_words(agent, service)[COUNTDOWN] <= 0)
        reload(agent, service);
}

static void enter(agent_context *agent, const struct attachment *service, bool repeat)
{
    const service_params *params = service->params;
    (void)repeat;
    if (params->restart_timer || state_words(agent, service)[COUNTDOWN] <= 0)
        reload(agent, service);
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
    int64_t *countdown = &state_words(agent, service)[COUNTDOWN];
    *countdown -= elapsed;
    if (*countdown <= 0)
        tick(agent, service, agent->out);
}

static void skip_time(int64_t *words, int64_t elapsed)
{
    words[COUNTDOWN] = words[COUNTDOWN] > elapsed ? words[COUNTDOWN] - elapsed : 0;
}

static void schedule(agent_context *agent, const struct attachment *service)
{
    wake_at(agent, agent->clock + state_words(agent, service)[COUNTDOWN]);
}

static void describe(agent_context *agent, const struct attachment *service, buffer *out)
{
    const service_params *params = service->params;
    bool active = bits_has(agent->active, service->index);
    buffer_printf(out, active ? "ticks in " : "ticks every ");
    describe_seconds(active ? agent->state->last_upkeep + state_words(agent, service)[COUNTDOWN] - agent->clock
                            : time_of(agent, params->interval),
                     out);
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (service_params){.interval = node_param(def, "interval")->time,
                                         .deviation = node_param(def, "deviation")->time,
                                         .tick_on_search_start = node_flag(def, "tick_on_search_start"),
                                         .restart_timer = node_flag(def, "restart_timer")});
}

const service_behaviour custom_service = {.prepare = prepare,
                                          .enter = enter,
                                          .activate = activate,
                                          .update = update,
                                          .schedule = schedule,
                                          .state_words = WORD_COUNT,
                                          .lifetime = STATE_SURVIVES,
                                          .start_with_tree = start_with_tree,
                                          .skip_time = skip_time,
                                          .describe = describe};
