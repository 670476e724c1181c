/* Sight rays against Embree's rtcOccluded1, on the same rays through the town. */
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "nav/geometry.h"
#include "tests/support/levels.h"
#include "tests/support/samples.h"

#include <embree3/rtcore.h>
#include <stdio.h>

enum { TOWN_SIDE = 800, RAYS = 200000, ROUNDS = 9, SIGHT_RANGE = 30 };

static struct {
    vec3 from, to;
    bool clear, clear_to_embree;
} rays[RAYS];

static double now(void)
{
    return (double)clock_micros(CLOCK_THREAD_CPUTIME_ID);
}

/* From an eye to the centre of someone within sight range. */
static void draw_rays(const mesh_pair *town)
{
    uint64_t random = 1;
    nav_query query = {town->view, town->scratch, NAV_DEFAULT_FILTER};
    for (size_t i = 0; i < RAYS; i++) {
        nav_random_point(query, (vec3){2, 0, 2}, 0, &random, &rays[i].from);
        nav_random_point(query, rays[i].from, SIGHT_RANGE, &random, &rays[i].to);
        rays[i].from.y += 1.584f;
        rays[i].to.y += 0.88f;
    }
}

static RTCScene embree_scene(RTCDevice device, const triangle_soup *walls)
{
    RTCScene scene = rtcNewScene(device);
    RTCGeometry level = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(level, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3),
                                   walls->vertices.count),
           walls->vertices.items, walls->vertices.count * sizeof(vec3));
    memcpy(rtcSetNewGeometryBuffer(level, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(uint32_t),
                                   soup_triangles(walls)),
           walls->corners.items, walls->corners.count * sizeof(uint32_t));
    rtcCommitGeometry(level);
    rtcAttachGeometry(scene, level);
    rtcReleaseGeometry(level);
    rtcCommitScene(scene);
    return scene;
}

/* These two return nanoseconds per ray. */
static double time_embree(RTCScene scene)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    double began = now();
    for (size_t i = 0; i < RAYS; i++) {
        vec3 from = rays[i].from, way = point_minus(rays[i].to, from);
        struct RTCRay ray = {.org_x = from.x,
                             .org_y = from.y,
                             .org_z = from.z,
                             .dir_x = way.x,
                             .dir_y = way.y,
                             .dir_z = way.z,
                             .tfar = 1,
                             .mask = UINT32_MAX};
        rtcOccluded1(scene, &context, &ray);
        rays[i].clear_to_embree = ray.tfar >= 0;
    }
    return (now() - began) * 1000 / RAYS;
}

static double time_copse(const nav_view *view, bool scalar)
{
    double began = now();
    for (size_t i = 0; i < RAYS; i++)
        rays[i].clear = nav_sight_is_clear(view, rays[i].from, rays[i].to, scalar);
    return (now() - began) * 1000 / RAYS;
}

static uint32_t count_differences(void)
{
    uint32_t differences = 0;
    for (size_t i = 0; i < RAYS; i++)
        differences += rays[i].clear != rays[i].clear_to_embree;
    return differences;
}

int main(void)
{
    mesh_pair *town = town_open(TOWN_SIDE);
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = embree_scene(device, &town->file.walls);
    draw_rays(town);
    samples own = {0}, embree = {0};
    for (int round = 0; round < ROUNDS; round++) {
        sample(&embree, time_embree(scene));
        sample(&own, time_copse(town->view, false));
    }
    uint32_t differences = count_differences();
    printf("sight_triangles %u\n", soup_triangles(&town->file.walls));
    printf("sight_ratio %.2f\n", percentile(&own, 0.5) / percentile(&embree, 0.5));
    printf("sight_ray_ns %.0f\nsight_embree_ns %.0f\n", percentile(&own, 0.5), percentile(&embree, 0.5));
    printf("sight_scalar_ray_ns %.0f\n", time_copse(town->view, true));
    printf("sight_different_answers %u\n", differences + count_differences());
    ARRAY_FREE(own);
    ARRAY_FREE(embree);
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    mesh_pair_close(town);
    return 0;
}
