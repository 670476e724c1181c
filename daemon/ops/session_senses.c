#include "daemon/ops/session_senses.h"

#include "core/run/senses.h"
#include "schema/wire/tick.h"

/* Queries times the actors wanted for each. It keeps a reply to 64 MiB. */
enum { MOST_NEAR_ACTORS = 8 << 20 };

bool session_near(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int64_t tag = 0, class_name = 0, most = 0;
    if (!request_integer(request, "tag", OPTIONAL, 0, UINT32_MAX, &tag, err) ||
        !request_integer(request, "class", OPTIONAL, 0, UINT32_MAX, &class_name, err) ||
        !request_integer(request, "most", NEEDED, 0, MOST_NEAR_ACTORS, &most, err))
        return false;
    if (request->bytes.size % sizeof(sim_near_query))
        return FAIL(err, ERROR_PROTOCOL, "%zu bytes are not a list of queries", request->bytes.size);
    if (request->bytes.size / sizeof(sim_near_query) * (size_t)most > MOST_NEAR_ACTORS)
        return FAIL(err, ERROR_LIMIT, "the queries times `most` are over the limit of %d", MOST_NEAR_ACTORS);
    buffer found = {0};
    bool answered = sim_find_actors_near(
        world->sim, (sim_near_batch){request->bytes, (name_id)tag, (name_id)class_name, (uint32_t)most}, &found, err);
    if (answered)
        request_reply_bytes(request, json_object(), &found);
    buffer_free(&found);
    return answered;
}

static void put_memory(void *out, const sim_sense *sense)
{
    for (const sim_remembered *each = sense->memory; each < sense->memory + sense->remembered; each++) {
        recalled_actor recalled = {each->actor,     each->place, (float)each->age / (float)MICROS_PER_SECOND,
                                   each->threat,    sense->node, each->is_seen,
                                   each->is_chosen, {0}};
        buffer_put(out, &recalled, sizeof recalled);
    }
}

bool session_recall(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    if (request->bytes.size % sizeof(actor_ref))
        return FAIL(err, ERROR_PROTOCOL, "%zu bytes are not a list of actors", request->bytes.size);
    buffer all = {0}, one = {0};
    for (reader in = reader_of(request->bytes); in.rest.size;) {
        actor_ref actor;
        reader_copy(&in, &actor, sizeof actor);
        one.size = 0;
        all.failed |= !sim_each_sense(world->sim, actor, (actor_ref){0}, put_memory, &one) || one.failed;
        buffer_put_u32(&all, (uint32_t)(one.size / sizeof(recalled_actor)));
        buffer_put(&all, one.bytes, one.size);
    }
    buffer_free(&one);
    request_reply_bytes(request, json_object(), &all);
    return true;
}
