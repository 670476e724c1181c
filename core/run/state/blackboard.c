#include "core/run/state/blackboard.h"

#include "core/base/hash.h"
#include "core/base/text.h"

#include <inttypes.h>

enum { LONGEST_TEXT_SHOWN = 80 };

double board_number(const agent *self, key_index key)
{
    const void *field = board_field(self, key);
    return board_type(self, key) == KEY_FLOAT ? (double)*(const float *)field : (double)*(const int32_t *)field;
}

int64_t board_micros(const agent *self, key_index key)
{
    double seconds = board_number(self, key);
    int64_t micros;
    return micros_from_seconds(seconds, &micros) ? micros : seconds < 0 ? -1 : LIMIT_DURATION_MICROS;
}

float board_clamped(const agent *self, key_index key, float least, float most)
{
    float number = (float)board_number(self, key);
    return number < least ? least : number > most ? most : number;
}

int64_t agent_draw(agent *self, int64_t time, time_param deviation)
{
    int64_t spread = time_of(self, deviation);
    if (!spread)
        return time;
    int64_t low = time > spread ? time - spread : 0;
    return low + (int64_t)(random_next(&self->state->random) % (uint64_t)(time + spread - low + 1));
}

raw_value board_raw(const record *state, const flat_key *key)
{
    raw_value raw = {0};
    memcpy(&raw, record_at(state, key->offset), key_bytes(key->type));
    return raw;
}

key_value raw_to_value(key_type type, raw_value raw, const buffer *pool)
{
    key_value value = {.type = type, .text = {"", 0}};
    if (key_holds_text(type))
        value.text = overflow_read(pool, raw.words[0]);
    else
        memcpy(&value.vector, &raw, sizeof raw);
    value.cleared = type == KEY_ACTOR                           ? !value.actor.generation
                    : type == KEY_VECTOR || type == KEY_ROTATOR ? raw.words[0] == UNSET_VECTOR_BITS
                                                                : type == KEY_CLASS && !value.text.size;
    return value;
}

key_value board_resolve(const actor_table *actors, actor_ref owner, const key_value *value)
{
    key_value resolved = *value;
    if (value->type == KEY_ACTOR && !value->cleared)
        resolved.actor = actors_resolve(actors, owner.slot, value->text);
    return resolved;
}

static bool store_text(agent *self, key_index key, span text)
{
    buffer *pool = &self->home->overflow;
    if (text_equal(board_text(self, key), text))
        return false;
    uintptr_t within_pool = (uintptr_t)text.bytes - (uintptr_t)pool->bytes;
    *(uint32_t *)board_field(self, key) =
        text.size && within_pool < pool->size ? (uint32_t)within_pool : overflow_store(pool, text);
    return true;
}

/* Unlike a comparison of bits, this takes -0 for 0. */
static bool floats_equal(const void *a, const void *b, size_t count)
{
    float left[3] = {0}, right[3] = {0};
    memcpy(left, a, count * sizeof(float));
    memcpy(right, b, count * sizeof(float));
    return (isnan(left[0]) && isnan(right[0])) || (left[0] == right[0] && left[1] == right[1] && left[2] == right[2]);
}

static inline bool replace_floats(void *field, const raw_value *raw, size_t count)
{
    if (floats_equal(field, raw, count))
        return false;
    memcpy(field, raw, count * sizeof(float));
    return true;
}

bool board_store_other(agent *self, key_index key, const raw_value *raw, const buffer *pool)
{
    key_type type = board_type(self, key);
    if (key_holds_text(type))
        return store_text(self, key, overflow_read(pool, raw->words[0]));
    return type == KEY_FLOAT ? replace_floats(board_field(self, key), raw, 1)
                             : replace_floats(board_field(self, key), raw, 3);
}

bool board_store(agent *self, key_index key, const key_value *value)
{
    key_type type = board_type(self, key);
    if (key_holds_text(type))
        return store_text(self, key, value->cleared ? span_of("") : value->text);
    raw_value raw;
    raw_from_value(&raw, type, value, NULL);
    return board_store_raw(self, key, &raw, NULL);
}

void board_touch(agent *self, key_index key)
{
    self->home->failed |= !ARRAY_PUSH(self->space->touched, key);
}

static void describe_actor(const agent *self, actor_ref actor, buffer *out)
{
    const actor_table *actors = &self->world->actors;
    if (!actor_is_live(actors, actor))
        buffer_printf(out, "a removed actor");
    else if (*actors_name(actors, actor.slot))
        buffer_printf(out, "%s", actors_name(actors, actor.slot));
    else
        buffer_printf(out, "actor %" PRIu64, actors->bodies[actor.slot].id);
}

void board_describe_value(const agent *self, key_index key, const key_value *value, buffer *out)
{
    key_type type = board_type(self, key);
    key_value shown = value->cleared ? (key_value){.text = {"", 0}} : *value;
    if (type == KEY_BOOL) {
        buffer_printf(out, "%s", shown.integer ? "true" : "false");
    } else if (type == KEY_INT) {
        buffer_printf(out, "%d", shown.integer);
    } else if (type == KEY_FLOAT) {
        buffer_printf(out, "%.7g", shown.real);
    } else if (type == KEY_ENUM) {
        buffer_printf(out, "%s", self->tree->layout.keys[key].values.items[shown.integer]);
    } else if (type == KEY_NAME || type == KEY_STRING || (type == KEY_CLASS && !value->cleared)) {
        bool cut = shown.text.size > LONGEST_TEXT_SHOWN;
        buffer_put_u8(out, '"');
        text_put_printable(out, (span){shown.text.bytes, cut ? text_valid_length(shown.text.bytes, LONGEST_TEXT_SHOWN)
                                                             : shown.text.size});
        buffer_printf(out, cut ? "\"..." : "\"");
    } else if (value->cleared) {
        buffer_printf(out, "unset");
    } else if (type == KEY_ACTOR) {
        describe_actor(self, shown.actor, out);
    } else {
        buffer_printf(out, "[%.7g, %.7g, %.7g]", shown.vector.x, shown.vector.y, shown.vector.z);
    }
}

void board_describe(const agent *self, key_index key, buffer *out)
{
    const flat_key *info = &self->tree->keys[key];
    key_value value = raw_to_value(info->type, board_raw(self->state, info), &self->home->overflow);
    buffer_printf(out, "%s is ", info->name);
    board_describe_value(self, key, &value, out);
}
