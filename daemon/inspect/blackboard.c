#include "daemon/inspect/blackboard.h"

#include "core/tree/format_value.h"
#include "schema/wire/inputs.h"

#include <float.h>
#include <math.h>

/* ---- Reading ---- */

typedef struct blackboard_reading {
    const live_world *world;
    const catalog_layout *layout;
    json_t *keys;
} blackboard_reading;

static void take_layout(void *context, actor_ref actor, uint32_t layout)
{
    (void)actor;
    blackboard_reading *reading = context;
    reading->layout = &sim_catalog(reading->world->sim)->layouts.items[layout - 1];
}

static const catalog_key *key_in(const catalog_layout *layout, name_id name)
{
    for (const catalog_key *key = layout->keys; key < layout->keys + layout->key_count; key++)
        if (key->name == name)
            return key;
    return NULL;
}

/* In the form that agent.set takes. */
static json_t *json_of_value(const sim *simulation, const catalog_key *key, const key_value *value)
{
    sim_actor body;
    if (value->cleared)
        return json_null();
    switch (key->type) {
    case KEY_BOOL:
        return json_boolean(value->integer);
    case KEY_INT:
        return json_integer(value->integer);
    case KEY_FLOAT:
        return json_of_float(value->real);
    case KEY_ENUM:
        return json_string(key->values.items[value->integer]);
    case KEY_VECTOR:
    case KEY_ROTATOR:
        return json_of_vector(value->vector);
    case KEY_ACTOR:
        if (!sim_get_actor(simulation, value->actor, &body, NULL))
            return json_null();
        return body.name.size ? json_stringn(body.name.bytes, body.name.size) : json_of_id(body.id);
    default:
        return json_stringn(value->text.size ? value->text.bytes : "", value->text.size);
    }
}

json_t *json_of_formatted(const sim *simulation, actor_ref actor, name_id key, const key_value *value)
{
    buffer text = {0};
    json_t *formatted =
        sim_describe_value(simulation, actor, key, value, &text) ? json_string(buffer_text(&text)) : json_null();
    if (text.failed) {
        json_decref(formatted);
        formatted = NULL;
    }
    buffer_free(&text);
    return formatted;
}

/* What operators have set, and no tick has taken yet. */
static json_t *json_of_queued(const live_world *world, actor_ref actor, name_id key)
{
    key_value last;
    bool found = false;
    ARRAY_EACH (batch, world->queue.batches) {
        input_record record;
        for (span rest = buffer_span(&batch->records), tail; !*batch->writer && input_next(&rest, &record, &tail);) {
            if (record.kind == INPUT_KEY && record.name == key && memcmp(&record.actor, &actor, sizeof actor) == 0) {
                last = input_key_value(&record, tail);
                found = true;
            }
        }
    }
    return found ? json_of_formatted(world->sim, actor, key, &last) : json_null();
}

static void add_key(void *context, actor_ref actor, name_id name, const key_value *value)
{
    blackboard_reading *reading = context;
    const sim *simulation = reading->world->sim;
    const catalog_key *key = key_in(reading->layout, name);
    if (!key || !reading->keys)
        return;
    json_t *row = json_pack("{ss ss so so so}", "name", names_text(&sim_catalog(simulation)->names, name), "type",
                            key_type_names[key->type], "value", json_of_value(simulation, key, value), "text",
                            json_of_formatted(simulation, actor, name, value), "queued",
                            json_of_queued(reading->world, actor, name));
    share_scope scope = sim_key_scope(simulation, actor, name);
    if (scope != SCOPE_ACTOR)
        row = json_joined(row, json_pack("{ss}", "shared", share_scope_names[scope]));
    sim_actor held;
    if (key->type == KEY_ACTOR && sim_get_actor(simulation, value->actor, &held, NULL))
        row = json_joined(row, json_pack("{so}", "actor_id", json_of_id(held.id)));
    list_add(&reading->keys, row);
}

json_t *json_of_keys(const live_world *world, actor_ref actor)
{
    blackboard_reading reading = {.world = world, .keys = json_array()};
    sim_read_blackboard(world->sim, actor, &(blackboard_listener){&reading, take_layout, add_key});
    return reading.keys;
}

/* ---- Setting ---- */

static bool take_float(const json_t *given, float *value)
{
    double number = json_number_value(given);
    *value = fabs(number) <= FLT_MAX ? (float)number : 0;
    return json_is_number(given) && fabs(number) <= FLT_MAX;
}

static bool take_plain(const json_t *given, key_value *value)
{
    json_int_t integer = json_integer_value(given);
    switch (value->type) {
    case KEY_BOOL:
        value->integer = json_is_true(given);
        return json_is_boolean(given);
    case KEY_INT:
        value->integer = (int32_t)integer;
        return json_is_integer(given) && integer == value->integer;
    case KEY_FLOAT:
        return take_float(given, &value->real);
    default:
        return json_array_size(given) == 3 && take_float(json_array_get(given, 0), &value->vector.x) &&
               take_float(json_array_get(given, 1), &value->vector.y) &&
               take_float(json_array_get(given, 2), &value->vector.z);
    }
}

/* A bool, number, vector or rotator. A command line has only text, so that is read as JSON, with optional brackets. */
static bool read_plain(const char *name, const json_t *given, key_value *value, error *err)
{
    static const char *const forms[] = {[KEY_BOOL] = "true or false",
                                        [KEY_INT] = "a whole number of 32 bits",
                                        [KEY_FLOAT] = "a number that fits a 32-bit float",
                                        [KEY_VECTOR] = "[x, y, z]",
                                        [KEY_ROTATOR] = "[pitch, yaw, roll]"};
    const char *text = json_string_value(given);
    json_t *parsed = NULL;
    if (text) {
        buffer source = {0};
        buffer_printf(&source, strchr(text, ',') && !strchr(text, '[') ? "[%s]" : "%s", text);
        given = parsed = json_loads(buffer_text(&source), JSON_DECODE_ANY, NULL);
        buffer_free(&source);
    }
    value->cleared = json_is_null(given);
    bool taken = value->cleared || take_plain(given, value);
    json_decref(parsed);
    return taken || FAIL(err, ERROR_INVALID, "key \"%s\" takes %s", name, forms[value->type]);
}

static bool read_enum(const char *name, const catalog_key *key, const char *text, key_value *value, error *err)
{
    for (value->integer = 0; (uint32_t)value->integer < key->values.count; value->integer++)
        if (strcmp(key->values.items[value->integer], text) == 0)
            return true;
    buffer choices = {0};
    format_texts(&choices, key->values, NOTATION_YAML);
    error_set(err, ERROR_INVALID, "key \"%s\" takes one of %s", name, buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

static bool read_actor(const live_world *world, const char *text, key_value *value, error *err)
{
    value->actor = actor_by_text(world->sim, text);
    value->cleared = !value->actor.generation;
    return !value->cleared || strcmp(text, "null") == 0 ||
           FAIL(err, ERROR_NOT_FOUND, "world \"%s\" has no actor \"%s\"", world->name, text);
}

bool key_value_from_json(const live_world *world, const char *name, const catalog_key *key, const json_t *given,
                         key_value *value, error *err)
{
    key_type type = key->type;
    *value = (key_value){.type = type, .cleared = json_is_null(given), .text = {"", 0}};
    if (value->cleared)
        return true;
    if (type == KEY_BOOL || type == KEY_INT || type == KEY_FLOAT || type == KEY_VECTOR || type == KEY_ROTATOR)
        return read_plain(name, given, value, err);
    const char *text = json_string_value(given);
    if (!text)
        return FAIL(err, ERROR_INVALID, "key \"%s\" is of type %s, and takes text", name, key_type_names[type]);
    if (type == KEY_ENUM)
        return read_enum(name, key, text, value, err);
    if (type == KEY_ACTOR)
        return read_actor(world, text, value, err);
    value->text = span_of(text);
    value->cleared = !*text;
    size_t most = type == KEY_STRING ? LIMIT_STRING_BYTES : LIMIT_NAME_BYTES;
    return value->text.size <= most ||
           FAIL(err, ERROR_LIMIT, "the text for key \"%s\" has %zu bytes, over the limit of %zu", name,
                value->text.size, most);
}

const catalog_key *find_settable_key(const live_world *world, const found_agent *found, const char *name, error *err)
{
    const name_table *names = &sim_catalog(world->sim)->names;
    blackboard_reading reading = {.world = world};
    sim_read_blackboard(world->sim, found->actor, &(blackboard_listener){&reading, take_layout, add_key});
    const catalog_key *key = key_in(reading.layout, names_find(names, span_of(name)));
    if (key == reading.layout->keys) {
        error_set(err, ERROR_INVALID, "SelfActor cannot be set");
        return NULL;
    }
    spelling near = {.wrong = name};
    for (uint32_t i = 0; !key && i < reading.layout->key_count; i++)
        spelling_offer(&near, names_text(names, reading.layout->keys[i].name));
    if (!key)
        fail_unknown("tree", found->summary.tree, "key", &near, err);
    return key;
}
