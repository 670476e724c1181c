/* Builds a mesh's contraction hierarchy from its portal graph. */
#ifndef NAV_LOAD_CONTRACTION_H
#define NAV_LOAD_CONTRACTION_H

#include "nav/mesh/mesh.h"

/* Needs the mesh's steps. False when memory runs out. */
bool mesh_build_hierarchy(nav_mesh *mesh);

#endif
