#include "schema/wire/updates.h"

#include "core/base/hash.h"

/* Beside the type, in a value's first byte. */
enum { VALUE_CLEARED = 0x80 };

static void put_actor(buffer *out, actor_ref actor)
{
    buffer_put_varint(out, actor.slot);
    buffer_put_varint(out, actor.generation);
}

void update_put_head(buffer *out, update_kind kind, actor_ref actor)
{
    buffer_put_u8(out, (uint8_t)kind);
    put_actor(out, actor);
}

static size_t fixed_size(key_type type)
{
    return type == KEY_VECTOR || type == KEY_ROTATOR ? sizeof(vec3) : sizeof(int32_t);
}

void update_put_value(buffer *out, const key_value *value)
{
    buffer_put_u8(out, (uint8_t)(value->type | (value->cleared ? VALUE_CLEARED : 0)));
    if (value->cleared)
        return;
    if (key_type_is_text(value->type))
        buffer_put_span(out, value->text);
    else if (value->type == KEY_ACTOR)
        put_actor(out, value->actor);
    else
        buffer_put(out, &value->vector, fixed_size(value->type));
}

uint32_t update_read_number(reader *in)
{
    uint64_t number = reader_varint(in);
    in->failed |= number > UINT32_MAX;
    return in->failed ? 0 : (uint32_t)number;
}

actor_ref update_read_actor(reader *in)
{
    uint32_t slot = update_read_number(in);
    return (actor_ref){slot, update_read_number(in)};
}

key_value update_read_value(reader *in)
{
    uint8_t first = reader_u8(in);
    key_value value = {.type = (key_type)(first & ~VALUE_CLEARED), .cleared = first & VALUE_CLEARED};
    if (value.type >= KEY_TYPE_COUNT) {
        in->failed = true;
        return (key_value){.cleared = true};
    }
    if (value.cleared)
        return value;
    if (key_type_is_text(value.type))
        value.text = reader_span(in);
    else if (value.type == KEY_ACTOR)
        value.actor = update_read_actor(in);
    else
        reader_copy(in, &value.vector, fixed_size(value.type));
    return value;
}

int64_t names_digest(const name_table *names, uint32_t count)
{
    uint64_t digest = 0;
    for (name_id name = 1; name <= count; name++)
        digest = hash_add_span(digest, span_of(names_text(names, name)));
    return (int64_t)(digest >> 1);
}
