/* B53 to B55 and B67: the two decorators and the task that use a tag's cooldown. The mark is as in cooldown.c. */
#include "core/run/nodes/nodes.h"

static void tag_cooldown_set(agent *self, const node_params *params, uint32_t tag_offset)
{
    cooldown_start(record_at(self->state, tag_offset), self->world->now, time_of(self, params->duration),
                   params->add_to_existing);
}

static int64_t time_left(const agent *self, const flat_item *item)
{
    return cooldown_time(*(const cooldown_end *)record_at(self->state, item->tag_offset)) - self->world->now;
}

static bool holds(agent *self, const flat_item *item)
{
    return time_left(self, item) <= 0;
}

static void set_at(agent *self, const flat_item *item, uint8_t moment)
{
    if (item->params->starts == moment && (item->params->activates || item->kind == DECORATOR_SET_TAG_COOLDOWN))
        tag_cooldown_set(self, item->params, item->tag_offset);
}

static void enter(agent *self, const flat_item *item, bool repeat)
{
    (void)repeat;
    set_at(self, item, STARTS_ON_ENTER);
}

static bool leave(agent *self, const flat_item *item)
{
    set_at(self, item, STARTS_ON_EXIT);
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

static result start_task(agent *self, const flat_node *task, lane *running)
{
    (void)running;
    tag_cooldown_set(self, task->params, task->tag_offset);
    return RESULT_SUCCESS;
}

#define COMMON_HOOKS                                                                                                   \
    .holds = holds, .leave = leave, .update = update, .schedule = schedule, .describe = describe, .survives = true

static const item_behaviour *variant(flat_item *item)
{
    static const item_behaviour starting_on_enter = {COMMON_HOOKS, .enter = enter};
    return item->params->starts == STARTS_ON_ENTER ? &starting_on_enter : NULL;
}

const item_behaviour tag_cooldown_behaviour = {COMMON_HOOKS, .variant = variant};
const item_behaviour set_tag_cooldown_behaviour = {.enter = enter, .leave = leave, .describe = describe};
const task_behaviour set_tag_cooldown_task_behaviour = {.start = start_task};
