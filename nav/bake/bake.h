/* Baking turns a level and its settings into navigation data. */
#ifndef NAV_BAKE_BAKE_H
#define NAV_BAKE_BAKE_H

#include "nav/bake/level_file.h"
#include "nav/bake/settings.h"

/* Appends a file for nav_mesh_load to `out`. What was not stated is worked out from the level. */
bool nav_bake(const nav_level *level, const bake_settings *settings, buffer *out, report *found);

#endif
