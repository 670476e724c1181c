/* Actors join and leave groups, and agents come and go. This keeps what they share in step with that. */
#ifndef CORE_GROUPS_MEMBERSHIP_H
#define CORE_GROUPS_MEMBERSHIP_H

#include "core/groups/sharing.h"

/* An agent is new, has been imported or has another program. */
void sharing_agent_changed(sim *world, agent_address at);
/* The actor has lost its agent, and is still in its slot. */
void sharing_remove_actor(sim *world, uint32_t slot);

#endif
