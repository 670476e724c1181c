/* Batched navigation queries. */
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"
#include "libclient/world/session.h"

_Static_assert(sizeof(copse_nav_query) == sizeof(nav_call_query) &&
                   offsetof(copse_nav_query, range) == offsetof(nav_call_query, range) &&
                   (int)COPSE_NAV_OFF_MESH == (int)VERDICT_OFF_MESH,
               "queries are sent as they are");

static copse_status take_answers(copse_world *world, span bytes, size_t count, copse_nav_answer *answers)
{
    reader in = reader_of(bytes);
    span replies = reader_take(&in, count * sizeof(nav_call_reply));
    size_t points = in.rest.size / sizeof(vec3), first = 0;
    if (!ARRAY_RESERVE(world->waypoints, points + 1))
        return world_fail_memory(world);
    reader_copy(&in, world->waypoints.items, points * sizeof(vec3));
    for (size_t i = 0; i < count; i++) {
        nav_call_reply reply = {0};
        if (!in.failed)
            memcpy(&reply, replies.bytes + i * sizeof reply, sizeof reply);
        if (in.failed || reply.waypoints > points - first)
            return client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply lacks answers");
        answers[i] = (copse_nav_answer){(copse_nav_verdict)reply.verdict,
                                        public_vec3(reply.point),
                                        {world->waypoints.items + first, reply.waypoints}};
        first += reply.waypoints;
    }
    return COPSE_OK;
}

static copse_status navigate(copse_world *world, nav_call call, const copse_nav_query *queries, size_t count,
                             copse_nav_answer *answers)
{
    if (!count)
        return COPSE_OK;
    if (!queries || !answers)
        return client_fail(world->client, COPSE_ERR_INVALID, "queries and answers must not be NULL");
    client_reply reply;
    copse_status status = world_call(world, "session.navigate", json_pack("{ss}", "call", nav_call_names[call]),
                                     (span){(const char *)queries, count * sizeof *queries}, &reply);
    return status == COPSE_OK ? take_answers(world, reply.bytes, count, answers) : status;
}

copse_status copse_find_paths(copse_world *world, const copse_nav_query *queries, size_t count,
                              copse_nav_answer *answers)
{
    return navigate(world, CALL_PATH, queries, count, answers);
}

copse_status copse_paths_exist(copse_world *world, const copse_nav_query *queries, size_t count,
                               copse_nav_answer *answers)
{
    return navigate(world, CALL_PATH_EXISTS, queries, count, answers);
}

copse_status copse_raycasts(copse_world *world, const copse_nav_query *queries, size_t count, copse_nav_answer *answers)
{
    return navigate(world, CALL_RAYCAST, queries, count, answers);
}

copse_status copse_nearest_points(copse_world *world, const copse_nav_query *queries, size_t count,
                                  copse_nav_answer *answers)
{
    return navigate(world, CALL_NEAREST_POINT, queries, count, answers);
}

copse_status copse_random_points(copse_world *world, const copse_nav_query *queries, size_t count,
                                 copse_nav_answer *answers)
{
    return navigate(world, CALL_RANDOM_POINT, queries, count, answers);
}
