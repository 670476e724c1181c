/* The nearest point: a game's positions lie over, under or beside the mesh, so each query first finds the place on
 * the mesh that a position stands for. */
#ifndef NAV_QUERY_NEAREST_H
#define NAV_QUERY_NEAREST_H

#include "nav/mesh/surface.h"
#include "nav/mesh/view.h"

/* The nearest polygon of any area within the usual reach. */
mesh_spot mesh_nearest(const nav_mesh *mesh, vec3 point);
/* Where a point of the world stands. NAV_NO: in an area that is not allowed, with none that is close by. */
nav_answer query_nearest(nav_query query, vec3 point, mesh_spot *spot);
/* Both ends of a journey. NAV_OFF_MESH goes before NAV_NO. */
nav_answer query_nearest_both(nav_query query, vec3 from, vec3 to, mesh_spot *start, mesh_spot *goal);
/* The nearest place to `point` of all that `from` leads to. */
mesh_spot query_nearest_reachable(nav_query query, mesh_spot from, vec3 point, uint32_t *work);

#endif
