#include "core/tree/signature.h"

#include "core/base/hash.h"
#include "core/tree/node_params.h"

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_add_span(hash, span_of(text));
}

static uint64_t hash_float(uint64_t hash, float value)
{
    uint32_t bits = 0;
    if (value != 0) /* -0 is 0. */
        memcpy(&bits, &value, sizeof bits);
    return hash_add(hash, bits);
}

static uint64_t hash_key(uint64_t hash, const key_def *key)
{
    return hash_add(hash_text(hash, key->name), key->type);
}

/* Whether the value is the one that the key has when it is cleared (B7). */
static bool is_as_cleared(const key_def *key, const key_value *value)
{
    if (value->cleared)
        return true;
    if (key->type == KEY_BOOL || key->type == KEY_INT)
        return !value->integer;
    if (key->type == KEY_NAME || key->type == KEY_STRING)
        return !value->text.size;
    return key->type == KEY_FLOAT && value->real == 0;
}

static uint64_t hash_value(uint64_t hash, const key_def *key, const key_value *value)
{
    if (key->type == KEY_ENUM)
        return hash_text(hash, key->values.items[value->cleared ? 0 : value->integer]);
    if (is_as_cleared(key, value))
        return 0;
    switch (key->type) {
    case KEY_BOOL:
    case KEY_INT:
        return hash_add(hash, (uint32_t)value->integer);
    case KEY_FLOAT:
        return hash_float(hash, value->real);
    case KEY_VECTOR:
    case KEY_ROTATOR:
        return hash_float(hash_float(hash_float(hash, value->vector.x), value->vector.y), value->vector.z);
    default:
        return hash_add_span(hash, value->text);
    }
}

static uint64_t hash_param(const tree_def *tree, const node_def *node, const param_info *info)
{
    uint64_t hash = hash_text(0, info->name);
    const param_value *value = node_param_at(node, info);
    switch (info->kind) {
    case PARAM_BOOL:
        return hash_add(hash, value->flag);
    case PARAM_CHOICE:
        return hash_add(hash, value->choice);
    case PARAM_TIME:
        return value->time.key == KEY_NONE ? hash_add(hash, (uint64_t)value->time.micros)
                                           : hash_key(hash, &tree->keys[value->time.key]);
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
    case PARAM_NUMBER:
        return value->number.key == KEY_NONE ? hash_float(hash, value->number.value)
                                             : hash_key(hash, &tree->keys[value->number.key]);
    case PARAM_KEY:
        return hash_key(hash, &tree->keys[value->key]);
    case PARAM_KEYS:
        for (uint32_t i = 0; i < value->keys.count; i++)
            hash = hash_key(hash, &tree->keys[value->keys.items[i]]);
        return hash;
    case PARAM_VALUE:
        return hash_value(hash, node_subject_key(tree, node), &value->value);
    case PARAM_NAME:
        return hash_text(hash, value->name);
    case PARAM_TAGS:
        for (uint32_t i = 0; i < value->tags.count; i++)
            hash = hash_text(hash, value->tags.items[i]);
        return hash;
    case PARAM_EVENTS:
        return hash_add(hash_add(hash, value->events.generic), value->events.ai);
    case PARAM_PARTS:
        for (uint32_t i = 0; i < value->parts.count; i++)
            hash = hash_add(hash, node_def_signature(tree, &value->parts.items[i]));
        return hash;
    case PARAM_GAME_MAP:
        return hash_text(hash, value->game.json);
    }
    return hash;
}

uint64_t node_def_signature(const tree_def *tree, const node_def *node)
{
    uint64_t sum = 0; /* A sum, so that the order of a row's parameters does not count. */
    PARAMS_EACH (info, node->type)
        if (!info->for_parent && (info->kind == PARAM_VALUE || !node_param_is_implied(tree, node, info, ABORTS_NONE)))
            sum += hash_param(tree, node, info);
    return hash_add(hash_add(hash_text(0, node->type->name), node->type->role), sum);
}

uint64_t node_def_parent_signature(const tree_def *tree, const node_def *node)
{
    uint64_t sum = 0;
    PARAMS_EACH (info, node->type)
        if (info->for_parent)
            sum += hash_param(tree, node, info);
    return sum;
}
