// Recast's stages for one tile. Lengths become cells here and nowhere else.
#include "nav/detour/detour.h"

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace
{

constexpr float ROUNDING = 1e-3f;     // So that a length of exactly n cells is n.
constexpr float OUTLINE_ERROR = 1.0f; // In cells.
constexpr int LEAST_REGION_CELLS = 16, MERGED_REGION_CELLS = 400;
constexpr float DETAIL_SPACING_CELLS = 6, DETAIL_ERROR_CELLS = 2;

struct stages {
    rcContext context{false};
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcContourSet contours;
    rcPolyMesh polygons;
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();

    stages() = default;
    stages(const stages &) = delete;
    stages &operator=(const stages &) = delete;
    ~stages()
    {
        rcFreePolyMeshDetail(detail);
    }
};

// Recast's 0 means "not walkable". Where two floors coincide the higher number wins, so a named area beats the ground.
unsigned char recast_area(uint8_t area)
{
    return area == DETOUR_NOT_WALKABLE ? RC_NULL_AREA : static_cast<unsigned char>(area + 1);
}

bool create_field(stages &work, const detour_tile_job &job, float bottom)
{
    const float *origin = job.grid->origin;
    int side = job.cells + 2 * job.border_cells;
    float least[3] = {origin[0] + float(job.x * job.cells - job.border_cells) * job.cell_size, bottom,
                      origin[2] + float(job.y * job.cells - job.border_cells) * job.cell_size};
    float most[3] = {least[0] + float(side) * job.cell_size, job.top + job.cell_height,
                     least[2] + float(side) * job.cell_size};
    return rcCreateHeightfield(&work.context, work.solid, side, side, least, most, job.cell_size, job.cell_height);
}

bool find_open_space(stages &work, const detour_tile_job &job)
{
    int height = int(std::ceil(job.agent_height / job.cell_height - ROUNDING));
    int climb = int(job.agent_climb / job.cell_height + ROUNDING);
    int radius = int(std::ceil(job.agent_radius / job.cell_size - ROUNDING));
    for (size_t i = 0; i < job.triangle_count; i++) {
        size_t triangle = job.triangles[i];
        auto corner = [&](size_t n) { return job.vertices + size_t(job.corners[triangle * 3 + n]) * 3; };
        if (!rcRasterizeTriangle(&work.context, corner(0), corner(1), corner(2), recast_area(job.areas[triangle]),
                                 work.solid, 1))
            return false;
    }
    rcFilterLowHangingWalkableObstacles(&work.context, climb, work.solid);
    rcFilterLedgeSpans(&work.context, height, climb, work.solid);
    rcFilterWalkableLowHeightSpans(&work.context, height, work.solid);
    return rcBuildCompactHeightfield(&work.context, height, climb, work.solid, work.open) &&
           rcErodeWalkableArea(&work.context, radius, work.open);
}

bool covers(const detour_volume &volume, const float *point)
{
    for (size_t i = 0, before = volume.count - 1; i < volume.count; before = i++) {
        float along;
        if (dtDistancePtSegSqr2D(point, volume.outline + before * 3, volume.outline + i * 3, along) <=
            volume.margin * volume.margin)
            return true;
    }
    return dtPointInPolygon(point, volume.outline, int(volume.count));
}

void mark_volume(rcCompactHeightfield &open, const detour_volume &volume)
{
    float least[3], most[3];
    rcCalcBounds(volume.outline, int(volume.count), least, most);
    auto cell = [&](float at, int axis) {
        return int(std::clamp(std::floor((at - open.bmin[axis]) / open.cs), 0.0f, float(open.width)));
    };
    for (int z = cell(least[2] - volume.margin, 2); z < cell(most[2] + volume.margin + open.cs, 2); z++) {
        for (int x = cell(least[0] - volume.margin, 0); x < cell(most[0] + volume.margin + open.cs, 0); x++) {
            float centre[3] = {open.bmin[0] + (float(x) + 0.5f) * open.cs, 0,
                               open.bmin[2] + (float(z) + 0.5f) * open.cs};
            if (!covers(volume, centre))
                continue;
            const rcCompactCell &column = open.cells[x + z * open.width];
            for (int i = column.index; i < column.index + column.count; i++) {
                float floor = open.bmin[1] + float(open.spans[i].y) * open.ch;
                if (open.areas[i] != RC_NULL_AREA && floor >= volume.bottom && floor <= volume.top)
                    open.areas[i] = recast_area(volume.area);
            }
        }
    }
}

bool find_polygons(stages &work, const detour_tile_job &job)
{
    rcContext *context = &work.context;
    for (uint32_t i = 0; i < job.volume_count; i++)
        mark_volume(work.open, job.volumes[i]);
    if (!rcBuildDistanceField(context, work.open))
        return false;
    // Recast's watershed never starts in a tile whose floors are all narrow, which would cut a catwalk in two.
    work.open.maxDistance = std::max<unsigned short>(work.open.maxDistance, 2);
    return rcBuildRegions(context, work.open, job.border_cells, LEAST_REGION_CELLS, MERGED_REGION_CELLS) &&
           rcBuildContours(context, work.open, OUTLINE_ERROR, 0, work.contours) &&
           rcBuildPolyMesh(context, work.contours, DT_VERTS_PER_POLYGON, work.polygons) &&
           rcBuildPolyMeshDetail(context, work.polygons, work.open, job.cell_size * DETAIL_SPACING_CELLS,
                                 job.cell_height * DETAIL_ERROR_CELLS, *work.detail);
}

dtNavMeshCreateParams describe_tile(const stages &work, const detour_tile_job &job)
{
    const rcPolyMesh &mesh = work.polygons;
    dtNavMeshCreateParams params = {};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyFlags = mesh.flags;
    params.polyAreas = mesh.areas;
    params.polyCount = mesh.npolys;
    params.nvp = mesh.nvp;
    params.detailMeshes = work.detail->meshes;
    params.detailVerts = work.detail->verts;
    params.detailVertsCount = work.detail->nverts;
    params.detailTris = work.detail->tris;
    params.detailTriCount = work.detail->ntris;
    params.tileX = job.x;
    params.tileY = job.y;
    dtVcopy(params.bmin, mesh.bmin);
    dtVcopy(params.bmax, mesh.bmax);
    params.walkableHeight = job.agent_height;
    params.walkableRadius = job.agent_radius;
    params.walkableClimb = std::max(job.agent_climb, job.cell_height);
    params.cs = job.cell_size;
    params.ch = job.cell_height;
    return params;
}

bool write_tile(stages &work, const detour_tile_job &job, char **bytes, size_t *size)
{
    for (int i = 0; i < work.polygons.npolys; i++) {
        work.polygons.flags[i] = 1;
        work.polygons.areas[i]--;
    }
    dtNavMeshCreateParams params = describe_tile(work, job);
    unsigned char *data;
    int data_size;
    if (!dtCreateNavMeshData(&params, &data, &data_size))
        return false;
    *size = size_t(data_size);
    *bytes = static_cast<char *>(malloc(*size));
    if (*bytes)
        memcpy(*bytes, data, *size);
    dtFree(data);
    return *bytes != nullptr;
}

bool fail_in_recast(error *err)
{
    return FAIL(err, ERROR_LIMIT, "Recast ran out of memory or of vertex numbers; lower tile_cells or raise cell_size");
}

} // namespace

bool detour_bake_tile(const detour_tile_job *job, char **bytes, size_t *size, error *err)
{
    // Each tile has its own range of heights, on one grid, so that only a tile's and not the level's height is limited.
    // Half a cell keeps the usual floor, at the level's bottom, away from a boundary where rounding would decide.
    float base = job->grid->origin[1] - job->cell_height / 2;
    float bottom = base + std::floor((job->bottom - base) / job->cell_height) * job->cell_height;
    if ((job->top - bottom) / job->cell_height >= RC_SPAN_MAX_HEIGHT)
        return FAIL(
            err, ERROR_LIMIT,
            "the level is %g tall here, over the limit of %d cells of %g; remove any sky box, check the up axis "
            "and the unit, or raise cell_height",
            job->top - job->bottom, RC_SPAN_MAX_HEIGHT, job->cell_height);
    stages work;
    *bytes = nullptr;
    if (!work.detail || !create_field(work, *job, bottom) || !find_open_space(work, *job) || !find_polygons(work, *job))
        return fail_in_recast(err);
    return !work.polygons.npolys || write_tile(work, *job, bytes, size) || fail_in_recast(err);
}
