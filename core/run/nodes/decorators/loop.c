/* B46 */
#include "core/run/nodes/nodes.h"

#include <inttypes.h>

/* Its words. The times are on the agent's clock. */
enum { PASSES, FIRST_BEGAN, LAST_BEGAN };

static void enter(agent *self, const flat_item *item, bool repeat)
{
    int64_t *words = words_of(self, item);
    words[PASSES] = repeat ? words[PASSES] + 1 : 1;
    words[FIRST_BEGAN] = repeat ? words[FIRST_BEGAN] : self->clock;
    words[LAST_BEGAN] = self->clock;
}

static int64_t count_of(const agent *self, number_param count)
{
    return (int64_t)(count.key == KEY_NONE ? count.value : board_clamped(self, count.key, 1, 255));
}

static bool leave(agent *self, const flat_item *item)
{
    const node_params *params = item->params;
    const int64_t *words = words_of(self, item);
    if (!params->infinite)
        return words[PASSES] < count_of(self, params->count);
    int64_t timeout =
        params->duration.key == KEY_NONE ? params->duration.micros : board_micros(self, params->duration.key);
    return timeout < 0 || words[LAST_BEGAN] - words[FIRST_BEGAN] < timeout;
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    if (agent_is_in(self, item->node))
        buffer_printf(out, "pass %" PRId64 " of ", words_of(self, item)[PASSES]);
    if (item->params->infinite)
        buffer_printf(out, "any number");
    else
        buffer_printf(out, "%" PRId64, count_of(self, item->params->count));
    if (!agent_is_in(self, item->node))
        buffer_printf(out, item->params->infinite ? " of passes" : " passes");
}

const item_behaviour loop_behaviour = {.enter = enter, .leave = leave, .describe = describe};
