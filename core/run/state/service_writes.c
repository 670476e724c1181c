#include "core/run/state/service_writes.h"

#include "core/base/hash.h"
#include "core/run/state/text_pool.h"

static uint64_t id_of(const service_writes *writes, service_call call)
{
    if (writes->by_content)
        return hash_add((uint64_t)call.slot << 32 | call.earlier_calls,
                        catalog_node_content(writes->by_content, call.node));
    return hash_add((uint64_t)call.slot << 32 | call.node, call.earlier_calls);
}

const service_write *service_writes_first(const service_writes *writes, service_call call)
{
    uint32_t first = map_get(&writes->first_by_call, id_of(writes, call));
    return first == MAP_MISSING ? NULL : &writes->items.items[first];
}

bool service_writes_add(service_writes *writes, service_call call, name_id key, const key_value *value)
{
    service_write added = {call, key, value->type, {{0}}, 0};
    raw_from_value(&added.value, value->type, value, &writes->texts);
    uint32_t number = writes->items.count, last = map_get(&writes->first_by_call, id_of(writes, call));
    /* Nothing happens between two writes of one call, so a key needs only its last value. */
    for (; last != MAP_MISSING; last = writes->items.items[last].next) {
        service_write *earlier = &writes->items.items[last];
        if (earlier->key == key) {
            added.next = earlier->next;
            *earlier = added;
            return !writes->texts.failed;
        }
        if (!earlier->next)
            break;
    }
    if (writes->texts.failed || !ARRAY_PUSH(writes->items, added))
        return false;
    if (last == MAP_MISSING)
        return map_put(&writes->first_by_call, id_of(writes, call), number);
    writes->items.items[last].next = number;
    return true;
}

void service_writes_encode(const service_writes *writes, buffer *out)
{
    ARRAY_EACH (write, writes->items) {
        buffer_put(out, &write->call, sizeof write->call);
        buffer_put_u32(out, write->key);
        buffer_put_u8(out, (uint8_t)write->type);
        if (key_type_is_text(write->type))
            buffer_put_span(out, text_pool_read(&writes->texts, write->value.words[0]));
        else
            buffer_put(out, &write->value, key_bytes(write->type));
    }
}

bool service_writes_decode(service_writes *writes, span bytes)
{
    for (reader in = reader_of(bytes); in.rest.size;) {
        service_call call;
        reader_copy(&in, &call, sizeof call);
        name_id key = reader_u32(&in);
        key_value value = key_value_read(&in, reader_u8(&in));
        if (in.failed)
            break;
        if (!service_writes_add(writes, call, key, &value))
            return false;
    }
    return true;
}

void service_writes_free(service_writes *writes)
{
    ARRAY_FREE(writes->items);
    map_free(&writes->first_by_call);
    buffer_free(&writes->texts);
    *writes = (service_writes){0};
}
