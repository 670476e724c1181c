/* Random reachable points. */
#include "core/base/hash.h"
#include "nav/query/flood.h"
#include "nav/query/nearest.h"

enum { MOST_DRAWS = 64, SQUARE_SIDES = 4 };

/* Cutting a side off adds one corner to a convex outline, and at most doubles those of any other. */
typedef struct outline {
    vec3 corners[NAV_MOST_CORNERS << SQUARE_SIDES];
    uint32_t count;
} outline;

/* From 0 to below 1. */
static double draw(uint64_t *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

static void cut_side(outline *shape, flat_circle around, int side)
{
    vec3 before[COUNT_OF(shape->corners)];
    float beyond[COUNT_OF(shape->corners)];
    uint32_t count = shape->count;
    bool cuts = false;
    for (uint32_t i = 0; i < count; i++) {
        before[i] = shape->corners[i];
        float offset = side < 2 ? before[i].x - around.centre.x : before[i].z - around.centre.z;
        beyond[i] = (side % 2 ? offset : -offset) - around.radius;
        cuts |= beyond[i] > 0;
    }
    if (!cuts)
        return;
    shape->count = 0;
    for (uint32_t i = 0, j = count - 1; i < count; j = i++) {
        if ((beyond[i] > 0) != (beyond[j] > 0))
            shape->corners[shape->count++] = point_between(before[j], before[i], beyond[j] / (beyond[j] - beyond[i]));
        if (beyond[i] <= 0)
            shape->corners[shape->count++] = before[i];
    }
}

/* The part of a polygon inside the circle's square. Drawing from that keeps misses rare however large the polygon. */
static void cut_to_square(const mesh_polygon *polygon, flat_circle around, outline *shape)
{
    shape->count = polygon->corner_count;
    memcpy(shape->corners, polygon->corners, sizeof polygon->corners);
    float farthest = 0;
    for (const vec3 *corner = polygon->corners; corner < polygon->corners + polygon->corner_count; corner++)
        farthest = greater(greater(fabsf(corner->x - around.centre.x), fabsf(corner->z - around.centre.z)), farthest);
    for (int side = 0; side < SQUARE_SIDES && farthest > around.radius; side++)
        cut_side(shape, around, side);
}

static bool draw_in_polygon(const nav_mesh *mesh, uint32_t polygon, flat_circle around, uint64_t *random, vec3 *point)
{
    outline shape;
    cut_to_square(&mesh->polygons.items[polygon], around, &shape);
    if (shape.count < 3)
        return false;
    double rest = draw(random) * outline_area(shape.corners, shape.count) * 2;
    uint32_t i = 2;
    while (i + 1 < shape.count &&
           (rest -= fabs(flat_turn(shape.corners[0], shape.corners[i - 1], shape.corners[i]))) > 0)
        i++;
    vec3 on_far_side = point_between(shape.corners[i - 1], shape.corners[i], (float)draw(random));
    *point = point_between(shape.corners[0], on_far_side, (float)sqrt(draw(random)));
    point->y = mesh_height(mesh, polygon, *point);
    return flat_distance_squared(*point, around.centre) <= around.radius * around.radius;
}

/* Quick where much of the mesh can be reached, which is where a flood would be slow. */
static bool draw_anywhere(nav_query query, mesh_spot start, flat_circle around, uint64_t *random, vec3 *point)
{
    const nav_mesh *mesh = query.view->mesh;
    for (int attempt = 0; attempt < MOST_DRAWS; attempt++) {
        uint32_t low = 0, high = mesh->info.polygons - 1;
        for (double wanted = draw(random) * mesh->area_up_to[high]; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (mesh->area_up_to[middle] > wanted)
                high = middle;
            else
                low = middle + 1;
        }
        if (connectivity_joins(query_connectivity(query), spot_zone(mesh, start), mesh->polygons.items[low].zone))
            return draw_in_polygon(mesh, low, around, random, point);
    }
    return false;
}

/* Gives each of the flood's polygons its area as the key, and returns their sum. */
static double weigh_flood(nav_query query, uint32_t count, flat_circle around)
{
    const nav_mesh *mesh = query.view->mesh;
    double total = 0;
    for (search_item *item = query.scratch->items; item < query.scratch->items + count; item++) {
        outline shape;
        cut_to_square(&mesh->polygons.items[item->polygon], around, &shape);
        item->key = mesh_is_link(mesh, item->polygon) ? 0 : (float)outline_area(shape.corners, shape.count);
        total += item->key;
    }
    return total;
}

static bool draw_from_flood(nav_query query, mesh_spot start, flat_circle around, uint64_t *random, vec3 *point)
{
    const search_item *items = query.scratch->items;
    uint32_t count = flood_polygons(query, start.polygon, around, true);
    double total = weigh_flood(query, count, around);
    for (int attempt = 0; attempt < MOST_DRAWS; attempt++) {
        double rest = draw(random) * total;
        uint32_t i = 0;
        while (i < count && (rest -= items[i].key) >= 0)
            i++;
        if (i < count && draw_in_polygon(query.view->mesh, items[i].polygon, around, random, point))
            return true;
    }
    return false;
}

nav_answer nav_random_point(nav_query query, vec3 from, float radius, uint64_t *random, vec3 *point)
{
    const nav_mesh *mesh = query.view->mesh;
    mesh_spot start;
    nav_answer located = radius >= 0 ? query_nearest(query, from, &start) : NAV_OFF_MESH;
    if (located != NAV_YES)
        return located;
    if (!scratch_begin(query.scratch, mesh))
        return NAV_NO_MEMORY;
    flat_circle around = {start.point, view_length_in(query.view, radius)};
    bool anywhere = radius == 0 || around.radius >= point_distance(mesh->bvh->bounds.least, mesh->bvh->bounds.most);
    if (anywhere)
        around.radius = INFINITY;
    vec3 drawn;
    bool found = (anywhere && draw_anywhere(query, start, around, random, &drawn)) ||
                 draw_from_flood(query, start, around, random, &drawn);
    *point = view_point_out(query.view, found ? drawn : start.point);
    return NAV_YES;
}
