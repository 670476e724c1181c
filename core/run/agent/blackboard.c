#include "core/run/agent/blackboard.h"

#include "core/base/hash.h"
#include "core/base/text.h"

enum { LONGEST_TEXT_SHOWN = 80 };

double blackboard_number(const agent_context *agent, key_index key)
{
    const void *field = blackboard_field(agent, key);
    return blackboard_type(agent, key) == KEY_FLOAT ? (double)*(const float *)field : (double)*(const int32_t *)field;
}

int64_t blackboard_micros(const agent_context *agent, key_index key)
{
    double seconds = blackboard_number(agent, key);
    int64_t micros;
    return micros_from_seconds(seconds, &micros) ? micros : seconds < 0 ? -1 : LIMIT_DURATION_MICROS;
}

float blackboard_clamped(const agent_context *agent, key_index key, float least, float most)
{
    float number = (float)blackboard_number(agent, key);
    return number < least ? least : number > most ? most : number;
}

int64_t agent_draw(agent_context *agent, int64_t time, time_param deviation)
{
    int64_t spread = time_of(agent, deviation);
    if (!spread)
        return time;
    int64_t low = time > spread ? time - spread : 0;
    return low + (int64_t)(random_next(&agent->state->random) % (uint64_t)(time + spread - low + 1));
}

static bool store_text(agent_context *agent, key_index key, span text)
{
    buffer *pool = &agent->chunk->text_pool;
    if (text_equal(blackboard_text(agent, key), text))
        return false;
    uintptr_t within_pool = (uintptr_t)text.bytes - (uintptr_t)pool->bytes;
    *(uint32_t *)blackboard_field(agent, key) =
        text.size && within_pool < pool->size ? (uint32_t)within_pool : text_pool_store(pool, text);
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

bool blackboard_store_other(agent_context *agent, key_index key, const raw_value *raw, const buffer *pool)
{
    key_type type = blackboard_type(agent, key);
    if (key_type_is_text(type))
        return store_text(agent, key, text_pool_read(pool, raw->words[0]));
    return type == KEY_FLOAT ? replace_floats(blackboard_field(agent, key), raw, 1)
                             : replace_floats(blackboard_field(agent, key), raw, 3);
}

bool blackboard_store(agent_context *agent, key_index key, const key_value *value)
{
    key_type type = blackboard_type(agent, key);
    if (key_type_is_text(type))
        return store_text(agent, key, value->cleared ? span_of("") : value->text);
    raw_value raw;
    raw_from_value(&raw, type, value, NULL);
    return blackboard_store_raw(agent, key, &raw, NULL);
}

void blackboard_touch(agent_context *agent, key_index key)
{
    agent->chunk->failed |= !ARRAY_PUSH(agent->workspace->touched, key);
}

static void describe_actor(const agent_context *agent, actor_ref actor, buffer *out)
{
    const actor_table *actors = &agent->world->actors;
    if (!actor_is_live(actors, actor))
        buffer_printf(out, "a removed actor");
    else
        actors_describe(actors, actor.slot, out);
}

void blackboard_describe_value(const agent_context *agent, key_index key, const key_value *value, buffer *out)
{
    key_type type = blackboard_type(agent, key);
    key_value shown = value->cleared ? (key_value){.text = {"", 0}} : *value;
    if (type == KEY_BOOL) {
        buffer_printf(out, "%s", shown.integer ? "true" : "false");
    } else if (type == KEY_INT) {
        buffer_printf(out, "%d", shown.integer);
    } else if (type == KEY_FLOAT) {
        buffer_printf(out, "%.7g", shown.real);
    } else if (type == KEY_ENUM) {
        buffer_printf(out, "%s", agent->program->tree.layout.keys[key].values.items[shown.integer]);
    } else if (type == KEY_NAME || type == KEY_STRING || (type == KEY_CLASS && !value->cleared)) {
        bool cut = shown.text.size > LONGEST_TEXT_SHOWN;
        buffer_put_u8(out, '"');
        text_put_printable(out, (span){shown.text.bytes, cut ? text_valid_length(shown.text.bytes, LONGEST_TEXT_SHOWN)
                                                             : shown.text.size});
        buffer_printf(out, cut ? "\"..." : "\"");
    } else if (value->cleared) {
        buffer_printf(out, "unset");
    } else if (type == KEY_ACTOR) {
        describe_actor(agent, shown.actor, out);
    } else {
        buffer_printf(out, "[%.7g, %.7g, %.7g]", shown.vector.x, shown.vector.y, shown.vector.z);
    }
}

void blackboard_describe(const agent_context *agent, key_index key, buffer *out)
{
    const program_key *info = &agent->program->keys[key];
    key_value value = raw_to_value(info->type, raw_of_key(agent->state, info), &agent->chunk->text_pool);
    buffer_printf(out, "%s is ", info->name);
    blackboard_describe_value(agent, key, &value, out);
}
