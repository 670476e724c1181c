#include "cli/unreal/nodes/senses.h"

#include "cli/unreal/classes/perception.h"
#include "cli/unreal/convert/node_fields.h"
#include "cli/unreal/convert/suggestions.h"
#include "cli/unreal/uasset/locate.h"
#include "cli/unreal/uasset/names.h"
#include "core/tree/format_value.h"

#include <math.h>

static const ue_object *class_in(const ue_asset *asset)
{
    return asset->is_open ? ue_find_by_class(&asset->package, "BlueprintGeneratedClass") : NULL;
}

static perception perception_in(struct importer *importer, const imported_tree *tree, const class_lineage *lineage)
{
    const ue_object *native = class_is_of_ai_module(lineage->native) ? NULL : lineage->native;
    const cpp_index *sources =
        native && lineage->count
            ? cpp_sources_of(&importer->sources, ue_asset_of(lineage->blueprints[0]->package), &importer->found)
            : &importer->sources.loose;
    return perception_of(lineage, sources, native ? native->name : NULL, &tree->usual_sight);
}

/* ---- An entry of the overrides ---- */

/* The editor's Copy Reference gives Class'/Game/Path.Name', and a class's name ends in _C. */
static const char *plain_class_name(struct conversion *conversion, const char *given)
{
    const char *quote = strchr(given, '\''), *start = quote ? quote + 1 : given;
    span name = *start == '/' ? (span){start, strcspn(start, ".'")} : ue_without_class_suffix(start);
    return convert_format(conversion, "%.*s", (int)name.size, name.bytes);
}

/* `name` is a Blueprint's path, or the name of a given Blueprint or of a C++ class. */
static bool find_perception(struct conversion *conversion, const char *name, perception *senses)
{
    struct importer *importer = conversion->importer;
    ue_object package = {.name = name, .class_name = ""};
    ue_object by_path = {
        .name = convert_format(conversion, "%s_C", ue_last_part(name)), .class_name = "", .outer = &package};
    const ue_object *wanted = *name == '/' ? &by_path : NULL;
    ARRAY_EACH (each, importer->project.assets)
        if (!wanted && ue_same((*each)->name, name))
            wanted = class_in(*each);
    class_lineage lineage;
    lineage_find(&lineage, &importer->project, conversion->tree->object->package, wanted);
    if (lineage.count) {
        *senses = perception_in(importer, conversion->tree, &lineage);
        return true;
    }
    const cpp_index *sources = cpp_sources_of(&importer->sources, conversion->tree->asset, &importer->found);
    const char *native = cpp_index_find(sources, name) || *name != 'A' ? name : name + 1;
    *senses = perception_of(&lineage, sources, native, &conversion->tree->usual_sight);
    return cpp_index_find(sources, native);
}

static void add_controller(struct conversion *conversion, const source_node *node, const doc_value *controller,
                           doc_value *fields)
{
    perception senses;
    bool is_found = find_perception(conversion, plain_class_name(conversion, controller->text), &senses);
    if (!is_found || !(senses.sees || senses.hears)) {
        doc_fail(controller, &conversion->tree->found,
                 is_found ? "%s has neither sight nor hearing"
                          : "%s is no Blueprint with senses, and no class in the project's Source",
                 controller->text);
        convert_fail_for_overrides(conversion, node->label);
        return;
    }
    for (size_t i = 0; i < UNMAPPED_SIGHT_SETTINGS; i++)
        if (senses.lost[i])
            convert_warn(conversion, node->label, "the %s of %s has no counterpart: left out", senses.lost[i],
                         controller->text);
    /* The controller's range for losing sight goes with its own range for seeing. */
    bool has_range = doc_get(fields, "range");
    for (sense_setting i = 0; i < SENSE_SETTINGS; i++) {
        const char *param = sense_setting_params[i];
        double value = senses.settings[i];
        if (doc_get(fields, param) || (i == SENSE_MAX_AGE && value == 0) || (i == SENSE_LOSE_RANGE && has_range))
            continue;
        if (isnan(value))
            convert_warn(conversion, node->label,
                         "%s works out its %s in C++: it has the default until the entry gives it", controller->text,
                         param);
        else
            fields_put(conversion, fields, param, field_number(conversion, value));
    }
}

void add_root_sense(struct conversion *conversion, node_def *root)
{
    sense_override *given = overrides_for_tree(&conversion->importer->overrides, conversion->tree->name);
    node_def *services = given ? convert_alloc(conversion, root->services.count + 1, sizeof *services) : NULL;
    if (!services || conversion->failed)
        return;
    given->is_used = true;
    memcpy(services + 1, root->services.items, root->services.count * sizeof *services);
    root->services = (node_def_list){services, root->services.count + 1};
    source_node node = {.def = services, .label = "the root's sense"};
    node_become(conversion, node.def, type_named(ROLE_SERVICE, "sense"));
    const doc_value *controller = doc_get(given->entry, "controller");
    doc_value fields = *given->entry;
    fields.count = 0;
    DOC_EACH (each, given->entry)
        if (each != controller && fields.count <= NODE_MOST_PARAMS)
            fields_put(conversion, &fields, each->key, *each);
    if (controller)
        add_controller(conversion, &node, controller, &fields);
    fields_read_override(conversion, &node, fields, 0);
}

/* ---- Suggestions ---- */

typedef struct sensing_class {
    const char *name;
    const ue_asset *asset; /* NULL for a C++ class. */
    perception senses;
} sensing_class;

/* By its path where the asset has one, so that it is found when only the tree is imported. */
static void put_controller(buffer *out, const sensing_class *owner)
{
    static const char content[] = "Content/";
    const char *file = owner->asset && owner->asset->real ? ue_project_path(owner->asset->real) : "";
    buffer path = {0};
    if (ue_starts(file, content))
        buffer_printf(&path, "/Game/%.*s%s", (int)(ue_last_part(file) - file) - (int)strlen(content),
                      file + strlen(content), owner->name);
    format_text(out, path.size ? buffer_span(&path) : span_of(owner->name), NOTATION_YAML);
    buffer_free(&path);
}

static void put_key(buffer *out, const char *param, const import_key *key)
{
    if (!key)
        return;
    buffer_printf(out, ", %s: ", param);
    format_text(out, span_of(key->def.name), NOTATION_YAML);
}

/* `tree` is NULL if nothing shows which tree the class runs. */
static bool suggest_sense(struct importer *importer, const sensing_class *owner, const imported_tree *tree)
{
    if (tree ? overrides_for_tree(&importer->overrides, tree->name) != NULL : importer->overrides.senses.count > 0)
        return true;
    buffer entry = {0};
    buffer_printf(&entry, "{controller: ");
    put_controller(&entry, owner);
    buffer_printf(&entry, ", tags: [Player]");
    const import_key *target = tree ? likeliest_target(tree) : NULL;
    put_key(&entry, "target", target ? target : &(import_key){.def.name = "Target"});
    put_key(&entry, "visible", tree ? likeliest_key(tree, KEY_BOOL, "sight visible see") : NULL);
    put_key(&entry, "last_known", tree ? likeliest_key(tree, KEY_VECTOR, "last") : NULL);
    buffer_printf(&entry, "} # It has");
    for (sense_setting i = 0; i < SENSE_SETTINGS; i++) {
        double value = owner->senses.settings[i];
        if (isnan(value))
            buffer_printf(&entry, "%s %s: unknown", i ? "," : "", sense_setting_params[i]);
        else if (i != SENSE_MAX_AGE || value > 0)
            buffer_printf(&entry, "%s %s: %g", i ? "," : "", sense_setting_params[i], value);
    }
    return suggestions_add(
        importer, (suggestion){SECTION_SENSES, tree ? tree->name : "TREE", owner->name, "sense", NULL}, &entry);
}

static bool refers_to(const class_lineage *lineage, const imported_tree *tree)
{
    for (uint32_t i = 0; i < lineage->count; i++) {
        const ue_package *package = lineage->blueprints[i]->package;
        for (const ue_object *each = package->imports; each < package->imports + package->import_count; each++)
            if (ue_same(each->class_name, "BehaviorTree") && ue_same(each->name, tree->object->name))
                return true;
    }
    return false;
}

static const ue_value *controller_of(const class_lineage *pawn)
{
    const ue_value *reference = NULL;
    for (uint32_t i = 0; i < pawn->count && !reference; i++)
        reference = ue_member(blueprint_defaults(pawn->blueprints[i]), "AIControllerClass");
    return reference;
}

static sensing_class sensing_class_of(struct importer *importer, const class_lineage *lineage)
{
    const ue_asset *asset = lineage->count ? ue_asset_of(lineage->blueprints[0]->package) : NULL;
    return (sensing_class){asset ? asset->name : "", asset, perception_in(importer, importer->trees.items[0], lineage)};
}

typedef ARRAY(sensing_class) sensing_classes;

/* Either of a pawn and its controller may have the senses, and either may name the tree. */
static bool suggest_for_asset(struct importer *importer, const ue_asset *asset, sensing_classes *without_tree)
{
    class_lineage own, controller;
    lineage_find(&own, &importer->project, &asset->package, class_in(asset));
    const ue_value *reference = controller_of(&own);
    lineage_find(&controller, &importer->project, reference ? reference->package : NULL,
                 reference ? reference->object : NULL);
    sensing_class owner = sensing_class_of(importer, &own);
    if (!owner.senses.sees && !owner.senses.hears)
        owner = sensing_class_of(importer, &controller);
    if (!owner.senses.sees && !owner.senses.hears)
        return true;
    bool fits = true, has_tree = false;
    ARRAY_EACH (tree, importer->trees) {
        if ((*tree)->state != TREE_DONE || !(refers_to(&own, *tree) || refers_to(&controller, *tree)))
            continue;
        has_tree = true;
        fits &= suggest_sense(importer, &owner, *tree);
    }
    return fits && (has_tree || ARRAY_PUSH(*without_tree, owner));
}

static bool list_cpp_classes(struct importer *importer, sensing_classes *without_tree)
{
    const cpp_index *sources = cpp_sources_of(&importer->sources, importer->trees.items[0]->asset, &importer->found);
    ARRAY_EACH (each, sources->classes) {
        sensing_class owner = {.name = (*each)->name};
        if ((*each)->senses.first)
            owner.senses =
                perception_of(&(class_lineage){0}, sources, owner.name, &importer->trees.items[0]->usual_sight);
        if ((owner.senses.sees || owner.senses.hears) && !ARRAY_PUSH(*without_tree, owner))
            return false;
    }
    return true;
}

bool suggest_senses(struct importer *importer)
{
    if (!importer->trees.count)
        return true;
    sensing_classes without_tree = {0};
    bool fits = true;
    /* A suggestion is no reason to complain of an asset. */
    report unheard = {0};
    importer->project.found = &unheard;
    for (uint32_t i = 0; i < importer->project.assets.count && fits; i++) {
        const ue_asset *asset = importer->project.assets.items[i];
        if (asset->is_open && perception_may_concern(&asset->package))
            fits = suggest_for_asset(importer, asset, &without_tree);
    }
    importer->project.found = &importer->found;
    fits = fits && !unheard.lacked_memory && list_cpp_classes(importer, &without_tree);
    const imported_tree *only = importer->trees.count == 1 ? importer->trees.items[0] : NULL;
    ARRAY_EACH (owner, without_tree) {
        bool is_covered = false;
        ARRAY_EACH (each, importer->suggestions)
            is_covered |= each->section == SECTION_SENSES && (only || strcmp(each->subject, owner->name) == 0);
        fits = fits && (is_covered || suggest_sense(importer, owner, only && only->state == TREE_DONE ? only : NULL));
    }
    ARRAY_FREE(without_tree);
    report_free(&unheard);
    return fits;
}
