/* An agent's blackboard (B6 to B9), and the amounts that parameters read from it. */
#ifndef CORE_RUN_AGENT_BLACKBOARD_H
#define CORE_RUN_AGENT_BLACKBOARD_H

#include "core/base/hash.h"
#include "core/run/agent/agent_context.h"

static inline key_type blackboard_type(const agent_context *agent, key_index key)
{
    return agent->program->keys[key].type;
}

static inline void *blackboard_field(const agent_context *agent, key_index key)
{
    return state_at(agent->state, agent->program->keys[key].offset);
}

static inline span blackboard_text(const agent_context *agent, key_index key)
{
    return text_pool_read(&agent->chunk->text_pool, *(const uint32_t *)blackboard_field(agent, key));
}

/* NO_SLOT if the key at that offset, which is not SelfActor, is unset or its actor was removed. */
static inline uint32_t blackboard_target_at(const agent_context *agent, uint32_t offset)
{
    actor_ref actor = *(const actor_ref *)state_at(agent->state, offset);
    return actor_is_live(&agent->world->actors, actor) ? actor.slot : NO_SLOT;
}

/* The same for any actor key. SelfActor lies at 0. */
static inline uint32_t blackboard_slot_at(const agent_context *agent, uint32_t offset)
{
    return offset ? blackboard_target_at(agent, offset) : agent->state->actor.slot;
}

static inline uint32_t blackboard_slot(const agent_context *agent, key_index key)
{
    return blackboard_slot_at(agent, agent->program->keys[key].offset);
}

/* B37. Sets `*slot` to the actor's, or to NO_SLOT for a vector. False if the key is unset. */
static inline bool blackboard_location(const agent_context *agent, key_index key, vec3 *location, uint32_t *slot)
{
    if (blackboard_type(agent, key) != KEY_ACTOR) {
        *slot = NO_SLOT;
        memcpy(location, blackboard_field(agent, key), sizeof *location);
        return !isnan(location->x);
    }
    *slot = blackboard_slot(agent, key);
    if (*slot == NO_SLOT)
        return false;
    *location = column_get(&agent->world->actors.positions, *slot);
    return true;
}

/* Of an int or float key. */
double blackboard_number(const agent_context *agent, key_index key);
/* Likewise, as a time. It may be negative. */
int64_t blackboard_micros(const agent_context *agent, key_index key);
float blackboard_clamped(const agent_context *agent, key_index key, float least, float most);

static inline int64_t time_of(const agent_context *agent, time_param time)
{
    int64_t micros = time.key == KEY_NONE ? time.micros : blackboard_micros(agent, time.key);
    return micros < 0 ? 0 : micros;
}

static inline float length_of(const agent_context *agent, number_param length)
{
    return length.key == KEY_NONE ? length.value : blackboard_clamped(agent, length.key, 0, INFINITY);
}

static inline float angle_of(const agent_context *agent, number_param angle)
{
    return angle.key == KEY_NONE ? angle.value : blackboard_clamped(agent, angle.key, 0, ANGLE_MOST_DEGREES);
}

static inline int64_t count_of(const agent_context *agent, number_param count)
{
    return (int64_t)(count.key == KEY_NONE ? count.value : blackboard_clamped(agent, count.key, 1, COUNT_MOST));
}

static inline float number_within(const agent_context *agent, number_param number, float least, float most)
{
    return number.key == KEY_NONE ? number.value : blackboard_clamped(agent, number.key, least, most);
}

/* From 0 up to but not including 1, from the agent's generator (B5). */
static inline double agent_draw_fraction(agent_context *agent)
{
    return (double)(random_next(&agent->state->random) >> 11) * 0x1p-53;
}

/* B5 */
int64_t agent_draw(agent_context *agent, int64_t time, time_param deviation);

/* B7 */
static inline bool blackboard_is_set_at(const agent_context *agent, key_type type, uint32_t offset)
{
    if (type == KEY_ACTOR)
        return blackboard_slot_at(agent, offset) != NO_SLOT;
    return *(const uint32_t *)state_at(agent->state, offset) !=
           (type == KEY_VECTOR || type == KEY_ROTATOR ? UNSET_VECTOR_BITS : 0);
}

static inline bool blackboard_is_set(const agent_context *agent, key_index key)
{
    return blackboard_is_set_at(agent, blackboard_type(agent, key), agent->program->keys[key].offset);
}

/* Returns whether that was a change (B8). Nothing reacts yet. A text may be that of another key. */
bool blackboard_store(agent_context *agent, key_index key, const key_value *value);
/* For blackboard_store_raw: a text, or what is made of floats. */
bool blackboard_store_other(agent_context *agent, key_index key, const raw_value *raw, const buffer *pool);

static ALWAYS_INLINE bool blackboard_replace(void *field, const raw_value *raw, size_t size)
{
    bool changes = memcmp(field, raw, size) != 0;
    memcpy(field, raw, size);
    return changes;
}

/* As blackboard_store, for a value whose text, if any, is in `pool`. */
static ALWAYS_INLINE bool blackboard_store_raw(agent_context *agent, key_index key, const raw_value *raw,
                                               const buffer *pool)
{
    key_type type = blackboard_type(agent, key);
    if (type == KEY_ACTOR)
        return blackboard_replace(blackboard_field(agent, key), raw, sizeof(actor_ref));
    if (type == KEY_BOOL || type == KEY_INT || type == KEY_ENUM)
        return blackboard_replace(blackboard_field(agent, key), raw, sizeof(uint32_t));
    return blackboard_store_other(agent, key, raw, pool);
}

/* Has the key sent to the driver at the end of the visit. */
void blackboard_touch(agent_context *agent, key_index key);

/* As a person would write it, such as `Health = 12`. */
void blackboard_describe(const agent_context *agent, key_index key, buffer *out);
void blackboard_describe_value(const agent_context *agent, key_index key, const key_value *value, buffer *out);

#endif
