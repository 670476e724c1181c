#include "cli/unreal/handlers/required_handlers.h"

#include "core/base/text.h"
#include "core/tree/node_params.h"

static const char *const kind_names[] = {"actions", "conditions", "services", "filters", "classes"};
static const char *const form_names[] = {"bool", "int", "number", "text", "vector", "key", "json"};

static const char *keep(handler_list *handlers, const char *text)
{
    name_id id = names_intern(&handlers->texts, span_of(text));
    return id ? names_text(&handlers->texts, id) : NULL;
}

static required_handler *handler_for(handler_list *handlers, handler_kind kind, const char *name)
{
    uint32_t at = 0;
    for (; at < handlers->all.count; at++) {
        required_handler *each = &handlers->all.items[at];
        int order = each->kind != kind ? (int)each->kind - (int)kind : strcmp(each->name, name);
        if (order == 0)
            return each;
        if (order > 0)
            break;
    }
    required_handler added = {.kind = kind, .name = keep(handlers, name)};
    if (!added.name || !ARRAY_PUSH(handlers->all, added))
        return NULL;
    required_handler *place = &handlers->all.items[at];
    memmove(place + 1, place, (handlers->all.count - 1 - at) * sizeof *place);
    *place = added;
    return place;
}

static bool is_key_reference(const json_t *value)
{
    return json_object_size(value) == 1 && json_is_string(json_object_get(value, "key"));
}

static param_form form_of(const json_t *value)
{
    if (json_is_number(value))
        return json_is_integer(value) ? FORM_INT : FORM_NUMBER;
    if (json_is_boolean(value) || json_is_string(value))
        return json_is_string(value) ? FORM_TEXT : FORM_BOOL;
    bool is_vector = json_array_size(value) == 3;
    for (size_t i = 0; i < 3; i++)
        is_vector &= json_is_number(json_array_get(value, i));
    return is_vector ? FORM_VECTOR : is_key_reference(value) ? FORM_KEY : FORM_JSON;
}

static bool add_param(handler_list *handlers, required_handler *owner, const char *name, param_form form)
{
    handler_param added = {keep(handlers, name), form};
    ARRAY_EACH (each, owner->params) {
        if (each->name != added.name)
            continue;
        /* The overrides may spell a float's default as 300. */
        if (each->form == FORM_INT && form == FORM_NUMBER)
            each->form = form;
        if (each->form == form || (each->form == FORM_NUMBER && form == FORM_INT))
            return true;
    }
    return added.name && ARRAY_PUSH(owner->params, added);
}

/* `path` holds the names of the maps above. */
static bool add_params(handler_list *handlers, required_handler *owner, json_t *params, buffer *path)
{
    size_t size = path->size;
    const char *name;
    json_t *value;
    json_object_foreach (params, name, value) {
        path->size = size;
        buffer_printf(path, "%s%s", size ? "." : "", name);
        bool is_map = json_is_object(value) && !is_key_reference(value);
        if (!(is_map ? add_params(handlers, owner, value, path)
                     : add_param(handlers, owner, buffer_text(path), form_of(value))))
            return false;
    }
    return !path->failed;
}

static bool add_handler(handler_list *handlers, const node_def *node)
{

    node_role role = node->type->role;
    handler_kind kind = role == ROLE_TASK        ? HANDLER_ACTION
                        : role == ROLE_DECORATOR ? HANDLER_CONDITION
                                                 : HANDLER_SERVICE;
    required_handler *owner = handler_for(handlers, kind, node_name_of(node, NAMES_HANDLER));
    json_t *json = json_loads(node_game_params(node) ? node_game_params(node) : "{}", 0, NULL);
    buffer path = {0};
    bool added = owner && json && add_params(handlers, owner, json, &path);
    if (added) {
        owner->events |= (uint32_t)(node_events(node).generic | node_events(node).ai);
        owner->latent_abort |= node_flag(node, "latent_abort");
    }
    buffer_free(&path);
    json_decref(json);
    return added;
}

static bool add_node(handler_list *handlers, const node_def *node)
{
    handlers->moves |= node->type->moves;
    handlers->turns |= strcmp(node->type->name, "face") == 0;
    bool added =
        (!node_name_of(node, NAMES_HANDLER) || add_handler(handlers, node)) &&
        (!node_name_of(node, NAMES_FILTER) || handler_for(handlers, HANDLER_FILTER, node_name_of(node, NAMES_FILTER)));
    const char *class_name = node_name_of(node, NAMES_CLASS);
    added = added && (!class_name || handler_for(handlers, HANDLER_CLASS, class_name));
    PARAMS_EACH (info, node->type)
        for (uint32_t i = 0; added && info->kind == PARAM_PARTS && i < node_param_at(node, info)->parts.count; i++)
            added = add_node(handlers, &node_param_at(node, info)->parts.items[i]);
    const node_def_list lists[] = {node->decorators, node->services, node->children};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (uint32_t i = 0; added && i < lists[list].count; i++)
            added = add_node(handlers, &lists[list].items[i]);
    return added;
}

bool handlers_add_tree(handler_list *handlers, const tree_def *tree)
{
    return add_node(handlers, &tree->root);
}

void handlers_free(handler_list *handlers)
{
    ARRAY_EACH (each, handlers->all)
        ARRAY_FREE(each->params);
    ARRAY_FREE(handlers->all);
    names_free(&handlers->texts);
}

void handlers_print(const handler_list *handlers, buffer *out)
{
    static const char *const headings[] = {"Actions", "Conditions", "Services", "Navigation filters",
                                           "Classes of actors"};
    if (!handlers->all.count && !handlers->moves && !handlers->turns) {
        buffer_printf(out, "The game has nothing to implement.\n");
        return;
    }
    buffer_printf(out, "The game must implement:\n");
    ARRAY_EACH (each, handlers->all) {
        if (each == handlers->all.items || each[-1].kind != each->kind)
            buffer_printf(out, "  %s\n", headings[each->kind]);
        buffer_printf(out, "    %s", each->name);
        ARRAY_EACH (param, each->params) {
            buffer_printf(out, "%s", param == each->params.items ? " (" : ", ");
            text_put_printable(out, span_of(param->name));
            buffer_printf(out, ": %s", form_names[param->form]);
        }
        buffer_printf(out, "%s\n", each->params.count ? ")" : "");
    }
    if (handlers->moves || handlers->turns)
        buffer_printf(out, "  Movement, for actors that Copse does not move\n");
    if (handlers->moves)
        buffer_printf(out, "    move_to gives the game waypoints, and the game moves the actor\n");
    if (handlers->turns)
        buffer_printf(out, "    face gives the game a direction, and the game turns the actor\n");
}

static json_t *handler_json(const required_handler *owner)
{
    json_t *params = json_array();
    bool made = params;
    ARRAY_EACH (each, owner->params)
        made = made && json_array_append_new(
                           params, json_pack("{ssss}", "name", each->name, "type", form_names[each->form])) == 0;
    json_t *whole = made ? json_pack("{sssO}", "name", owner->name, "params", params) : NULL;
    json_decref(params);
    return whole;
}

bool handlers_add_json(const handler_list *handlers, json_t *object)
{
    for (int kind = 0; kind < HANDLER_KIND_COUNT; kind++)
        if (json_object_set_new(object, kind_names[kind], json_array()) != 0)
            return false;
    ARRAY_EACH (each, handlers->all)
        if (json_array_append_new(json_object_get(object, kind_names[each->kind]), handler_json(each)) != 0)
            return false;
    return true;
}
