/* B44. The operands are the items that follow it. */
#include "core/run/nodes/nodes.h"

static bool holds(agent *self, const flat_item *item)
{
    bool deciding = item->params->logic == LOGIC_OR, value = !deciding;
    for (const flat_item *operand = item + 1; value != deciding && operand < self->items + item->end;
         operand = self->items + operand->end)
        value = item_holds(self, operand);
    return value != (item->params->logic == LOGIC_NOT);
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    uint8_t logic = item->params->logic;
    for (const flat_item *operand = item + 1; operand < self->items + item->end; operand = self->items + operand->end) {
        buffer_printf(out, "%s(",
                      logic == LOGIC_NOT    ? "not "
                      : operand == item + 1 ? ""
                      : logic == LOGIC_OR   ? " or "
                                            : " and ");
        item_describe(self, operand, out);
        buffer_put_u8(out, ')');
    }
}

const item_behaviour composite_behaviour = {.holds = holds, .describe = describe};
