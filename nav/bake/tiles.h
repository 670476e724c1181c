/* A tile is a square of the level that is baked by itself, so that memory stays small and all cores can work. Tiles
 * are gathered in a fixed order, so the result does not depend on the number of threads. */
#ifndef NAV_BAKE_TILES_H
#define NAV_BAKE_TILES_H

#include "nav/bake/config.h"

/* Adds every tile that has a floor to the file, or reports why it cannot. */
bool bake_tiles(const bake_config *config, nav_file *file);

#endif
