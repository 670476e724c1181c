/* What an actor's export says of its group: the name, and then a tag and an end for each cooldown that runs. For an
 * actor in no group it is empty. */
#ifndef CORE_GROUPS_GROUP_EXPORT_H
#define CORE_GROUPS_GROUP_EXPORT_H

#include "core/groups/sharing.h"

/* Appends it as one span. */
void group_export(const sim *world, actor_ref actor, buffer *out);
/* Has an actor without an agent join that group, unless it is in one. If it is then a member, the group's cooldowns
 * last at least as long as those exported, whose ends `clock_shift` turns into this world's time. The bytes are not
 * trusted, and a failure has no effect. */
bool group_import(sim *world, actor_ref actor, span bytes, int64_t clock_shift, error *err);

#endif
