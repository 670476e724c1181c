#include "cli/unreal/nodes/game_class.h"

#include "cli/unreal/convert/blackboard.h"
#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/keys.h"
#include "cli/unreal/nodes/likely_built_in.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tree/format_value.h"
#include "core/tree/node_params.h"

#include <math.h>

enum { MOST_PARAM_DEPTH = 16, GUID_DIGITS = 32 };

typedef struct params_writer {
    struct conversion *conversion;
    source_node *node;
    buffer json;
    ARRAY(key_index) keys; /* Those of its own selectors, which a decorator observes. */
} params_writer;

static bool put_value(params_writer *out, const ue_value *value, int depth);

static bool put_text(params_writer *out, const char *text)
{
    if (strlen(text) > LIMIT_STRING_BYTES)
        return false;
    format_text(&out->json, span_of(text), NOTATION_JSON);
    return true;
}

static void put_key(params_writer *out, const ue_value *setting, const char *name, int depth)
{
    const char *underscore = strrchr(setting->type, '_');
    int type = underscore ? key_type_of_suffix(underscore + 1) : -1;
    uint32_t types = type < 0 ? KEYS_ANY : KEYS_OF(type) | (type == KEY_ENUM ? KEYS_OF(KEY_INT) : 0);
    key_index key = keys_use(out->conversion, out->node->label, name, types);
    buffer_printf(&out->json, "{\"key\":");
    put_text(out, key_at(out->conversion, key)->def.name);
    buffer_put_u8(&out->json, '}');
    ARRAY_EACH (each, out->keys)
        if (*each == key)
            return;
    if (depth == 1 && !ARRAY_PUSH(out->keys, key))
        out->json.failed = true;
}

/* A Blueprint struct's member is stored as Name_3_<GUID>. Dots are kept for paths, and {key: ...} for references. */
static const char *param_name(struct conversion *conversion, const char *stored)
{
    size_t size = strlen(stored);
    if (size > GUID_DIGITS + 3 && stored[size - GUID_DIGITS - 1] == '_' &&
        strspn(stored + size - GUID_DIGITS, "0123456789ABCDEF") == GUID_DIGITS) {
        const char *number = memrchr(stored, '_', size - GUID_DIGITS - 1);
        size = number && number > stored ? (size_t)(number - stored) : size;
    }
    char *name = convert_alloc(conversion, size + 1, 1);
    for (size_t i = 0; name && i < size; i++)
        name[i] = (char)(stored[i] == '.' ? '_' : stored[i]);
    if (!name || strcmp(name, "key") == 0)
        return "Key";
    return size > LIMIT_NAME_BYTES ? convert_name(conversion, name) : name;
}

/* Unreal keeps a property that it no longer uses, so that it can load old assets. */
static bool is_deprecated(const ue_value *parent, const ue_value *property)
{
    static const char *const before_request[] = {"QueryTemplate", "QueryParams", "QueryConfig",
                                                 "RunMode",       "bUseBBKey",   "EQSQueryBlackboardKey"};
    for (size_t i = 0; i < COUNT_OF(before_request); i++)
        if (ue_same(property->name, before_request[i]) && ue_member(parent, "EQSRequest"))
            return true;
    return text_contains_folded(span_of(property->name), span_of("Deprecated"));
}

static bool is_param(const source_node *node, const ue_value *property)
{
    return node_has_unread(node, property) && !(node->game && ue_member(&node->game->scratch, property->name));
}

/* What has no value is left out: a selector without a key, a null object, a struct at its defaults. */
static void put_members(params_writer *out, const ue_value *parent, const source_node *filter, int depth)
{
    name_table names = {0};
    for (const ue_value *each = parent->first; each && convert_step(out->conversion); each = each->next) {
        if ((filter && !is_param(filter, each)) || is_deprecated(parent, each))
            continue;
        const char *name = param_name(out->conversion, each->name);
        size_t before = out->json.size;
        bool is_first = before && out->json.bytes[before - 1] == '{';
        buffer_printf(&out->json, "%s", is_first ? "" : ",");
        format_label(&out->json, name, NOTATION_JSON);
        size_t start = out->json.size;
        bool is_put = !names_find(&names, span_of(name)) && put_value(out, each, depth + 1);
        const char *put = out->json.failed ? "" : buffer_text(&out->json) + start;
        if (!is_put)
            convert_warn(out->conversion, out->node->label, "the property %s (%s) cannot be a param: left out",
                         each->name, each->type);
        if (!is_put || strcmp(put, "null") == 0 || strcmp(put, "{}") == 0)
            out->json.size = before;
        else if (!names_intern(&names, span_of(name)))
            out->json.failed = true;
    }
    names_free(&names);
}

/* An object inside the asset, such as an instanced setting, has no path that would mean anything to the game. */
static bool put_object(params_writer *out, const ue_object *object, int depth)
{
    if (!object) {
        buffer_printf(&out->json, "null");
        return true;
    }
    if (!object->is_export || !object->outer)
        return put_text(out, convert_path(out->conversion, object));
    const ue_value *properties = ue_properties(object, NULL);
    if (!properties)
        return false;
    source_node filter = {.taken = {"class"}, .taken_count = 1};
    buffer_printf(&out->json, "{\"class\":");
    put_text(out, convert_class_name(out->conversion, object->class_name));
    put_members(out, properties, &filter, depth);
    buffer_put_u8(&out->json, '}');
    return true;
}

static bool put_struct(params_writer *out, const ue_value *value, int depth)
{
    const char *key;
    const ue_value *inner = setting_unwrap(value, &key);
    if (inner == value && ue_same(value->type, "GameplayTag"))
        inner = ue_member(value, "TagName");
    if (key) {
        put_key(out, value, key, depth);
    } else if (!inner) {
        buffer_printf(&out->json, "null");
    } else if (inner != value) {
        return put_value(out, inner, depth + 1);
    } else {
        buffer_put_u8(&out->json, '{');
        put_members(out, value, NULL, depth);
        buffer_put_u8(&out->json, '}');
    }
    return true;
}

static bool put_list(params_writer *out, const ue_value *list, int depth)
{
    buffer_put_u8(&out->json, '[');
    for (const ue_value *each = list->first; each; each = each->next) {
        if (each != list->first)
            buffer_put_u8(&out->json, ',');
        if (!convert_step(out->conversion) || !put_value(out, each, depth + 1))
            return false;
    }
    buffer_put_u8(&out->json, ']');
    return true;
}

static bool put_value(params_writer *out, const ue_value *value, int depth)
{
    if (out->json.size > LIMIT_DOCUMENT_BYTES)
        convert_fail(out->conversion, "%s: its params are over the limit of a document", out->node->label);
    switch (depth > MOST_PARAM_DEPTH ? UE_UNREAD : value->kind) {
    case UE_BOOL:
        buffer_printf(&out->json, "%s", value->integer ? "true" : "false");
        return true;
    case UE_INT:
        buffer_printf(&out->json, "%lld", (long long)value->integer);
        return true;
    case UE_REAL:
        if (isfinite(value->real))
            format_real(&out->json, value->real);
        return isfinite(value->real);
    case UE_TEXT:
        return put_text(out, value->text);
    case UE_ENUM:
        return put_text(out, convert_enumerator(out->conversion, value));
    case UE_OBJECT:
        return put_object(out, value->object, depth);
    case UE_STRUCT:
        return put_struct(out, value, depth);
    case UE_LIST:
        return put_list(out, value, depth);
    default:
        return false;
    }
}

/* A class whose code is not all in Blueprints has the usual events of its role too. */
static void apply_events(const source_node *node)
{
    node_def *def = node->def;
    const game_class *game = node->game;
    const param_info *info = node_type_param(def->type, "events");
    if (!info) {
        node_param(def, "latent_abort")->flag = has_bit(game->events.generic | game->events.ai, EVENT_ABORT);
        return;
    }
    event_set *events = &node_param_at(def, info)->events;
    events->generic =
        (uint16_t)((game->has_all_events ? 0U : events->generic) | (game->events.generic & info->permitted));
    events->ai = (uint16_t)(game->events.ai & info->permitted);
}

static void apply_overrides(struct conversion *conversion, const source_node *node, const class_override *overrides)
{
    node_def *def = node->def;
    const param_info *events = node_type_param(def->type, "events");
    uint32_t wanted = (uint32_t)(overrides->events.generic | overrides->events.ai);
    bool is_action = def->type->role == ROLE_TASK;
    const char *misfit = NULL;
    if (overrides->has_events && (!events || wanted & ~events->permitted))
        misfit = "these events";
    else if (overrides->latent_abort && !is_action)
        misfit = "latent_abort";
    if (misfit) {
        report_error(&conversion->tree->found, overrides->place, "the %s %s cannot have %s",
                     is_action ? "action" : node_role_names[def->type->role], overrides->class_name, misfit);
        convert_fail_for_overrides(conversion, node->label);
    }
    if (is_action && overrides->has_latent_abort)
        node_param(def, "latent_abort")->flag = overrides->latent_abort;
    if (overrides->has_events && events)
        node_param_at(def, events)->events = overrides->events;
}

void convert_game_node(struct conversion *conversion, source_node *node)
{
    game_class *game = node->game;
    PARAMS_EACH (info, node->def->type)
        if (info->names == NAMES_HANDLER)
            node_param_at(node->def, info)->name = game->handler;
    apply_events(node);
    if (game->overrides)
        apply_overrides(conversion, node, game->overrides);
    if (!conversion->is_analysis) {
        game->needs_source |= node->def->type->role != ROLE_TASK;
        suggest_built_in(conversion, node, game);
    }
    bool is_decorator = node->def->type->role == ROLE_DECORATOR;
    if (is_decorator && ue_starts(game->path, "/Script/AIModule."))
        convert_warn(conversion, node->label, "Copse has no decorator like %s: the game must answer it",
                     node->class_name);
    params_writer out = {.conversion = conversion, .node = node};
    buffer_put_u8(&out.json, '{');
    put_members(&out, node->properties, node, 0);
    if (out.json.size > 1)
        node_param(node->def, "params")->game.json = convert_format(conversion, "%s}", buffer_text(&out.json));
    key_index *keys = is_decorator && out.keys.count ? convert_alloc(conversion, out.keys.count, sizeof *keys) : NULL;
    if (keys)
        node_param(node->def, "keys")->keys =
            (key_list){memcpy(keys, out.keys.items, out.keys.count * sizeof *keys), out.keys.count};
    if (out.json.failed)
        convert_fail(conversion, "out of memory");
    buffer_free(&out.json);
    free(out.keys.items);
}
