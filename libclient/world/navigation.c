/* The paths of events, and batched navigation queries. */
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"
#include "libclient/world/session.h"

_Static_assert(sizeof(copse_nav_query) == sizeof(nav_call_query) &&
                   offsetof(copse_nav_query, range) == offsetof(nav_call_query, range) &&
                   (int)COPSE_NAV_OFF_MESH == (int)VERDICT_OFF_MESH,
               "queries are sent as they are");

static size_t path_of(const copse_event *event)
{
    return event && event->kind == COPSE_EVENT_PATH ? event->path : SIZE_MAX;
}

copse_point_list copse_waypoints(const copse_world *world, const copse_event *event)
{
    return path_list_points(&world->mirror.paths, path_of(event));
}

copse_link_list copse_path_links(const copse_world *world, const copse_event *event)
{
    return path_list_links(&world->mirror.paths, path_of(event));
}

/* The three parts of a reply. */
typedef struct reply_parts {
    span replies;
    reader waypoints, details;
} reply_parts;

static nav_call_reply reply_at(span replies, size_t index)
{
    nav_call_reply reply;
    memcpy(&reply, replies.bytes + index * sizeof reply, sizeof reply);
    return reply;
}

static reply_parts split_reply(span bytes, size_t count)
{
    reply_parts parts = {.details = reader_of(bytes)};
    parts.replies = reader_take(&parts.details, count * sizeof(nav_call_reply));
    size_t points = 0;
    for (size_t i = 0; i < count && !parts.details.failed; i++)
        points += reply_at(parts.replies, i).waypoints;
    parts.waypoints = reader_of(reader_take(&parts.details, points * sizeof(vec3)));
    return parts;
}

/* False when memory runs out. */
static bool take_details(copse_world *world, nav_call call, reply_parts *parts, size_t index)
{
    if (call == CALL_RAYCAST) {
        copse_vec3 normal;
        reader_copy(&parts->details, &normal, sizeof normal);
        return ARRAY_PUSH(world->answered_normals, normal);
    }
    if (call != CALL_PATH)
        return true;
    bool room =
        path_list_read_points(&world->answered_paths, &parts->waypoints, reply_at(parts->replies, index).waypoints);
    for (uint64_t links = reader_varint(&parts->details); room && links && !parts->details.failed; links--)
        room = path_list_read_link(&world->answered_paths, &parts->details);
    return room;
}

static copse_status take_answers(copse_world *world, nav_call call, span bytes, size_t count, copse_nav_answer *answers)
{
    reply_parts parts = split_reply(bytes, count);
    path_list_clear(&world->answered_paths);
    world->answered_normals.count = 0;
    for (size_t i = 0; i < count && !parts.details.failed; i++)
        if (!take_details(world, call, &parts, i))
            return world_fail_memory(world);
    if (parts.details.failed)
        return client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply lacks answers");
    for (size_t i = 0; i < count; i++) {
        nav_call_reply reply = reply_at(parts.replies, i);
        answers[i] = (copse_nav_answer){(copse_nav_verdict)reply.verdict, public_vec3(reply.point),
                                        path_list_points(&world->answered_paths, i)};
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
    copse_status status =
        world_call(world, "session.navigate", json_pack("{ss sb}", "call", nav_call_names[call], "details", true),
                   (span){(const char *)queries, count * sizeof *queries}, &reply);
    return status == COPSE_OK ? take_answers(world, call, reply.bytes, count, answers) : status;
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

copse_status copse_sight_rays(copse_world *world, const copse_nav_query *queries, size_t count,
                              copse_nav_answer *answers)
{
    return navigate(world, CALL_SIGHT, queries, count, answers);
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

copse_status copse_move_along_surface(copse_world *world, const copse_nav_query *queries, size_t count,
                                      copse_nav_answer *answers)
{
    return navigate(world, CALL_SURFACE_MOVE, queries, count, answers);
}

copse_link_list copse_answer_links(const copse_world *world, size_t index)
{
    return path_list_links(&world->answered_paths, index);
}

copse_vec3 copse_answer_normal(const copse_world *world, size_t index)
{
    return index < world->answered_normals.count ? world->answered_normals.items[index] : (copse_vec3){0};
}
