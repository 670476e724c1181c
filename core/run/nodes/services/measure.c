/* `measure` (B80, B81) keeps a distance in a key. */
#include "core/run/nodes/place_pair.h"
#include "core/run/nodes/service_timer.h"

typedef struct measure_params {
    service_timer timer;
    place_pair places;
    key_index key;
} measure_params;

static key_value measured(const agent_context *agent, const measure_params *params)
{
    float distance;
    return (key_value){.type = KEY_FLOAT,
                       .real = place_pair_distance(agent, params->places, &distance) ? distance : FLT_MAX};
}

static void measure(agent_context *agent, const struct attachment *service)
{
    const measure_params *params = service->params;
    key_value distance = measured(agent, params);
    agent_write_key(agent, params->key, &distance, service->handle);
}

static void start_with_tree(agent_context *agent, const struct attachment *service, int64_t since)
{
    (void)since;
    service_timer_start(agent, service);
    measure(agent, service);
}

static void enter(agent_context *agent, const struct attachment *service, bool repeat)
{
    (void)repeat;
    const measure_params *params = service->params;
    service_timer_enter(agent, service);
    key_value distance = measured(agent, params);
    agent_write_key_in_search(agent, params->key, &distance, service->handle);
}

/* On a composite it has just run, as that was entered. */
static void activate(agent_context *agent, const struct attachment *service)
{
    if (agent->nodes[service->node].is_task)
        measure(agent, service);
}

static void update(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    if (!service_timer_elapse(agent, service, elapsed))
        return;
    service_timer_reload(agent, service);
    measure(agent, service);
}

static void describe(agent_context *agent, const struct attachment *service, buffer *out)
{
    const measure_params *params = service->params;
    place_pair_describe(agent, params->places, out);
    buffer_printf(out, "; ");
    service_timer_describe(agent, service, out);
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup,
                 (measure_params){service_timer_of(setup), place_pair_of(setup), node_param(setup->def, "key")->key});
    setup_write_in_search(setup);
    setup->program->services_write = true;
}

const service_behaviour measure_service = {.prepare = prepare,
                                           .enter = enter,
                                           .activate = activate,
                                           .update = update,
                                           .schedule = service_timer_schedule,
                                           .state_words = 1,
                                           .lifetime = STATE_SURVIVES,
                                           .start_with_tree = start_with_tree,
                                           .skip_time = service_timer_skip,
                                           .describe = describe};
