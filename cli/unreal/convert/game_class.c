#include "cli/unreal/convert/game_class.h"

#include "cli/unreal/convert/blackboard.h"
#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/keys.h"
#include "cli/unreal/uasset/locate.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tree/format_value.h"
#include "core/tree/node_params.h"

#include <math.h>

enum { MOST_ANCESTORS = 32, MOST_PARAM_DEPTH = 16, GUID_DIGITS = 32 };

static bool is_blueprint(const ue_object *class_object)
{
    return class_object && !ue_starts(ue_package_name(class_object), "/Script/");
}

static const ue_value *merged(struct conversion *conversion, const ue_value *base, const ue_value *over)
{
    const ue_value *both = over ? ue_merge(conversion->storage, base, over) : base;
    if (over && !both)
        convert_fail(conversion, "out of memory");
    return both;
}

/* A Blueprint stores only what differs from its parent's defaults. */
static void add_blueprint_defaults(struct conversion *conversion, game_class *game, const ue_package *from,
                                   const ue_object *target, int depth)
{
    error why;
    const ue_object *found = ue_project_resolve(&conversion->importer->project, from, target, &why);
    const ue_object *holder =
        found ? ue_find_export(found->package, convert_format(conversion, "Default__%s", found->name)) : NULL;
    const ue_value *defaults = holder ? ue_properties(holder, NULL) : NULL;
    if (found && is_blueprint(found->super) && depth < MOST_ANCESTORS)
        add_blueprint_defaults(conversion, game, found->package, found->super, depth + 1);
    if (defaults)
        game->defaults = merged(conversion, game->defaults, defaults);
    else if (!game->overrides || !game->overrides->defaults || !game->overrides->defaults->first)
        game->pending_warning =
            convert_format(conversion, "the Blueprint %s %s: its own defaults for params and settings are lost",
                           ue_package_name(target), found ? "is damaged" : why.text);
}

/* The defaults of the engine's own classes. No asset stores them, so they are written out here. */
static const ue_value *engine_defaults(const char *path)
{
    static ue_value precision = {.kind = UE_REAL, .name = "Precision", .type = "FloatProperty", .real = 10};
    static const ue_value rotation = {.kind = UE_STRUCT, .name = "", .type = "", .first = &precision};
    return ue_same(path, "/Script/AIModule.BTTask_RotateToFaceBBEntry") ? &rotation : NULL;
}

static void describe_class(struct conversion *conversion, game_class *game, const ue_object *class_object)
{
    game->overrides = overrides_for_class(&conversion->importer->overrides, game->path, class_object->name);
    game->handler = convert_class_name(conversion, class_object->name);
    if (!game->overrides)
        game->overrides = overrides_for_class(&conversion->importer->overrides, game->path, game->handler);
    game->defaults = engine_defaults(game->path);
    if (game->overrides) {
        game->overrides->is_used = true;
        game->defaults = merged(conversion, game->defaults, game->overrides->defaults);
        game->handler = game->overrides->handler ? game->overrides->handler : game->handler;
    }
    if (is_blueprint(class_object))
        add_blueprint_defaults(conversion, game, conversion->tree->object->package, class_object, 0);
    if (game->overrides && game->overrides->handler)
        return;
    ARRAY_EACH (other, conversion->importer->classes)
        if (strcmp((*other)->handler, game->handler) == 0 && !ue_same((*other)->path, game->path))
            game->pending_warning =
                convert_format(conversion, "%s and %s are both %s to the game: the overrides file can rename one%s%s",
                               (*other)->path, game->path, game->handler, game->pending_warning ? "; " : "",
                               game->pending_warning ? game->pending_warning : "");
}

game_class *game_class_for(struct conversion *conversion, const ue_object *class_object)
{
    const char *path = convert_path(conversion, class_object), *file = conversion->tree->asset->real;
    span project = {file, file ? (size_t)(ue_project_path(file) - file) : 0};
    ARRAY_EACH (each, conversion->importer->classes)
        if (ue_same((*each)->path, path) && text_equal((*each)->project, project))
            return *each;
    /* Classes outlive the pass that finds them, so they are allocated in the importer's storage. */
    arena *own = conversion->storage;
    conversion->storage = &conversion->importer->storage;
    game_class *game = convert_alloc(conversion, 1, sizeof *game);
    if (game) {
        game->path = convert_format(conversion, "%s", path);
        game->project = project;
        describe_class(conversion, game, class_object);
    }
    conversion->storage = own;
    if (!conversion->failed && !ARRAY_PUSH(conversion->importer->classes, game))
        convert_fail(conversion, "out of memory");
    return conversion->failed ? NULL : game;
}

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

/* What has no value is left out: a selector without a key, a null object, a struct at its defaults. */
static void put_members(params_writer *out, const ue_value *parent, const source_node *filter, int depth)
{
    name_table names = {0};
    for (const ue_value *each = parent->first; each && convert_step(out->conversion); each = each->next) {
        if (filter && !node_has_unread(filter, each))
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
        convert_fail(conversion, "%s: its overrides are wrong, so the tree is not imported", node->label);
    }
    if (is_action)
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
    if (game->overrides)
        apply_overrides(conversion, node, game->overrides);
    if (game->pending_warning && !conversion->is_analysis) {
        convert_warn(conversion, node->label, "%s", game->pending_warning);
        game->pending_warning = NULL;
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
