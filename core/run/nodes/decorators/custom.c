/* B57 to B59 */
#include "core/run/nodes/nodes.h"

static result published_answer(const agent *self, const flat_item *item)
{
    return *(const uint8_t *)record_at(self->state, item->published_offset);
}

static bool holds(agent *self, const flat_item *item)
{
    if (!item_sends(self, item, EVENT_CHECK))
        return false;
    result published = published_answer(self, item);
    return published ? published == RESULT_SUCCESS : agent_ask(self, item);
}

bool custom_reacts_in_updates(const agent *self, const flat_item *item)
{
    return item_sends(self, item, EVENT_CHECK) && !(item->params->only_on_key_change && item->params->keys.count);
}

static void update(agent *self, const flat_item *item, int64_t elapsed)
{
    (void)elapsed;
    tick_event *event = agent_tell(self, self->out, item, EVENT_TICK, RESULT_NONE);
    if (event)
        event->elapsed = (float)self->world->dt / (float)MICROS_PER_SECOND;
    if (!custom_reacts_in_updates(self, item))
        return;
    if (item->outermost != item->index || published_answer(self, item))
        observer_react(self, item);
    else
        observer_take_value(self, item, agent_ask_in_update(self, item) != item->inverts);
}

static void schedule(agent *self, const flat_item *item)
{
    unsigned wanted = item->sent[self->has_controller] & self->events;
    bool ticks = wanted >> EVENT_TICK & 1;
    /* The answer at which B26 does nothing. */
    bool quiet_answer = agent_is_in(self, item->node) != item->inverts;
    result published = published_answer(self, item);
    if (!custom_reacts_in_updates(self, item)) {
        if (ticks)
            wake_next_tick(self);
    } else if (item->outermost != item->index) {
        wake_next_tick(self); /* Only a visit can tell which of a composite's operands to ask. */
    } else if (published) {
        if (ticks || (published == RESULT_SUCCESS) != quiet_answer)
            wake_next_tick(self);
    } else {
        /* Only a visit records an answer, and explanations show the last one. */
        bool recorded = *last_answer(self, item) == (quiet_answer ? RESULT_SUCCESS : RESULT_FAILURE);
        agent_poll(self, item, ticks || wanted >> EVENT_CHECK & 1 || !recorded ? POLL_ALWAYS_WAKES : quiet_answer);
    }
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    result published = published_answer(self, item), asked = *last_answer(self, item);
    if (!item_sends(self, item, EVENT_CHECK))
        buffer_printf(out, "its events list no check for this agent, so it is false");
    else if (published)
        buffer_printf(out, "the game published %s", published == RESULT_SUCCESS ? "true" : "false");
    else if (asked)
        buffer_printf(out, "the game last answered %s", asked == RESULT_SUCCESS ? "true" : "false");
    else
        buffer_printf(out, "the game has not been asked yet");
    if (item->inverts)
        buffer_printf(out, ", must be false");
}

const item_behaviour custom_behaviour = {.holds = holds, .update = update, .schedule = schedule, .describe = describe};
