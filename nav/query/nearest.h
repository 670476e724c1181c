/* Finding the place on a mesh that a point stands for. */
#ifndef NAV_QUERY_NEAREST_H
#define NAV_QUERY_NEAREST_H

#include "nav/mesh/mesh.h"

enum { BOX_MOST_DEPTH = 64 };

typedef struct mesh_spot {
    uint32_t polygon; /* NAV_NONE: nowhere. */
    vec3 point;
} mesh_spot;

/* The nearest polygon of any area within the usual reach. */
mesh_spot mesh_locate(const nav_mesh *mesh, vec3 point);
/* Where a point of the world stands. NAV_NO: in an area that is not allowed, with none that is close by. */
nav_answer query_locate(nav_query query, vec3 point, mesh_spot *spot);
/* Both ends of a journey. NAV_OFF_MESH goes before NAV_NO. */
nav_answer query_locate_both(nav_query query, vec3 from, vec3 to, mesh_spot *start, mesh_spot *goal);
/* The nearest place to `point` of all that `from` leads to. */
mesh_spot query_nearest_reachable(nav_query query, mesh_spot from, vec3 point, uint32_t *work);

float mesh_height(const nav_mesh *mesh, uint32_t polygon, vec3 point);
/* The spot moved a hair's breadth into its polygon, so that rounding cannot leave it outside. */
vec3 mesh_inside(const nav_mesh *mesh, mesh_spot spot);
double outline_area(const vec3 *corners, uint32_t count);

static inline float mesh_hair(const nav_mesh *mesh)
{
    return mesh->legend.agent_height / 1024;
}

/* Heights that differ by less are on the same floor. */
static inline float mesh_floor_slack(const nav_mesh *mesh)
{
    return mesh->legend.agent_height / 4;
}

static inline uint32_t spot_zone(const nav_mesh *mesh, mesh_spot spot)
{
    return mesh->polygons.items[spot.polygon].zone;
}

#endif
