#include "tests/support/detour_reference.h"

#include "nav/detour/joined.h"

#include <DetourCommon.h>
#include <DetourNavMeshQuery.h>

#include <cfloat>
#include <new>
#include <vector>

constexpr int MOST_NODES = 65535;

struct detour_reference {
    const detour_mesh *mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    mutable dtPolyRef path[MOST_NODES];
};

detour_reference *detour_reference_new(const detour_mesh *mesh)
{
    auto reference = new (std::nothrow) detour_reference;
    if (!reference || dtStatusFailed(reference->query.init(mesh->joined, MOST_NODES))) {
        delete reference;
        return nullptr;
    }
    reference->mesh = mesh;
    return reference;
}

void detour_reference_free(detour_reference *reference)
{
    delete reference;
}

uint32_t detour_reference_nearest(const detour_reference *reference, const float *point, float reach)
{
    float extents[3] = {reach, reach, reach}, nearest[3];
    dtPolyRef polygon = 0;
    reference->query.findNearestPoly(point, extents, &reference->filter, &polygon, nearest);
    return polygon;
}

uint32_t detour_reference_number(const detour_reference *reference, uint32_t polygon)
{
    return reference->mesh->number_of(polygon);
}

void detour_reference_flood(const detour_reference *reference, uint32_t from, uint8_t *marks)
{
    std::vector<dtPolyRef> waiting{from};
    while (!waiting.empty()) {
        dtPolyRef next = waiting.back();
        waiting.pop_back();
        uint32_t number = reference->mesh->number_of(next);
        if (number == detour_mesh::LEFT_OUT || marks[number])
            continue;
        marks[number] = 1;
        const dtMeshTile *tile;
        const dtPoly *polygon;
        reference->mesh->tiles().getTileAndPolyByRefUnsafe(next, &tile, &polygon);
        for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next)
            waiting.push_back(tile->links[i].ref);
    }
}

bool detour_reference_path(const detour_reference *reference, uint32_t from, uint32_t to, const float *start,
                           const float *goal)
{
    int count = 0;
    reference->query.findPath(from, to, start, goal, &reference->filter, reference->path, &count, MOST_NODES);
    return count && reference->path[count - 1] == to;
}

float detour_reference_length(const detour_reference *reference, uint32_t from, uint32_t to, const float *start,
                              const float *goal)
{
    int count = 0, corners = 0;
    reference->query.findPath(from, to, start, goal, &reference->filter, reference->path, &count, MOST_NODES);
    if (!count || reference->path[count - 1] != to)
        return -1;
    std::vector<float> points(3 * (size_t)(count + 2));
    reference->query.findStraightPath(start, goal, reference->path, count, points.data(), nullptr, nullptr, &corners,
                                      count + 2);
    float length = 0;
    for (size_t i = 1; i < (size_t)corners; i++)
        length += dtVdist(&points[3 * i - 3], &points[3 * i]);
    return length;
}

void detour_reference_move(const detour_reference *reference, uint32_t from, const float *start, const float *goal,
                           float *end)
{
    int count = 0;
    reference->query.moveAlongSurface(from, start, goal, &reference->filter, end, reference->path, &count, MOST_NODES);
}

void detour_reference_set_cost(detour_reference *reference, int area, float cost)
{
    reference->filter.setAreaCost(area, cost);
}

bool detour_reference_ray(const detour_reference *reference, uint32_t from, uint32_t to, const float *start,
                          const float *goal)
{
    int count = 0;
    float fraction = 0, normal[3];
    reference->query.raycast(from, start, goal, &reference->filter, &fraction, normal, reference->path, &count,
                             MOST_NODES);
    return fraction == FLT_MAX && count && reference->path[count - 1] == to;
}
