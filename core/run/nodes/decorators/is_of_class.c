/* B43 */
#include "core/run/nodes/nodes.h"

static name_id class_in_key(const agent *self, key_index key)
{
    uint32_t slot = board_slot(self, key);
    const actor_extra *extra = slot == NO_SLOT ? NULL : actors_extra(&self->world->actors, slot);
    return extra ? extra->class_name : 0;
}

static bool holds(agent *self, const flat_item *item)
{
    return actors_descends(&self->world->actors, class_in_key(self, item->params->key), item->class_name);
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    name_id class_name = class_in_key(self, item->params->key);
    board_describe(self, item->params->key, out);
    if (class_name)
        buffer_printf(out, " of class %s", world_text(self->world, class_name));
    else if (board_is_set(self, item->params->key))
        buffer_printf(out, " of no class");
    buffer_printf(out, ", must %sbe of class %s", item->inverts ? "not " : "", item->params->class_name);
}

const item_behaviour is_of_class_behaviour = {.holds = holds, .describe = describe};
