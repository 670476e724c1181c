/* The surface of a mesh: spots on it, the height of its floor, and the tolerances that queries share. */
#ifndef NAV_MESH_SURFACE_H
#define NAV_MESH_SURFACE_H

#include "nav/mesh/mesh.h"

typedef struct mesh_spot {
    uint32_t polygon; /* NAV_NONE: nowhere. */
    vec3 point;
} mesh_spot;

float mesh_height(const nav_mesh *mesh, uint32_t polygon, vec3 point);
/* The spot moved a hair's breadth into its polygon, so that rounding cannot leave it outside. */
vec3 mesh_inside(const nav_mesh *mesh, mesh_spot spot);
/* As seen from above: the height is of no use. */
vec3 flat_nearest_in_polygon(const mesh_polygon *polygon, vec3 point);
double outline_area(const vec3 *corners, uint32_t count);

static inline float mesh_hair(const nav_mesh *mesh)
{
    return mesh->metadata.agent_height / 1024;
}

/* Heights that differ by less are on the same floor. */
static inline float mesh_floor_slack(const nav_mesh *mesh)
{
    return mesh->metadata.agent_height / 4;
}

static inline uint32_t spot_zone(const nav_mesh *mesh, mesh_spot spot)
{
    return mesh->polygons.items[spot.polygon].zone;
}

#endif
