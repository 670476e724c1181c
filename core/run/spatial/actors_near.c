/* The game's own searches for actors. They may come at any moment, so a batch makes a set of its own. */
#include "core/run/senses.h"
#include "core/run/spatial/actor_index.h"

/* For fewer queries, testing every slot is quicker than making a set. */
enum { QUERIES_WORTH_A_SET = 4 };

static void put_nearest(const sim *world, const buffer *found, uint32_t most, buffer *out)
{
    const near_point *nearest = (const near_point *)found->bytes;
    uint32_t count = (uint32_t)(found->size / sizeof *nearest);
    buffer_put_u32(out, count);
    for (uint32_t i = 0; i < count && i < most; i++) {
        actor_ref actor = sim_actor_in_slot(world, nearest[i].id);
        buffer_put(out, &actor, sizeof actor);
    }
    out->failed |= found->failed;
}

bool sim_find_actors_near(const sim *world, sim_near_batch batch, buffer *out, error *err)
{
    if ((batch.tag && !sim_check_name(world, batch.tag, err)) ||
        (batch.class_name && !sim_check_name(world, batch.class_name, err)))
        return false;
    const char *tag = sim_text(world, batch.tag);
    actor_filter filter = {.tags = {&tag, batch.tag != 0}, .class_name = batch.class_name};
    size_t count = batch.queries.size / sizeof(sim_near_query);
    actor_set set = {0};
    buffer found = {0};
    bool has_set = count >= QUERIES_WORTH_A_SET;
    bool good = !has_set || actor_set_refresh(&set, world, &filter) || FAIL_MEMORY(err);
    for (size_t i = 0; good && i < count; i++) {
        sim_near_query query;
        memcpy(&query, batch.queries.bytes + i * sizeof query, sizeof query);
        good = (vec3_is_finite(query.place) && query.radius >= 0) ||
               FAIL(err, ERROR_INVALID, "query %zu: the place must be finite, and the radius not negative", i);
        if (good) {
            actors_within(world, has_set ? &set : NULL, &filter, query.place, query.layer, query.radius, batch.most,
                          &found);
            put_nearest(world, &found, batch.most, out);
        }
    }
    buffer_free(&found);
    actor_set_free(&set);
    return good && (!out->failed || FAIL_MEMORY(err));
}
