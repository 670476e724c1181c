#include "daemon/nav/queries.h"

#include <math.h>

/* A search may take a thousand times as long as a lookup. */
enum { PATHS_PER_JOB = 4, LOOKUPS_PER_JOB = 128 };

/* What follows the replies. A buffer that has failed stands for any lack of memory. */
typedef struct job_output {
    buffer waypoints, details;
} job_output;

typedef struct query_batch {
    const world_nav *nav;
    const name_table *names;
    length_unit unit;
    nav_call call;
    const char *queries;
    size_t count, per_job;
    char *replies;
    job_output *outputs; /* For each job. */
} query_batch;

static nav_call_query query_at(const query_batch *batch, size_t index)
{
    nav_call_query query;
    memcpy(&query, batch->queries + index * sizeof query, sizeof query);
    return query;
}

static bool prepare(const query_batch *batch, const nav_call_query *call_query, nav_query *query, error *err)
{
    if (!(call_query->radius >= 0 && call_query->half_height >= 0 && call_query->range >= 0) ||
        isinf(call_query->radius + call_query->half_height))
        return FAIL(err, ERROR_INVALID, "radius, half_height and range must be numbers that are not negative");
    query->view = world_nav_view_for(batch->nav, actor_radius_or_default(call_query->radius, batch->unit),
                                     actor_half_height_or_default(call_query->half_height, batch->unit));
    if (batch->call == CALL_SIGHT && !nav_mesh_info(nav_view_mesh(query->view))->triangles)
        return FAIL(err, ERROR_CONFLICT,
                    "the mesh lacks its level's triangles: bake it again, or use `copse nav add-level`");
    const char *name = names_text(batch->names, call_query->filter);
    int filter =
        call_query->filter ? nav_mesh_find_filter(nav_view_mesh(query->view), span_of(name)) : NAV_DEFAULT_FILTER;
    query->filter = (uint32_t)filter;
    return (filter >= 0 && (*name || !call_query->filter)) ||
           FAIL(err, ERROR_NOT_FOUND, "the mesh for that size has no filter \"%s\"", name);
}

static nav_answer find_path(nav_query query, const nav_call_query *call_query, nav_call_reply *reply,
                            job_output *output)
{
    nav_path path;
    nav_answer answer = nav_find_path(query, call_query->from, call_query->to, true, &path);
    if (path.count) {
        reply->waypoints = path.count;
        reply->point = path.points[path.count - 1];
        buffer_put(&output->waypoints, path.points, path.count * sizeof *path.points);
    }
    buffer_put_varint(&output->details, path.link_count);
    for (uint32_t i = 0; i < path.link_count; i++) {
        buffer_put_varint(&output->details, path.links[i].point);
        buffer_put_span(&output->details, span_of(nav_mesh_area_name(nav_view_mesh(query.view), path.links[i].area)));
    }
    return answer;
}

static nav_answer ask(nav_call call, nav_query query, nav_call_query call_query, nav_call_reply *reply,
                      job_output *output)
{
    nav_hit hit = {0};
    nav_answer answer;
    switch (call) {
    case CALL_PATH:
        return query.scratch ? find_path(query, &call_query, reply, output) : NAV_NO_MEMORY;
    case CALL_PATH_EXISTS:
        return nav_path_exists(query, PATH_REGULAR, call_query.from, call_query.to);
    case CALL_RAYCAST:
        answer = nav_raycast(query, call_query.from, call_query.to, &hit);
        reply->point = hit.point;
        buffer_put(&output->details, &hit.normal, sizeof hit.normal);
        return answer;
    case CALL_SIGHT:
        return nav_sight_is_clear(query.view, call_query.from, call_query.to, false) ? NAV_YES : NAV_NO;
    case CALL_NEAREST_POINT:
        return nav_nearest_point(query, call_query.from, call_query.range, &reply->point);
    case CALL_SURFACE_MOVE:
        return query.scratch ? nav_move_along_surface(query, call_query.from, call_query.to, &reply->point)
                             : NAV_NO_MEMORY;
    default:
        return query.scratch
                   ? nav_random_point(query, call_query.from, call_query.range, &call_query.seed, &reply->point)
                   : NAV_NO_MEMORY;
    }
}

static void answer_job(void *data, uint32_t job, uint32_t worker)
{
    static const nav_verdict verdicts[] = {[NAV_NO] = VERDICT_NO,
                                           [NAV_YES] = VERDICT_YES,
                                           [NAV_OFF_MESH] = VERDICT_OFF_MESH,
                                           [NAV_PARTIAL] = VERDICT_PARTIAL,
                                           [NAV_NO_MEMORY] = VERDICT_NO};
    const query_batch *batch = data;
    nav_query query = {.scratch = world_nav_scratch(batch->nav, worker)};
    for (size_t i = job * batch->per_job; i < batch->count && i < (job + 1) * batch->per_job; i++) {
        nav_call_query call_query = query_at(batch, i);
        nav_call_reply reply = {0};
        nav_answer answer = prepare(batch, &call_query, &query, NULL)
                                ? ask(batch->call, query, call_query, &reply, &batch->outputs[job])
                                : NAV_NO;
        batch->outputs[job].waypoints.failed |= answer == NAV_NO_MEMORY;
        reply.verdict = verdicts[answer];
        memcpy(batch->replies + i * sizeof reply, &reply, sizeof reply);
    }
}

static bool check_queries(const query_batch *batch, error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        nav_call_query call_query = query_at(batch, i);
        nav_query query;
        if (!prepare(batch, &call_query, &query, err))
            return FAIL(err, err->code, "query %zu: %s", i, err->text);
    }
    return true;
}

static void drain(buffer *from, buffer *to)
{
    buffer_put(to, from->bytes, from->size);
    to->failed |= from->failed;
    buffer_free(from);
}

bool world_nav_answer(const world_nav *nav, sim_executor workers, const name_table *names, length_unit unit,
                      nav_call call, span queries, buffer *out, buffer *details, error *err)
{
    query_batch batch = {.nav = nav,
                         .names = names,
                         .unit = unit,
                         .call = call,
                         .queries = queries.bytes,
                         .count = queries.size / sizeof(nav_call_query),
                         .per_job = call == CALL_PATH || call == CALL_RANDOM_POINT ? PATHS_PER_JOB : LOOKUPS_PER_JOB};
    if (!batch.count || queries.size % sizeof(nav_call_query))
        return FAIL(err, ERROR_PROTOCOL, "%zu bytes are not a list of navigation queries", queries.size);
    if (!nav->views.count)
        return FAIL(err, ERROR_NOT_FOUND, "the world has no navigation data: push a mesh, and name it in `navs`");
    if (!check_queries(&batch, err))
        return false;
    uint32_t jobs = (uint32_t)((batch.count - 1) / batch.per_job + 1);
    if (!buffer_reserve(out, batch.count * sizeof(nav_call_reply)))
        return FAIL_MEMORY(err);
    batch.outputs = calloc(jobs, sizeof *batch.outputs);
    if (!batch.outputs)
        return FAIL_MEMORY(err);
    batch.replies = out->bytes + out->size;
    out->size += batch.count * sizeof(nav_call_reply);
    workers.for_each(workers.context, jobs, answer_job, &batch);
    for (uint32_t job = 0; job < jobs; job++) {
        drain(&batch.outputs[job].waypoints, out);
        drain(&batch.outputs[job].details, details);
    }
    free(batch.outputs);
    return (!out->failed && !details->failed) || FAIL_MEMORY(err);
}
