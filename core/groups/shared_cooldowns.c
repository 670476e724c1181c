#include "core/groups/shared_cooldowns.h"

static bool note_change(sim *world, group_number number, name_id tag)
{
    group_table *table = &world->shared->table;
    group_note_change(table, number);
    return holdings_signal(&world->shared->holdings, resource_of_cooldown(tag, table->groups.items[number].id));
}

static bool put_end(sim *world, group_number number, name_id tag, cooldown_end end)
{
    group_table *table = &world->shared->table;
    group *own = &table->groups.items[number];
    uint32_t at = 0;
    while (at < own->cooldowns.count && own->cooldowns.items[at].tag != tag)
        at++;
    if (!note_change(world, number, tag) ||
        (at == own->cooldowns.count && !ARRAY_PUSH(own->cooldowns, (loose_tag){tag, 0})))
        return false;
    own->cooldowns.items[at].end = end;
    if (!own->members.count)
        table->next_expiry = 0;
    return true;
}

bool shared_cooldown_start(sim *world, group_number number, name_id tag, int64_t duration, bool add_to_existing)
{
    cooldown_end end = shared_cooldown_end(&world->shared->table.groups.items[number], tag);
    cooldown_start(&end, world->now, duration, add_to_existing);
    return put_end(world, number, tag, end);
}

bool shared_cooldown_prolong(sim *world, group_number number, name_id tag, int64_t end)
{
    return end <= cooldown_time(shared_cooldown_end(&world->shared->table.groups.items[number], tag)) ||
           put_end(world, number, tag, cooldown_ending(end));
}

void shared_cooldowns_elapse(sim *world, int64_t micros)
{
    group_table *table = &world->shared->table;
    for (group_number number = 0; number < table->groups.count; number++)
        ARRAY_EACH (each, table->groups.items[number].cooldowns)
            world->broken |= !put_end(world, number, each->tag, cooldown_ending(cooldown_time(each->end) - micros));
}

void shared_cooldowns_each(const sim *world, group_number number, cooldown_visitor *visit, void *context)
{
    const group *own = &world->shared->table.groups.items[number];
    ARRAY_EACH (each, own->cooldowns)
        visit(context, &(sim_cooldown){own->id, own->name ? own->name : "", sim_text(world, each->tag),
                                       cooldown_time(each->end), scope_of_group(number)});
}

/* ---- The simulation's interface, in which an empty name is the world ---- */

static group_number find_owner(const sim *world, span name, error *err)
{
    return name.size ? group_find_or_fail(&world->shared->table, name, err) : WORLD_GROUP;
}

bool sim_check_group(const sim *world, span name, error *err)
{
    return find_owner(world, name, err) != NO_GROUP;
}

bool sim_set_shared_cooldown(sim *world, span group_name, name_id tag, int64_t duration, bool add_to_existing,
                             error *err)
{
    group_number number = find_owner(world, group_name, err);
    if (number == NO_GROUP || !sim_check_name(world, tag, err))
        return false;
    if (duration < 0 || duration > LIMIT_DURATION_MICROS)
        return FAIL(err, ERROR_INVALID, "the duration of cooldown %s is negative or too long", sim_text(world, tag));
    return shared_cooldown_start(world, number, catalog_tag(&world->known, tag), duration, add_to_existing) ||
           FAIL_MEMORY(err);
}

bool sim_each_shared_cooldown(const sim *world, const char *group_name, cooldown_visitor *visit, void *context,
                              error *err)
{
    group_number first = group_name ? find_owner(world, span_of(group_name), err) : WORLD_GROUP;
    if (first == NO_GROUP)
        return false;
    group_number end = group_name ? first + 1 : world->shared->table.groups.count;
    for (group_number number = first; number < end; number++)
        shared_cooldowns_each(world, number, visit, context);
    return true;
}

bool sim_each_cooldown_of_group(const sim *world, uint32_t number, cooldown_visitor *visit, void *context)
{
    if (number >= world->shared->table.groups.count)
        return false;
    shared_cooldowns_each(world, number, visit, context);
    return true;
}

bool sim_put_shared_cooldown(sim *world, const sim_cooldown *cooldown, error *err)
{
    group_table *table = &world->shared->table;
    span name = span_of(cooldown->actor_name);
    name_id tag = catalog_tag(&world->known, catalog_name(&world->known, span_of(cooldown->tag), err));
    if (!tag)
        return false;
    group_number number = find_owner(world, name, NULL);
    if (number == NO_GROUP && (number = group_create(table, name, NO_GROUP, err)) == NO_GROUP)
        return false;
    return put_end(world, number, tag, cooldown_ending(cooldown->end)) || FAIL_MEMORY(err);
}

void sim_clear_shared_cooldowns(sim *world, const char *group_name, const char *tag)
{
    group_number number = find_owner(world, span_of(group_name), NULL);
    if (number == NO_GROUP)
        return;
    group *own = &world->shared->table.groups.items[number];
    name_id only = tag ? catalog_find_tag(&world->known, span_of(tag)) : 0;
    uint32_t kept = 0;
    ARRAY_EACH (each, own->cooldowns)
        if (tag && each->tag != only)
            own->cooldowns.items[kept++] = *each;
        else
            world->broken |= !note_change(world, number, each->tag);
    own->cooldowns.count = kept;
    group_expire(&world->shared->table, number, world->now);
}
