/* The zone map tells which zone a point stands in, from one record and without finding its polygon. Whether a path
 * exists depends on the zones alone, and every move_to asks that as it starts, so a crowd's first tick is made of it.
 *
 * The map has a record for each square of the mesh's grid. It answers only where the nearest-point search is certain to
 * agree: on nearly level floor, away from walls and from other zones. */
#ifndef NAV_MESH_ZONE_MAP_H
#define NAV_MESH_ZONE_MAP_H

#include "nav/nav.h"

typedef struct zone_square {
    uint64_t cells;                /* A bit for each of its 8 by 8 cells that is on the mesh all over. */
    float least_floor, most_floor; /* The heights of all polygons in and around it. */
    uint32_t zone;                 /* Of those polygons, if any cell is set. */
} zone_square;

/* Needs the grid and the zones. False when memory runs out. */
bool mesh_build_zone_map(nav_mesh *mesh);
/* NAV_NONE if the map cannot tell. */
uint32_t zone_map_find(const nav_mesh *mesh, vec3 point);

#endif
