#include "nav/detour/joined.h"

#include <DetourCommon.h>

#include <algorithm>
#include <cfloat>
#include <cstdlib>

static_assert(sizeof(dtMeshHeader) == 100 && sizeof(dtPoly) == 32 && sizeof(dtLink) == 12 && DT_NAVMESH_VERSION == 7,
              "this Detour's tiles are not those that nav/file/detour_tile.c checks");

namespace
{

constexpr unsigned REFERENCE_BITS = 22;
constexpr int MOST_LAYERS = 32; // Detour joins no more than these.

const float *vertex(const float *vertices, size_t index)
{
    return vertices + index * 3;
}

bool add_tiles(dtNavMesh &joined, char *tiles, const uint32_t *sizes, uint32_t count, error *err)
{
    for (uint32_t i = 0; i < count; tiles += sizes[i++]) {
        auto header = reinterpret_cast<const dtMeshHeader *>(tiles);
        const dtMeshTile *layers[MOST_LAYERS];
        if (static_cast<const dtNavMesh &>(joined).getTilesAt(header->x, header->y, layers, MOST_LAYERS) == MOST_LAYERS)
            return FAIL(err, ERROR_DOCUMENT, "tile %u: its place has over %d layers", i + 1, MOST_LAYERS);
        if (dtStatusFailed(joined.addTile(reinterpret_cast<unsigned char *>(tiles), int(sizes[i]), 0, 0, nullptr)))
            return FAIL(err, ERROR_DOCUMENT, "tile %u: another tile is in its place", i + 1);
    }
    return true;
}

// Calls `visit(tile, its index, a polygon's index)` in the order of the polygons' numbers.
template <typename Visit> bool each_polygon(const dtNavMesh &joined, Visit visit)
{
    for (bool links : {false, true}) {
        for (int t = 0; t < joined.getMaxTiles(); t++) {
            const dtMeshTile &tile = *joined.getTile(t);
            int end = links ? tile.header->polyCount : tile.header->offMeshBase;
            for (int p = links ? tile.header->offMeshBase : 0; p < end; p++)
                if (!visit(tile, uint32_t(t), uint32_t(p)))
                    return false;
        }
    }
    return true;
}

bool number_polygons(detour_mesh &mesh, uint32_t tiles, size_t polygons)
{
    mesh.first_of_tile = static_cast<uint32_t *>(calloc(tiles + 1, sizeof(uint32_t)));
    mesh.numbers = static_cast<uint32_t *>(calloc(polygons, sizeof(uint32_t)));
    if (!mesh.first_of_tile || !mesh.numbers)
        return false;
    for (uint32_t t = 0; t < tiles; t++)
        mesh.first_of_tile[t + 1] = mesh.first_of_tile[t] + uint32_t(mesh.tiles().getTile(int(t))->header->polyCount);
    uint32_t next = 0;
    return each_polygon(mesh.tiles(), [&](const dtMeshTile &tile, uint32_t t, uint32_t p) {
        mesh.numbers[mesh.first_of_tile[t] + p] = tile.polys[p].flags ? next++ : detour_mesh::LEFT_OUT;
        return true;
    });
}

bool join(detour_mesh &mesh, const detour_grid &grid, char *tiles, const uint32_t *sizes, uint32_t count, error *err)
{
    dtNavMeshParams params = {{}, grid.tile_size[0], grid.tile_size[1], int(count), 1};
    dtVcopy(params.orig, grid.origin);
    size_t polygons = 0, offset = 0;
    for (uint32_t i = 0; i < count; offset += sizes[i++]) {
        int in_tile = reinterpret_cast<const dtMeshHeader *>(tiles + offset)->polyCount;
        params.maxPolys = std::max(params.maxPolys, in_tile);
        polygons += size_t(in_tile);
    }
    if (!polygons)
        return FAIL(err, ERROR_DOCUMENT, "the navigation data has no tiles");
    if (dtIlog2(dtNextPow2(count)) + dtIlog2(dtNextPow2(unsigned(params.maxPolys))) > REFERENCE_BITS)
        return FAIL(err, ERROR_LIMIT,
                    "%u tiles of up to %d polygons are over Detour's limit of %u bits for both; use larger cells, or "
                    "split the level",
                    count, params.maxPolys, REFERENCE_BITS);
    mesh.joined = dtAllocNavMesh();
    if (!mesh.joined || dtStatusFailed(mesh.joined->init(&params)))
        return FAIL_MEMORY(err);
    return add_tiles(*mesh.joined, tiles, sizes, count, err) &&
           (number_polygons(mesh, count, polygons) || FAIL_MEMORY(err));
}

// Across a tile's border two edges overlap only in part. Detour rounds that part to 1/255 of the edge, which would
// leave cracks for rays, so it is measured again here.
void narrow_to_overlap(const dtMeshTile &tile, const dtPoly &neighbour, int side, float *left, float *right)
{
    int axis = side % 4 == 0 ? 2 : 0;
    float least = FLT_MAX, most = -FLT_MAX, a[3], b[3];
    for (int i = 0; i < neighbour.vertCount; i++) {
        if (neighbour.neis[i] != (DT_EXT_LINK | dtOppositeTile(side)))
            continue;
        for (int corner : {i, (i + 1) % neighbour.vertCount}) {
            least = std::min(least, vertex(tile.verts, neighbour.verts[corner])[axis]);
            most = std::max(most, vertex(tile.verts, neighbour.verts[corner])[axis]);
        }
    }
    dtVcopy(a, left);
    dtVcopy(b, right);
    for (float *end : {left, right}) {
        float along = dtClamp(end[axis], least, most);
        if (along != end[axis] && a[axis] != b[axis])
            dtVlerp(end, a, b, dtClamp((along - a[axis]) / (b[axis] - a[axis]), 0.0f, 1.0f));
    }
}

// The end of an off-mesh link at which `ground` is attached.
unsigned end_at(const dtMeshTile &tile, const dtPoly &link, dtPolyRef ground)
{
    for (unsigned i = link.firstLink; i != DT_NULL_LINK; i = tile.links[i].next)
        if (tile.links[i].ref == ground)
            return tile.links[i].edge % 2;
    return 0;
}

void copy_edge(const dtMeshTile &tile, const dtPoly &polygon, int corner, float *left, float *right)
{
    dtVcopy(left, vertex(tile.verts, polygon.verts[corner]));
    dtVcopy(right, vertex(tile.verts, polygon.verts[corner + 1 < polygon.vertCount ? corner + 1 : 0]));
}

// An edge on a tile's side, from its lesser end to its greater.
struct side_edge {
    float along[2], height[2];
    float across; // Where the side is.

    side_edge(const dtMeshTile &tile, const dtPoly &polygon, int corner, int side)
    {
        float a[3], b[3];
        copy_edge(tile, polygon, corner, a, b);
        int axis = side % 4 == 0 ? 2 : 0;
        if (a[axis] > b[axis])
            std::swap(a, b);
        along[0] = a[axis];
        along[1] = b[axis];
        height[0] = a[1];
        height[1] = b[1];
        across = a[2 - axis];
    }

    float height_at(float place) const
    {
        return height[0] + (height[1] - height[0]) * (place - along[0]) / (along[1] - along[0]);
    }

    bool meets(const side_edge &other, float climb) const
    {
        float first = std::max(along[0], other.along[0]), last = std::min(along[1], other.along[1]);
        float middle = (first + last) / 2;
        return across == other.across && first < last &&
               dtAbs(height_at(middle) - other.height_at(middle)) <= 2 * climb;
    }
};

bool is_linked(const dtMeshTile &tile, const dtPoly &polygon, int corner, dtPolyRef to)
{
    for (unsigned i = polygon.firstLink; i != DT_NULL_LINK; i = tile.links[i].next)
        if (tile.links[i].ref == to && tile.links[i].edge == corner)
            return true;
    return false;
}

// Detour silently stops at four links for an edge on a tile's side, or when the tile's store of links is used up, and
// it overlooks edges under 0.02 long. Each link that it left out would be an unseen wall. Edges in a sound
// mesh have under two neighbours each on average, so `steps_left` runs out only where a damaged one piles them up.
bool walk_missed_steps(const detour_mesh &mesh, const dtMeshTile &tile, const dtPoly &polygon, int corner,
                       size_t &steps_left, const detour_visitor &visitor)
{
    int side = polygon.neis[corner] & ~DT_EXT_LINK;
    side_edge own(tile, polygon, corner, side);
    const dtMeshTile *next = mesh.tiles().getTileAt(tile.header->x + (side == 0) - (side == 4),
                                                    tile.header->y + (side == 2) - (side == 6), tile.header->layer);
    for (int p = 0; steps_left && side % 2 == 0 && next && p < next->header->offMeshBase; p++) {
        const dtPoly &other = next->polys[p];
        bool meets = false;
        for (int i = 0; i < other.vertCount; i++)
            meets |= other.neis[i] == (DT_EXT_LINK | dtOppositeTile(side)) &&
                     own.meets(side_edge(*next, other, i, side),
                               std::min(tile.header->walkableClimb, next->header->walkableClimb));
        if (!meets || !other.flags)
            continue;
        dtPolyRef to = mesh.tiles().getPolyRefBase(next) | dtPolyRef(p);
        if (is_linked(tile, polygon, corner, to))
            continue;
        float left[3], right[3];
        steps_left--;
        copy_edge(tile, polygon, corner, left, right);
        narrow_to_overlap(*next, other, side, left, right);
        if (!visitor.step(visitor.context, mesh.number_of(to), uint32_t(corner), left, right))
            return false;
    }
    return true;
}

bool walk_steps(const detour_mesh &mesh, const dtMeshTile &tile, uint32_t index, size_t &missed_left,
                const detour_visitor &visitor)
{
    const dtPoly &polygon = tile.polys[index];
    for (unsigned i = polygon.firstLink; i != DT_NULL_LINK; i = tile.links[i].next) {
        const dtLink &link = tile.links[i];
        const dtMeshTile *other_tile;
        const dtPoly *other;
        mesh.tiles().getTileAndPolyByRefUnsafe(link.ref, &other_tile, &other);
        if (!other->flags)
            continue;
        float left[3], right[3];
        if (polygon.getType() == DT_POLYTYPE_OFFMESH_CONNECTION) {
            dtVcopy(left, vertex(tile.verts, polygon.verts[link.edge]));
            dtVcopy(right, left);
        } else if (other->getType() == DT_POLYTYPE_OFFMESH_CONNECTION) {
            unsigned end = end_at(*other_tile, *other, mesh.tiles().getPolyRefBase(&tile) | index);
            dtVcopy(left, vertex(other_tile->verts, other->verts[end]));
            dtVcopy(right, left);
        } else {
            copy_edge(tile, polygon, link.edge, left, right);
            if (link.side != UINT8_MAX)
                narrow_to_overlap(*other_tile, *other, link.side, left, right);
        }
        if (!visitor.step(visitor.context, mesh.number_of(link.ref), link.edge, left, right))
            return false;
    }
    for (int corner = 0; corner < polygon.vertCount; corner++)
        if (polygon.neis[corner] & DT_EXT_LINK && !walk_missed_steps(mesh, tile, polygon, corner, missed_left, visitor))
            return false;
    return true;
}

bool walk_triangles(const dtMeshTile &tile, uint32_t index, const detour_visitor &visitor)
{
    const dtPoly &polygon = tile.polys[index];
    const dtPolyDetail &detail = tile.detailMeshes[index];
    for (size_t t = detail.triBase; t < detail.triBase + detail.triCount; t++) {
        float corners[3][3];
        for (size_t i = 0; i < 3; i++) {
            unsigned v = tile.detailTris[t * 4 + i];
            dtVcopy(corners[i], v < polygon.vertCount
                                    ? vertex(tile.verts, polygon.verts[v])
                                    : vertex(tile.detailVerts, detail.vertBase + v - polygon.vertCount));
        }
        if (!visitor.triangle(visitor.context, &corners[0][0]))
            return false;
    }
    return true;
}

} // namespace

detour_mesh *detour_join(const detour_grid *grid, char *tiles, const uint32_t *sizes, uint32_t count, error *err)
{
    auto mesh = static_cast<detour_mesh *>(calloc(1, sizeof(detour_mesh)));
    if (mesh ? join(*mesh, *grid, tiles, sizes, count, err) : FAIL_MEMORY(err))
        return mesh;
    detour_free(mesh);
    return nullptr;
}

void detour_free(detour_mesh *mesh)
{
    if (!mesh)
        return;
    dtFreeNavMesh(mesh->joined);
    free(mesh->first_of_tile);
    free(mesh->numbers);
    free(mesh);
}

bool detour_walk(const detour_mesh *mesh, const detour_visitor *visitor)
{
    size_t missed_left = size_t(mesh->first_of_tile[mesh->tiles().getMaxTiles()]) * 2 * DT_VERTS_PER_POLYGON;
    return each_polygon(mesh->tiles(), [&](const dtMeshTile &tile, uint32_t, uint32_t index) {
        const dtPoly &polygon = tile.polys[index];
        if (!polygon.flags)
            return true;
        float corners[DT_VERTS_PER_POLYGON][3];
        for (int i = 0; i < polygon.vertCount; i++)
            dtVcopy(corners[i], vertex(tile.verts, polygon.verts[i]));
        int link = int(index) - tile.header->offMeshBase;
        bool one_way = link >= 0 && !(tile.offMeshCons[link].flags & DT_OFFMESH_CON_BIDIR);
        return visitor->polygon(visitor->context, &corners[0][0], polygon.vertCount, polygon.getArea(), one_way) &&
               (link >= 0 || walk_triangles(tile, index, *visitor)) &&
               walk_steps(*mesh, tile, index, missed_left, *visitor);
    });
}
