#include "core/tree/compile_params.h"

#include "core/tree/node_params.h"

typedef struct copier {
    const tree_def *tree, *top;
    arena *storage;
    bool failed;
} copier;

static void map_key(const copier *copying, key_index *key)
{
    if (*key != KEY_NONE && copying->tree != copying->top)
        *key = tree_find_key(copying->top, span_of(copying->tree->keys[*key].name));
}

static void *copy_of(copier *copying, const void *bytes, size_t size)
{
    void *copy = arena_text(copying->storage, bytes, size);
    copying->failed |= !copy;
    return copy;
}

static void copy_text(copier *copying, const char **text)
{
    if (*text)
        *text = copy_of(copying, *text, strlen(*text));
}

static void copy_parts(copier *copying, node_def_list *parts, length_unit unit);

static void copy_param(copier *copying, const param_info *info, param_value *value, length_unit unit)
{
    switch (info->kind) {
    case PARAM_TIME:
        map_key(copying, &value->time.key);
        break;
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
    case PARAM_NUMBER:
        map_key(copying, &value->number.key);
        if (info->kind == PARAM_LENGTH && unit == UNIT_M)
            value->number.value /= CENTIMETRES_PER_METRE;
        break;
    case PARAM_KEY:
        map_key(copying, &value->key);
        break;
    case PARAM_KEYS:
        value->keys.items = copy_of(copying, value->keys.items, value->keys.count * sizeof(key_index));
        for (uint32_t i = 0; value->keys.items && i < value->keys.count; i++)
            map_key(copying, &value->keys.items[i]);
        break;
    case PARAM_VALUE:
        value->value.text.bytes = copy_of(copying, value->value.text.bytes, value->value.text.size);
        break;
    case PARAM_TAGS:
        value->tags.items = copy_of(copying, value->tags.items, value->tags.count * sizeof(char *));
        for (uint32_t i = 0; value->tags.items && i < value->tags.count; i++)
            copy_text(copying, &value->tags.items[i]);
        break;
    case PARAM_NAME:
        copy_text(copying, &value->name);
        break;
    case PARAM_PARTS:
        copy_parts(copying, &value->parts, unit);
        break;
    case PARAM_GAME_MAP: /* The catalog keeps it. */
        value->game = (game_params){0};
        break;
    case PARAM_BOOL:
    case PARAM_CHOICE:
    case PARAM_EVENTS:
        break;
    }
}

static node_def copy_node(copier *copying, const node_def *node, length_unit unit)
{
    node_def copy = {.type = node->type,
                     .params = copy_of(copying, node->params, node->type->param_count * sizeof(param_value))};
    PARAMS_EACH (info, node->type)
        if (copy.params)
            copy_param(copying, info, node_param_at(&copy, info), unit);
    return copy;
}

static void copy_parts(copier *copying, node_def_list *parts, length_unit unit)
{
    parts->items = copy_of(copying, parts->items, parts->count * sizeof(node_def));
    for (uint32_t i = 0; parts->items && i < parts->count; i++)
        parts->items[i] = copy_node(copying, &parts->items[i], unit);
}

const node_def *compile_params(const tree_def *top, length_unit unit, const tree_def *tree, const node_def *node,
                               arena *storage)
{
    copier copying = {tree, top, storage, false};
    node_def copy = copy_node(&copying, node, unit);
    const node_def *kept = copy_of(&copying, &copy, sizeof copy);
    return copying.failed ? NULL : kept;
}

/* Names hold no control characters. */
static void put_json_name(buffer *json, const char *name)
{
    buffer_put_u8(json, '"');
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            buffer_put_u8(json, '\\');
        buffer_put(json, name, 1);
    }
    buffer_put_u8(json, '"');
}

static void put_key_reference(const tree_def *top, key_index key, buffer *json)
{
    buffer_printf(json, "{\"key\":");
    put_json_name(json, top->keys[key].name);
    buffer_put_u8(json, '}');
}

void compile_game_params(const tree_def *top, const node_def *node, const node_def *compiled, buffer *json)
{
    if (!node->type->moves) {
        buffer_printf(json, "%s", node_game_params(node) ? node_game_params(node) : "{}");
        return;
    }
    PARAMS_EACH (info, node->type) {
        if (info->for_parent)
            continue;
        const param_value *value = node_param_at(compiled, info);
        buffer_printf(json, "%c\"%s\":", info == node->type->params ? '{' : ',', info->name);
        if (info->kind == PARAM_BOOL)
            buffer_printf(json, "%s", value->flag ? "true" : "false");
        else if (info->kind == PARAM_KEY)
            put_key_reference(top, value->key, json);
        else if (info->kind == PARAM_LENGTH && value->number.key != KEY_NONE)
            put_key_reference(top, value->number.key, json);
        else if (info->kind == PARAM_LENGTH)
            buffer_printf(json, "%.7g", value->number.value);
        else if (info->kind == PARAM_NAME && value->name)
            put_json_name(json, value->name);
        else
            buffer_printf(json, "null");
    }
    buffer_put_u8(json, '}');
}
