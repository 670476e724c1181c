/* B41 */
#include "core/run/nodes/nodes.h"

#include "core/base/text.h"

static bool owns(const agent *self, const actor_extra *extra, span wanted)
{
    for (uint32_t i = 0; extra && i < extra->tags.count; i++) {
        span owned = span_of(world_text(self->world, extra->tags.items[i]));
        bool ends_there = owned.size == wanted.size || (owned.size > wanted.size && owned.bytes[wanted.size] == '.');
        if (ends_there && text_equal_folded((span){owned.bytes, wanted.size}, wanted))
            return true;
    }
    return false;
}

static bool holds(agent *self, const flat_item *item)
{
    const node_params *params = item->params;
    uint32_t slot = board_slot(self, params->key);
    if (slot == NO_SLOT)
        return false;
    bool needs_all = params->match == MATCH_ALL;
    for (uint32_t i = 0; i < params->tags.count; i++)
        if (owns(self, actors_extra(&self->world->actors, slot), span_of(params->tags.items[i])) != needs_all)
            return !needs_all;
    return needs_all;
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    const node_params *params = item->params;
    uint32_t slot = board_slot(self, params->key);
    board_describe(self, params->key, out);
    if (slot == NO_SLOT)
        return;
    const actor_extra *extra = actors_extra(&self->world->actors, slot);
    buffer_printf(out, " with tags [");
    for (uint32_t i = 0; extra && i < extra->tags.count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", world_text(self->world, extra->tags.items[i]));
    buffer_printf(out, "], must %shave %s of [", item->inverts ? "not " : "",
                  params->match == MATCH_ALL ? "all" : "any");
    for (uint32_t i = 0; i < params->tags.count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", params->tags.items[i]);
    buffer_put_u8(out, ']');
}

const item_behaviour check_tags_behaviour = {.holds = holds, .describe = describe};
