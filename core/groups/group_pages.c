#include "core/groups/group_pages.h"

#include "core/groups/contention.h"
#include "core/groups/shared_cooldowns.h"
#include "core/groups/shared_keys.h"

static bool is_stored(const group *each)
{
    return each->name || each->values.count || each->cooldowns.count;
}

static group_number end_of_page(const group_table *table, uint32_t page)
{
    group_number end = (page + 1) * GROUPS_PER_PAGE;
    return end < table->groups.count ? end : table->groups.count;
}

bool group_page_is_used(const group_table *table, uint32_t page)
{
    for (group_number number = page * GROUPS_PER_PAGE; number < end_of_page(table, page); number++)
        if (is_stored(&table->groups.items[number]))
            return true;
    return false;
}

/* A value is its key, its type, whether it is undelivered, and then a text, or its bytes and an enum's word. */
static void encode_value(const group_value *value, buffer *out)
{
    buffer_put_varint(out, value->key);
    buffer_put_u8(out, value->type);
    buffer_put_u8(out, value->undelivered);
    if (!key_type_is_text(value->type))
        buffer_put(out, &value->raw, key_bytes(value->type));
    if (key_type_is_text(value->type) || value->type == KEY_ENUM)
        buffer_put_span(out,
                        text_pool_read(&value->text_pool, value->raw.words[value->type == KEY_ENUM ? ENUM_WORD : 0]));
}

/* A group is its place on the page plus 1, its name, the slots of its members, and its values. A 0 ends the page. */
void group_page_encode(const group_table *table, uint32_t page, buffer *out)
{
    for (group_number number = page * GROUPS_PER_PAGE; number < end_of_page(table, page); number++) {
        const group *each = &table->groups.items[number];
        if (!is_stored(each))
            continue;
        buffer_put_varint(out, number % GROUPS_PER_PAGE + 1);
        buffer_put_span(out, span_of(each->name ? each->name : ""));
        buffer_put_varint(out, each->members.count);
        ARRAY_EACH (slot, each->members)
            buffer_put_varint(out, *slot);
        buffer_put_varint(out, each->values.count);
        ARRAY_EACH (value, each->values)
            encode_value(value, out);
    }
    buffer_put_u8(out, 0);
}

void group_page_each_cooldown(const sim *world, uint32_t page, cooldown_visitor *visit, void *context)
{
    for (group_number number = page * GROUPS_PER_PAGE; number < end_of_page(&world->shared->table, page); number++)
        shared_cooldowns_each(world, number, visit, context);
}

static void restore_value(sim *world, group_number number, reader *in)
{
    uint64_t key = reader_varint(in);
    key_type type = reader_u8(in);
    bool undelivered = reader_u8(in);
    key_value value = key_value_read(in, type);
    span word = type == KEY_ENUM ? reader_span(in) : span_of("");
    in->failed |= !key || key > world->known.names.texts.count || (type == KEY_ENUM && value.integer < 0);
    if (in->failed)
        return;
    group_value *stored = group_store_value(&world->shared->table, number, (name_id)key, &value, word);
    world->broken |= !stored || (undelivered && !ARRAY_PUSH(world->shared->undelivered, number));
    if (stored)
        stored->undelivered = undelivered;
}

static void restore_member(sim *world, group_number number, reader *in)
{
    group_table *table = &world->shared->table;
    uint64_t slot = reader_varint(in);
    in->failed |= number == WORLD_GROUP || slot >= world->actors.slots ||
                  bits_has(world->actors.empty, (uint32_t)slot) || group_of_slot(table, (uint32_t)slot) != NO_GROUP;
    if (in->failed)
        return;
    world->broken |= !group_add_member(table, number, (uint32_t)slot);
    contention_follow(world, (uint32_t)slot);
}

bool group_page_restore(sim *world, uint64_t page, reader *in, error *err)
{
    group_table *table = &world->shared->table;
    in->failed |= page > LIMIT_WORLD_GROUPS / GROUPS_PER_PAGE;
    for (uint64_t place; !world->broken && (place = reader_varint(in));) {
        group_number number = (group_number)(page * GROUPS_PER_PAGE + place - 1);
        span name = reader_span(in);
        in->failed |= place > GROUPS_PER_PAGE || (number < table->groups.count && table->groups.items[number].name);
        if (in->failed)
            break;
        if (number != WORLD_GROUP && group_create(table, name, number, err) == NO_GROUP)
            return false;
        for (uint64_t left = reader_varint(in); left && !in->failed; left--)
            restore_member(world, number, in);
        for (uint64_t left = reader_varint(in); left && !in->failed; left--)
            restore_value(world, number, in);
    }
    table->next_expiry = 0; /* The groups without members have yet to get their cooldowns. */
    return true;
}
