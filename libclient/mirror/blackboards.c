#include "libclient/mirror/mirror.h"

#include "core/base/hints.h"
#include "core/base/key_conversion.h"
#include "core/base/limits.h"

#include <math.h>

enum { MOST_LATE_STORES = 8192, LOOK_AHEAD = 8 };

_Static_assert(LIMIT_TREE_KEYS * sizeof(vec3) <= UINT16_MAX, "any key's offset fits a late store");

static uint32_t cell_size(key_type type)
{
    if (key_type_is_text(type))
        return sizeof(char *);
    if (type == KEY_VECTOR || type == KEY_ROTATOR)
        return sizeof(vec3);
    return type == KEY_ACTOR ? sizeof(actor_ref) : sizeof(int32_t);
}

static char *text_in(const char *row, const mirror_key *key)
{
    char *text;
    memcpy(&text, row + key->offset, sizeof text);
    return text;
}

static void free_text(const mirror_layout *layout, const char *row, const mirror_key *key)
{
    if (text_in(row, key) != text_in(layout->initial, key))
        free(text_in(row, key));
}

bool mirror_store_text(const mirror_layout *layout, char *row, const mirror_key *key, span text)
{
    char *own = text.size ? strndup(text.bytes, text.size) : NULL;
    if (text.size && !own)
        return false;
    free_text(layout, row, key);
    memcpy(row + key->offset, &own, sizeof own);
    return true;
}

key_value mirror_load(const char *row, const mirror_key *key)
{
    key_value value = {.type = key->type, .text = {"", 0}};
    if (key_type_is_text(key->type)) {
        if (text_in(row, key))
            value.text = span_of(text_in(row, key));
        return value;
    }
    memcpy(&value.vector, row + key->offset, cell_size(key->type));
    if ((key->type == KEY_VECTOR || key->type == KEY_ROTATOR) && isnan(value.vector.x)) {
        value.cleared = true;
        value.vector.x = 0;
    }
    return value;
}

bool mirror_finish_layout(struct mirror *mirror, mirror_layout *layout, const key_value *initial)
{
    for (uint32_t i = 0; i < layout->key_count; i++) {
        mirror_key *key = &layout->keys[i];
        key->offset = layout->row_size;
        layout->row_size += i ? cell_size(key->type) : 0;
        if (key->name >= layout->name_limit)
            layout->name_limit = key->name + 1;
    }
    if (layout->row_size < sizeof layout->free_row)
        layout->row_size = sizeof layout->free_row;
    layout->key_by_name = arena_alloc(&mirror->storage, layout->name_limit, sizeof *layout->key_by_name);
    layout->initial = arena_alloc(&mirror->storage, layout->row_size, 1);
    if (!layout->key_by_name || !layout->initial)
        return false;
    for (uint32_t i = 0; i < layout->key_count; i++) {
        const mirror_key *key = &layout->keys[i];
        layout->key_by_name[key->name] = (uint16_t)(i + 1);
        if (i && !key_type_is_text(key->type)) {
            mirror_store(layout, layout->initial, key, &initial[i]);
        } else if (i && initial[i].text.size) {
            char *text = arena_text(&mirror->storage, initial[i].text.bytes, initial[i].text.size);
            if (!text)
                return false;
            memcpy(layout->initial + key->offset, &text, sizeof text);
        }
    }
    return true;
}

static char *cell_of(const struct mirror *mirror, const late_store *store)
{
    const mirror_slot *slot = &mirror->slots.items[store->slot];
    return mirror_row(mirror_layout_of(mirror, slot), slot->row) + store->offset;
}

void mirror_settle(struct mirror *mirror)
{
    const late_store *stores = mirror->late.items;
    for (uint32_t i = 0, count = mirror->late.count; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            prefetch(&mirror->slots.items[stores[i + LOOK_AHEAD].slot]);
        if (stores[i].size == sizeof(uint64_t))
            memcpy(cell_of(mirror, &stores[i]), &stores[i].bits, sizeof(uint64_t));
        else
            memcpy(cell_of(mirror, &stores[i]), &stores[i].bits, sizeof(uint32_t));
    }
    mirror->late.count = 0;
}

static bool take_row(mirror_layout *layout, uint32_t *row)
{
    if (layout->free_row) {
        *row = layout->free_row - 1;
        memcpy(&layout->free_row, mirror_row(layout, *row), sizeof layout->free_row);
    } else if (buffer_reserve(&layout->rows, layout->row_size)) {
        *row = (uint32_t)(layout->rows.size / layout->row_size);
        layout->rows.size += layout->row_size;
    } else {
        return false;
    }
    memcpy(mirror_row(layout, *row), layout->initial, layout->row_size);
    return true;
}

static void release_row(mirror_layout *layout, uint32_t row)
{
    for (uint32_t i = 1; i < layout->key_count; i++)
        if (key_type_is_text(layout->keys[i].type))
            free_text(layout, mirror_row(layout, row), &layout->keys[i]);
    memcpy(mirror_row(layout, row), &layout->free_row, sizeof layout->free_row);
    layout->free_row = row + 1;
}

/* As in the engine, a value converts to another type only between two versions of one tree. */
static bool carry_keys(const mirror_layout *from, const char *old_row, const mirror_layout *to, char *row)
{
    for (uint32_t i = 1; i < to->key_count; i++) {
        const mirror_key *key = &to->keys[i], *old = mirror_find_key(from, key->name);
        if (!old || old == from->keys || (old->type != key->type && from->tree != to->tree))
            continue;
        key_value value = mirror_load(old_row, old);
        if (old->type == KEY_ENUM && (uint32_t)value.integer < old->value_count)
            value.text = span_of(old->values[value.integer]);
        if (key_value_convert(&value, key->type, key->values, key->value_count) && !mirror_store(to, row, key, &value))
            return false;
    }
    return true;
}

static void drop_import(struct mirror *mirror, size_t slot)
{
    if (slot >= mirror->imports.count)
        return;
    free(mirror->imports.items[slot]);
    mirror->imports.items[slot] = NULL;
}

bool mirror_keep_import(struct mirror *mirror, uint32_t slot, span state)
{
    mirror_import *copy = ARRAY_RESERVE(mirror->imports, (size_t)slot + 1) ? malloc(sizeof *copy + state.size) : NULL;
    if (!copy)
        return false;
    copy->size = state.size;
    memcpy(copy->bytes, state.bytes, state.size);
    while (mirror->imports.count <= slot)
        mirror->imports.items[mirror->imports.count++] = NULL;
    drop_import(mirror, slot);
    mirror->imports.items[slot] = copy;
    return true;
}

span mirror_imported_state(const struct mirror *mirror, uint32_t slot)
{
    const mirror_import *kept = slot < mirror->imports.count ? mirror->imports.items[slot] : NULL;
    return kept ? (span){kept->bytes, kept->size} : span_of("");
}

bool mirror_set_agent(struct mirror *mirror, mirror_slot *slot, uint32_t layout)
{
    if (slot->has_agent && slot->layout == layout)
        return true;
    mirror_settle(mirror);
    uint32_t row = 0;
    if (layout) {
        mirror_layout *to = &mirror->layouts.items[layout - 1];
        uint32_t room = mirror->agents < MOST_LATE_STORES ? mirror->agents + 1 : MOST_LATE_STORES;
        if (!ARRAY_RESERVE(mirror->late, room) || !take_row(to, &row))
            return false;
        const mirror_layout *from = slot->layout ? mirror_layout_of(mirror, slot) : NULL;
        if (from && !carry_keys(from, mirror_row(from, slot->row), to, mirror_row(to, row))) {
            release_row(to, row);
            return false;
        }
    }
    mirror_remove_agent(mirror, slot);
    slot->has_agent = true;
    slot->layout = layout & 0x3FFFFFFF;
    slot->row = row;
    mirror->agents++;
    layout_cache_set(&mirror->layout_cache, (uint32_t)(slot - mirror->slots.items),
                     (layout_cache_entry){slot->generation, layout});
    return true;
}

void mirror_remove_agent(struct mirror *mirror, mirror_slot *slot)
{
    mirror_settle(mirror);
    layout_cache_clear(&mirror->layout_cache, (uint32_t)(slot - mirror->slots.items));
    if (slot->layout)
        release_row(mirror_layout_of(mirror, slot), slot->row);
    if (slot->has_agent)
        drop_import(mirror, (size_t)(slot - mirror->slots.items));
    mirror->agents -= slot->has_agent;
    slot->has_agent = false;
    slot->layout = 0;
}

bool mirror_follow_write(struct mirror *mirror, actor_ref actor, name_id name, const key_value *value)
{
    const mirror_slot *slot = mirror_slot_of(mirror, actor);
    if (!slot || !slot->layout)
        return true;
    const mirror_layout *layout = mirror_layout_of(mirror, slot);
    const mirror_key *key = mirror_find_key(layout, name);
    key_value stored = *value;
    if (!key || key == layout->keys || !key_value_convert(&stored, key->type, key->values, key->value_count))
        return true;
    return mirror_store(layout, mirror_blackboard(mirror, slot), key, &stored);
}
