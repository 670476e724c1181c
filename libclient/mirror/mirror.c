/* Reads updates into a mirror. Each reader fails `in` for bad bytes, and returns false when memory runs out. */
#include "libclient/mirror/mirror.h"

#include "core/base/limits.h"

static bool malformed(reader *in)
{
    in->failed = true;
    return true;
}

/* Reads a catalog entry's number, and tells whether it is the next after the `known` ones. */
static bool is_next(reader *in, uint32_t known)
{
    uint32_t number = update_read_number(in);
    in->failed |= number > known + 1;
    return !in->failed && number > known;
}

static name_id read_name_id(const struct mirror *mirror, reader *in)
{
    name_id name = update_read_number(in);
    in->failed |= name > mirror->names.texts.count;
    return in->failed ? 0 : name;
}

static const char *read_text(reader *in, arena *storage)
{
    span text = reader_span(in);
    return arena_text(storage, text.bytes, text.size);
}

static bool read_name(struct mirror *mirror, reader *in)
{
    bool next = is_next(in, mirror->names.texts.count);
    span text = reader_span(in);
    return !next || in->failed || names_intern(&mirror->names, text);
}

static bool read_node(struct mirror *mirror, reader *in, arena *scrap)
{
    bool next = is_next(in, mirror->nodes.count);
    arena *storage = next ? &mirror->storage : scrap;
    mirror_node node = {0};
    node.name = read_text(in, storage);
    node.type = read_text(in, storage);
    node.parent = update_read_number(in);
    node.params = read_text(in, storage);
    return node.name && node.type && node.params && (!next || in->failed || ARRAY_PUSH(mirror->nodes, node));
}

static bool read_layout_key(const struct mirror *mirror, reader *in, arena *storage, mirror_key *key,
                            key_value *initial)
{
    key->name = read_name_id(mirror, in);
    *initial = update_read_value(in);
    key->type = initial->type;
    key->value_count = update_read_number(in);
    if (key->value_count > in->rest.size)
        return malformed(in);
    key->values = arena_alloc(storage, key->value_count, sizeof *key->values);
    for (uint32_t i = 0; key->values && i < key->value_count; i++) {
        key->values[i] = read_text(in, storage);
        if (!key->values[i])
            return false;
    }
    return key->values;
}

static bool read_layout(struct mirror *mirror, reader *in, arena *scrap)
{
    bool next = is_next(in, mirror->layouts.count);
    arena *storage = next ? &mirror->storage : scrap;
    mirror_layout layout = {0};
    layout.tree = read_name_id(mirror, in);
    layout.key_count = update_read_number(in);
    if (!layout.key_count || layout.key_count > LIMIT_TREE_KEYS + 1)
        return malformed(in);
    layout.keys = arena_alloc(storage, layout.key_count, sizeof *layout.keys);
    key_value *initial = arena_alloc(scrap, layout.key_count, sizeof *initial);
    if (!layout.keys || !initial)
        return false;
    for (uint32_t i = 0; i < layout.key_count && !in->failed; i++)
        if (!read_layout_key(mirror, in, storage, &layout.keys[i], &initial[i]))
            return false;
    return !next || in->failed ||
           (mirror_finish_layout(mirror, &layout, initial) && ARRAY_PUSH(mirror->layouts, layout));
}

static bool read_blackboard(struct mirror *mirror, reader *in)
{
    mirror_slot *slot = mirror_slot_of(mirror, update_read_actor(in));
    uint32_t layout = update_read_number(in);
    if (in->failed || layout > mirror->layouts.count)
        return malformed(in);
    if (!slot || slot->ahead)
        return true;
    /* All keys follow, so none need be carried over. */
    if (!layout || layout != slot->layout)
        mirror_remove_agent(mirror, slot);
    return !layout || mirror_set_agent(mirror, slot, layout);
}

static bool read_key(struct mirror *mirror, reader *in)
{
    actor_ref actor = update_read_actor(in);
    name_id name = update_read_number(in);
    key_value value = update_read_value(in);
    const mirror_slot *slot = mirror_slot_of(mirror, actor);
    return in->failed || !slot || slot->ahead || mirror_follow_write(mirror, actor, name, &value);
}

static bool read_actor(struct mirror *mirror, reader *in)
{
    actor_ref actor = update_read_actor(in);
    mirror_actor identity;
    identity.id = reader_varint(in);
    identity.user = reader_varint(in);
    span name = reader_span(in);
    if (in->failed || actor.slot > mirror->slots.count || !actor.generation)
        return malformed(in);
    if (mirror_slot_of(mirror, actor)) {
        mirror->identities.items[actor.slot].user = identity.user;
        return true;
    }
    return (actor.slot == mirror->slots.count || mirror_vacate(mirror, actor)) &&
           mirror_add_actor(mirror, actor, identity, name);
}

static bool read_vacancy(struct mirror *mirror, reader *in)
{
    actor_ref actor = update_read_actor(in);
    if (in->failed || actor.slot > mirror->slots.count)
        return malformed(in);
    bool reused = actor.slot < mirror->slots.count && mirror->slots.items[actor.slot].generation > actor.generation;
    return reused || mirror_vacate(mirror, actor);
}

static bool read_place(struct mirror *mirror, reader *in)
{
    actor_ref actor = update_read_actor(in);
    mirror_place place;
    reader_copy(in, &place, sizeof place);
    if (!mirror_slot_of(mirror, actor))
        return true;
    if (!ARRAY_RESERVE(mirror->places, (size_t)actor.slot + 1))
        return false;
    while (mirror->places.count <= actor.slot)
        mirror->places.items[mirror->places.count++] = (mirror_place){0};
    mirror->places.items[actor.slot] = place;
    return true;
}

static bool read_refusals(struct mirror *mirror, reader *in)
{
    mirror->refusals = update_read_number(in);
    span cause = reader_span(in);
    error_set(&mirror->first_refusal, ERROR_INVALID, "%.*s", (int)cause.size, cause.bytes);
    return true;
}

static bool read_update(struct mirror *mirror, reader *in, arena *scrap)
{
    switch (reader_u8(in)) {
    case UPDATE_NAME:
        return read_name(mirror, in);
    case UPDATE_NODE:
        return read_node(mirror, in, scrap);
    case UPDATE_LAYOUT:
        return read_layout(mirror, in, scrap);
    case UPDATE_BOARD:
        return read_blackboard(mirror, in);
    case UPDATE_KEY:
        return read_key(mirror, in);
    case UPDATE_ACTOR:
        return read_actor(mirror, in);
    case UPDATE_VACANT:
        return read_vacancy(mirror, in);
    case UPDATE_PLACE:
        return read_place(mirror, in);
    case UPDATE_PATH:
        return path_list_read_points(&mirror->paths, in, update_read_number(in));
    case UPDATE_LINK:
        return path_list_read_link(&mirror->paths, in);
    case UPDATE_POSES:
        return pose_table_read(&mirror->poses, in, mirror->slots.count);
    case UPDATE_ENTRIES:
        return kept_entries_read(&mirror->entries, in);
    case UPDATE_REFUSALS:
        return read_refusals(mirror, in);
    default:
        return malformed(in);
    }
}

bool mirror_update(struct mirror *mirror, span updates, error *err)
{
    reader in = reader_of(updates);
    arena scrap = {0};
    bool had_memory = true;
    while (in.rest.size && !in.failed && had_memory)
        had_memory = read_update(mirror, &in, &scrap);
    arena_free(&scrap);
    if (!had_memory)
        return FAIL_MEMORY(err);
    return !in.failed || FAIL(err, ERROR_PROTOCOL, "the daemon sent a malformed update");
}

void mirror_free(struct mirror *mirror)
{
    mirror_free_actors(mirror);
    ARRAY_EACH (node, mirror->nodes)
        json_decref(node->parsed);
    ARRAY_EACH (layout, mirror->layouts)
        buffer_free(&layout->rows);
    ARRAY_FREE(mirror->nodes);
    ARRAY_FREE(mirror->layouts);
    path_list_free(&mirror->paths);
    pose_table_free(&mirror->poses);
    kept_entries_free(&mirror->entries);
    names_free(&mirror->names);
    arena_free(&mirror->storage);
}
