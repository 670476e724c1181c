/* B52. Its word is the start on the agent's clock plus 1, or 0. The mark says that the observer has reacted. */
#include "core/run/nodes/nodes.h"

void cooldown_update(agent *self, const flat_item *item, int64_t left)
{
    bool reacts = left <= 0 && !is_marked(self, item);
    set_mark(self, item, left <= 0);
    if (reacts)
        observer_react(self, item);
}

void cooldown_schedule(agent *self, const flat_item *item, int64_t left)
{
    if (!is_marked(self, item))
        wake_at(self, self->clock + left);
    else if (left > 0)
        wake_next_tick(self); /* That update may arm it again. */
}

void cooldown_describe(int64_t left, buffer *out)
{
    if (left > 0)
        describe_seconds(left, out);
    buffer_printf(out, left > 0 ? " left" : "ready");
}

static int64_t time_left(const agent *self, const flat_item *item)
{
    int64_t start = *words_of(self, item);
    return start ? start - 1 + time_of(self, item->params->duration) - self->clock : 0;
}

static bool holds(agent *self, const flat_item *item)
{
    return time_left(self, item) <= 0;
}

static void enter(agent *self, const flat_item *item, bool repeat)
{
    (void)repeat;
    if (item->params->starts == STARTS_ON_ENTER)
        *words_of(self, item) = self->clock + 1;
}

static bool leave(agent *self, const flat_item *item)
{
    if (item->params->starts == STARTS_ON_EXIT)
        *words_of(self, item) = self->clock + 1;
    set_mark(self, item, false);
    return false;
}

static void update(agent *self, const flat_item *item, int64_t elapsed)
{
    (void)elapsed;
    cooldown_update(self, item, time_left(self, item));
}

static void schedule(agent *self, const flat_item *item)
{
    cooldown_schedule(self, item, time_left(self, item));
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    cooldown_describe(time_left(self, item), out);
}

const item_behaviour cooldown_behaviour = {.holds = holds,
                                           .enter = enter,
                                           .leave = leave,
                                           .update = update,
                                           .schedule = schedule,
                                           .describe = describe,
                                           .survives = true};
