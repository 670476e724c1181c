/* An agent's blackboard (B6 to B9), and the amounts that parameters read from it. */
#ifndef CORE_RUN_STATE_BLACKBOARD_H
#define CORE_RUN_STATE_BLACKBOARD_H

#include "core/run/agent/agent_run.h"

static inline key_type board_type(const agent *self, key_index key)
{
    return self->tree->keys[key].type;
}

static inline void *board_field(const agent *self, key_index key)
{
    return record_at(self->state, self->tree->keys[key].offset);
}

static inline span board_text(const agent *self, key_index key)
{
    return overflow_read(&self->home->overflow, *(const uint32_t *)board_field(self, key));
}

/* NO_SLOT if the key at that offset, which is not SelfActor, is unset or its actor was removed. */
static inline uint32_t board_target_at(const agent *self, uint32_t offset)
{
    actor_ref actor = *(const actor_ref *)record_at(self->state, offset);
    return actor_is_live(&self->world->actors, actor) ? actor.slot : NO_SLOT;
}

/* The same for any actor key. SelfActor lies at 0. */
static inline uint32_t board_slot_at(const agent *self, uint32_t offset)
{
    return offset ? board_target_at(self, offset) : self->state->actor.slot;
}

static inline uint32_t board_slot(const agent *self, key_index key)
{
    return board_slot_at(self, self->tree->keys[key].offset);
}

/* B37. Sets `*slot` to the actor's, or to NO_SLOT for a vector. False if the key is unset. */
static inline bool board_location(const agent *self, key_index key, vec3 *location, uint32_t *slot)
{
    if (board_type(self, key) != KEY_ACTOR) {
        *slot = NO_SLOT;
        memcpy(location, board_field(self, key), sizeof *location);
        return !isnan(location->x);
    }
    *slot = board_slot(self, key);
    if (*slot == NO_SLOT)
        return false;
    *location = column_get(&self->world->actors.positions, *slot);
    return true;
}

/* Of an int or float key. */
double board_number(const agent *self, key_index key);
/* Likewise, as a time. It may be negative. */
int64_t board_micros(const agent *self, key_index key);
float board_clamped(const agent *self, key_index key, float least, float most);

static inline int64_t time_of(const agent *self, time_param time)
{
    int64_t micros = time.key == KEY_NONE ? time.micros : board_micros(self, time.key);
    return micros < 0 ? 0 : micros;
}

static inline float length_of(const agent *self, number_param length)
{
    return length.key == KEY_NONE ? length.value : board_clamped(self, length.key, 0, INFINITY);
}

static inline float angle_of(const agent *self, number_param angle)
{
    return angle.key == KEY_NONE ? angle.value : board_clamped(self, angle.key, 0, 180);
}

/* B5 */
int64_t agent_draw(agent *self, int64_t time, time_param deviation);

/* B7 */
static inline bool board_is_set_at(const agent *self, key_type type, uint32_t offset)
{
    if (type == KEY_ACTOR)
        return board_slot_at(self, offset) != NO_SLOT;
    return *(const uint32_t *)record_at(self->state, offset) !=
           (type == KEY_VECTOR || type == KEY_ROTATOR ? UNSET_VECTOR_BITS : 0);
}

static inline bool board_is_set(const agent *self, key_index key)
{
    return board_is_set_at(self, board_type(self, key), self->tree->keys[key].offset);
}

raw_value board_raw(const record *state, const flat_key *key);
/* Stores a text in the pool. */
static inline void raw_from_value(raw_value *raw, key_type type, const key_value *value, buffer *pool)
{
    *raw = (raw_value){0};
    if (value->cleared)
        raw->words[0] = type == KEY_VECTOR || type == KEY_ROTATOR ? UNSET_VECTOR_BITS : 0;
    else if (key_holds_text(type))
        raw->words[0] = overflow_store(pool, value->text);
    else if (type == KEY_BOOL)
        raw->words[0] = value->integer != 0;
    else if (type == KEY_VECTOR || type == KEY_ROTATOR)
        memcpy(raw, &value->vector, sizeof(vec3));
    else if (type != KEY_ACTOR)
        memcpy(raw, &value->integer, sizeof(int32_t));
    else if (value->actor.generation)
        memcpy(raw, &value->actor, sizeof(actor_ref));
}
/* An actor that was removed is still given. */
key_value raw_to_value(key_type type, raw_value raw, const buffer *pool);
/* The same for a value from a document, in which an actor is a name. */
key_value board_resolve(const actor_table *actors, actor_ref owner, const key_value *value);

/* Returns whether that was a change (B8). Nothing reacts yet. A text may be that of another key. */
bool board_store(agent *self, key_index key, const key_value *value);
/* For board_store_raw: a text, or what is made of floats. */
bool board_store_other(agent *self, key_index key, const raw_value *raw, const buffer *pool);

static ALWAYS_INLINE bool board_replace(void *field, const raw_value *raw, size_t size)
{
    bool changes = memcmp(field, raw, size) != 0;
    memcpy(field, raw, size);
    return changes;
}

/* As board_store, for a value whose text, if any, is in `pool`. */
static ALWAYS_INLINE bool board_store_raw(agent *self, key_index key, const raw_value *raw, const buffer *pool)
{
    key_type type = board_type(self, key);
    if (type == KEY_ACTOR)
        return board_replace(board_field(self, key), raw, sizeof(actor_ref));
    if (type == KEY_BOOL || type == KEY_INT || type == KEY_ENUM)
        return board_replace(board_field(self, key), raw, sizeof(uint32_t));
    return board_store_other(self, key, raw, pool);
}

/* Has the key sent to the driver at the end of the visit. */
void board_touch(agent *self, key_index key);

/* As a person would write it, such as `Health = 12`. */
void board_describe(const agent *self, key_index key, buffer *out);
void board_describe_value(const agent *self, key_index key, const key_value *value, buffer *out);

#endif
