/* A baked file keeps what blocks sight beside its mesh: the level's triangles, and the volumes of its areas. */
#ifndef NAV_BAKE_SIGHT_H
#define NAV_BAKE_SIGHT_H

#include "nav/bake/config.h"

/* Adds them to the file, and appends that to `out`. */
bool write_with_sight(const bake_config *config, nav_file *file, buffer *out);

/* Appends navigation data that has the mesh of `data`, which may be a tile set, and the triangles of `level`. A level
 * that does not state its axes and unit is taken to have those of the mesh. */
bool nav_add_level(span data, const nav_level *level, buffer *out, error *err);

#endif
