/* The service `run_query` (B80, B98) keeps the result of a query in a key. */
#include "core/run/nodes/service_timer.h"
#include "core/run/places/query_queue.h"
#include "core/run/places/solve.h"

typedef struct query_params {
    service_timer timer;
    const place_query *query;
} query_params;

static const place_query *query_of(const struct attachment *service)
{
    return ((const query_params *)service->params)->query;
}

static void activate(agent_context *agent, const struct attachment *service)
{
    state_words(agent, service)[QUERY_ASKED_TICK] = 0;
    service_timer_mark_due(agent, service);
}

static void update(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    const place_query *query = query_of(service);
    int64_t *asked = &state_words(agent, service)[QUERY_ASKED_TICK];
    if (!service_timer_take_turn(agent, service, elapsed) || *asked)
        return;
    if (query_runs_at_once(agent, query)) {
        query_result found = query_solve(agent, query);
        query_write(agent, query, &found);
    } else if (query_waiting_service(agent->state, agent->program)) {
        service_timer_mark_due(agent, service);
    } else {
        *asked = (int64_t)agent->world->tick;
    }
}

static void schedule(agent_context *agent, const struct attachment *service)
{
    service_timer_schedule_marked(agent, service);
    query_schedule(agent, query_of(service));
}

static void describe(agent_context *agent, const struct attachment *service, buffer *out)
{
    size_t before = out->size;
    query_describe_obstacle(agent, query_of(service), out);
    if (out->size != before)
        buffer_printf(out, "; ");
    if (query_waiting_service(agent->state, agent->program) == query_of(service))
        buffer_printf(out, "waits for its turn in the budget");
    else
        service_timer_describe(agent, service, out);
}

static bool explains_key(const struct attachment *service, key_index key)
{
    return key == query_of(service)->key;
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup, (query_params){service_timer_of(setup), place_query_prepare(setup)});
    setup->program->services_write = setup->program->has_query_service = true;
}

const service_behaviour run_query_service = {.prepare = prepare,
                                             .enter = service_timer_enter_any,
                                             .activate = activate,
                                             .update = update,
                                             .schedule = schedule,
                                             .state_words = QUERY_ASKED_TICK + 1,
                                             .lifetime = STATE_SURVIVES,
                                             .start_with_tree = service_timer_start_staggered,
                                             .skip_time = service_timer_skip,
                                             .describe = describe,
                                             .explains_key = explains_key};
