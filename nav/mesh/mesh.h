/* A loaded mesh, as the queries see it: flat arrays in Recast's axes and the mesh's unit.
 * Detour builds and joins the tiles. Its searches are not used, since they give up beyond 65,535 polygons and
 * could not close an area for one world alone. */
#ifndef NAV_MESH_MESH_H
#define NAV_MESH_MESH_H

#include "core/base/array.h"
#include "core/base/hints.h"
#include "nav/file/metadata.h"
#include "nav/geometry.h"
#include "nav/mesh/bvh.h"
#include "nav/mesh/connectivity.h"
#include "nav/mesh/grid.h"
#include "nav/mesh/hierarchy.h"
#include "nav/mesh/zones.h"
#include "nav/sight/occluders.h"

#define EDGE_IN_PARTS (NAV_NONE - 1)

typedef struct mesh_polygon {
    vec3 corners[NAV_MOST_CORNERS];
    /* The polygon across the edge that starts at each corner, so that a ray need not read the steps. It is NAV_NONE at
     * a wall, and EDGE_IN_PARTS unless one step takes up the whole edge. */
    uint32_t across[NAV_MOST_CORNERS];
    uint32_t first_triangle, triangle_count;
    uint32_t zone;
    uint8_t corner_count, area;
    bool one_way;
    bool is_level; /* All its triangles lie at the height of its first corner. */
} mesh_polygon;

typedef struct mesh_triangle {
    vec3 corners[3];
} mesh_triangle;

/* A way out of a polygon. To or from an off-mesh link, `left` and `right` are the same point. */
typedef struct mesh_step {
    vec3 left, right;
    uint32_t to;
    uint8_t area;   /* Of `to`. */
    uint8_t corner; /* Where the edge starts that it passes through. */
} mesh_step;

struct nav_mesh {
    nav_info info;
    nav_metadata metadata;
    ARRAY(mesh_polygon) polygons;
    ARRAY(mesh_triangle) triangles;
    mesh_step *steps;
    uint32_t *first_step; /* Per polygon, and one more. */
    double *area_up_to;   /* The flat area of each polygon and all before it. */
    bvh_node *bvh;
    box3 area_bounds[NAV_MOST_AREAS]; /* Of each area's polygons and links. */
    mesh_grid grid;
    struct zone_square *zone_map; /* Per square of the grid; see zone_map.h. */
    mesh_hierarchy hierarchy;
    ARRAY(mesh_zone) zones;
    ARRAY(zone_step) zone_steps; /* In order of `from`. */
    mesh_connectivity open[NAV_MOST_FILTERS];
    occluders walls, volumes; /* The level's own triangles, and those of its areas' volumes. */
};

square_range grid_squares_under(const nav_mesh *mesh, box3 box);

static inline zone_graph mesh_zone_graph(const nav_mesh *mesh)
{
    return (zone_graph){mesh->zones.items, mesh->zone_steps.items, mesh->zones.count, mesh->zone_steps.count};
}

/* A polygon's steps end where those of the next begin. */
static inline const mesh_step *mesh_steps(const nav_mesh *mesh, uint32_t polygon)
{
    return mesh->steps + mesh->first_step[polygon];
}

/* Asks for all of the polygon's memory at once, for a caller that will read all of it. */
static inline const mesh_polygon *mesh_fetch_polygon(const nav_mesh *mesh, uint32_t index)
{
    const mesh_polygon *polygon = &mesh->polygons.items[index];
    prefetch(polygon);
    prefetch_at(polygon, LINE_BYTES);
    return polygon;
}

/* As seen from above. A point on an edge is outside. */
static inline bool flat_contains(const mesh_polygon *polygon, vec3 point)
{
    bool inside = true;
    for (uint32_t i = 0, before = polygon->corner_count - 1u; i < polygon->corner_count; before = i++)
        inside &= flat_turn(point, polygon->corners[before], polygon->corners[i]) > 0;
    return inside;
}

static inline bool mesh_is_link(const nav_mesh *mesh, uint32_t polygon)
{
    return polygon >= mesh->info.polygons;
}

static inline uint64_t polygon_area_bit(const nav_mesh *mesh, uint32_t polygon)
{
    return UINT64_C(1) << mesh->polygons.items[polygon].area;
}

static inline vec3 polygon_corner_after(const mesh_polygon *polygon, uint32_t corner)
{
    return polygon->corners[corner + 1 < polygon->corner_count ? corner + 1 : 0];
}

static inline vec3 polygon_centre(const mesh_polygon *polygon)
{
    vec3 centre = polygon->corners[0];
    for (uint32_t i = 1; i < polygon->corner_count; i++)
        centre = point_between(centre, polygon->corners[i], 1.0f / (float)(i + 1));
    return centre;
}

#endif
