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

const char *composite_demand(const flat_item *item)
{
    static const char *const demands[][2] = {[LOGIC_AND] = {"all must hold", "one must fail"},
                                             [LOGIC_OR] = {"one must hold", "all must fail"},
                                             [LOGIC_NOT] = {"this must fail", "this must hold"}};
    return demands[item->params->logic][item->inverts];
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    static const char *const verdicts[] = {
        [RESULT_NONE] = "unknown", [RESULT_SUCCESS] = "true", [RESULT_FAILURE] = "false"};
    buffer_printf(out, "%s ", composite_demand(item));
    for (const flat_item *operand = item + 1; operand < self->items + item->end; operand = self->items + operand->end) {
        buffer_printf(out, "%s[%s] ", operand == item + 1 ? "(" : "; ", verdicts[item_verdict(self, operand)]);
        item_describe(self, operand, out);
    }
    buffer_put_u8(out, ')');
}

const item_behaviour composite_behaviour = {.holds = holds, .describe = describe};
