/* node_def_signature. Its values are stored, so they must never change. */
#include "core/base/hash.h"
#include "core/tree/def.h"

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
    const void *field = param_field(&node->params, info);
    switch (info->kind) {
    case PARAM_BOOL:
    case PARAM_CHOICE:
        return hash_add(hash, *(const uint8_t *)field);
    case PARAM_TIME: {
        const time_param *time = field;
        return time->key == KEY_NONE ? hash_add(hash, (uint64_t)time->micros) : hash_key(hash, &tree->keys[time->key]);
    }
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT: {
        const number_param *number = field;
        return number->key == KEY_NONE ? hash_float(hash, number->value) : hash_key(hash, &tree->keys[number->key]);
    }
    case PARAM_KEY:
        return hash_key(hash, &tree->keys[*(const key_index *)field]);
    case PARAM_KEYS:
        for (uint32_t i = 0; i < node->params.keys.count; i++)
            hash = hash_key(hash, &tree->keys[node->params.keys.items[i]]);
        return hash;
    case PARAM_VALUE:
        return hash_value(hash, &tree->keys[node->params.key], field);
    case PARAM_TAGS:
        for (uint32_t i = 0; i < node->params.tags.count; i++)
            hash = hash_text(hash, node->params.tags.items[i]);
        return hash;
    case PARAM_EVENTS:
        return hash_add(hash_add(hash, node->params.events.generic), node->params.events.ai);
    default:
        return hash_text(hash, *(const char *const *)field);
    }
}

uint64_t node_def_signature(const tree_def *tree, const node_def *node)
{
    node_params implied;
    node_implied_params(tree, node, ABORTS_NONE, &implied);
    uint64_t sum = 0; /* A sum, so that the order of a row's parameters does not count. */
    for (const param_info *info = node->type->params; info < node->type->params + node->type->param_count; info++)
        if (info->kind == PARAM_VALUE || !node_param_is_implied(node, info, &implied))
            sum += hash_param(tree, node, info);
    return hash_add(hash_add(hash_text(0, node->type->name), node->type->role), sum);
}
