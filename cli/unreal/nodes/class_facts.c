#include "cli/unreal/nodes/class_facts.h"

#include "cli/unreal/classes/cpp_numbers.h"
#include "cli/unreal/uasset/locate.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"

static void merge_defaults(struct conversion *conversion, game_class *game, const ue_value *over)
{
    /* What a parent's constructor works out no longer matters once it is replaced. */
    for (ue_value **each = &game->unknowns.first; *each;) {
        const ue_value *given = ue_member(over, (*each)->name);
        if (given && (given->kind != UE_STRUCT || ue_member(given, "SelectedKeyName")))
            *each = (*each)->next;
        else
            each = &(*each)->next;
    }
    if (over && !(game->defaults = ue_merge(conversion->storage, game->defaults, over)))
        convert_fail(conversion, "out of memory");
}

static void add_warning(struct conversion *conversion, game_class *game, const char *text)
{
    game->pending_warning =
        game->pending_warning ? convert_format(conversion, "%s; %s", game->pending_warning, text) : text;
}

/* Adds a copy of `member` at the front of a struct. */
static void prepend(struct conversion *conversion, ue_value *parent, const ue_value *member)
{
    ue_value *copy = convert_alloc(conversion, 1, sizeof *copy);
    if (!copy)
        return;
    *copy = *member;
    copy->next = parent->first;
    parent->first = copy;
}

static ue_value *new_struct(struct conversion *conversion)
{
    ue_value *made = convert_alloc(conversion, 1, sizeof *made);
    if (made)
        *made = (ue_value){.kind = UE_STRUCT, .name = "", .type = ""};
    return made;
}

void class_note_properties(struct conversion *conversion, const game_class *game, const ue_value *properties)
{
    if (!game->overrides || !game->overrides->defaults || !properties)
        return;
    for (const ue_value *each = properties->first; each && convert_step(conversion); each = each->next)
        if (!names_intern(&game->overrides->properties, span_of(each->name)))
            convert_fail(conversion, "out of memory");
}

/* ---- C++ ---- */

/* Whether the engine's node classes have this property, and Copse makes use of it. */
static bool is_engine_setting(const char *name)
{
    NODE_TYPES_EACH (type)
        PARAMS_EACH (info, type)
            if (info->unreal && strcmp(info->unreal, name) == 0)
                return true;
    return strcmp(name, "NodeName") == 0 || strcmp(name, "EQSRequest") == 0 || strcmp(name, "bUpdateBBOnFail") == 0;
}

/* The other members of a C++ class are its working memory, or the engine's switches such as bNotifyTick. */
static void add_cpp_values(struct conversion *conversion, game_class *game, const cpp_class *source)
{
    const ue_value *const lists[] = {&source->elsewhere, &source->assigned, &source->editable};
    ue_value *values = new_struct(conversion), seen = {.kind = UE_STRUCT};
    for (const ue_value *each = source->editable.first; each; each = each->next)
        prepend(conversion, &game->variables, each);
    for (size_t i = 0; i < COUNT_OF(lists) && values; i++) {
        for (const ue_value *each = lists[i]->first; each; each = each->next) {
            const ue_value *declared = cpp_member(&game->variables, span_of(each->name));
            if (ue_member(&seen, each->name) || !(declared || is_engine_setting(each->name)) ||
                (lists[i] == &source->elsewhere && !cpp_is_setup(source, each)))
                continue;
            ue_value value = *each;
            if (declared)
                cpp_convert_to(&value, declared->type);
            prepend(conversion, &seen, each);
            if (value.kind != UE_UNREAD)
                prepend(conversion, values, &value);
            else
                prepend(conversion, &game->unknowns, &(ue_value){.name = each->name, .text = source->file});
        }
    }
    merge_defaults(conversion, game, values);
}

/* Returns the name of the first ancestor that the sources lack. */
static const char *add_cpp_class(struct conversion *conversion, game_class *game, const cpp_index *sources,
                                 const char *name, int depth)
{
    static const struct {
        unsigned override;
        event_kind kind;
    } events[] = {{CPP_SEARCH_START, EVENT_SEARCH_START},
                  {CPP_NODE_ACTIVATION, EVENT_EXECUTION_START},
                  {CPP_NODE_DEACTIVATION, EVENT_EXECUTION_FINISH},
                  {CPP_BECOME_RELEVANT, EVENT_OBSERVER_ACTIVATED},
                  {CPP_CEASE_RELEVANT, EVENT_OBSERVER_DEACTIVATED},
                  {CPP_TICK, EVENT_TICK},
                  {CPP_LATENT_ABORT, EVENT_ABORT}};
    const cpp_class *source = depth < MOST_ANCESTORS ? cpp_index_find(sources, name) : NULL;
    if (!source || !source->parent)
        return name;
    const char *base = add_cpp_class(conversion, game, sources, source->parent, depth + 1);
    if (source->declares_constructor && !source->has_constructor)
        game->without_source = source->name;
    add_cpp_values(conversion, game, source);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        game->events.generic |= (uint16_t)(source->overrides & events[i].override ? 1U << events[i].kind : 0);
    return base;
}

static bool is_engine_class_name(const char *name)
{
    static const char *const roles[] = {"BTTask", "BTDecorator", "BTService", "BTComposite"};
    static const char *const bases[] = {"", "Node", "_BlueprintBase", "_BlackboardBase", "_RunEQS", "_RunEQSQuery"};
    for (size_t i = 0; i < COUNT_OF(roles) * COUNT_OF(bases); i++) {
        const char *role = roles[i % COUNT_OF(roles)];
        if (ue_starts(name, role) && ue_same(name + strlen(role), bases[i / COUNT_OF(roles)]))
            return true;
    }
    return convert_built_in_of_class(name);
}

static void add_native(struct conversion *conversion, game_class *game, const ue_object *native)
{
    game->base = native->name;
    if (class_is_of_ai_module(native))
        return;
    struct importer *importer = conversion->importer;
    const cpp_index *sources = cpp_sources_of(&importer->sources, conversion->tree->asset, &importer->found);
    game->base = add_cpp_class(conversion, game, sources, native->name, 0);
    if (!is_engine_class_name(game->base))
        game->without_source = game->base;
}

/* ---- Blueprints ---- */

/* A Blueprint stores only what differs from its parent's defaults. */
static void add_blueprint(struct conversion *conversion, game_class *game, const ue_object *blueprint)
{
    const ue_value *defaults = blueprint_defaults(blueprint);
    class_note_properties(conversion, game, defaults);
    merge_defaults(conversion, game, defaults);
    blueprint_add_events(blueprint, &game->events);
    for (const ue_value *each = blueprint_variables(blueprint); each && convert_step(conversion); each = each->next) {
        const char *name = ue_member_text(each, "VarName");
        if (name)
            prepend(conversion, &game->variables, &(ue_value){.name = name});
    }
}

static bool is_scratch(struct conversion *conversion, const class_lineage *lineage, const ue_value *value)
{
    for (uint32_t i = 0; i < lineage->count; i++)
        for (const ue_value *each = blueprint_variables(lineage->blueprints[i]); each && convert_step(conversion);
             each = each->next) {
            const char *name = ue_member_text(each, "VarName");
            if (name && ue_same(name, value->name))
                return blueprint_is_scratch(lineage->blueprints[i], each, value);
        }
    return false;
}

static void find_scratch(struct conversion *conversion, game_class *game, const class_lineage *lineage)
{
    const ue_value *given = game->overrides ? game->overrides->defaults : NULL;
    for (const ue_value *each = game->defaults ? game->defaults->first : NULL; each; each = each->next)
        if (!ue_member(given, each->name) && is_scratch(conversion, lineage, each))
            prepend(conversion, &game->scratch, each);
}

/* ---- All sources together ---- */

/* The defaults of the engine's own classes. No asset stores them, so they are written out here. */
static const ue_value *engine_defaults(const char *path)
{
    static ue_value precision = {.kind = UE_REAL, .name = "Precision", .type = "FloatProperty", .real = 10};
    static const ue_value rotation = {.kind = UE_STRUCT, .name = "", .type = "", .first = &precision};
    return ue_same(path, "/Script/AIModule.BTTask_RotateToFaceBBEntry") ? &rotation : NULL;
}

static void gather_facts(struct conversion *conversion, game_class *game, const ue_object *class_object)
{
    class_lineage lineage;
    lineage_find(&lineage, &conversion->importer->project, conversion->tree->object->package, class_object);
    const ue_value *given = game->overrides ? game->overrides->defaults : NULL;
    bool has_given = given && given->first;
    game->defaults = engine_defaults(game->path);
    if (lineage.native)
        add_native(conversion, game, lineage.native);
    class_note_properties(conversion, game, game->defaults);
    merge_defaults(conversion, game, given);
    for (uint32_t i = lineage.count; i--;)
        add_blueprint(conversion, game, lineage.blueprints[i]);
    class_note_properties(conversion, game, &game->variables);
    find_scratch(conversion, game, &lineage);
    game->blueprint = lineage.count ? lineage.blueprints[0] : NULL;
    game->has_all_events = lineage.count && class_is_of_ai_module(lineage.native);
    game->without_source = has_given ? NULL : game->without_source;
    if (lineage.missing && !has_given)
        add_warning(conversion, game,
                    convert_format(conversion, "the Blueprint %s %s: its own defaults and events are lost",
                                   ue_package_name(lineage.missing), lineage.why.text));
    for (const ue_value *each = game->unknowns.first; each; each = each->next)
        if (!ue_member(given, each->name) && !ue_same(each->name, "NodeName"))
            add_warning(
                conversion, game,
                convert_format(conversion,
                               "%s does not set %s to a plain constant: `defaults` in the overrides can give it",
                               ue_last_part(each->text), each->name));
}

class_override *class_overrides_of(struct conversion *conversion, const ue_object *class_object)
{
    const struct overrides *overrides = &conversion->importer->overrides;
    if (!overrides->classes.count)
        return NULL;
    const char *path = convert_path(conversion, class_object);
    class_override *found = overrides_for_class(overrides, path, class_object->name);
    return found ? found : overrides_for_class(overrides, path, convert_class_name(conversion, class_object->name));
}

static void describe_class(struct conversion *conversion, game_class *game, const ue_object *class_object)
{
    game->variables = game->scratch = game->unknowns = (ue_value){.kind = UE_STRUCT};
    game->overrides = class_overrides_of(conversion, class_object);
    bool is_renamed = game->overrides && game->overrides->handler;
    game->handler = is_renamed ? game->overrides->handler : convert_class_name(conversion, class_object->name);
    if (game->overrides)
        game->overrides->is_used = true;
    ARRAY_EACH (other, conversion->importer->classes)
        if (!is_renamed && strcmp((*other)->handler, game->handler) == 0 && !ue_same((*other)->path, game->path))
            game->pending_warning =
                convert_format(conversion, "%s and %s are both %s to the game: the overrides file can rename one",
                               (*other)->path, game->path, game->handler);
    gather_facts(conversion, game, class_object);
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
