/* B57 to B59 */
#include "core/run/nodes/nodes.h"

static result published_answer(const agent_context *agent, const struct attachment *decorator)
{
    return *(const uint8_t *)state_at(agent->state, decorator->published_offset);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    if (!attachment_sends(agent, decorator, EVENT_CHECK))
        return false;
    result published = published_answer(agent, decorator);
    return published ? published == RESULT_SUCCESS : agent_ask(agent, decorator);
}

bool custom_reacts_in_updates(const agent_context *agent, const struct attachment *decorator)
{
    return attachment_sends(agent, decorator, EVENT_CHECK) &&
           !(decorator->params->only_on_key_change && decorator->params->keys.count);
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    tick_event *event = agent_send(agent, agent->out, decorator, EVENT_TICK, RESULT_NONE);
    if (event)
        event->elapsed = (float)agent->world->dt / (float)MICROS_PER_SECOND;
    if (!custom_reacts_in_updates(agent, decorator))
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
    if (!custom_reacts_in_updates(agent, decorator)) {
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

const attachment_behaviour custom_behaviour = {
    .holds = holds, .update = update, .schedule = schedule, .describe = describe};
