/* The tag cooldowns of groups and of the world (B84). Unlike an actor's, they lie in no agent's state: a visit notes
 * that it has started one as an effect, which counts for the other agents from the next tick. */
#ifndef CORE_GROUPS_SHARED_COOLDOWNS_H
#define CORE_GROUPS_SHARED_COOLDOWNS_H

#include "core/groups/sharing.h"

/* 0 if it was never set. */
static inline cooldown_end shared_cooldown_end(const group *own, name_id tag)
{
    ARRAY_EACH (each, own->cooldowns)
        if (each->tag == tag)
            return each->end;
    return 0;
}

/* False if memory runs out. */
bool shared_cooldown_start(sim *world, group_number number, name_id tag, int64_t duration, bool add_to_existing);
/* Has it end no sooner than at that world time. False if memory runs out. */
bool shared_cooldown_prolong(sim *world, group_number number, name_id tag, int64_t end);
/* Takes time spent offline off all of them. */
void shared_cooldowns_elapse(sim *world, int64_t micros);
void shared_cooldowns_each(const sim *world, group_number number, cooldown_visitor *visit, void *context);

#endif
