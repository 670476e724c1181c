/* The decorator `custom` (B57 to B59) asks the game, unless the game has published an answer for the agent. */
#include "core/run/agent/custom_checks.h"
#include "core/run/nodes/node.h"

typedef struct custom_params {
    uint32_t published_offset; /* Of a `result` byte in an agent's state. */
    bool only_on_key_change;
} custom_params;

static result published_answer(const agent_context *agent, const struct attachment *decorator)
{
    const custom_params *params = decorator->params;
    return *(const uint8_t *)state_at(agent->state, params->published_offset);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    if (!attachment_sends(agent, decorator, EVENT_CHECK))
        return false;
    result published = published_answer(agent, decorator);
    return published ? published == RESULT_SUCCESS : agent_ask(agent, decorator);
}

static bool reacts_in_updates(const agent_context *agent, const struct attachment *decorator)
{
    const custom_params *params = decorator->params;
    return attachment_sends(agent, decorator, EVENT_CHECK) && !params->only_on_key_change;
}

static void key_changed(agent_context *agent, const struct attachment *decorator)
{
    if (attachment_sends(agent, decorator, EVENT_CHECK))
        observer_react(agent, decorator);
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    tick_event *event = agent_send(agent, agent->out, decorator, EVENT_TICK, RESULT_NONE);
    if (event)
        event->elapsed = (float)agent->world->dt / (float)MICROS_PER_SECOND;
    if (!reacts_in_updates(agent, decorator))
        return;
    if (decorator->outermost != decorator->index || published_answer(agent, decorator))
        observer_react(agent, decorator);
    else
        observer_take_value(agent, decorator, agent_ask_in_update(agent, decorator) != decorator->inverts);
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    unsigned wanted = decorator->sent[agent->has_controller] & agent->events;
    bool ticks = wanted >> EVENT_TICK & 1;
    /* The answer at which B26 does nothing. */
    bool quiet_answer = agent_is_in(agent, decorator->node) != decorator->inverts;
    result published = published_answer(agent, decorator);
    if (!reacts_in_updates(agent, decorator)) {
        if (ticks)
            wake_next_tick(agent);
    } else if (decorator->outermost != decorator->index) {
        wake_next_tick(agent); /* Only a visit can tell which of a composite's operands to ask. */
    } else if (published) {
        if (ticks || (published == RESULT_SUCCESS) != quiet_answer)
            wake_next_tick(agent);
    } else {
        /* Only a visit records an answer, and explanations show the last one. */
        bool recorded = *last_answer(agent, decorator) == (quiet_answer ? RESULT_SUCCESS : RESULT_FAILURE);
        agent_poll(agent, decorator,
                   ticks || wanted >> EVENT_CHECK & 1 || !recorded ? POLL_ALWAYS_WAKES : quiet_answer);
    }
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    result published = published_answer(agent, decorator), asked = *last_answer(agent, decorator);
    if (!attachment_sends(agent, decorator, EVENT_CHECK))
        buffer_printf(out, "its events list no check for this agent, so it is false");
    else if (published)
        buffer_printf(out, "the game published %s", published == RESULT_SUCCESS ? "true" : "false");
    else if (asked)
        buffer_printf(out, "the game last answered %s", asked == RESULT_SUCCESS ? "true" : "false");
    else
        buffer_printf(out, "the game has not been asked yet");
    if (decorator->inverts)
        buffer_printf(out, ", must be false");
}

static void prepare(node_setup *setup)
{
    key_list keys = node_param(setup->def, "keys")->keys;
    custom_params params = {.published_offset = setup_ask_game(setup),
                            .only_on_key_change = node_flag(setup->def, "only_on_key_change") && keys.count};
    SETUP_PARAMS(setup, params);
    for (uint32_t i = 0; i < keys.count; i++)
        setup_observe_key(setup, keys.items[i]);
}

const decorator_behaviour custom_decorator = {.prepare = prepare,
                                              .holds = holds,
                                              .key_changed = key_changed,
                                              .update = update,
                                              .schedule = schedule,
                                              .describe = describe,
                                              .is_due = reacts_in_updates};
