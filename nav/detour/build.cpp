#include "nav/detour/build.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

static_assert(DETOUR_MOST_CORNERS == DT_VERTS_PER_POLYGON && DETOUR_NO_CORNER == RC_MESH_NULL_IDX,
              "the C structs have the libraries' layout");

namespace
{

// In agent heights. Detour joins the edges of two tiles that are within twice this of each other in height.
constexpr float JOINED_HEIGHT = 0.25f;

// Turns the first error or warning that Recast logs into a failure.
struct strict_context : rcContext {
    error *err;
    bool complained = false;

    explicit strict_context(error *failure) : err(failure)
    {
    }

    void doLog(const rcLogCategory category, const char *message, const int length) override
    {
        if (category == RC_LOG_PROGRESS || complained)
            return;
        complained = true;
        error_set(err, ERROR_LIMIT, "Recast reports \"%.*s\"; lower tile_cells or raise cell_size", length, message);
    }
};

float *vertices_of(char *tile)
{
    return reinterpret_cast<float *>(tile + sizeof(dtMeshHeader));
}

dtNavMeshCreateParams describe_tile(const detour_tile &tile)
{
    const rcPolyMesh &mesh = *tile.polygons->owner;
    dtNavMeshCreateParams params = {};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyFlags = mesh.flags;
    params.polyAreas = mesh.areas;
    params.polyCount = mesh.npolys;
    params.nvp = mesh.nvp;
    params.detailMeshes = &tile.details->first_vertex;
    params.detailVerts = tile.detail_vertices;
    params.detailVertsCount = int(tile.detail_vertex_count);
    params.detailTris = reinterpret_cast<const unsigned char *>(tile.triangles);
    params.detailTriCount = int(tile.triangle_count);
    params.tileX = tile.x;
    params.tileY = tile.y;
    rcCalcBounds(tile.detail_vertices, params.detailVertsCount, params.bmin, params.bmax);
    params.walkableHeight = tile.agent_height;
    params.walkableRadius = tile.agent_radius;
    params.walkableClimb = tile.agent_height * JOINED_HEIGHT;
    params.cs = params.ch = tile.cell_size;
    return params;
}

} // namespace

bool detour_make_polygons(const detour_contour *contours, uint32_t count, int tile_cells, detour_polygons *out,
                          error *err)
{
    auto borrowed = static_cast<rcContour *>(calloc(count, sizeof(rcContour)));
    out->owner = borrowed ? rcAllocPolyMesh() : nullptr;
    if (!out->owner) {
        free(borrowed);
        return FAIL_MEMORY(err);
    }
    for (uint32_t i = 0; i < count; i++)
        borrowed[i] = {&contours[i].corners->x, int(contours[i].count), nullptr, 0, uint16_t(i), contours[i].area};
    rcContourSet set;
    set.conts = borrowed;
    set.nconts = int(count);
    set.width = set.height = tile_cells;
    set.borderSize = 1; // With any border, Recast marks the edges that lie on the tile's sides.
    strict_context context(err);
    rcPolyMesh &mesh = *out->owner;
    bool made = rcBuildPolyMesh(&context, set, DT_VERTS_PER_POLYGON, mesh);
    set.conts = nullptr;
    set.nconts = 0;
    free(borrowed);
    if (context.complained)
        return false;
    if (!made)
        return FAIL_MEMORY(err);
    std::fill_n(mesh.flags, mesh.npolys, 1);
    out->vertices = reinterpret_cast<const uint16_t(*)[3]>(mesh.verts);
    out->polygons = reinterpret_cast<const detour_polygon *>(mesh.polys);
    out->contours = mesh.regs;
    out->vertex_count = uint32_t(mesh.nverts);
    out->count = uint32_t(mesh.npolys);
    return true;
}

void detour_polygons_free(detour_polygons *polygons)
{
    rcFreePolyMesh(polygons->owner);
    *polygons = {};
}

bool detour_write_tile(const detour_tile *tile, char **bytes, size_t *size, error *err)
{
    dtNavMeshCreateParams params = describe_tile(*tile);
    unsigned char *data;
    int data_size;
    if (!dtCreateNavMeshData(&params, &data, &data_size))
        return FAIL_MEMORY(err);
    *size = size_t(data_size);
    *bytes = static_cast<char *>(malloc(*size));
    if (*bytes) {
        memcpy(*bytes, data, *size);
        std::copy_n(tile->vertices, 3 * params.vertCount, vertices_of(*bytes));
    }
    dtFree(data);
    return *bytes || FAIL_MEMORY(err);
}

uint32_t detour_leave_out(char *tile, const bool *left_out)
{
    const auto &header = *reinterpret_cast<const dtMeshHeader *>(tile);
    auto polygons = reinterpret_cast<dtPoly *>(vertices_of(tile) + size_t(header.vertCount) * 3);
    for (int i = 0; i < header.polyCount; i++)
        if (left_out[i])
            polygons[i].flags = 0;
    return uint32_t(header.polyCount);
}
