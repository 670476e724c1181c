/* Builds a mesh's BVH from its polygons. */
#ifndef NAV_LOAD_BVH_BUILDER_H
#define NAV_LOAD_BVH_BUILDER_H

#include "nav/mesh/mesh.h"

/* False when memory runs out. */
bool mesh_build_bvh(nav_mesh *mesh);
/* Fills in each node's `zones`, once the polygons have theirs. */
void mesh_label_bvh(nav_mesh *mesh);

#endif
