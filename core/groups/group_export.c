#include "core/groups/group_export.h"

#include "core/base/text.h"
#include "core/groups/shared_cooldowns.h"

void group_export(const sim *world, actor_ref actor, buffer *out)
{
    const group_table *table = &world->shared->table;
    group_number number = actor_is_live(&world->actors, actor) ? group_of_slot(table, actor.slot) : NO_GROUP;
    buffer bytes = {0};
    if (number != NO_GROUP) {
        buffer_put_span(&bytes, span_of(table->groups.items[number].name));
        ARRAY_EACH (each, table->groups.items[number].cooldowns) {
            if (cooldown_time(each->end) <= world->now)
                continue;
            buffer_put_span(&bytes, span_of(sim_text(world, each->tag)));
            buffer_put_signed(&bytes, cooldown_time(each->end));
        }
    }
    buffer_put_span(out, buffer_span(&bytes));
    out->failed |= bytes.failed;
    buffer_free(&bytes);
}

/* With NO_GROUP it only checks them. */
static bool take_cooldowns(sim *world, group_number number, reader in, int64_t clock_shift, error *err)
{
    while (in.rest.size && !in.failed) {
        span text = reader_span(&in);
        int64_t end = reader_signed(&in);
        in.failed |= end < 0 || end > LIMIT_CLOCK_MICROS;
        if (in.failed)
            break;
        name_id tag = catalog_tag(&world->known, catalog_name(&world->known, text, err));
        if (!tag)
            return false;
        if (number != NO_GROUP)
            world->broken |= !shared_cooldown_prolong(world, number, tag, end + clock_shift);
    }
    return !in.failed || FAIL(err, ERROR_DAMAGED, "the group of the exported agent is damaged");
}

bool group_import(sim *world, actor_ref actor, span bytes, int64_t clock_shift, error *err)
{
    if (!bytes.size)
        return true;
    reader in = reader_of(bytes);
    span name = reader_span(&in);
    if (!take_cooldowns(world, NO_GROUP, in, clock_shift, err) ||
        (!*sim_group_of(world, actor) && !sim_set_group(world, actor, name, err)))
        return false;
    return !text_equal(span_of(sim_group_of(world, actor)), name) ||
           take_cooldowns(world, group_of_slot(&world->shared->table, actor.slot), in, clock_shift, err);
}
