#include "cli/scenario/run/shown_keys.h"

#include "core/base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* The fewest digits that give the float back. The sum turns -0 into 0. */
static void put_float(buffer *out, float value)
{
    char text[32];
    for (int digits = fabsf(value) < 1e6F || fabsf(value) >= 1e9F ? FLT_DIG : FLT_DECIMAL_DIG;
         digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value + 0.0);
        if (strtof(text, NULL) == value)
            break;
    }
    buffer_printf(out, "%s", text);
}

/* An actor is its name, in `text`. */
static void put_value(buffer *out, const key_def *key, key_value value)
{
    if (value.cleared && key->type >= KEY_VECTOR) {
        buffer_printf(out, "unset");
        return;
    }
    value = value.cleared ? (key_value){.text = {"", 0}} : value;
    if (key->type == KEY_BOOL) {
        buffer_printf(out, value.integer ? "true" : "false");
    } else if (key->type == KEY_INT) {
        buffer_printf(out, "%d", value.integer);
    } else if (key->type == KEY_FLOAT) {
        put_float(out, value.real);
    } else if (key->type == KEY_VECTOR || key->type == KEY_ROTATOR) {
        put_float(out, value.vector.x);
        buffer_put_u8(out, ' ');
        put_float(out, value.vector.y);
        buffer_put_u8(out, ' ');
        put_float(out, value.vector.z);
    } else {
        text_put_printable(out, key->type == KEY_ENUM ? span_of(key->values.items[value.integer]) : value.text);
    }
}

static span name_of_actor(const struct runner *runner, copse_actor actor)
{
    copse_actor_info info = copse_default_actor_info();
    if (!actor.generation || copse_get_actor_info(runner->world, actor, &info) != COPSE_OK)
        return span_of("");
    /* Ids count through the copies, from 1. */
    const name_table *names = &runner->scenario->actors;
    return span_of(names->texts.items[(info.id - 1) % names->texts.count]);
}

static key_value present_value(struct runner *runner, const game_agent *agent, const key_def *key)
{
    copse_value held;
    runner_must(runner, copse_get_key(runner->world, agent->self->handle, runner_name(runner, key->name), &held));
    key_value value = {.type = key->type, .cleared = !held.is_set, .text = span_of(held.text)};
    if (key->type == KEY_ACTOR)
        value.text = name_of_actor(runner, held.actor);
    else if (key->type == KEY_FLOAT)
        value.real = held.real;
    else if (key->type == KEY_VECTOR || key->type == KEY_ROTATOR)
        value.vector = (vec3){held.vector.x, held.vector.y, held.vector.z};
    else
        value.integer = key->type == KEY_BOOL ? held.boolean : held.integer;
    return value;
}

/* A line for each shown key. It is empty for one that the agent's tree lacks. */
static void put_values(struct runner *runner, const game_agent *agent, bool defaults, buffer *out)
{
    const tree_def *tree = runner->scenario->trees.items[agent->def->tree];
    buffer_clear(out);
    ARRAY_EACH (name, runner->scenario->shown_keys) {
        key_index key = tree_find_key(tree, span_of(*name));
        if (key != KEY_NONE)
            put_value(out, &tree->keys[key],
                      defaults ? tree->keys[key].initial : present_value(runner, agent, &tree->keys[key]));
        buffer_put_u8(out, '\n');
    }
    if (out->failed)
        RUNNER_FAIL_MEMORY(runner);
}

void shown_keys_put_changes(struct runner *runner, game_agent *agent, buffer *lines)
{
    if (!agent->shown_values.size)
        put_values(runner, agent, true, &agent->shown_values);
    put_values(runner, agent, false, &runner->values);
    span before = buffer_span(&agent->shown_values), now = buffer_span(&runner->values);
    ARRAY_EACH (name, runner->scenario->shown_keys) {
        span value = text_take_until(&now, '\n');
        if (!text_equal(text_take_until(&before, '\n'), value))
            buffer_printf(lines, " %s key %s%s%.*s\n", agent->def->name, *name, value.size ? " " : "", (int)value.size,
                          value.bytes);
    }
    buffer spare = agent->shown_values;
    agent->shown_values = runner->values;
    runner->values = spare;
}
