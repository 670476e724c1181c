#include "tests/bench/crowd/detour_crowd.h"

#include "nav/detour/joined.h"

#include <DetourCommon.h>
#include <DetourCrowd.h>

#include <memory>

struct detour_crowd {
    dtCrowd agents;
};

/* The settings are those of RecastDemo's crowd tool, at its low quality. */
detour_crowd *detour_crowd_new(const detour_mesh *mesh, const float *positions, uint32_t agents, float radius,
                               float height, float speed, float acceleration)
{
    auto crowd = std::make_unique<detour_crowd>();
    if (!crowd->agents.init(static_cast<int>(agents), radius, mesh->joined))
        return nullptr;
    dtObstacleAvoidanceParams avoidance = *crowd->agents.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5F;
    avoidance.adaptiveDivs = 5;
    avoidance.adaptiveRings = 2;
    avoidance.adaptiveDepth = 1;
    crowd->agents.setObstacleAvoidanceParams(0, &avoidance);
    dtCrowdAgentParams params = {};
    params.radius = radius;
    params.height = height;
    params.maxAcceleration = acceleration;
    params.maxSpeed = speed;
    params.collisionQueryRange = radius * 12;
    params.pathOptimizationRange = radius * 30;
    params.updateFlags =
        DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    for (size_t i = 0; i < agents; i++)
        if (crowd->agents.addAgent(positions + 3 * i, &params) < 0)
            return nullptr;
    return crowd.release();
}

void detour_crowd_free(detour_crowd *crowd)
{
    delete crowd;
}

void detour_crowd_send(detour_crowd *crowd, uint32_t agent, const float *goal)
{
    if (!goal) {
        crowd->agents.resetMoveTarget(static_cast<int>(agent));
        return;
    }
    dtPolyRef polygon = 0;
    float nearest[3];
    crowd->agents.getNavMeshQuery()->findNearestPoly(goal, crowd->agents.getQueryExtents(), crowd->agents.getFilter(0),
                                                     &polygon, nearest);
    crowd->agents.requestMoveTarget(static_cast<int>(agent), polygon, nearest);
}

void detour_crowd_update(detour_crowd *crowd, float dt)
{
    crowd->agents.update(dt, nullptr);
}

void detour_crowd_read(detour_crowd *crowd, float *positions)
{
    for (int i = 0; i < crowd->agents.getAgentCount(); i++, positions += 3)
        dtVcopy(positions, crowd->agents.getAgent(i)->npos);
}
