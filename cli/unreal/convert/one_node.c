#include "cli/unreal/convert/one_node.h"

#include "cli/unreal/convert/game_class.h"
#include "cli/unreal/convert/key_nodes.h"
#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/settings.h"
#include "cli/unreal/uasset/names.h"

/* There is a SetKeyValue class for each type of key. */
#define SET_KEY_STEM "BTTask_SetKeyValue"

static int set_key_type(const char *class_name)
{
    return ue_starts(class_name, SET_KEY_STEM) ? key_type_of_suffix(class_name + strlen(SET_KEY_STEM)) : -1;
}

static const node_type *built_in_type(const ue_object *class_object, node_role role)
{
    if (!ue_same(ue_package_name(class_object), "/Script/AIModule"))
        return NULL;
    NODE_TYPES_EACH (type)
        if (type->role == role && type->unreal &&
            (ue_same(type->unreal, SET_KEY_STEM) ? set_key_type(class_object->name) >= 0
                                                 : ue_same(type->unreal, class_object->name)))
            return type;
    return NULL;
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

static void take_name(struct conversion *conversion, const ue_object *object, source_node *node)
{
    const ue_value *name = node_take(node, "NodeName");
    node->label = object->name;
    node->def->name = node->game ? node->game->handler : node->def->type->name;
    if (!name || !name->text || !*name->text)
        return;
    node->label = convert_format(conversion, "%s \"%s\"", object->name, name->text);
    node->def->name = convert_name(conversion, name->text);
    if (node->def->name != name->text && !conversion->renamed_nodes++)
        conversion->first_renamed = convert_format(conversion, "%s is now %s", node->label, node->def->name);
}

bool convert_item(struct conversion *conversion, const ue_object *object, node_role role, source_node *node)
{
    node->properties = convert_properties(conversion, object);
    if (!object->class_object)
        convert_fail(conversion, "the file is damaged: the node %s has no class", object->name);
    if (!object->class_object || !convert_step(conversion))
        return false;
    const node_type *type = built_in_type(object->class_object, role);
    node->class_name = object->class_name;
    node_become(conversion, node->def, type ? type : type_for_other_class(conversion, object, role));
    if (!type && role != ROLE_COMPOSITE && (node->game = game_class_for(conversion, object->class_object)) &&
        !(node->properties = ue_merge(conversion->storage, node->game->defaults, node->properties)))
        convert_fail(conversion, "out of memory");
    if (conversion->failed)
        return false;
    take_name(conversion, object, node);
    if (role <= ROLE_TASK)
        node_take(node, "Services");
    if (role == ROLE_COMPOSITE)
        node_take(node, "Children");
    convert_settings(conversion, node);
    if (type && set_key_type(object->class_name) >= 0)
        convert_set_key(conversion, node, (key_type)set_key_type(object->class_name));
    if (node->game)
        convert_game_node(conversion, node);
    for (const ue_value *each = node->properties->first; each && convert_step(conversion); each = each->next)
        if (!node->game && node_has_unread(node, each))
            convert_warn(conversion, node->label, "the property %s has no counterpart: left out", each->name);
    return !conversion->failed;
}
