/* Wavefront OBJ is a text format of vertices and faces, with names for objects, groups and materials. It states
 * neither an up axis nor a unit. */
#ifndef NAV_BAKE_OBJ_H
#define NAV_BAKE_OBJ_H

#include "nav/bake/level.h"

/* Adds the file's faces to an empty level, or reports what is wrong with it. */
bool obj_read(nav_level *level, span bytes, report *found);

#endif
