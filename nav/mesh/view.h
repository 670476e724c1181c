/* A view is one world's use of a shared mesh: the world's axes and unit, and the areas that it has closed. */
#ifndef NAV_MESH_VIEW_H
#define NAV_MESH_VIEW_H

#include "nav/mesh/mesh.h"

struct nav_view {
    const nav_mesh *mesh;
    up_axis up;
    float world_units, mesh_units; /* In the same length. */
    uint64_t closed;
    mesh_connectivity *own; /* Per filter; NULL while nothing is closed. */
};

static inline const mesh_connectivity *query_connectivity(nav_query query)
{
    return query.view->own ? &query.view->own[query.filter] : &query.view->mesh->open[query.filter];
}

static inline float view_length_in(const nav_view *view, float length)
{
    return length * view->mesh_units / view->world_units;
}

static inline float view_length_out(const nav_view *view, float length)
{
    return length * view->world_units / view->mesh_units;
}

static inline vec3 view_point_in(const nav_view *view, vec3 p)
{
    return to_recast_axes(point_scaled(p, view_length_in(view, 1)), view->up);
}

static inline vec3 view_point_out(const nav_view *view, vec3 p)
{
    return from_recast_axes(point_scaled(p, view_length_out(view, 1)), view->up);
}

#endif
