/* Divides a mesh's polygons into zones and islands. */
#ifndef NAV_LOAD_ZONE_FINDER_H
#define NAV_LOAD_ZONE_FINDER_H

#include "nav/mesh/mesh.h"

/* Gives each polygon its zone and each zone its island, and lists the steps between zones. */
bool mesh_find_zones(nav_mesh *mesh, error *err);

#endif
