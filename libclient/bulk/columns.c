/* The calls that take or fill a column of values for many actors. Each is a loop over the call for one actor, and
 * exists for languages in which a call into C costs more than the work that it does. */
#include "core/base/hints.h"
#include "libclient/world/session.h"

#include <stdio.h>

/* One item of any column. A bool is read as a byte, since another language may spell true as any nonzero value. */
typedef union item {
    uint8_t boolean;
    int32_t integer;
    float real;
    uint64_t run;
    copse_vec3 vector;
    copse_actor actor;
} item;

typedef enum bulk_input {
    BULK_BOOL,
    BULK_INT,
    BULK_FLOAT,
    BULK_VECTOR,
    BULK_ACTOR,
    BULK_POSITION,
    BULK_FORWARD,
    BULK_FINISH,
    BULK_ANSWER
} bulk_input;

/* The items of a call that failed. */
typedef struct refusals {
    size_t count, first;
    error cause; /* Of the first. */
} refusals;

static ALWAYS_INLINE item item_at(copse_column column, size_t index, size_t size)
{
    item found = {.vector = {0}};
    memcpy(&found, (const char *)column.items + (int64_t)index * column.stride, size);
    return found;
}

/* Returns whether the next item is worth trying, which it is if the fault lay in this one alone. */
static COLD bool note_refusal(const copse_world *world, copse_status status, size_t index, refusals *refused)
{
    bool is_of_item = status == COPSE_ERR_INVALID || status == COPSE_ERR_NOT_FOUND || status == COPSE_ERR_STALE;
    /* A failure that ends the loop loses the remaining items, so it is the one to report. */
    if (!refused->count++ || !is_of_item) {
        refused->first = index;
        error_set(&refused->cause, (error_code)status, "%s", copse_error_text(world->client));
    }
    return is_of_item;
}

static copse_status report(const copse_world *world, const refusals *refused)
{
    if (!refused->count)
        return COPSE_OK;
    char others[48] = "";
    if (refused->count > 1)
        snprintf(others, sizeof others, " (and %zu more)", refused->count - 1);
    return client_fail(world->client, (copse_status)refused->cause.code, "item %zu%s: %s", refused->first, others,
                       refused->cause.text);
}

static ALWAYS_INLINE copse_status write_one(copse_world *world, bulk_input input, copse_actor actor, uint32_t argument,
                                            item value)
{
    switch (input) {
    case BULK_BOOL:
        return copse_set_bool(world, actor, argument, value.boolean);
    case BULK_INT:
        return copse_set_int(world, actor, argument, value.integer);
    case BULK_FLOAT:
        return copse_set_float(world, actor, argument, value.real);
    case BULK_VECTOR:
        return copse_set_vector(world, actor, argument, value.vector);
    case BULK_ACTOR:
        return copse_set_actor(world, actor, argument, value.actor);
    case BULK_POSITION:
        return copse_set_position(world, actor, value.vector);
    case BULK_FORWARD:
        return copse_set_forward(world, actor, value.vector);
    case BULK_FINISH:
        return copse_finish(world, actor, value.run, (copse_result)argument);
    default:
        return copse_publish(world, actor, argument, value.boolean);
    }
}

/* `argument` is the key, the condition or the outcome, and `size` that of one value. */
static ALWAYS_INLINE copse_status write_all(copse_world *world, bulk_input input, copse_column actors, size_t count,
                                            uint32_t argument, copse_column values, size_t size)
{
    if (count && (!actors.items || !values.items))
        return client_fail(world->client, COPSE_ERR_INVALID, "the items of a column are NULL");
    refusals refused = {0};
    for (size_t i = 0; i < count; i++) {
        copse_actor actor = item_at(actors, i, sizeof actor).actor;
        copse_status status = write_one(world, input, actor, argument, item_at(values, i, size));
        if (status != COPSE_OK && !note_refusal(world, status, i, &refused))
            break;
    }
    return report(world, &refused);
}

static copse_status fail_type(const copse_world *world)
{
    return client_fail(world->client, COPSE_ERR_INVALID,
                       "type: a column holds bools, ints, floats, enums, vectors, rotators or actors, and no text");
}

copse_status copse_set_keys(copse_world *world, copse_column actors, size_t count, copse_name key, copse_key_type type,
                            copse_column values)
{
    switch (type) {
    case COPSE_KEY_BOOL:
        return write_all(world, BULK_BOOL, actors, count, key, values, sizeof(bool));
    case COPSE_KEY_INT:
    case COPSE_KEY_ENUM:
        return write_all(world, BULK_INT, actors, count, key, values, sizeof(int32_t));
    case COPSE_KEY_FLOAT:
        return write_all(world, BULK_FLOAT, actors, count, key, values, sizeof(float));
    case COPSE_KEY_VECTOR:
    case COPSE_KEY_ROTATOR:
        return write_all(world, BULK_VECTOR, actors, count, key, values, sizeof(copse_vec3));
    case COPSE_KEY_ACTOR:
        return write_all(world, BULK_ACTOR, actors, count, key, values, sizeof(copse_actor));
    default:
        return fail_type(world);
    }
}

copse_status copse_set_actor_positions(copse_world *world, copse_column actors, size_t count, copse_column positions)
{
    return write_all(world, BULK_POSITION, actors, count, 0, positions, sizeof(copse_vec3));
}

copse_status copse_set_actor_forwards(copse_world *world, copse_column actors, size_t count, copse_column forwards)
{
    return write_all(world, BULK_FORWARD, actors, count, 0, forwards, sizeof(copse_vec3));
}

copse_status copse_finish_runs(copse_world *world, copse_column actors, size_t count, copse_column runs,
                               copse_result outcome)
{
    return write_all(world, BULK_FINISH, actors, count, outcome, runs, sizeof(uint64_t));
}

copse_status copse_publish_answers(copse_world *world, copse_column actors, size_t count, copse_name condition,
                                   copse_column answers)
{
    return write_all(world, BULK_ANSWER, actors, count, condition, answers, sizeof(bool));
}

/* Where a copse_value has a value of this type. The size is 0 for text. */
static span field_of(const copse_value *value, copse_key_type type)
{
    switch (type) {
    case COPSE_KEY_BOOL:
        return (span){(const char *)&value->boolean, sizeof value->boolean};
    case COPSE_KEY_INT:
    case COPSE_KEY_ENUM:
        return (span){(const char *)&value->integer, sizeof value->integer};
    case COPSE_KEY_FLOAT:
        return (span){(const char *)&value->real, sizeof value->real};
    case COPSE_KEY_VECTOR:
    case COPSE_KEY_ROTATOR:
        return (span){(const char *)&value->vector, sizeof value->vector};
    case COPSE_KEY_ACTOR:
        return (span){(const char *)&value->actor, sizeof value->actor};
    default:
        return (span){0};
    }
}

copse_status copse_get_keys(copse_world *world, copse_column actors, size_t count, copse_name key, copse_key_type type,
                            void *values, bool *is_set)
{
    copse_value value = {0};
    span field = field_of(&value, type);
    if (!field.size)
        return fail_type(world);
    if (count && (!actors.items || !values))
        return client_fail(world->client, COPSE_ERR_INVALID, "the actors or the place for the values is NULL");
    refusals refused = {0};
    for (size_t i = 0; i < count; i++) {
        copse_status status = copse_get_key(world, item_at(actors, i, sizeof(copse_actor)).actor, key, &value);
        if (status == COPSE_OK && field_of(&value, value.type).bytes != field.bytes)
            status = client_fail(world->client, COPSE_ERR_INVALID, "key \"%s\" has type %s, not %s",
                                 copse_name_text(world, key), key_type_names[value.type], key_type_names[type]);
        memcpy((char *)values + i * field.size, field.bytes, field.size);
        if (is_set)
            is_set[i] = status == COPSE_OK && value.is_set;
        if (status != COPSE_OK && !note_refusal(world, status, i, &refused))
            break;
    }
    return report(world, &refused);
}
