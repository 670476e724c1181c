/* A loaded mesh and a view, as the queries see them: flat arrays in Recast's axes and the mesh's unit.
 * Detour builds and joins the tiles. Its searches are not used, since they give up beyond 65,535 polygons and
 * could not close an area for one world alone. */
#ifndef NAV_MESH_MESH_H
#define NAV_MESH_MESH_H

#include "core/base/array.h"
#include "nav/file/metadata.h"
#include "nav/geometry.h"

#define NAV_NONE UINT32_MAX

typedef struct mesh_polygon {
    vec3 corners[NAV_MOST_CORNERS];
    uint32_t first_triangle, triangle_count;
    uint32_t zone;
    uint8_t corner_count, area;
    bool one_way;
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

/* A node of the tree of boxes. Its first child follows it. */
typedef struct mesh_box {
    box3 bounds;
    uint32_t index; /* BOX_LEAF plus a polygon, or the second child. */
    uint32_t zones; /* zone_bit of everything below. */
} mesh_box;

#define BOX_LEAF (UINT32_C(1) << 31)

/* Lists the polygons whose boxes touch each square of a flat grid: a short cut past the tree for a point that
 * stands on one. */
typedef struct mesh_grid {
    float squares_per_unit;
    uint32_t columns, rows;
    uint32_t *first;  /* In `leaves`: per square, and one more. */
    uint32_t *leaves; /* Places in the tree of boxes. */
} mesh_grid;

/* A zone is a set of polygons of one area that two-way steps join. No filter or door can split one, so connectivity
 * is worked out on the few zones and not on the many polygons. */
typedef struct mesh_zone {
    uint32_t island;
    uint8_t area;
} mesh_zone;

typedef struct zone_step {
    uint32_t from, to;
    bool one_way;
} zone_step;

static inline uint32_t zone_bit(uint32_t zone)
{
    return UINT32_C(1) << zone % 32;
}

/* Zones that two-way steps join, given the allowed areas. */
typedef struct reach_group {
    uint32_t row, column; /* In the matrix; NAV_NONE if no one-way step leaves it, or enters it. */
    uint32_t zones;       /* zone_bit of all that it reaches. */
} reach_group;

/* What can be reached from where, given the allowed areas. */
typedef struct reach {
    uint64_t allowed;
    uint32_t *group_of_zone;
    reach_group *groups; /* Each has the number of its first zone. */
    uint64_t *matrix;
    size_t row_words;
} reach;

struct nav_mesh {
    nav_info info;
    nav_legend legend;
    ARRAY(mesh_polygon) polygons;
    ARRAY(mesh_triangle) triangles;
    mesh_step *steps;
    uint32_t *first_step; /* Per polygon, and one more. */
    double *area_up_to;   /* The flat area of each polygon and all before it. */
    mesh_box *boxes;
    mesh_grid grid;
    ARRAY(mesh_zone) zones;
    ARRAY(zone_step) zone_steps; /* In order of `from`. */
    reach open[NAV_MOST_FILTERS];
};

struct nav_view {
    const nav_mesh *mesh;
    up_axis up;
    float world_units, mesh_units; /* In the same length. */
    uint64_t closed;
    reach *own; /* Per filter; NULL while nothing is closed. */
};

/* A polygon's steps end where those of the next begin. */
static inline const mesh_step *mesh_steps(const nav_mesh *mesh, uint32_t polygon)
{
    return mesh->steps + mesh->first_step[polygon];
}

static inline bool mesh_is_link(const nav_mesh *mesh, uint32_t polygon)
{
    return polygon >= mesh->info.polygons;
}

/* The column or row of a point this far from the mesh's least corner. */
static inline uint32_t grid_line(const mesh_grid *grid, float offset, uint32_t lines)
{
    return (uint32_t)lesser(greater(offset * grid->squares_per_unit, 0), (float)(lines - 1));
}

static inline bool reach_allows(const reach *known, uint32_t area)
{
    return known->allowed >> area & 1;
}

/* `from` is in an allowed area. */
static inline bool reach_joins(const reach *known, uint32_t from_zone, uint32_t to_zone)
{
    uint32_t from = known->group_of_zone[from_zone], to = known->group_of_zone[to_zone];
    if (from == to)
        return true;
    uint32_t row = known->groups[from].row, column = known->groups[to].column;
    return row != NAV_NONE && column != NAV_NONE &&
           known->matrix[row * known->row_words + column / 64] >> column % 64 & 1;
}

static inline const reach *query_reach(nav_query query)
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

/* The stages of loading that have files of their own. False means that memory ran out, unless there is an `err`. */
bool mesh_build_boxes(nav_mesh *mesh);
bool mesh_build_grid(nav_mesh *mesh);
void mesh_label_boxes(nav_mesh *mesh);
bool mesh_find_zones(nav_mesh *mesh, error *err);

/* Free it after a failure too. */
bool reach_build(reach *known, const nav_mesh *mesh, uint64_t allowed);
void reach_free(reach *known);

/* Sets of numbers, each named by its least member. `parents[i]` starts as i. */
static inline uint32_t sets_find(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = sets_find(parents, a);
    b = sets_find(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
