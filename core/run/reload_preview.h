/* What a reload would do to a world's agents. Finding out changes nothing. */
#ifndef CORE_RUN_RELOAD_PREVIEW_H
#define CORE_RUN_RELOAD_PREVIEW_H

#include "core/run/sim.h"

typedef struct reload_preview {
    uint64_t afresh; /* Agents that would be stopped, and start their tree again. */
    /* Agents with a value that would be lost although its key stays. A value counts unless it is unset, empty or the
     * key's default. */
    uint64_t losing;
    error first_loss; /* Which key, and why. */
} reload_preview;

static inline void reload_preview_add(reload_preview *total, const reload_preview *part)
{
    if (!total->losing)
        total->first_loss = part->first_loss;
    total->losing += part->losing;
    total->afresh += part->afresh;
}

/* Whether some value of a key of `from` may not convert to that key in `to`. */
bool tree_may_lose_values(const tree_def *from, const tree_def *to);

/* Between ticks, or while a round is open. The world will have had `accepted` before `next`: only a key that differs
 * between those two counts as losing. `afresh` stays 0 unless it `counts_afresh`. */
bool sim_preview_reload(sim *world, tree_set accepted, tree_set next, bool counts_afresh, reload_preview *preview,
                        error *err);

#endif
