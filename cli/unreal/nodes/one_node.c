#include "cli/unreal/nodes/one_node.h"

#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/nodes/class_facts.h"
#include "cli/unreal/nodes/game_class.h"
#include "cli/unreal/nodes/key_nodes.h"
#include "cli/unreal/nodes/likely_built_in.h"
#include "cli/unreal/nodes/query_node.h"
#include "cli/unreal/nodes/replacement.h"
#include "cli/unreal/nodes/settings.h"
#include "cli/unreal/uasset/names.h"

/* There is a SetKeyValue class for each type of key. */
#define SET_KEY_STEM "BTTask_SetKeyValue"

static int set_key_type(const char *class_name)
{
    return ue_starts(class_name, SET_KEY_STEM) ? key_type_of_suffix(class_name + strlen(SET_KEY_STEM)) : -1;
}

static const node_type *built_in_type(const ue_object *class_object, node_role role)
{
    const char *name = class_object->name;
    if (!class_is_of_ai_module(class_object) || ue_same(name, SET_KEY_STEM))
        return NULL;
    const node_type *type = convert_built_in_of_class(set_key_type(name) >= 0 ? SET_KEY_STEM : name);
    return type && type->role == role ? type : NULL;
}

static const node_type *type_for_other_class(struct conversion *conversion, const ue_object *object, node_role role)
{
    if (role != ROLE_COMPOSITE)
        return type_named(role, role == ROLE_TASK ? "action" : "custom");
    const node_type *guess = type_named(role, strcasestr(object->class_name, "sequence") ? "sequence" : "selector");
    convert_warn(conversion, object->name, "Copse has no composite like %s: it is a %s here", object->class_name,
                 guess->name);
    return guess;
}

static void note_renaming(struct conversion *conversion, const source_node *node)
{
    struct importer *importer = conversion->importer;
    if (conversion->is_analysis || importer->renamed_nodes++)
        return;
    const char *text = convert_format(conversion, "%s is now %s", node->label, node->def->name);
    importer->first_renamed = arena_text(&importer->storage, text, strlen(text));
    importer->first_renamed_in = conversion->tree->asset->path;
    if (!importer->first_renamed)
        convert_fail(conversion, "out of memory");
}

/* Without a name in the asset, the node has none yet. */
static void take_name(struct conversion *conversion, const ue_object *object, source_node *node)
{
    const ue_value *name = node_take(node, "NodeName");
    node->label = object->name;
    node->def->name = NULL;
    if (!name || !name->text || !*name->text)
        return;
    node->label = convert_format(conversion, "%s \"%s\"", object->name, name->text);
    node->def->name = convert_name(conversion, name->text);
    if (node->def->name != name->text)
        note_renaming(conversion, node);
}

static void convert_built_in(struct conversion *conversion, const node_type *type, source_node *node)
{
    node_become(conversion, node->def, type);
    convert_settings(conversion, node);
    if (type->unreal && set_key_type(node->class_name) >= 0)
        convert_set_key(conversion, node, (key_type)set_key_type(node->class_name));
    for (const ue_value *each = node->properties->first; each && convert_step(conversion); each = each->next)
        if (node_has_unread(node, each))
            convert_warn(conversion, node->label, "the property %s has no counterpart: left out", each->name);
}

static void convert_other_class(struct conversion *conversion, const ue_object *object, node_role role,
                                game_class *game, source_node *node)
{
    const node_type *type = type_for_other_class(conversion, object, role);
    if (role == ROLE_COMPOSITE) {
        convert_built_in(conversion, type, node);
        suggest_built_in(conversion, node, game);
        return;
    }
    node->game = game;
    node->def->name = node->def->name ? node->def->name : game->handler;
    node_become(conversion, node->def, type);
    convert_settings(conversion, node);
    convert_game_node(conversion, node);
}

/* Gives the node its class's defaults. Returns NULL for a built-in class that the overrides do not mention. */
static game_class *take_class(struct conversion *conversion, const ue_object *object, bool is_built_in,
                              source_node *node)
{
    if (is_built_in && !class_overrides_of(conversion, object->class_object))
        return NULL;
    game_class *game = game_class_for(conversion, object->class_object);
    if (game)
        class_note_properties(conversion, game, node->properties);
    if (game && !(node->properties = ue_merge(conversion->storage, game->defaults, node->properties)))
        convert_fail(conversion, "out of memory");
    return game;
}

bool convert_item(struct conversion *conversion, const ue_object *object, node_role role, source_node *node)
{
    node->properties = convert_properties(conversion, object);
    if (!object->class_object)
        convert_fail(conversion, "the file is damaged: the node %s has no class", object->name);
    if (!object->class_object || !convert_step(conversion))
        return false;
    const node_type *type = built_in_type(object->class_object, role);
    game_class *game = take_class(conversion, object, type, node);
    if (conversion->failed)
        return false;
    class_fate fate = game && game->overrides ? game->overrides->fate : FATE_USUAL;
    if (fate == FATE_NOTHING && role > ROLE_TASK)
        return false;
    node->class_name = object->class_name;
    take_name(conversion, object, node);
    if (role <= ROLE_TASK)
        node_take(node, "Services");
    if (role == ROLE_COMPOSITE)
        node_take(node, "Children");
    if (game && game->pending_warning && !conversion->is_analysis && (fate <= FATE_GAME || role != ROLE_TASK)) {
        convert_warn(conversion, node->label, "%s", game->pending_warning);
        game->pending_warning = NULL;
    }
    bool may_be_query = fate == FATE_USUAL && class_is_of_ai_module(object->class_object);
    if (fate > FATE_GAME)
        convert_replacement(conversion, node, role, game);
    else if (type && (fate == FATE_USUAL || role == ROLE_COMPOSITE))
        convert_built_in(conversion, type, node);
    else if (game && !(may_be_query && convert_query_node(conversion, node, role)))
        convert_other_class(conversion, object, role, game, node);
    return !conversion->failed;
}
