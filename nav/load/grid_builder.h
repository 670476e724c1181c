/* Builds a mesh's grid from the leaves of its BVH. */
#ifndef NAV_LOAD_GRID_BUILDER_H
#define NAV_LOAD_GRID_BUILDER_H

#include "nav/mesh/mesh.h"

/* Needs the BVH. False when memory runs out. */
bool mesh_build_grid(nav_mesh *mesh);

#endif
