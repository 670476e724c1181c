/* An area is a named part of the floor, such as water or a door, that a filter can price or exclude. The settings
 * choose its faces by name, or its cells by a volume. */
#ifndef NAV_BAKE_AREAS_H
#define NAV_BAKE_AREAS_H

#include "nav/bake/config.h"

/* Gives each face its area, and puts the level and the volumes into Recast's axes. Reports why it fails. */
bool config_mark_areas(bake_config *config);

#endif
