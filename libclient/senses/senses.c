/* The inputs of senses and places, and the batched calls that read memories and find actors. */
#include "core/base/limits.h"
#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"

#include <math.h>

_Static_assert(sizeof(copse_memory) == sizeof(recalled_actor) &&
                   offsetof(copse_memory, seen) == offsetof(recalled_actor, is_seen),
               "memories are copied as they come");

static bool is_finite(copse_vec3 point)
{
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static copse_status put_with_tail(copse_world *world, copse_actor actor, input_record record, span tail)
{
    record.actor = ref_of(actor);
    return mirror_has_actor(&world->mirror, record.actor) ? inputs_put(world, record, tail)
                                                          : world_fail_actor(world, actor);
}

copse_status copse_set_position_origin(copse_world *world, copse_origin origin)
{
    if (origin != COPSE_ORIGIN_FEET && origin != COPSE_ORIGIN_CENTRE)
        return client_fail(world->client, COPSE_ERR_INVALID, "origin %d is neither the feet nor the centre",
                           (int)origin);
    return inputs_put(world, (input_record){.kind = INPUT_POSITION_ORIGIN, .option = origin == COPSE_ORIGIN_CENTRE},
                      (span){0});
}

copse_status copse_set_layer(copse_world *world, copse_actor actor, uint32_t layer)
{
    return inputs_put_for(world, actor, (input_record){.kind = INPUT_LAYER, .other = layer});
}

copse_status copse_set_patrol(copse_world *world, copse_actor actor, const copse_vec3 *points, size_t count)
{
    if (count > LIMIT_PATROL_POINTS)
        return client_fail(world->client, COPSE_ERR_LIMIT, "%zu patrol points are over an actor's limit of %d", count,
                           LIMIT_PATROL_POINTS);
    for (size_t i = 0; i < count; i++)
        if (!points || !is_finite(points[i]))
            return client_fail(world->client, COPSE_ERR_INVALID, "patrol point %zu is missing or not finite", i);
    return put_with_tail(world, actor, (input_record){.kind = INPUT_PATROL},
                         (span){(const char *)points, count * sizeof *points});
}

copse_status copse_make_noise(copse_world *world, copse_actor source, const copse_vec3 *at, float loudness)
{
    if (!(loudness >= 0) || isinf(loudness) || (at && !is_finite(*at)))
        return client_fail(world->client, COPSE_ERR_INVALID,
                           "a noise needs a finite place, and a finite loudness that is not negative");
    return put_with_tail(world, source, (input_record){.kind = INPUT_NOISE, .real = loudness},
                         (span){(const char *)at, at ? sizeof *at : 0});
}

copse_status copse_report_damage(copse_world *world, copse_actor victim, copse_actor source, float amount)
{
    if (!isfinite(amount))
        return client_fail(world->client, COPSE_ERR_INVALID, "the amount of damage is not finite");
    if (!mirror_has_actor(&world->mirror, ref_of(source)))
        return world_fail_actor(world, source);
    return put_with_tail(world, victim, (input_record){.kind = INPUT_DAMAGE, .target = ref_of(source)},
                         (span){(const char *)&amount, sizeof amount});
}

copse_status copse_forget(copse_world *world, copse_actor actor, copse_actor other)
{
    return inputs_put_for(world, actor, (input_record){.kind = INPUT_FORGET, .target = ref_of(other)});
}

/* The caller's arrays for a reply that has, for each query, a count and then items. */
typedef struct counted_lists {
    size_t count, most, item_size;
    bool is_cut; /* The daemon sends no more than `most` items. */
    char *items;
    uint32_t *found;
} counted_lists;

static copse_status ask(copse_world *world, const char *operation, json_t *arguments, span queries, counted_lists into)
{
    if (!into.count || !queries.bytes || !into.found || (into.most && !into.items)) {
        json_decref(arguments);
        return into.count ? client_fail(world->client, COPSE_ERR_INVALID, "the arrays must not be NULL") : COPSE_OK;
    }
    client_reply reply;
    copse_status status = world_call(world, operation, arguments, queries, &reply);
    if (status != COPSE_OK)
        return status;
    reader in = reader_of(reply.bytes);
    for (size_t i = 0; i < into.count; i++) {
        size_t found = into.found[i] = reader_u32(&in), kept = found < into.most ? found : into.most;
        if (kept)
            reader_copy(&in, into.items + i * into.most * into.item_size, kept * into.item_size);
        reader_take(&in, into.is_cut ? 0 : (found - kept) * into.item_size);
    }
    return in.failed ? client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply lacks answers") : COPSE_OK;
}

copse_status copse_get_memories(copse_world *world, const copse_actor *agents, size_t count, size_t most,
                                copse_memory *memories, uint32_t *found)
{
    return ask(world, "session.recall", json_object(), (span){(const char *)agents, count * sizeof *agents},
               (counted_lists){count, most, sizeof *memories, false, (char *)memories, found});
}

copse_status copse_actors_near(copse_world *world, copse_name tag, copse_name class_name,
                               const copse_near_query *queries, size_t count, size_t most, copse_actor *actors,
                               uint32_t *found)
{
    return ask(
        world, "session.near",
        json_pack("{sI sI sI}", "tag", (json_int_t)tag, "class", (json_int_t)class_name, "most", (json_int_t)most),
        (span){(const char *)queries, count * sizeof *queries},
        (counted_lists){count, most, sizeof *actors, true, (char *)actors, found});
}
