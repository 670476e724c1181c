/* Writing and reading blackboards. */
#include "libclient/world/session.h"

#include "core/base/hints.h"
#include "core/base/text.h"
#include "libclient/world/agent_export.h"
#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"

#include <inttypes.h>
#include <math.h>

/* Where one key of one agent lies. */
typedef struct key_place {
    const mirror_layout *layout;
    const mirror_key *key;
} key_place;

static ALWAYS_INLINE bool locate(const struct mirror *mirror, copse_actor actor, copse_name name, key_place *place)
{
    uint32_t layout = layout_cache_find(&mirror->layout_cache, ref_of(actor));
    if (!layout && mirror_slot_of(mirror, ref_of(actor)))
        layout = mirror->slots.items[actor.slot].layout;
    if (!layout)
        return false;
    place->layout = &mirror->layouts.items[layout - 1];
    place->key = mirror_find_key(place->layout, name);
    return place->key;
}

static inline char *row_of(copse_world *world, copse_actor actor)
{
    return mirror_blackboard(&world->mirror, &world->mirror.slots.items[actor.slot]);
}

static copse_status fail_no_key(const copse_world *world, const mirror_layout *layout, copse_name name)
{
    spelling search = {.wrong = copse_name_text(world, name)};
    for (uint32_t i = 0; layout->keys && i < layout->key_count; i++)
        spelling_offer(&search, copse_name_text(world, layout->keys[i].name));
    error err;
    error_set(&err, ERROR_NOT_FOUND, "tree \"%s\" has no key \"%s\"", copse_name_text(world, layout->tree),
              search.wrong);
    spelling_suggest(&search, &err);
    return client_fail_with(world->client, &err);
}

/* The key may be new in a revision that the next tick will load. This asks at most once a tick for each layout. */
static copse_status follow_coming_layout(copse_world *world, mirror_slot *slot, copse_name name)
{
    mirror_layout *present = mirror_layout_of(&world->mirror, slot);
    copse_name tree = present->tree;
    if (present->confirmed != world->last_tick.tick + 1) {
        present->confirmed = world->last_tick.tick + 1;
        map_remove(&world->layout_by_tree, tree);
    }
    uint32_t coming;
    copse_status status = world_tree_layout(world, tree, &coming);
    if (status != COPSE_OK || !mirror_find_key(&world->mirror.layouts.items[coming - 1], name))
        return status;
    return mirror_set_agent(&world->mirror, slot, coming) ? COPSE_OK : world_fail_memory(world);
}

/* After `locate` has failed: says why, unless the key turns up after all. */
static COLD copse_status search_key(copse_world *world, copse_actor actor, copse_name name, bool to_write)
{
    mirror_slot *slot = mirror_slot_of(&world->mirror, ref_of(actor));
    if (!slot)
        return world_fail_actor(world, actor);
    if (!slot->has_agent)
        return world_fail_no_agent(world, actor);
    copse_status status = world_check_name(world, name, "key");
    if (status == COPSE_OK && !slot->layout)
        status = world_fetch_imported_keys(world, actor);
    if (status != COPSE_OK || mirror_find_key(mirror_layout_of(&world->mirror, slot), name))
        return status;
    if (to_write && world->phase == PHASE_IDLE)
        status = follow_coming_layout(world, slot, name);
    const mirror_layout *layout = mirror_layout_of(&world->mirror, slot);
    return status != COPSE_OK || mirror_find_key(layout, name) ? status : fail_no_key(world, layout, name);
}

/* False, with the failure in the client, if there is no such key. */
static ALWAYS_INLINE bool find_key(copse_world *world, copse_actor actor, copse_name name, bool to_write,
                                   key_place *place)
{
    return locate(&world->mirror, actor, name, place) ||
           (search_key(world, actor, name, to_write) == COPSE_OK && locate(&world->mirror, actor, name, place));
}

static COLD copse_status fail_type(const copse_world *world, const mirror_key *key, const char *given)
{
    return client_fail(world->client, COPSE_ERR_INVALID, "key \"%s\" has type %s, and cannot take %s",
                       copse_name_text(world, key->name), key_type_names[key->type], given);
}

static COLD copse_status fail_self(const copse_world *world)
{
    return client_fail(world->client, COPSE_ERR_INVALID, "SelfActor always holds the agent's own actor");
}

/* The value has the key's type. */
static copse_status write_key(copse_world *world, copse_actor actor, key_place place, key_value value)
{
    if (place.key == place.layout->keys)
        return fail_self(world);
    copse_status status = inputs_put(world, input_of_key(ref_of(actor), place.key->name, &value), value.text);
    if (status != COPSE_OK || world->phase != PHASE_IDLE ||
        mirror_store(place.layout, row_of(world, actor), place.key, &value))
        return status;
    world->inputs.cursor -= sizeof(input_record) + input_padded(value.text.size);
    return world_fail_memory(world);
}

/* The same for a number or an actor, which stays in a register: `size` bytes of `bits`. */
static ALWAYS_INLINE copse_status write_bits(copse_world *world, copse_actor actor, key_place place, uint64_t bits,
                                             uint16_t size)
{
    copse_status status = place.key == place.layout->keys ? fail_self(world) : inputs_reserve(world, 0);
    if (status != COPSE_OK)
        return status;
    input_record *record = inputs_open(world, INPUT_KEY, actor);
    record->type = (uint8_t)place.key->type;
    record->option = size == sizeof(actor_ref) && !bits;
    record->name = place.key->name;
    memcpy(&record->target, &bits, size);
    if (world->phase == PHASE_IDLE)
        mirror_store_late(&world->mirror, actor.slot, place.key, bits, size);
    return COPSE_OK;
}

/* For a value that only keys of its own type take. */
static ALWAYS_INLINE copse_status write_plain(copse_world *world, copse_actor actor, copse_name key, key_type type,
                                              uint64_t bits, const char *given)
{
    key_place place;
    if (!find_key(world, actor, key, true, &place))
        return copse_error_status(world->client);
    if (place.key->type != type)
        return fail_type(world, place.key, given);
    return write_bits(world, actor, place, bits, type == KEY_ACTOR ? sizeof(actor_ref) : sizeof(int32_t));
}

copse_status copse_set_bool(copse_world *world, copse_actor actor, copse_name key, bool value)
{
    return write_plain(world, actor, key, KEY_BOOL, value, "a bool");
}

copse_status copse_set_float(copse_world *world, copse_actor actor, copse_name key, float value)
{
    if (!isfinite(value))
        return client_fail(world->client, COPSE_ERR_INVALID, "key \"%s\": a float must be finite",
                           copse_name_text(world, key));
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return write_plain(world, actor, key, KEY_FLOAT, bits, "a float");
}

copse_status copse_set_actor(copse_world *world, copse_actor actor, copse_name key, copse_actor value)
{
    uint64_t bits = value.generation ? (uint64_t)value.generation << 32 | value.slot : 0;
    if (bits && value.slot >= world->mirror.slots.count)
        return world_fail_actor(world, value);
    return write_plain(world, actor, key, KEY_ACTOR, bits, "an actor");
}

copse_status copse_set_int(copse_world *world, copse_actor actor, copse_name key, int32_t value)
{
    key_place place;
    if (!find_key(world, actor, key, true, &place))
        return copse_error_status(world->client);
    if (place.key->type != KEY_INT && place.key->type != KEY_ENUM)
        return fail_type(world, place.key, "an int");
    if (place.key->type == KEY_ENUM && (uint32_t)value >= place.key->value_count)
        return client_fail(world->client, COPSE_ERR_INVALID, "enum \"%s\" has %u values, and none at position %" PRId32,
                           copse_name_text(world, key), place.key->value_count, value);
    return write_bits(world, actor, place, (uint32_t)value, sizeof value);
}

copse_status copse_set_vector(copse_world *world, copse_actor actor, copse_name key, copse_vec3 value)
{
    key_place place;
    if (!find_key(world, actor, key, true, &place))
        return copse_error_status(world->client);
    if (place.key->type != KEY_VECTOR && place.key->type != KEY_ROTATOR)
        return fail_type(world, place.key, "a vector");
    if (!vec3_is_finite(value))
        return client_fail(world->client, COPSE_ERR_INVALID, "key \"%s\": a vector must be finite",
                           copse_name_text(world, key));
    return write_key(world, actor, place, (key_value){.type = place.key->type, .vector = vec3_of(value)});
}

static bool read_enum(const mirror_key *key, const char *text, int32_t *position, error *err)
{
    spelling search = {.wrong = text};
    for (*position = 0; (uint32_t)*position < key->value_count; ++*position) {
        if (strcmp(key->values[*position], text) == 0)
            return true;
        spelling_offer(&search, key->values[*position]);
    }
    error_set(err, ERROR_INVALID, "the enum has no value \"%.255s\"", text);
    return spelling_suggest(&search, err);
}

static bool read_text(const mirror_key *key, const char *text, key_value *value, error *err)
{
    size_t size = strlen(text), most = key->type == KEY_STRING ? LIMIT_STRING_BYTES : LIMIT_NAME_BYTES;
    if (size > most)
        return FAIL(err, ERROR_LIMIT, "%zu bytes are over the limit of %zu for a %s", size, most,
                    key_type_names[key->type]);
    if (text_valid_length(text, size) != size)
        return FAIL(err, ERROR_INVALID, "the text is not UTF-8");
    /* An enum's word travels too, since a push may reorder its values before the tick. */
    value->text = (span){text, size};
    if (key->type == KEY_ENUM)
        return read_enum(key, text, &value->integer, err);
    value->cleared = key->type == KEY_CLASS && !size;
    return key->type != KEY_CLASS || !size || text_check_name(value->text, "a class", err);
}

copse_status copse_set_text(copse_world *world, copse_actor actor, copse_name key, const char *value)
{
    key_place place;
    if (!find_key(world, actor, key, true, &place))
        return copse_error_status(world->client);
    if (!key_type_is_text(place.key->type) && place.key->type != KEY_ENUM)
        return fail_type(world, place.key, "text");
    key_value text = {.type = place.key->type};
    error err;
    if (!read_text(place.key, value ? value : "", &text, &err))
        return client_fail(world->client, (copse_status)err.code, "key \"%s\": %s", copse_name_text(world, key),
                           err.text);
    return write_key(world, actor, place, text);
}

copse_status copse_clear_key(copse_world *world, copse_actor actor, copse_name key)
{
    key_place place;
    if (!find_key(world, actor, key, true, &place))
        return copse_error_status(world->client);
    if (place.key->type == KEY_ACTOR)
        return write_bits(world, actor, place, 0, sizeof(actor_ref));
    return write_key(world, actor, place, (key_value){.type = place.key->type, .cleared = true, .vector = {0}});
}

/* Reads the cell itself, for the reason given at inputs_open. */
static ALWAYS_INLINE void show_cell(const struct mirror *mirror, const mirror_key *key, const void *cell,
                                    copse_value *value)
{
    const char *text;
    int32_t integer;
    actor_ref target;
    value->type = (copse_key_type)key->type;
    value->is_set = true;
    switch (key->type) {
    case KEY_BOOL:
        memcpy(&integer, cell, sizeof integer);
        value->is_set = value->boolean = integer;
        break;
    case KEY_INT:
    case KEY_ENUM:
        memcpy(&integer, cell, sizeof integer);
        value->integer = integer;
        if (key->value_count && (uint32_t)integer < key->value_count)
            value->text = key->values[integer];
        break;
    case KEY_FLOAT:
        memcpy(&value->real, cell, sizeof value->real);
        break;
    case KEY_VECTOR:
    case KEY_ROTATOR:
        memcpy(&value->vector, cell, sizeof value->vector);
        value->is_set = !isnan(value->vector.x);
        value->vector.x = value->is_set ? value->vector.x : 0;
        break;
    case KEY_ACTOR:
        memcpy(&target, cell, sizeof target);
        value->is_set = mirror_has_actor(mirror, target);
        value->actor = value->is_set ? (copse_actor){target.slot, target.generation} : (copse_actor){0};
        break;
    default:
        memcpy(&text, cell, sizeof text);
        value->text = text ? text : "";
        value->is_set = key->type != KEY_CLASS || *value->text;
    }
}

static COLD copse_status show_during_tick(copse_world *world, copse_actor actor, key_place place, copse_value *value)
{
    key_value held = mirror_load(row_of(world, actor), place.key);
    if (!inputs_find_early_write(world, ref_of(actor), place.key->name, &held))
        return world_fail_memory(world);
    if (held.cleared && (held.type == KEY_VECTOR || held.type == KEY_ROTATOR))
        held.vector.x = MIRROR_UNSET;
    show_cell(&world->mirror, place.key, key_type_is_text(held.type) ? (const void *)&held.text.bytes : &held.vector,
              value);
    return COPSE_OK;
}

copse_status copse_get_key(copse_world *world, copse_actor actor, copse_name key, copse_value *value)
{
    *value = (copse_value){.text = ""};
    key_place place;
    if (!find_key(world, actor, key, false, &place))
        return copse_error_status(world->client);
    bool is_self = place.key == place.layout->keys;
    if ((world->phase == PHASE_WAITING || world->phase == PHASE_INTERRUPTED) && !is_self)
        return show_during_tick(world, actor, place, value);
    if (is_self)
        *value = (copse_value){.type = COPSE_KEY_ACTOR, .is_set = true, .actor = actor, .text = ""};
    else
        show_cell(&world->mirror, place.key, row_of(world, actor) + place.key->offset, value);
    return COPSE_OK;
}
