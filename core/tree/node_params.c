#include "core/tree/node_params.h"

#include "core/base/invariant.h"

void node_set_type(node_def *node, const node_type *type, param_value *params)
{
    ASSERT(type->param_count <= NODE_MOST_PARAMS);
    node->type = type;
    node->params = params;
    PARAMS_EACH (info, type)
        *node_param_at(node, info) = param_default(info);
}

static const param_info *known_param(const node_def *node, const char *name)
{
    const param_info *info = node_type_param(node->type, name);
    ASSERT(info);
    return info;
}

param_value *node_find_param(const node_def *node, const char *name)
{
    const param_info *info = node_type_param(node->type, name);
    return info ? node_param_at(node, info) : NULL;
}

param_value *node_param(const node_def *node, const char *name)
{
    return node_param_at(node, known_param(node, name));
}

static uint8_t position_of_word(const node_def *node, const char *name, const char *word)
{
    int position = term_find(known_param(node, name)->choices, span_of(word));
    ASSERT(position >= 0);
    return (uint8_t)position;
}

bool node_chose(const node_def *node, const char *name, const char *word)
{
    return node_param(node, name)->choice == position_of_word(node, name, word);
}

void node_choose(node_def *node, const char *name, const char *word)
{
    node_param(node, name)->choice = position_of_word(node, name, word);
}

bool node_flag(const node_def *node, const char *name)
{
    const param_value *value = node_find_param(node, name);
    return value && value->flag;
}

const char *node_name_of(const node_def *node, name_target target)
{
    PARAMS_EACH (info, node->type)
        if (info->names == target)
            return node_param_at(node, info)->name;
    return NULL;
}

abort_mode node_aborts(const node_def *node)
{
    const param_value *value = node_find_param(node, "aborts");
    return value ? value->choice : ABORTS_NONE;
}

event_set node_events(const node_def *node)
{
    const param_value *value = node_find_param(node, "events");
    return value ? value->events : (event_set){0};
}

const char *node_game_params(const node_def *node)
{
    const param_value *value = node_find_param(node, "params");
    return value ? value->game.json : NULL;
}

const char *node_default_name(const node_def *node)
{
    const char *handler = node_name_of(node, NAMES_HANDLER);
    return handler ? handler : node->type->name;
}

const key_def *node_subject_key(const tree_def *tree, const node_def *node)
{
    const param_value *value = node_find_param(node, "key");
    return value && value->key < tree->key_count ? &tree->keys[value->key] : NULL;
}

param_value node_implied_param(const tree_def *tree, const node_def *node, const param_info *info, abort_mode inherited)
{
    param_value value = param_default(info);
    const key_def *key = info->kind == PARAM_VALUE || param_is_key_test(info) ? node_subject_key(tree, node) : NULL;
    if (info->choices == abort_mode_names)
        value.choice = (uint8_t)node_type_default_aborts(node->type, inherited);
    else if (key && info->kind == PARAM_VALUE)
        value.value = (key_value){.type = key->type, .cleared = true, .text = {"", 0}};
    else if (key)
        value.choice = (uint8_t)key_type_default_op(key->type);
    return value;
}

bool node_param_is_implied(const tree_def *tree, const node_def *node, const param_info *info, abort_mode inherited)
{
    if (info->required)
        return false;
    ASSERT(node->params);
    const param_value *value = node_param_at(node, info), implied = node_implied_param(tree, node, info, inherited);
    switch (info->kind) {
    case PARAM_BOOL:
        return value->flag == implied.flag;
    case PARAM_CHOICE:
        return value->choice == implied.choice;
    case PARAM_TIME:
        return value->time.key == KEY_NONE && value->time.micros == implied.time.micros;
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
    case PARAM_NUMBER:
        return value->number.key == KEY_NONE && value->number.value == implied.number.value;
    case PARAM_KEY:
        return value->key == implied.key;
    case PARAM_KEYS:
        return !value->keys.count;
    case PARAM_VALUE: /* If another parameter can replace it, a document gives one of the two, even if it is null. */
        return info->replaced_by ? node_param_is_replaced(tree, node, info) : value->value.cleared;
    case PARAM_NAME:
        return !value->name;
    case PARAM_TAGS:
        return !value->tags.count;
    case PARAM_EVENTS:
        return value->events.generic == implied.events.generic && value->events.ai == implied.events.ai;
    case PARAM_PARTS:
        return !value->parts.count;
    case PARAM_GAME_MAP:
        return !value->game.json;
    }
    return false;
}

bool node_param_is_replaced(const tree_def *tree, const node_def *node, const param_info *info)
{
    return info->replaced_by && !node_param_is_implied(tree, node, known_param(node, info->replaced_by), ABORTS_NONE);
}
