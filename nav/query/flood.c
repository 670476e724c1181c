#include "nav/query/flood.h"

uint32_t flood_polygons(nav_query query, uint32_t start, flat_circle around, bool takes_links)
{
    const nav_mesh *mesh = query.view->mesh;
    nav_scratch *scratch = query.scratch;
    uint32_t count = 0;
    scratch->items[count++].polygon = start;
    scratch_reach(scratch, start);
    for (const search_item *item = scratch->items; item < scratch->items + count; item++) {
        for (const mesh_step *step = mesh_steps(mesh, item->polygon); step < mesh_steps(mesh, item->polygon + 1);
             step++) {
            if (node_is_reached(scratch, step->to) || !connectivity_allows(query_connectivity(query), step->area) ||
                (!takes_links && mesh_is_link(mesh, step->to)))
                continue;
            vec3 nearest = flat_nearest_on_segment(around.centre, step->left, step->right);
            if (flat_distance_squared(nearest, around.centre) > around.radius * around.radius)
                continue;
            /* The flood comes to it later, and its caller after that. */
            prefetch(mesh_steps(mesh, step->to));
            prefetch_at(mesh_steps(mesh, step->to), LINE_BYTES);
            mesh_fetch_polygon(mesh, step->to);
            scratch_reach(scratch, step->to);
            scratch->items[count++].polygon = step->to;
        }
    }
    return count;
}
