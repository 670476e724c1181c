/* The defaults of a bake: the axis, unit and sizes that nobody stated are worked out from the level and the agent.
 * A wrong guess is the usual reason for a bake without any floor, so that failure is explained here too. */
#ifndef NAV_BAKE_DEFAULTS_H
#define NAV_BAKE_DEFAULTS_H

#include "nav/bake/config.h"

/* Fills in the axis, unit, bounds, cells and tiles, or reports why it cannot. */
bool config_choose_sizes(bake_config *config);

/* Reports why a bake gave no polygons. */
void explain_nothing_walkable(const bake_config *config);

#endif
