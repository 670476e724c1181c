/* `distance` (B91) tests how far two places are apart. Its mark is the value that the observer saw last. */
#include "core/run/nodes/place_pair.h"

typedef struct distance_params {
    place_pair places;
    number_param least, most;
} distance_params;

/* False if a place is unset. */
static bool make_watch(const agent_context *agent, const struct attachment *decorator, distance_watch *watch)
{
    const distance_params *params = decorator->params;
    *watch = (distance_watch){.least = length_of(agent, params->least),
                              .most = length_of(agent, params->most),
                              .row = (uint8_t)agent->row,
                              .is_flat = params->places.is_flat,
                              .expected = is_marked(agent, decorator)};
    return place_pair_locate(agent, params->places, watch->places);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    distance_watch watch;
    return make_watch(agent, decorator, &watch) && distance_watch_holds(&watch, &agent->world->actors.positions);
}

static void activate(agent_context *agent, const struct attachment *decorator)
{
    set_mark(agent, decorator, holds(agent, decorator));
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    observer_note_value(agent, decorator, holds(agent, decorator));
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    distance_watch watch;
    bool located = make_watch(agent, decorator, &watch);
    if ((located && distance_watch_holds(&watch, &agent->world->actors.positions)) != watch.expected)
        wake_next_tick(agent);
    else if (located)
        agent->chunk->failed |= !watches_add_distance(&agent->chunk->watches, &watch);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const distance_params *params = decorator->params;
    distance_watch watch;
    place_pair_describe(agent, params->places, out);
    if (!make_watch(agent, decorator, &watch))
        return;
    buffer_printf(out, decorator->inverts ? ", must not be " : ", must be ");
    if (isinf(watch.most))
        buffer_printf(out, "at least %.5g", watch.least);
    else if (watch.least > 0)
        buffer_printf(out, "from %.5g to %.5g", watch.least, watch.most);
    else
        buffer_printf(out, "at most %.5g", watch.most);
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup, (distance_params){place_pair_of(setup), node_param(setup->def, "min")->number,
                                          node_param(setup->def, "max")->number});
}

const decorator_behaviour distance_decorator = {.prepare = prepare,
                                                .holds = holds,
                                                .activate = activate,
                                                .update = update,
                                                .schedule = schedule,
                                                .activation_updates = true,
                                                .describe = describe};
