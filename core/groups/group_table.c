#include "core/groups/group_table.h"

#include "core/base/hash.h"
#include "core/base/text.h"

enum { MOST_NAMES_COMPARED = 256 }; /* For a suggestion, which must not hold up a tick. */

/* Makes room for the groups below `count`. */
static bool extend(group_table *table, size_t count)
{
    size_t pages = (count + GROUPS_PER_PAGE - 1) / GROUPS_PER_PAGE;
    if (!ARRAY_RESERVE(table->groups, count) || !ARRAY_RESERVE(table->changed_pages, pages))
        return false;
    while (table->groups.count < count)
        table->groups.items[table->groups.count++] = (group){0};
    while (table->changed_pages.count < pages)
        table->changed_pages.items[table->changed_pages.count++] = true;
    return true;
}

bool group_table_init(group_table *table)
{
    *table = (group_table){.first_free = WORLD_GROUP + 1, .next_expiry = INT64_MAX};
    return extend(table, WORLD_GROUP + 1);
}

void group_forget_values(group_table *table, group_number number)
{
    group *own = &table->groups.items[number];
    ARRAY_EACH (value, own->values)
        buffer_free(&value->text_pool);
    ARRAY_FREE(own->values);
    group_note_change(table, number);
}

static void destroy(group_table *table, group_number number)
{
    group *own = &table->groups.items[number];
    group_forget_values(table, number);
    ARRAY_FREE(own->members);
    ARRAY_FREE(own->cooldowns);
    free(own->name);
    *own = (group){0};
}

void group_table_free(group_table *table)
{
    for (group_number number = 0; number < table->groups.count; number++)
        destroy(table, number);
    ARRAY_FREE(table->groups);
    ARRAY_FREE(table->memberships);
    ARRAY_FREE(table->changed_pages);
    map_free(&table->by_id);
}

group_number group_find(const group_table *table, span name)
{
    group_number number = map_get(&table->by_id, hash_add_span(0, name));
    return number != MAP_MISSING && text_equal(span_of(table->groups.items[number].name), name) ? number : NO_GROUP;
}

group_number group_find_or_fail(const group_table *table, span name, error *err)
{
    group_number number = group_find(table, name);
    if (number != NO_GROUP || !text_check_name(name, "the group", err))
        return number;
    char wrong[LIMIT_NAME_BYTES + 1] = "";
    memcpy(wrong, name.bytes, name.size);
    spelling near = {.wrong = wrong};
    for (group_number other = 0; other < table->groups.count && other < MOST_NAMES_COMPARED; other++)
        if (table->groups.items[other].name)
            spelling_offer(&near, table->groups.items[other].name);
    error_set(err, ERROR_NOT_FOUND, "no actor is in a group \"%s\"", wrong);
    spelling_suggest(&near, err);
    return NO_GROUP;
}

static group_number lowest_free_number(group_table *table)
{
    while (table->first_free < table->groups.count && table->groups.items[table->first_free].name)
        table->first_free++;
    return table->first_free;
}

static bool create(group_table *table, span name, group_number number, error *err)
{
    if (!text_check_name(name, "the group", err))
        return false;
    if (number > LIMIT_WORLD_GROUPS)
        return FAIL(err, ERROR_LIMIT, "group %.*s is over the world's limit of %d groups", (int)name.size, name.bytes,
                    LIMIT_WORLD_GROUPS);
    uint64_t id = hash_add_span(0, name);
    group_number other = map_get(&table->by_id, id);
    if (other != MAP_MISSING)
        return FAIL(err, ERROR_CONFLICT, "the name of group %.*s has the same hash as that of group %s", (int)name.size,
                    name.bytes, table->groups.items[other].name);
    char *copy = strndup(name.bytes, name.size);
    if (!copy || !extend(table, (size_t)number + 1) || !map_put(&table->by_id, id, number)) {
        free(copy);
        return FAIL_MEMORY(err);
    }
    table->groups.items[number] = (group){.id = id, .name = copy};
    group_note_change(table, number);
    return true;
}

group_number group_create(group_table *table, span name, group_number number, error *err)
{
    number = number == NO_GROUP ? lowest_free_number(table) : number;
    return create(table, name, number, err) ? number : NO_GROUP;
}

bool group_add_member(group_table *table, group_number number, uint32_t slot)
{
    ASSERT(number != WORLD_GROUP && group_of_slot(table, slot) == NO_GROUP);
    group *own = &table->groups.items[number];
    if (!ARRAY_RESERVE(table->memberships, (size_t)slot + 1) || !ARRAY_PUSH(own->members, slot))
        return false;
    while (table->memberships.count <= slot)
        table->memberships.items[table->memberships.count++] = (membership){NO_GROUP, 0};
    table->memberships.items[slot] = (membership){number, own->members.count - 1};
    group_note_change(table, number);
    return true;
}

void group_remove_member(group_table *table, uint32_t slot, int64_t now)
{
    group_number number = group_of_slot(table, slot);
    if (number == NO_GROUP)
        return;
    group *own = &table->groups.items[number];
    uint32_t position = table->memberships.items[slot].position, last = own->members.items[--own->members.count];
    own->members.items[position] = last;
    table->memberships.items[last].position = position;
    table->memberships.items[slot].group = NO_GROUP;
    group_note_change(table, number);
    if (own->members.count)
        return;
    group_forget_values(table, number);
    group_expire(table, number, now);
}

void group_expire(group_table *table, group_number number, int64_t now)
{
    group *own = &table->groups.items[number];
    if (!own->name || own->members.count)
        return;
    uint32_t kept = 0;
    ARRAY_EACH (each, own->cooldowns) {
        int64_t end = cooldown_time(each->end);
        if (end <= now) {
            group_note_change(table, number);
            continue;
        }
        own->cooldowns.items[kept++] = *each;
        table->next_expiry = end < table->next_expiry ? end : table->next_expiry;
    }
    own->cooldowns.count = kept;
    if (kept)
        return;
    map_remove(&table->by_id, own->id);
    destroy(table, number);
    table->first_free = number < table->first_free ? number : table->first_free;
}

void groups_expire(group_table *table, int64_t now)
{
    if (now < table->next_expiry)
        return;
    table->next_expiry = INT64_MAX;
    for (group_number number = 0; number < table->groups.count; number++)
        group_expire(table, number, now);
}
