/* B45 changes results, which is the search's business: see search.c. */
#include "core/run/nodes/nodes.h"

static void describe(agent *self, const flat_item *item, buffer *out)
{
    (void)self, (void)item;
    buffer_printf(out, "turns failure into success");
}

const item_behaviour force_success_behaviour = {.describe = describe};
