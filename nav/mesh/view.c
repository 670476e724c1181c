#include "nav/mesh/view.h"

#define CM_PER_M 100.0f
/* An agent this much larger than a mesh's still fits it, so that 0.34 m and 34 cm are the same. */
#define FIT_SLACK 1.001f

nav_view *nav_view_new(const nav_mesh *mesh, up_axis up, length_unit unit, error *err)
{
    nav_view *view = malloc(sizeof *view);
    if (!view) {
        (void)FAIL_MEMORY(err);
        return NULL;
    }
    bool scaled = !mesh->metadata.unit_is_guess && unit != mesh->metadata.unit;
    *view = (nav_view){.mesh = mesh,
                       .up = up,
                       .world_units = scaled && unit == UNIT_CM ? CM_PER_M : 1,
                       .mesh_units = scaled && unit == UNIT_M ? CM_PER_M : 1};
    return view;
}

static void free_per_filter(const nav_mesh *mesh, mesh_connectivity *per_filter)
{
    for (uint32_t i = 0; per_filter && i < mesh->metadata.filter_count; i++)
        connectivity_free(&per_filter[i]);
    free(per_filter);
}

void nav_view_free(nav_view *view)
{
    if (view)
        free_per_filter(view->mesh, view->own);
    free(view);
}

const nav_mesh *nav_view_mesh(const nav_view *view)
{
    return view->mesh;
}

bool nav_view_set_closed(nav_view *view, uint64_t areas, error *err)
{
    const nav_metadata *metadata = &view->mesh->metadata;
    if (areas == view->closed)
        return true;
    mesh_connectivity *per_filter = areas ? calloc(metadata->filter_count, sizeof *per_filter) : NULL;
    for (uint32_t i = 0; areas && i < metadata->filter_count; i++) {
        if (!per_filter || !connectivity_build(&per_filter[i], mesh_zone_graph(view->mesh),
                                               ~(areas | metadata->filters[i].excluded))) {
            free_per_filter(view->mesh, per_filter);
            return FAIL_MEMORY(err);
        }
    }
    free_per_filter(view->mesh, view->own);
    view->own = per_filter;
    view->closed = areas;
    return true;
}

uint64_t nav_view_closed(const nav_view *view)
{
    return view->closed;
}

typedef struct fit {
    bool fits;
    float radius_gap, height_gap;
} fit;

static fit fit_of(const nav_view *view, float radius, float height)
{
    float own_radius = view_length_out(view, view->mesh->metadata.agent_radius);
    float own_height = view_length_out(view, view->mesh->metadata.agent_height);
    if (radius <= own_radius * FIT_SLACK && height <= own_height * FIT_SLACK)
        return (fit){true, own_radius - radius, own_height - height};
    return (fit){false, greater(radius - own_radius, 0), greater(height - own_height, 0)};
}

static bool fits_better(fit a, fit b)
{
    if (a.fits != b.fits)
        return a.fits;
    return a.radius_gap != b.radius_gap ? a.radius_gap < b.radius_gap : a.height_gap < b.height_gap;
}

uint32_t nav_view_choose(const nav_view *const *views, uint32_t count, float radius, float height)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (fits_better(fit_of(views[i], radius, height), fit_of(views[best], radius, height)))
            best = i;
    return best;
}

nav_polygon nav_view_polygon(const nav_view *view, uint32_t index)
{
    const mesh_polygon *own = &view->mesh->polygons.items[index];
    nav_polygon polygon = {.corner_count = own->corner_count,
                           .area = own->area,
                           .island = view->mesh->zones.items[own->zone].island,
                           .one_way = own->one_way};
    for (uint32_t i = 0; i < own->corner_count; i++)
        polygon.corners[i] = view_point_out(view, own->corners[i]);
    return polygon;
}
