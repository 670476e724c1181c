/* Copies parameters from a document's tree into a program, led by the table of node types. */
#include "core/tree/compile.h"

typedef struct copier {
    const tree_def *tree, *top;
    arena *storage;
    bool failed;
} copier;

static void map_key(const copier *state, key_index *key)
{
    if (*key != KEY_NONE && state->tree != state->top)
        *key = tree_find_key(state->top, span_of(state->tree->keys[*key].name));
}

static void *copy_of(copier *state, const void *bytes, size_t size)
{
    void *copy = arena_text(state->storage, bytes, size);
    state->failed |= !copy;
    return copy;
}

static void copy_text(copier *state, const char **text)
{
    if (*text)
        *text = copy_of(state, *text, strlen(*text));
}

static void copy_param(copier *state, const param_info *info, void *field, length_unit unit)
{
    number_param *number = field;
    key_list *keys = field;
    text_list *tags = field;
    key_value *value = field;
    switch (info->kind) {
    case PARAM_TIME:
        map_key(state, &((time_param *)field)->key);
        break;
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
        map_key(state, &number->key);
        if (info->kind == PARAM_LENGTH && unit == UNIT_M)
            number->value /= 100;
        break;
    case PARAM_KEY:
        map_key(state, field);
        break;
    case PARAM_KEYS:
        keys->items = copy_of(state, keys->items, keys->count * sizeof *keys->items);
        for (uint32_t i = 0; keys->items && i < keys->count; i++)
            map_key(state, &keys->items[i]);
        break;
    case PARAM_VALUE:
        value->text.bytes = copy_of(state, value->text.bytes, value->text.size);
        break;
    case PARAM_TAGS:
        tags->items = copy_of(state, tags->items, tags->count * sizeof *tags->items);
        for (uint32_t i = 0; tags->items && i < tags->count; i++)
            copy_text(state, &tags->items[i]);
        break;
    case PARAM_NAME:
        copy_text(state, field);
        break;
    case PARAM_GAME_MAP: /* The catalog keeps it. */
        *(const char **)field = NULL;
        break;
    default:
        break;
    }
}

const node_params *compile_params(compiler *state, const tree_def *tree, const node_def *node)
{
    uint32_t earlier = map_get(&state->copies, (uintptr_t)node);
    if (earlier != MAP_MISSING)
        return state->params.items[earlier];
    copier copying = {tree, state->def->top, &state->made->storage, false};
    node_params *params = copy_of(&copying, &node->params, sizeof *params);
    for (uint32_t i = 0; params && i < node->type->param_count; i++)
        copy_param(&copying, &node->type->params[i], param_field(params, &node->type->params[i]), state->def->unit);
    if (params)
        params->referred = (key_list){0};
    if (copying.failed || !map_put(&state->copies, (uintptr_t)node, state->params.count) ||
        !ARRAY_PUSH(state->params, params))
        return NULL;
    return params;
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

static void put_key_reference(const compiler *state, key_index key, buffer *json)
{
    buffer_printf(json, "{\"key\":");
    put_json_name(json, state->def->top->keys[key].name);
    buffer_put_u8(json, '}');
}

void compile_game_params(const compiler *state, const node_def *node, const node_params *params, buffer *json)
{
    if (node->type->kind != TASK_MOVE_TO) {
        buffer_printf(json, "%s", node->params.game_params ? node->params.game_params : "{}");
        return;
    }
    /* A game with pathfinding of its own needs these. */
    for (uint32_t i = 0; i < node->type->param_count; i++) {
        const param_info *info = &node->type->params[i];
        const void *field = param_field(params, info);
        const number_param *number = field;
        buffer_printf(json, "%c\"%s\":", i ? ',' : '{', info->name);
        if (info->kind == PARAM_BOOL)
            buffer_printf(json, "%s", *(const bool *)field ? "true" : "false");
        else if (info->kind == PARAM_KEY)
            put_key_reference(state, *(const key_index *)field, json);
        else if (info->kind == PARAM_LENGTH && number->key != KEY_NONE)
            put_key_reference(state, number->key, json);
        else if (info->kind == PARAM_LENGTH)
            buffer_printf(json, "%.7g", number->value);
        else if (info->kind == PARAM_NAME && *(const char *const *)field)
            put_json_name(json, *(const char *const *)field);
        else
            buffer_printf(json, "null");
    }
    buffer_put_u8(json, '}');
}
