/* B61 to B64 */
#include "core/run/nodes/nodes.h"

/* Its words. The second is on the agent's clock. */
enum { COUNTDOWN, LAST_TICKED };

static void reload(agent *self, const flat_item *item)
{
    words_of(self, item)[COUNTDOWN] = agent_draw(self, time_of(self, item->params->duration), item->params->deviation);
}

static void tick(agent *self, const flat_item *item, event_array *into)
{
    int64_t *words = words_of(self, item);
    tick_event *event = agent_tell(self, into, item, EVENT_TICK, RESULT_NONE);
    if (event)
        event->elapsed = (float)(self->clock - words[LAST_TICKED]) / (float)MICROS_PER_SECOND;
    words[LAST_TICKED] = self->clock;
    reload(self, item);
}

void service_start_on_root(agent *self, const flat_item *item, int64_t since)
{
    item_activate(self, item->index);
    words_of(self, item)[LAST_TICKED] = since;
    if (words_of(self, item)[COUNTDOWN] <= 0)
        reload(self, item);
}

static void enter(agent *self, const flat_item *item, bool repeat)
{
    (void)repeat;
    if (item->params->restart_timer || words_of(self, item)[COUNTDOWN] <= 0)
        reload(self, item);
    agent_tell(self, &self->space->held, item, EVENT_SEARCH_START, RESULT_NONE);
    if (!bits_has(record_active(self->space->before_search), item->index))
        words_of(self, item)[LAST_TICKED] = self->clock;
    if (item->params->tick_on_search_start)
        tick(self, item, &self->space->held);
}

/* The first update counts the tick of activation too. */
static void activate(agent *self, const flat_item *item)
{
    words_of(self, item)[LAST_TICKED] = self->clock - self->world->dt;
}

static void update(agent *self, const flat_item *item, int64_t elapsed)
{
    int64_t *countdown = &words_of(self, item)[COUNTDOWN];
    *countdown -= elapsed;
    if (*countdown <= 0)
        tick(self, item, self->out);
}

void service_skip(agent *self, const flat_item *item, int64_t elapsed)
{
    words_of(self, item)[COUNTDOWN] -= elapsed;
}

static void schedule(agent *self, const flat_item *item)
{
    wake_at(self, self->clock + words_of(self, item)[COUNTDOWN]);
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    bool active = bits_has(self->active, item->index);
    buffer_printf(out, active ? "ticks in " : "ticks every ");
    describe_seconds(active ? self->state->upkept + words_of(self, item)[COUNTDOWN] - self->clock
                            : time_of(self, item->params->duration),
                     out);
}

const item_behaviour service_behaviour = {.enter = enter,
                                          .activate = activate,
                                          .update = update,
                                          .schedule = schedule,
                                          .describe = describe,
                                          .survives = true};
