#include "nav/voxel/tile.h"

#include "nav/voxel/contours.h"
#include "nav/voxel/detail.h"
#include "nav/voxel/erosion.h"
#include "nav/voxel/volumes.h"

/* Recast takes heights as 16-bit numbers, and needs them only to tell storeys apart. This is their unit, in agent
 * heights. Corners that are up to two units apart become one. */
#define STOREY_UNIT 0.125f

typedef struct stages {
    const tile_job *job;
    floor_field field;
    region_set regions;
    contour_set contours;
    ARRAY(detour_contour) recast_contours;
    ARRAY(detour_corner) recast_corners;
    detour_polygons polygons;
    ARRAY(vec3) vertices; /* Of the polygons, with their exact heights. */
    detail_mesh detail;
} stages;

static bool find_regions(stages *work)
{
    raster pieces = {0};
    bool room =
        raster_build(&pieces, work->job) && floors_build(&work->field, &pieces) && erode_floors(&work->field, &pieces);
    raster_free(&pieces);
    if (room)
        mark_volumes(&work->field);
    return room && regions_build(&work->regions, &work->field);
}

static bool make_polygons(stages *work, error *err)
{
    const tile_job *job = work->job;
    box3 bounds = BOX_EMPTY;
    ARRAY_EACH (corner, work->contours.corners)
        box_include(&bounds, *corner);
    float unit = job->agent_height * STOREY_UNIT, height = bounds.most.y - bounds.least.y;
    if (height >= unit * UINT16_MAX)
        return FAIL(err, ERROR_LIMIT,
                    "the floors are %g apart in height here, over the limit of %d agent heights; remove any sky box, "
                    "and check the up axis and the unit",
                    height, (int)(STOREY_UNIT * UINT16_MAX));
    work->recast_corners.count = work->recast_contours.count = 0;
    bool room = true;
    ARRAY_EACH (corner, work->contours.corners)
        room &= ARRAY_PUSH(work->recast_corners, (detour_corner){.x = (int)corner->x - job->border_cells,
                                                                 .y = (int)((corner->y - bounds.least.y) / unit),
                                                                 .z = (int)corner->z - job->border_cells});
    ARRAY_EACH (each, work->contours.contours) {
        const floor_cell *cell = region_member(&work->regions, region_numbered(&work->regions, each->region), 0);
        room = room && ARRAY_PUSH(work->recast_contours,
                                  (detour_contour){work->recast_corners.items + each->first, each->count, cell->area});
    }
    detour_polygons_free(&work->polygons);
    return (room || FAIL_MEMORY(err)) && detour_make_polygons(work->recast_contours.items, work->recast_contours.count,
                                                              job->cells, &work->polygons, err);
}

/* A vertex of Recast's is a corner of the contour that its polygon came from. No two of those share a column. */
static vec3 exact_vertex(const stages *work, const contour *source, uint16_t vertex)
{
    const uint16_t *rounded = work->polygons.vertices[vertex];
    uint32_t at = source->first;
    while (at + 1 < source->first + source->count &&
           (work->recast_corners.items[at].x != rounded[AXIS_X] || work->recast_corners.items[at].z != rounded[AXIS_Z]))
        at++;
    return work->contours.corners.items[at];
}

/* Sets `*cut` if it had to cut a region, which outdates the contours. False when memory runs out. */
static bool add_detail(stages *work, bool *cut)
{
    detail_free(&work->detail);
    if (!ARRAY_RESERVE(work->vertices, work->polygons.vertex_count))
        return false;
    work->vertices.count = work->polygons.vertex_count;
    for (uint32_t i = 0; i < work->polygons.count; i++) {
        const contour *source = &work->contours.contours.items[work->polygons.contours[i]];
        const region *owner = region_numbered(&work->regions, source->region);
        const uint16_t *indices = work->polygons.polygons[i].corners;
        vec3 corners[DETOUR_MOST_CORNERS];
        uint32_t count = 0;
        if (!owner->count)
            continue;
        for (; count < DETOUR_MOST_CORNERS && indices[count] != DETOUR_NO_CORNER; count++)
            corners[count] = work->vertices.items[indices[count]] = exact_vertex(work, source, indices[count]);
        detail_result added = detail_add(&work->detail, &work->regions, source->region, corners, count);
        *cut |= added == DETAIL_TOO_ROUGH;
        if (added == DETAIL_NO_MEMORY ||
            (added == DETAIL_TOO_ROUGH && !regions_cut(&work->regions, source->region, region_centre(owner))))
            return false;
    }
    return true;
}

static bool write_tile(stages *work, char **bytes, size_t *size, error *err)
{
    const tile_job *job = work->job;
    ARRAY_EACH (vertex, work->vertices)
        *vertex = job_level_point(job, *vertex);
    ARRAY_EACH (vertex, work->detail.vertices)
        *vertex = job_level_point(job, *vertex);
    detour_tile tile = {.x = job->x,
                        .y = job->y,
                        .cell_size = job->cell_size,
                        .agent_radius = job->agent_radius,
                        .agent_height = job->agent_height,
                        .polygons = &work->polygons,
                        .vertices = (const float *)work->vertices.items,
                        .details = work->detail.polygons.items,
                        .detail_vertices = (const float *)work->detail.vertices.items,
                        .detail_vertex_count = work->detail.vertices.count,
                        .triangles = work->detail.triangles.items,
                        .triangle_count = work->detail.triangles.count};
    return detour_write_tile(&tile, bytes, size, err);
}

static bool run_stages(stages *work, char **bytes, size_t *size, error *err)
{
    if (!find_regions(work))
        return FAIL_MEMORY(err);
    for (bool cut = true; cut;) {
        cut = false;
        if (!contours_build(&work->contours, &work->regions))
            return FAIL_MEMORY(err);
        if (!work->contours.contours.count)
            return true;
        if (!make_polygons(work, err))
            return false;
        if (!add_detail(work, &cut))
            return FAIL_MEMORY(err);
    }
    return write_tile(work, bytes, size, err);
}

bool tile_bake(const tile_job *job, char **bytes, size_t *size, error *err)
{
    stages work = {.job = job};
    *bytes = NULL;
    bool baked = run_stages(&work, bytes, size, err);
    floors_free(&work.field);
    regions_free(&work.regions);
    contours_free(&work.contours);
    ARRAY_FREE(work.recast_contours);
    ARRAY_FREE(work.recast_corners);
    detour_polygons_free(&work.polygons);
    ARRAY_FREE(work.vertices);
    detail_free(&work.detail);
    return baked;
}
