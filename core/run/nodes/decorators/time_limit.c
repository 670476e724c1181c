/* B56. Its word is the countdown, and the mark says that it has run out. */
#include "core/run/nodes/nodes.h"

static bool holds(agent *self, const flat_item *item)
{
    return !is_marked(self, item);
}

static void activate(agent *self, const flat_item *item)
{
    *words_of(self, item) = time_of(self, item->params->duration);
}

static void deactivate(agent *self, const flat_item *item)
{
    set_mark(self, item, false);
}

static void enter(agent *self, const flat_item *item, bool repeat)
{
    (void)repeat;
    deactivate(self, item);
    activate(self, item);
}

static void update(agent *self, const flat_item *item, int64_t elapsed)
{
    int64_t *countdown = words_of(self, item);
    if (is_marked(self, item))
        return;
    *countdown -= elapsed;
    if (*countdown > 0)
        return;
    set_mark(self, item, true);
    observer_react(self, item);
}

static void schedule(agent *self, const flat_item *item)
{
    if (!is_marked(self, item))
        wake_at(self, self->clock + *words_of(self, item));
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    bool counting = bits_has(self->active, item->index) && !is_marked(self, item);
    if (counting) {
        describe_seconds(self->state->upkept + *words_of(self, item) - self->clock, out);
        buffer_printf(out, " left of ");
    }
    describe_seconds(time_of(self, item->params->duration), out);
    if (is_marked(self, item))
        buffer_printf(out, " has run out");
}

#define COMMON_HOOKS                                                                                                   \
    .holds = holds, .activate = activate, .deactivate = deactivate, .update = update, .schedule = schedule,            \
    .describe = describe

static const item_behaviour *variant(flat_item *item)
{
    static const item_behaviour restarting = {COMMON_HOOKS, .enter = enter};
    return item->params->restarts == RESTARTS_ON_ENTER ? &restarting : NULL;
}

const item_behaviour time_limit_behaviour = {COMMON_HOOKS, .variant = variant};
