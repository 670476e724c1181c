/* Orders are what an agent's running `move_to` and `face` ask of its walker. They are read from the agent after each of
 * its visits, so no node needs to take an order back, and a discarded search leaves none behind. */
#ifndef CORE_RUN_PATHS_WALKER_ORDERS_H
#define CORE_RUN_PATHS_WALKER_ORDERS_H

#include "core/motion/crowd.h"

/* The world has a crowd. A worker may call this for the agents that it visits. Reading again changes nothing. */
void orders_read(const sim *world, agent_address at, uint32_t worker);
/* The actor has lost its agent. */
void orders_cancel(const sim *world, uint32_t slot);
/* The move_to in that lane has got its path. */
void orders_give_path(sim *world, agent_address at, uint32_t lane_number, const found_path *path);
/* Asks for the memory that the visit of the slot's agent will read of its walker. */
void orders_prefetch(const sim *world, uint32_t slot);

#endif
