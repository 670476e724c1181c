/* Navigation meshes and the queries on them. nav/bake/bake.h makes meshes.
 *
 * A mesh is immutable and shared. A view is one world's use of it. A scratch is one thread's working memory.
 * A query's result depends on its arguments alone: not on the thread, on earlier queries or on the CPU. */
#ifndef NAV_NAV_H
#define NAV_NAV_H

#include "core/base/terms.h"

enum {
    NAV_MOST_BYTES = 256 << 20,
    NAV_MOST_AREAS = 64,
    NAV_MOST_FILTERS = 32, /* With the default one. */
    NAV_MOST_CORNERS = 6,
    NAV_DEFAULT_FILTER = 0, /* Its name is "". It allows every open area. */
};

/* In place of an index. */
#define NAV_NONE UINT32_MAX

typedef struct nav_mesh nav_mesh;
typedef struct nav_view nav_view;
typedef struct nav_scratch nav_scratch;

/* ---- Meshes ---- */

typedef struct nav_info {
    bool from_tile_set; /* A RecastDemo MSET, not a file that Copse baked. */
    up_axis up;
    length_unit unit;
    bool unit_is_guess;               /* Nobody stated it, so no view scales this mesh. */
    float agent_radius, agent_height; /* In the mesh's own unit. */
    vec3 least, most;                 /* The corners of its box, in its own axes and unit. */
    uint32_t tiles, polygons, links, islands, areas, filters;
    uint32_t triangles; /* Of the level, for sight. 0 if the file does not hold them. */
} nav_info;

/* Reads a baked file or an MSET, and keeps no pointer into `bytes`. Bad bytes give ERROR_DOCUMENT. */
nav_mesh *nav_mesh_load(span bytes, error *err);
/* Its views must be freed first. Like the other free functions, it accepts NULL. */
void nav_mesh_free(nav_mesh *mesh);
const nav_info *nav_mesh_info(const nav_mesh *mesh);

/* Areas and filters are numbered from 0, per mesh. The finders ignore ASCII case and give -1 for an unknown name. */
const char *nav_mesh_area_name(const nav_mesh *mesh, uint32_t area);
const char *nav_mesh_filter_name(const nav_mesh *mesh, uint32_t filter);
int nav_mesh_find_area(const nav_mesh *mesh, span name);
int nav_mesh_find_filter(const nav_mesh *mesh, span name);

/* ---- Views ---- */

/* Every point and length that passes through a view is in the world's axes and unit.
 * - If they are the mesh's own, the coordinates are those of the level that was baked.
 * - If the unit differs, the mesh is scaled by 100 or 1/100, unless its unit is a guess: then its numbers stand.
 * - If the up axis differs, Z-up (x, y, z) is Y-up (-x, z, -y), as between Unreal and Recast.
 * A new view has every area open, and costs almost nothing. */
nav_view *nav_view_new(const nav_mesh *mesh, up_axis up, length_unit unit, error *err);
void nav_view_free(nav_view *view);
const nav_mesh *nav_view_mesh(const nav_view *view);

/* Bit n closes area n, for every filter. No query may be running on this view. A failure changes nothing. */
bool nav_view_set_closed(nav_view *view, uint64_t areas, error *err);
uint64_t nav_view_closed(const nav_view *view);

/* The position in `views` (count >= 1) of the one for an agent of this radius and full height: the tightest
 * that the agent fits, or else the one that it exceeds least. Radius counts before height; ties go to the first. */
uint32_t nav_view_choose(const nav_view *const *views, uint32_t count, float radius, float height);

typedef struct nav_polygon {
    vec3 corners[NAV_MOST_CORNERS];
    uint32_t corner_count; /* 2 for an off-mesh link: its start and end. */
    uint32_t area;
    uint32_t island; /* From 0, largest first. Polygons share one if two-way steps join them with all areas open. */
    bool one_way;    /* Of a link. */
} nav_polygon;

/* `index` is below the info's polygons + links. The links come last. */
nav_polygon nav_view_polygon(const nav_view *view, uint32_t index);

/* ---- Queries ---- */

/* Serves any mesh. It grows to fit the largest mesh and the longest path so far, then allocates nothing. */
nav_scratch *nav_scratch_new(void);
void nav_scratch_free(nav_scratch *scratch);

typedef struct nav_query {
    const nav_view *view;
    nav_scratch *scratch; /* For paths, random points and moves along the surface. */
    uint32_t filter;      /* Below the info's filters. */
} nav_query;

/* A point is on the mesh if a polygon lies within about 1.75 agent radii sideways and 1.5 agent heights up or down,
 * so it may be an actor's feet or its centre. NaN, infinite and huge points are off the mesh.
 * A point deep in an area that is closed or filtered out is on the mesh, but nothing leads to or from it. */
typedef enum nav_answer {
    NAV_NO,
    NAV_YES,
    NAV_OFF_MESH,
    NAV_PARTIAL,    /* Only for a path. */
    NAV_NO_MEMORY,  /* The scratch could not grow. Only from the queries that use it. */
    NAV_UNFINISHED, /* Only from nav_continue_path. */
} nav_answer;

/* B39. */
nav_answer nav_path_exists(nav_query query, path_query mode, vec3 from, vec3 to);

/* An off-mesh link in a path. It leads from this point to the next. */
typedef struct nav_path_link {
    uint32_t point, area;
} nav_path_link;

/* The arrays are the scratch's, until its next use. */
typedef struct nav_path {
    const vec3 *points;        /* On the mesh, from start to end; 2 or more. */
    const uint8_t *takes_link; /* Per point: 1 if an off-mesh link leads from it to the next. */
    const nav_path_link *links;
    uint32_t count, link_count;
    float length;
    /* The path costs at most this much more than the length of the straight line between its ends, and so does the rest
     * of it from any point on the way. */
    float detour;
    uint64_t areas; /* A bit for each area that it enters, and perhaps for one that it just misses. */
    uint32_t
        work; /* Polygons, nodes and boxes visited, at least 1, whatever the answer. About 0.1 microseconds each. */
} nav_path;

/* Between two points, the floor stays within an eighth of the agent's height of the straight line, or within the height
 * of a step just behind one.
 * NAV_YES: a complete path. If there is none: NAV_NO or, with `allow_partial`, NAV_PARTIAL and a path to the
 * reachable point nearest to `to`. With any other answer `path->count` is 0. */
nav_answer nav_find_path(nav_query query, vec3 from, vec3 to, bool allow_partial, nav_path *path);

typedef struct nav_path_request {
    vec3 from, to;
    bool allow_partial;
    uint64_t avoided_areas; /* A bit for each; that of the start does not count. If the path needs one: NAV_NO. */
} nav_path_request;

/* The same search in slices. It lives in the scratch: until it has ended, use that for nothing else and leave the view
 * as it is. nav_continue_path gives NAV_UNFINISHED if the work since the beginning passes `most_work` before the
 * corridor of polygons is found; making the waypoints is not split. Where the slices were cut changes neither the
 * path, nor its work, nor whether a given `most_work` is enough. */
void nav_begin_path(nav_query query, nav_path_request request);
nav_answer nav_continue_path(nav_query query, uint32_t most_work, nav_path *path);

/* Whether a walker at `position`, on a path to `end` with that detour, might do better through one of these areas.
 * It is cheap, and errs only towards true. */
bool nav_areas_may_shorten(nav_query query, uint64_t areas, vec3 position, vec3 end, float detour);

typedef struct nav_hit {
    vec3 point;     /* Where the walk stopped, on the mesh. */
    vec3 normal;    /* Of the edge that stopped it, level and facing back; zero if none did. */
    float fraction; /* Of the way, 0 to 1. */
} nav_hit;

/* Walks a straight line, seen from above, and takes no link. NAV_YES: it arrived. NAV_NO: an edge stopped it, or
 * it ended on another floor than that of `to`. NAV_OFF_MESH: `from` is off the mesh or `to` is not a usable number. */
nav_answer nav_raycast(nav_query query, vec3 from, vec3 to, nav_hit *hit);

/* Steps towards `to`, seen from above, and slides along whatever is in the way. `*end` is the point of the floor that
 * is nearest to `to`, of those that can be reached on foot within the circle that has the step as its diameter.
 * NAV_YES: that is `to`. NAV_NO: it is not. NAV_OFF_MESH: as for nav_raycast. */
nav_answer nav_move_along_surface(nav_query query, vec3 from, vec3 to, vec3 *end);

/* For a walker that keeps its footing. It may stand in an area that is closed, and can then walk out of it.
 * nav_stand gives the footing for a position, or none. nav_stride is nav_move_along_surface from a footing, and gives
 * false when memory runs out. nav_is_clear says whether a straight walk leads to `to`, which is on the mesh. */
footing nav_stand(const nav_view *view, vec3 position);
bool nav_stride(nav_query query, footing *feet, vec3 to);
bool nav_is_clear(nav_query query, const footing *feet, vec3 to);
/* For a footing in a closed area: the nearest open floor that adjoins it. False for any other, or if that is far. */
bool nav_find_exit(const nav_view *view, const footing *feet, vec3 *open_floor);

/* The nearest allowed point within `radius`, or within the usual reach if that is 0. NAV_YES or NAV_OFF_MESH. */
nav_answer nav_nearest_point(nav_query query, vec3 point, float radius, vec3 *nearest);

/* A hint that many points within that radius will be asked about next. It makes those queries faster. */
void nav_prefetch_around(const nav_view *view, vec3 point, float radius);

/* The nearest allowed floor that is straight over or under the point, within `reach`. NAV_YES or NAV_OFF_MESH. */
nav_answer nav_project_point(nav_query query, vec3 point, float reach, vec3 *floor);

/* A point that can be reached from `from`, within `radius` of it seen from above, and spread evenly by area.
 * A radius of 0 or infinity means anywhere. `random` is a SplitMix64 state, which it advances. */
nav_answer nav_random_point(nav_query query, vec3 from, float radius, uint64_t *random, vec3 *point);

/* ---- Sight ---- */

/* Whether no triangle of the level, and no volume of a closed area, lies between the points. They need not be on the
 * mesh, but a huge one sees nothing. With `scalar` it uses no vector instructions, and gives the same answer. */
bool nav_sight_is_clear(const nav_view *view, vec3 from, vec3 to, bool scalar);
/* The share of the way at which the first of those lies; 1 for none, 0 for a huge point. It takes several times as
 * long. */
float nav_sight_reach(const nav_view *view, vec3 from, vec3 to);
/* Whether one of those that is steeper than 45 degrees crosses the level disc around `centre`. */
bool nav_wall_within(const nav_view *view, vec3 centre, float radius);

#endif
