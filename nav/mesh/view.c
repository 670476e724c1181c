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
    bool scaled = !mesh->legend.unit_is_guess && unit != mesh->legend.unit;
    *view = (nav_view){.mesh = mesh,
                       .up = up,
                       .world_units = scaled && unit == UNIT_CM ? CM_PER_M : 1,
                       .mesh_units = scaled && unit == UNIT_M ? CM_PER_M : 1};
    return view;
}

static void free_reaches(const nav_mesh *mesh, reach *reaches)
{
    for (uint32_t i = 0; reaches && i < mesh->legend.filter_count; i++)
        reach_free(&reaches[i]);
    free(reaches);
}

void nav_view_free(nav_view *view)
{
    if (view)
        free_reaches(view->mesh, view->own);
    free(view);
}

const nav_mesh *nav_view_mesh(const nav_view *view)
{
    return view->mesh;
}

bool nav_view_set_closed(nav_view *view, uint64_t areas, error *err)
{
    const nav_legend *legend = &view->mesh->legend;
    if (areas == view->closed)
        return true;
    reach *reaches = areas ? calloc(legend->filter_count, sizeof *reaches) : NULL;
    for (uint32_t i = 0; areas && i < legend->filter_count; i++) {
        if (!reaches || !reach_build(&reaches[i], view->mesh, ~(areas | legend->filters[i].excluded))) {
            free_reaches(view->mesh, reaches);
            return FAIL_MEMORY(err);
        }
    }
    free_reaches(view->mesh, view->own);
    view->own = reaches;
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
    float own_radius = view_length_out(view, view->mesh->legend.agent_radius);
    float own_height = view_length_out(view, view->mesh->legend.agent_height);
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
