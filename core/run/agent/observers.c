/* Testing decorators, and the reactions of observers (B11, B25, B26). */
#include "core/run/agent/search_steps.h"

bool agent_admits(agent *self, node_index node)
{
    return route_admits(self, node, NULL);
}

void observer_react(agent *self, const flat_item *observer)
{
    observer_take_value(self, observer, item_holds(self, &self->items[observer->outermost]));
}

static NOINLINE void deactivate_below(agent *self, const flat_node *node)
{
    for (uint32_t word = node->own_end / 64; node->own_end < node->branch_end && word * 64 < node->branch_end; word++)
        for (uint64_t rest = self->active[word] & bits_range(word, node->own_end, node->branch_end); rest;
             rest &= rest - 1)
            item_deactivate(self, (item_index)(word * 64 + (uint32_t)__builtin_ctzll(rest)));
}

/* B25 */
static void react_to_key(agent *self, const flat_item *observer)
{
    bool value = item_holds(self, &self->items[observer->outermost]);
    search_request pending = self->state->pending;
    if (!agent_is_in(self, observer->node)) {
        if (value)
            request_takeover(self, observer);
        else
            deactivate_below(self, &self->nodes[observer->node]);
    } else if (!value) {
        request_self_abort(self, observer);
    } else if (observer->params->notify == NOTIFY_ON_VALUE_CHANGE ||
               (pending.kind == REQUEST_SELF_ABORT && pending.cause == observer->outermost)) {
        request_restart(self, observer->node, observer->outermost);
    }
}

void agent_key_changed(agent *self, key_index key)
{
    const flat_key *changed = &self->tree->keys[key];
    if (self->traced)
        note_key(self, key);
    for (uint32_t i = changed->first_observer; i < changed->end_observer; i++) {
        item_index index = self->tree->key_observers[i];
        const flat_item *observer = &self->items[index];
        if (!bits_has(self->active, index))
            continue;
        if (observer->kind != DECORATOR_CUSTOM)
            react_to_key(self, observer);
        else if (item_sends(self, observer, EVENT_CHECK))
            observer_react(self, observer);
    }
}
